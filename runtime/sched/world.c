// world.c: stopping the world, and what can be done only then: changing the number of Ps.
//
// The world is stopped when each P, but the stopper's own, is idle or in Pgcstop. Unlike Go's, an
// M that stops keeps its P and its goroutine, and carries on with them afterwards.
#include <unistd.h>

#include "runtime/check/check.h"
#include "runtime/netpoll/netpoll.h"
#include "runtime/sched/sched.h"

_Atomic uint32_t worldphase;
static P *last_to_stop; // guarded by sched.lock
static _Atomic bool is_frozen;

static void announcephase(void) {
    worldphase++;
    futexwake(&worldphase);
}

// With sched.lock. Asks each P that is still running to stop, and returns whether none is.
static bool allstopped(void) {
    bool all = true;
    for (int i = 0; i < sched.gomaxprocs; i++) {
        P *pp = sched.allp[i];
        if (pp == getm()->p)
            continue;
        if (retakep(pp))
            pidleput(pp);
        if (pp->status != Pidle && pp->status != Pgcstop) {
            preemptone(pp, FOR_WORLD);
            all = false;
        }
    }
    return all;
}

// Takes sched.lock, for an M that stops or starts the world. If the program is dying, this M stops
// for good instead: it and the dying one would otherwise each wait for the other.
static void lockworld(void) {
    lock(&sched.lock);
    if (likely(!is_frozen))
        return;
    if (getm()->p)
        getm()->p->status = Pgcstop;
    unlock(&sched.lock);
    for (;;)
        pause();
}

bool stoptheworld(void) {
    lockworld();
    if (sched.gcwaiting) {
        unlock(&sched.lock);
        return false;
    }
    sched.gcwaiting = true;
    last_to_stop = NULL;
    TRACE(EV_WORLD, WORLD_STOPPING);
    for (int rounds = 0; !allstopped(); lockworld()) {
        unlock(&sched.lock);
        if (rounds == 0)
            announcephase(); // ends a spinning M's nap
        backoff(&rounds);
    }
    const G *last = last_to_stop && last_to_stop->m ? last_to_stop->m->curg : NULL;
    TRACE_AT(last, EV_WORLD, WORLD_STOPPED, .b = last_to_stop ? last_to_stop->id + 1 : 0);
    unlock(&sched.lock);
    return true;
}

// A thread may die with any lock held, so no wait here is endless.
bool freezetheworld(void) {
    int64_t deadline = nanotime() + SECOND;
    is_frozen = true;
    for (int rounds = 0; nanotime() < deadline && lockwithin(&sched.lock, SECOND);
         backoff(&rounds)) {
        sched.gcwaiting = true;
        bool is_stopped = allstopped();
        unlock(&sched.lock);
        if (is_stopped)
            return true;
    }
    return false;
}

void starttheworld(void) {
    bool any_stopped = false;
    lockworld();
    sched.gcwaiting = false;
    TRACE(EV_WORLD, WORLD_STARTED);
    for (int i = 0; i < MAX_PROCS && sched.allp[i]; i++) {
        P *pp = sched.allp[i];
        any_stopped |= pp->status == Pgcstop || pp->status == Pdead;
        if (pp->status == Pgcstop)
            pp->status = Prunning;
    }
    unlock(&sched.lock);
    if (any_stopped)
        announcephase();
    if (anyrunnable() || !getm()->p || nexttimer() != FOREVER || netpollwaiting())
        wakep(); // wake-ups were refused meanwhile
}

void gcstopm(void) {
    enum { SPIN_ROUNDS = 40 }; // most stops are over sooner than a sleep would be
    M *mp = getm();
    P *pp = mp->p;
    lock(&sched.lock);
    if (sched.gcwaiting) {
        pp->status = Pgcstop;
        last_to_stop = pp;
    }
    unlock(&sched.lock);
    for (int rounds = 0;;) {
        uint32_t phase = worldphase;
        lock(&sched.lock);
        bool is_over = mp->p != pp || pp->status != Pgcstop;
        unlock(&sched.lock);
        if (is_over)
            return;
        gchelp();
        while (worldphase == phase && rounds < SPIN_ROUNDS)
            backoff(&rounds);
        futexsleep(&worldphase, phase, FOREVER);
    }
}

// Gets up to `count` more Ms to call gchelp: first the stopped ones, then sleeping ones.
void gchelpers(int count) {
    announcephase();
    for (int i = 0; i < sched.gomaxprocs; i++)
        count -= sched.allp[i]->status == Pgcstop;
    for (; count > 0; count--) {
        lock(&sched.lock);
        if (!sched.midle && sched.mcount >= sched.gomaxprocs + sched.nsyscall)
            return unlock(&sched.lock); // some are on their way to sleep, or in the poller
        startm(NULL);
    }
}

// ---- GOMAXPROCS

// With sched.lock. Moves all that the P holds to where other Ps will find it.
static void destroyp(P *pp) {
    for (G *gp; (gp = runqgetnext(&pp->runq)) || (gp = runqget(&pp->runq));)
        orphan(gp);
    movetimers(&pp->timers, &sched.allp[0]->timers);
    M *mp = pp->m;
    if (mp && mp->curg) {
        casgstatus(mp->curg, Grunning, Grunnable);
        orphan(mp->curg);
        mp->curg = NULL;
    }
    if (mp) {
        sched.nmspinning -= mp->spinning; // it will look no more, so wakep must not count on it
        mp->spinning = false;
        TRACE(EV_THREAD, M_LOSES, .b = mp->id, .c = pp->id);
        mp->p = NULL;
    }
    pp->m = NULL;
    pp->status = Pdead;
}

void procresize(int count) {
    count = MIN(count, MAX_PROCS);
    for (int i = 0; i < count; i++) {
        if (!sched.allp[i]) {
            P *pp = sysalloc(sizeof *pp);
            pp->id = pp->runq.owner = i;
            pp->cursors = newcursors();
            pp->expired_tick = UINT32_MAX;
            pp->timers.earliest = FOREVER;
            sched.allp[i] = pp;
        }
    }
    lock(&sched.lock);
    for (int i = count; i < sched.gomaxprocs; i++)
        destroyp(sched.allp[i]);
    sched.pidle = NULL;
    sched.npidle = 0;
    for (int i = count - 1; i >= 0; i--) {
        if (sched.allp[i]->status == Pidle || sched.allp[i]->status == Pdead)
            pidleput(sched.allp[i]);
    }
    sched.gomaxprocs = count;
    TRACE(EV_PROCS, 0, .b = count);
    unlock(&sched.lock);
}

// For runtime.GOMAXPROCS. Yields the old number, or 0 if the caller must try again.
G *setgomaxprocs(int64_t count) {
    G *gp = resume(getg(), settings.checking ? settings.gomaxprocs : sched.gomaxprocs);
    if (count > 0)
        settings.gomaxprocs = (int)MIN(count, MAX_PROCS); // so sysmon leaves it alone
    if (count <= 0 || count == sched.gomaxprocs || settings.checking)
        return gp;
    if (!stoptheworld())
        return resume(gp, 0);
    procresize((int)MIN(count, MAX_PROCS));
    starttheworld();
    return getm()->p ? gp : schedule();
}

int64_t numcpu(void) {
    return settings.seeded ? VIRTUAL_CPUS : sched.ncpu;
}
