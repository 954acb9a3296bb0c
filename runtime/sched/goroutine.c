// goroutine.c: a goroutine's birth, its changes of status, and its death.
#include <string.h>

#include "runtime/arch/offsets.h"
#include "runtime/check/check.h"
#include "runtime/sched/sched.h"

_Static_assert(offsetof(G, head.data_top) == G_DATA_TOP && offsetof(G, head.result) == G_RESULT &&
                   offsetof(G, sp) == G_SP && offsetof(G, stack.hi) == G_STACK_HI &&
                   offsetof(G, split) == G_SPLIT,
               "arch/offsets.h is out of date");

_Thread_local G *golet_g;

const char *gstatusname(GStatus status) {
    static const char *const names[] = {"dead", "runnable", "running", "syscall", "waiting"};
    return names[status];
}

const char *waitreasonname(WaitReason reason) {
#define AS_TEXT(name, text) text,
    static const char *const names[] = {WAIT_REASONS(AS_TEXT)};
    return names[reason];
}

// Every status change comes through here. A mismatch means that two Ms both believe they own gp,
// and running on would corrupt its stack. Go needs a real CAS, since its collector takes hold of
// goroutines while others run; ours stops the world, so only a G's owner writes its status.
void casgstatus(G *gp, GStatus from, GStatus to) {
    GStatus found = peek(&gp->status);
    if (unlikely(found != from))
        throw("casgstatus: goroutine %ld is %s, want %s", gp->goid, gstatusname(found),
              gstatusname(from));
    poke(&gp->status, to);
    if (unlikely(tracing))
        tracestatus(gp, from == Gwaiting);
}

// ---- G records are made in blocks, and never freed. Dead ones wait, with their stacks, on their
// P's free list, which trades batches with a shared one.

enum { G_BLOCK = 4096, MAX_BLOCKS = 1 << 16, BATCH = 64, GOID_BATCH = 16 };

static struct {
    Lock lock; // guards all; count may be read without it
    _Atomic int64_t count;
    G **batches; // each a free list of BATCH
    int64_t batch_count, batch_capacity;
    G *blocks[MAX_BLOCKS];
} goroutines;

int64_t allglen(void) {
    return atomic_load(&goroutines.count);
}

G *allg(int64_t index) {
    return &goroutines.blocks[index / G_BLOCK][index % G_BLOCK];
}

static G *newbatch(void) {
    int64_t first = peek(&goroutines.count);
    if (first == (int64_t)G_BLOCK * MAX_BLOCKS)
        fatal("too many goroutines");
    if (first % G_BLOCK == 0)
        goroutines.blocks[first / G_BLOCK] = sysalloc(G_BLOCK * sizeof(G));
    for (int64_t i = first; i < first + BATCH - 1; i++)
        allg(i)->wait.next_free = allg(i + 1);
    atomic_store(&goroutines.count, first + BATCH);
    return allg(first);
}

static NOINLINE void gfrefill(P *pp) {
    lock(&goroutines.lock);
    pp->gfree =
        goroutines.batch_count > 0 ? goroutines.batches[--goroutines.batch_count] : newbatch();
    unlock(&goroutines.lock);
    pp->gfreecount = BATCH;
}

static NOINLINE void gfspill(P *pp) {
    G *first = pp->gfree, *last = first;
    for (int i = 1; i < BATCH; i++)
        last = last->wait.next_free;
    pp->gfree = last->wait.next_free;
    pp->gfreecount -= BATCH;
    last->wait.next_free = NULL;
    lock(&goroutines.lock);
    if (goroutines.batch_count == goroutines.batch_capacity) {
        goroutines.batch_capacity = 2 * goroutines.batch_capacity + BATCH;
        goroutines.batches = xrealloc(goroutines.batches, goroutines.batch_capacity * sizeof(G *));
    }
    goroutines.batches[goroutines.batch_count++] = first;
    unlock(&goroutines.lock);
}

