// descriptors.c: the limit on open descriptors. The soft limit is raised, as in Go, so that a
// server can have many. It stays one below the hard limit, which leaves the runtime a spare.
#include <sys/resource.h>

#include "runtime/os/os.h"

static _Atomic int borrowers;

static void leavespare(rlim_t count) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_max >= count) {
        files.rlim_cur = files.rlim_max - count;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

void descriptorsinit(void) {
    leavespare(1);
}

void lendspare(void) {
    borrowers++;
    leavespare(0);
}

void reclaimspare(void) {
    if (--borrowers == 0)
        leavespare(1);
}
