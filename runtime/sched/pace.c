// pace.c: whether stealing pays. Go has nothing like it.
//
// Goroutines that do little but pass messages run slower on two cores than on one, since each
// message then crosses between caches. A thief that finds it has taken such work sits out for a
// while. How little is too little depends on the machine, and on the moment. So unless the case is
// clear, the thief compares how fast messages flow with its help and without.
#include "runtime/netpoll/netpoll.h"
#include "runtime/sched/sched.h"

enum {
    COARSE_WORK = 400, // ns between operations; more is always worth sharing
    FINEST_WORK = 60,  // ns between messages; less never is
};
#define NAP (50 * MICROSECOND)
#define SHORTEST_REST (100 * MICROSECOND)
#define LONGEST_REST (2 * MILLISECOND)
#define SHORTEST_TRIAL (100 * MICROSECOND)
#define LONGEST_TRIAL (10 * MILLISECOND) // by then the program may be doing something else

// What all the Ps have done so far.
typedef struct {
    int64_t at;
    uint32_t operations, messages;
} Tally;

static _Thread_local struct {
    int64_t began_at;    // its last haul
    uint32_t operations; // of its P, at that time
    int64_t rest;        // how long it last sat out
    Tally rested;        // when that ended
    int64_t pace_alone;  // ns between messages meanwhile; 0 if sharing is not worth a trial
} thief;

static uint32_t operationsof(const P *pp) {
    enum { OPERATIONS_PER_WAIT = 4 }; // a guess at uncontended locking, which we do not see
    return peek(&pp->messages) + peek(&pp->switches) + OPERATIONS_PER_WAIT * peek(&pp->lock_waits);
}

static Tally tally(void) {
    Tally sum = {nanotime()};
    for (int i = 0; i < sched.gomaxprocs; i++) {
        sum.operations += operationsof(sched.allp[i]);
        sum.messages += peek(&sched.allp[i]->messages);
    }
    return sum;
}

static int64_t pacebetween(Tally from, Tally to) {
    return to.messages == from.messages ? 0 : (to.at - from.at) / (to.messages - from.messages);
}

// Ends early if the other Ps that are running no longer keep up their pace.
static void sitout(void) {
    Tally start = tally(), now = start;
    while (now.at < start.at + thief.rest && now.at < nexttimer() && !peek(&sched.gcwaiting)) {
        Tally before = now;
        int running = runningprocs();
        nap(NAP);
        now = tally();
        int64_t operations = now.operations - before.operations;
        if (running <= 0 || operations * COARSE_WORK < (now.at - before.at) * running)
            break;
    }
    int64_t pace = pacebetween(start, now);
    thief.rested = now;
    thief.pace_alone = pace * runningprocs() >= FINEST_WORK ? pace : 0;
}

// Whether the program is faster than it was during the last rest, or it is too soon to tell.
static bool ishelping(int64_t now) {
    int64_t trial = now - thief.rested.at;
    if (!thief.pace_alone || trial > LONGEST_TRIAL)
        return false;
    if (trial < SHORTEST_TRIAL)
        return true;
    int64_t pace = pacebetween(thief.rested, tally());
    bool helps = pace > 0 && pace < thief.pace_alone - thief.pace_alone / 16;
    if (helps)
        thief.rest = 0;
    return helps;
}

// Judges what this M has run since it last went looking.
static bool shouldrest(int64_t now) {
    enum { ENOUGH_OPERATIONS = 8 };
    int64_t operations = operationsof(getm()->p) - thief.operations, busy = now - thief.began_at;
    bool was_fine_grained = operations >= ENOUGH_OPERATIONS && busy < operations * COARSE_WORK;
    if (was_fine_grained && busy < LONGEST_REST)
        return !ishelping(now);
    if (busy > SHORTEST_REST || operations >= ENOUGH_OPERATIONS)
        thief.rest /= 2;
    return false;
}

void pacethief(void) {
    if (sched.gomaxprocs - peek(&sched.npidle) < 2 || !thief.began_at)
        return;
    bool rests = shouldrest(nanotime());
    thief.began_at = 0;
    if (rests && !netpollwaiting() && startspinning()) {
        thief.rest = MIN(2 * thief.rest + SHORTEST_REST, LONGEST_REST);
        sitout();
    }
}

void beginstolenwork(void) {
    thief.began_at = nanotime();
    thief.operations = operationsof(getm()->p);
}