static G *gfget(P *pp) {
    if (!pp->gfree)
        gfrefill(pp);
    G *gp = pp->gfree;
    pp->gfree = gp->wait.next_free;
    pp->gfreecount--;
    return gp;
}

static void gfput(P *pp, G *gp) {
    gp->wait.next_free = pp->gfree;
    pp->gfree = gp;
    if (++pp->gfreecount == 2 * BATCH)
        gfspill(pp);
}

// ---- Birth

static int64_t nextgoid(P *pp) {
    static _Atomic int64_t generator = 1;
    if (pp->next_goid == pp->goid_limit) {
        pp->next_goid = atomic_fetch_add(&generator, GOID_BATCH);
        pp->goid_limit = pp->next_goid + GOID_BATCH;
    }
    return pp->next_goid++;
}

G *newg(const Closure *fn) {
    P *pp = getm()->p;
    G *gp = gfget(pp), *parent = getm()->curg;
    if (!gp->stack.lo)
        gp->stack = stackalloc(settings.stackstart);
    gp->sp = (Context *)gp->stack.hi - 1;
    *gp->sp = (Context){.closure = fn, .frame = {NULL, (uintptr_t)golet_goentry}};
    gp->goid = nextgoid(pp);
    gp->parent_goid = parent ? parent->goid : 0;
    gp->created_at = parent ? parent->sp->frame.return_address : 0;
    poke(&pp->gcount, peek(&pp->gcount) + 1);
    if (unlikely(settings.checking))
        checknewg(gp, parent);
    TRACE_AT(parent, EV_CREATE, 0, .g = gp->goid, .a = settings.stackstart, .b = gp->parent_goid);
    return gp;
}

void startg(G *gp) {
    casgstatus(gp, Gdead, Grunnable);
    runnext(gp);
}

G *newproc(Closure *fn) {
    if (unlikely(!fn))
        fatal("go of nil func value");
    increment(&getm()->p->messages);
    startg(newg(fn));
    return getg();
}

int64_t gcount(void) {
    int64_t count = 0;
    for (int i = 0; i < MAX_PROCS && sched.allp[i]; i++)
        count += peek(&sched.allp[i]->gcount);
    return MAX(count, 0);
}

// ---- Death

static void gdestroy(void) {
    M *mp = getm();
    G *gp = getg();
    casgstatus(gp, Grunning, Gdead);
    resetstacks(gp);
    memset(gp->head.panic_state, 0, sizeof gp->head.panic_state);
    gp->lock_depth = 0;
    gp->lockedm = NULL;
    mp->curg = mp->lockedg = NULL;
    poke(&mp->p->gcount, peek(&mp->p->gcount) - 1);
    gfput(mp->p, gp);
}

G *goexit(void) {
    gdestroy();
    return schedule();
}

// The goroutine's function has returned.
G *goreturn(void) {
    if (getg()->goid == 1 && settings.seeded)
        return mainreturned();
    if (getg()->goid == 1)
        exitprocess(0);
    return goexit();
}

// ---- Coroutines, for iter.Pull. *other is whichever of the two goroutines is not running.

G *newcoro(Closure *fn) {
    G *gp = newg(fn);
    gp->waitreason = WAIT_COROUTINE;
    gp->wait.sync.address = &sched; // anyone may be about to switch to it
    casgstatus(gp, Gdead, Gwaiting);
    return resume(getg(), (uintptr_t)gp);
}

G *coroswitch(G **other) {
    G *next = *other;
    *other = getg();
    getg()->wait.sync.address = other;
    if (unlikely(settings.checking))
        racesync(getg(), next);
    gopark(WAIT_COROUTINE);
    if (getm()->lockedg || next->lockedm) {
        goready(next);
        return schedule();
    }
    casgstatus(next, Gwaiting, Grunnable);
    return execute(next, true);
}

// The coroutine is gone before its caller can run, and count goroutines.
G *corofinish(G *other) {
    if (unlikely(settings.checking))
        racesync(getg(), other);
    gdestroy();
    goready(other);
    return schedule();
}
