// stats.c: the counts that GOLETDEBUG=stats=1 prints at exit.
#include <stdio.h>

#include "runtime/trace/trace.h"

enum { LONGEST_DELAY = 10000 }; // in microseconds; longer ones are counted as this

static struct {
    int64_t switches, steals, preemptions, handoffs, overflows, stack_moves, collections;
    int64_t requests, delays[LONGEST_DELAY + 1];
} counts;

void countevent(const Event *e) {
    static _Thread_local bool is_in_syscall; // to come back from one is no switch
    if (e->kind == EV_STATUS) {
        counts.switches += e->reason == ST_RUNNING && !is_in_syscall;
        is_in_syscall = e->reason == ST_SYSCALL;
    }
    counts.steals += e->kind == EV_STEAL;
    counts.preemptions += e->kind == EV_QUEUE && e->reason == TO_GLOBAL_PREEMPTED;
    counts.overflows += e->kind == EV_QUEUE && e->reason == TO_GLOBAL_OVERFLOW;
    counts.handoffs += e->kind == EV_THREAD && e->reason == M_LOSES;
    counts.stack_moves += e->kind == EV_STACK && e->reason == CALL_STACK;
    counts.collections += e->kind == EV_COLLECT;
    if (e->kind == EV_SAFEPOINT) {
        counts.requests++;
        counts.delays[MIN(e->a / MICROSECOND, LONGEST_DELAY)]++;
    }
}

static int percentile(int64_t percent) {
    int delay = 0;
    for (int64_t seen = counts.delays[0]; seen * 100 < counts.requests * percent;)
        seen += counts.delays[++delay];
    return counts.requests ? delay + 1 : 0;
}

void printstats(void) {
    dprintf(2,
            "stats: switches=%ld steals=%ld preemptions=%ld handoffs=%ld overflows=%ld "
            "stackmoves=%ld collections=%ld"
            " requests=%ld safepoint_p50_us=%d safepoint_p99_us=%d\n",
            counts.switches, counts.steals, counts.preemptions, counts.handoffs, counts.overflows,
            counts.stack_moves, counts.collections, counts.requests, percentile(50),
            percentile(99));
}
