// schedule.c: which goroutine a P runs next, and what its M does when there is none.
#include "runtime/check/check.h"
#include "runtime/netpoll/netpoll.h"
#include "runtime/sched/sched.h"

enum { TIMER_CHECK_SWITCHES = 64 }; // reading the clock each time would cost as much as a switch

G *execute(G *gp, bool inherits_slice) {
    M *mp = getm();
    P *pp = mp->p;
    casgstatus(gp, Grunnable, Grunning);
    golet_g = mp->curg = gp;
    increment(&pp->switches);
    if (!inherits_slice)
        increment(&pp->schedtick);
    setguard(mp, gp);
    return gp;
}

void gopark(WaitReason reason) {
    G *gp = getg();
    gp->waitreason = reason;
    casgstatus(gp, Grunning, Gwaiting);
    getm()->curg = NULL;
}

void runnext(G *gp) {
    Runq *q = &getm()->p->runq;
    if (likely(settings.runnext)) {
        runqputnext(q, gp);
    } else if (settings.seeded) {
        orphan(gp);
    } else {
        TRACE(EV_QUEUE, TO_LOCAL, .g = gp->goid, .b = q->owner);
        runqput(q, gp);
        atomic_thread_fence(memory_order_seq_cst); // as runqputnext's exchange is: see idle
    }
    wakep(); // this M is busy, so invite an idle P to steal gp
}

// Undoes gopark. The caller holds a P and has just unlinked gp from the thing it was waiting on,
// which makes the caller gp's only waker.
void goready(G *gp) {
    casgstatus(gp, Gwaiting, Grunnable); // first: once queued, gp can be stolen and run
    runnext(gp);
}

static G *yield(TraceQueue why) {
    G *gp = getg();
    casgstatus(gp, Grunning, Grunnable);
    getm()->curg = NULL;
    globrunqput(&gp, 1, why);
    wakep();
    return schedule();
}

G *gosched(void) {
    if (unlikely(settings.seeded))
        noteyield(getg());
    return yield(TO_GLOBAL_YIELD);
}

G *gopreempt(void) {
    return yield(TO_GLOBAL_PREEMPTED);
}

void orphan(G *gp) {
    globrunqput(&gp, 1, settings.seeded ? TO_GLOBAL_SEEDED : TO_GLOBAL_NO_P);
}

// The global queue first: a batch that is taken from it turns up in a ring.
bool anyrunnable(void) {
    if (globrunqlength() > 0)
        return true;
    for (int i = 0; i < sched.gomaxprocs; i++) {
        if (maystealfrom(sched.allp[i]) && runqlength(&sched.allp[i]->runq) > 0)
            return true;
    }
    return false;
}

// With sched.lock. No P is running, so nothing that this looks at can change.
static bool isdeadlocked(void) {
    return peek(&sched.npidle) == sched.gomaxprocs && sched.nsyscall == 0 &&
           !peek(&sched.gcwaiting) && !netpollwaiting() && !anyrunnable() && nexttimer() == FOREVER;
}

static bool takeidlep(void) {
    lock(&sched.lock);
    P *pp = pidleget();
    unlock(&sched.lock);
    if (pp)
        acquirep(pp);
    return pp;
}

// Gives up the P, and returns with one when there may be work.
static NOINLINE void idle(void) {
    lock(&sched.lock);
    pidleput(releasep());
    stopspinning(); // with the lock, or handoffp might count on us for a check that we have made
    bool is_deadlocked = isdeadlocked();
    unlock(&sched.lock);
    if (is_deadlocked)
        fatal("%s - deadlock!", gcount() > 0 ? "all goroutines are asleep"
                                             : "no goroutines (main called runtime.Goexit)");

    // A waker queues its goroutine, and then wakes nobody if it sees a spinning M. So we must
    // stop spinning first, and look at the queues after: one of us is sure to see the other.
    // Several wakers may have counted on us, so we go on as a spinning M, which wakes the next.
    atomic_thread_fence(memory_order_seq_cst);
    if (anyrunnable() && peek(&sched.nmspinning) == 0 && takeidlep())
        return becomespinning();
    if (netpollblock() && takeidlep())
        return;
    stopm();
}

// Every 61st slice goes to the global queue, or two goroutines that keep each other busy could
// starve it.
static inline G *findlocal(P *pp, bool *inherits_slice) {
    bool is_global_turn = unlikely(globrunqlength() > 0) && settings.globalcheck &&
                          peek(&pp->schedtick) % settings.globalcheck == 0;
    G *gp = is_global_turn ? globrunqget(NULL, 0) : NULL;
    if (gp)
        return gp;
    gp = runqgetnext(&pp->runq);
    *inherits_slice = gp;
    gp = gp ? gp : runqget(&pp->runq);
    if (gp)
        TRACE(EV_FIND, *inherits_slice ? FROM_RUNNEXT : FROM_LOCAL, .g = gp->goid);
    return gp;
}

static NOINLINE G *findrunnable(bool *inherits_slice) {
    M *mp = getm();
    if (settings.seeded)
        return pickseeded();
    for (;;) {
        while (!mp->p || peek(&sched.gcwaiting))
            (mp->p ? gcstopm : stopm)();
        P *pp = mp->p;
        checktimers(&pp->timers);
        G *gp = findlocal(pp, inherits_slice);
        if (!gp)
            pacethief();
        if (!gp)
            gp = globrunqget(&pp->runq, sched.gomaxprocs);
        if (!gp && netpoll())
            gp = findlocal(pp, inherits_slice);
        if (!gp)
            gp = stealwork();
        if (gp) {
            bool was_spinning = mp->spinning;
            stopspinning();
            if (was_spinning)
                beginstolenwork();
            if (was_spinning || runqlength(&pp->runq) > 0 || globrunqlength() > 0)
                wakep(); // there may be more work, and wakers have been counting on us
            return gp;
        }
        if (!peek(&sched.gcwaiting) && runqlength(&pp->runq) == 0 && globrunqlength() == 0)
            idle();
    }
}

G *schedule(void) {
    M *mp = getm();
    if (unlikely(mp->lockedg))
        return execute(stoplockedm(), false);
    for (;;) {
        P *pp = mp->p;
        bool inherits_slice = false;
        G *gp = likely(pp && peek(&pp->switches) % TIMER_CHECK_SWITCHES != 0 && !mp->spinning)
                    ? findlocal(pp, &inherits_slice)
                    : NULL;
        if (unlikely(!gp))
            gp = findrunnable(&inherits_slice);
        if (likely(!gp->lockedm))
            return execute(gp, inherits_slice);
        startlockedm(gp);
    }
}
