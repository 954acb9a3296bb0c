// The CPU quota, read from files laid out as the kernel's are, in a temporary folder.
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/unit/unit.h"

static const char V1[] = "31 25 0:27 / cpuset rw - cgroup cgroup rw,cpuset\n"
                         "32 25 0:28 / mount rw shared:9 - cgroup cgroup rw,cpu,cpuacct\n"
                         "33 25 0:29 / unified rw - cgroup2 cgroup2 rw\n";
static const char V2[] = "22 1 8:1 / / rw - ext4 disk rw\n"
                         "malformed\n"
                         "30 22 0:26 / mount rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int procs(const char *listing, const char *mountinfo) {
    put("listing", listing);
    put("mountinfo", mountinfo);
    return cgroupprocs("listing", "mountinfo");
}

static int procs_with_max(const char *text) {
    put("mount/job/cpu.max", text);
    return procs("0::/job\n", V2);
}

static void test_version_2(void) {
    CHECK(procs("0::/job\n", V2) == INT_MAX); // the CPU controller is off
    CHECK(procs_with_max("max 100000\n") == INT_MAX);
    CHECK(procs_with_max("") == INT_MAX);
    CHECK(procs_with_max("400000 0\n") == INT_MAX);
    CHECK(procs_with_max("50000 100000\n") == 2);
    CHECK(procs_with_max("250000 100000\n") == 3);
    CHECK(procs_with_max("400000 100000\n") == 4);

    // A container sees only its own part of the tree.
    CHECK(procs("0::/pod/job\n", "30 22 0:26 /pod mount rw - cgroup2 cgroup2 rw\n") == 4);
    CHECK(procs("0::/podium/job\n", "30 22 0:26 /pod mount rw - cgroup2 cgroup2 rw\n") == INT_MAX);
}

static void test_version_1(void) {
    const char *listing = "0::/other\n5:cpuset:/other\n4:cpu,cpuacct:/job\n3:cpuacct:/other\n";
    put("mount/job/cpu.cfs_period_us", "100000\n");
    put("mount/job/cpu.cfs_quota_us", "-1\n");
    CHECK(procs(listing, V1) == INT_MAX);
    put("mount/job/cpu.cfs_quota_us", "550000\n");
    CHECK(procs(listing, V1) == 6);
    CHECK(procs(listing, V2) == INT_MAX);
}

int main(void) {
    char folder[] = "/tmp/cgroup_test.XXXXXX";
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    CHECK(mkdir("mount", 0700) == 0 && mkdir("mount/job", 0700) == 0);
    CHECK(cgroupprocs("listing", "mountinfo") == INT_MAX && procs("", "") == INT_MAX);
    test_version_2();
    test_version_1();

    const char *const made[] = {"mount/job/cpu.max",
                                "mount/job/cpu.cfs_period_us",
                                "mount/job/cpu.cfs_quota_us",
                                "mount/job",
                                "mount",
                                "listing",
                                "mountinfo",
                                folder};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++)
        CHECK(remove(made[i]) == 0);
}
