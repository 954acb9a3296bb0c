// cpu.c: how many Ps a program gets by default. The rules are those of Go 1.25.
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/debug/debug.h"

int cpucount(void) {
    enum { MAX_CPUS = 8192 };
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(getpid(), sizeof sets, sets) != 0)
        return 1;
    return CPU_COUNT_S(sizeof sets, sets);
}

static bool haslistitem(const char *list, const char *item) {
    size_t length = strlen(item);
    for (const char *p = list; (p = strstr(p, item)); p += length) {
        if ((p == list || p[-1] == ',') && (p[length] == ',' || p[length] == '\0'))
            return true;
    }
    return false;
}

// Finds our group in /proc/self/cgroup. A version 1 CPU controller goes before version 2.
static int findgroup(const char *listing, char *group) {
    FILE *file = fopen(listing, "re");
    int version = 0;
    char line[PATH_MAX];
    while (file && version != 1 && fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && (!*controllers || haslistitem(controllers, "cpu"))) {
            version = *controllers ? 1 : 2;
            snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
        }
    }
    if (file)
        fclose(file);
    return version;
}

// A line of mountinfo reads: id parent device root mountpoint ... - type source options
static bool findfolder(const char *mountinfo, int version, const char *group, char *folder) {
    FILE *file = fopen(mountinfo, "re");
    bool found = false;
    char line[2 * PATH_MAX], root[1024], mountpoint[1024], type[16], options[256];
    while (file && !found && fgets(line, sizeof line, file)) {
        const char *tail = strstr(line, " - ");
        if (!tail || sscanf(line, "%*s %*s %*s %1023s %1023s", root, mountpoint) != 2 ||
            sscanf(tail, " - %15s %*s %255s", type, options) != 2)
            continue;
        size_t prefix = strcmp(root, "/") == 0 ? 0 : strlen(root);
        found = strcmp(type, version == 1 ? "cgroup" : "cgroup2") == 0 &&
                (version == 2 || haslistitem(options, "cpu")) &&
                strncmp(group, root, prefix) == 0 && (group[prefix] == '/' || !group[prefix]) &&
                snprintf(folder, PATH_MAX, "%s%s", mountpoint, group + prefix) < PATH_MAX;
    }
    if (file)
        fclose(file);
    return found;
}

// The numbers on the file's first line; 0 for one that is missing, or is "max".
static void readnumbers(const char *folder, const char *name, double numbers[2]) {
    char path[PATH_MAX + 32], line[64] = "", *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    numbers[0] = strtod(line, &rest);
    numbers[1] = strtod(rest, NULL);
}

int cgroupprocs(const char *listing, const char *mountinfo) {
    char group[PATH_MAX], folder[PATH_MAX];
    int version = findgroup(listing, group);
    if (!version || !findfolder(mountinfo, version, group, folder))
        return INT_MAX;
    double quota[2], period[2];
    readnumbers(folder, version == 1 ? "cpu.cfs_quota_us" : "cpu.max", quota);
    if (version == 1) {
        readnumbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] > 0 && quota[1] > 0 ? (int)MAX(ceil(quota[0] / quota[1]), 2) : INT_MAX;
}

int defaultprocs(void) {
    int cpus = cpucount();
    if (cpus <= 2 || !settings.containermaxprocs) // no quota gives fewer than 2
        return cpus;
    int limit = cgroupprocs("/proc/self/cgroup", "/proc/self/mountinfo");
    return MIN(cpus, limit);
}
