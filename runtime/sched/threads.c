// threads.c: Ms and Ps that have nothing to do, and how they are put back to work.
#include <stdio.h>

#include "runtime/sched/sched.h"

Sched sched;
_Thread_local M thism;

void minit(void) {
    M *mp = getm();
    mp->guard = stack_guard_address();
    mp->thread = pthread_self();
    initsignalstack();
    lock(&sched.lock);
    mp->id = sched.allm ? sched.allm->id + 1 : 0;
    mp->alllink = sched.allm;
    sched.allm = mp;
    unlock(&sched.lock);
}

void holdp(P *pp) {
    getm()->p = pp;
    atomic_store_explicit(&pp->m, getm(), memory_order_release); // preemptone then sees our guard
    golet_cursors = pp->cursors;
}

void acquirep(P *pp) {
    holdp(pp);
    TRACE(EV_THREAD, M_ACQUIRES, .b = getm()->id, .c = pp->id);
}

void setcursors(Cursor *cursors) {
    golet_cursors = getm()->p->cursors = cursors;
}

P *releasep(void) {
    P *pp = getm()->p;
    TRACE(EV_THREAD, M_RELEASES, .b = getm()->id, .c = pp->id);
    getm()->p = NULL;
    poke(&pp->m, NULL);
    return pp;
}

void pidleput(P *pp) {
    pp->idlelink = sched.pidle;
    sched.pidle = pp;
    pp->status = Pidle;
    sched.npidle++;
}

P *pidleget(void) {
    P *pp = sched.pidle;
    if (!pp || peek(&sched.gcwaiting))
        return NULL;
    sched.pidle = pp->idlelink;
    pp->status = Prunning;
    sched.npidle--;
    increment(&pp->schedtick); // time spent idle is no part of a slice
    if (sched.sysmonwait)
        wakesysmon();
    return pp;
}

// An M that is woken with a P starts as a spinning one, which its waker has counted.
static bool takenextp(P *pp) {
    if (!pp) {
        gchelp();
        return false;
    }
    TRACE(EV_THREAD, M_WAKES, .b = getm()->id);
    acquirep(pp);
    getm()->spinning = true;
    TRACE(EV_THREAD, M_SPINS, .b = getm()->id);
    return true;
}

void stopm(void) {
    M *mp = getm();
    stopspinning();
    TRACE(EV_THREAD, M_SLEEPS, .b = mp->id);
    do {
        lock(&sched.lock);
        mp->idlelink = sched.midle;
        sched.midle = mp;
        sched.nmidle++;
        unlock(&sched.lock);
        notesleep(&mp->park, FOREVER);
    } while (!takenextp(mp->nextp));
}

static void *mstart(void *pp) {
    minit();
    takenextp(pp);
    golet_start(schedule);
}

static _Noreturn void exceedthreadlimit(P *pp) {
    if (pp)
        pp->status = Pidle; // it will get no M, so the report must not wait for it to stop
    dprintf(2, "runtime: program exceeds %ld-thread limit\n", settings.maxthreads);
    fatal("thread exhaustion");
}

void startm(P *pp) {
    M *mp = sched.midle;
    if (mp) {
        sched.midle = mp->idlelink;
        sched.nmidle--;
        unlock(&sched.lock);
        mp->nextp = pp;
        return notewakeup(&mp->park);
    }
    int threads = ++sched.mcount;
    unlock(&sched.lock);
    if (threads > settings.maxthreads)
        exceedthreadlimit(pp);
    newthread(mstart, pp);
}

static NOINLINE void wakepslow(void) {
    lock(&sched.lock);
    P *pp = atomic_load(&sched.nmspinning) == 0 ? pidleget() : NULL;
    if (!pp)
        return unlock(&sched.lock);
    sched.nmspinning++;
    startm(pp);
}

// Invites an idle P to look for work, unless some M is looking already. See idle in schedule.c.
void wakep(void) {
    if (atomic_load(&sched.nmspinning) == 0 && atomic_load(&sched.npidle) > 0)
        wakepslow();
}

// The M that is woken runs what pp holds. If that is nothing, it sees to timers, the poller and
// the deadlock check, as every M does before it sleeps.
void handoffp(P *pp) {
    pidleput(pp);
    unlock(&sched.lock);
    wakep();
}

// ---- LockOSThread. The goroutine runs on no other M, and the M runs no other goroutine.

G *stoplockedm(void) {
    M *mp = getm();
    if (mp->p) {
        lock(&sched.lock);
        handoffp(releasep());
    }
    TRACE(EV_THREAD, M_SLEEPS, .b = mp->id);
    notesleep(&mp->park, FOREVER);
    TRACE(EV_THREAD, M_WAKES, .b = mp->id);
    acquirep(mp->nextp);
    return mp->lockedg;
}

void startlockedm(G *gp) {
    M *owner = gp->lockedm;
    owner->nextp = releasep();
    notewakeup(&owner->park);
}

void lockosthread(int64_t change) {
    G *gp = getg();
    if (settings.seeded)
        return; // there is only one thread
    gp->lock_depth = MAX(gp->lock_depth + (int32_t)change, 0);
    gp->lockedm = gp->lock_depth > 0 ? getm() : NULL;
    getm()->lockedg = gp->lock_depth > 0 ? gp : NULL;
}

int64_t procid(void) {
    return getm()->p->id;
}
