// unit.h: what the unit tests share. Each is linked with the whole runtime, less start.c.
#ifndef GOLET_TESTS_UNIT_H
#define GOLET_TESTS_UNIT_H

#include <stdio.h>
#include <stdlib.h>

#include "runtime/sched/sched.h"

// No compiled program is linked in.
const bool golet_is_checked;
const Closure golet_main;
const SourceFile golet_sources[1];

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (printf("%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

// Makes this thread an M that holds the only P. Nothing else runs, not even sysmon.
static inline void becomeonlym(void) {
    minit();
    heapinit();
    clockinit();
    sched.ncpu = sched.mcount = 1;
    procresize(1);
    lock(&sched.lock);
    acquirep(pidleget());
    unlock(&sched.lock);
}

#endif
