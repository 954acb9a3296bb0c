// operations.c: what each operation of a program means for the happens-before order.
// Goroutines and channels are followed through their trace events, and the rest through calls that
// the compiler and package sync put in.
#include "runtime/chan/chan.h"
#include "runtime/check/check.h"

static void passvalue(const Chan *c, const G *gp, const G *partner, bool is_send) {
    if (c->timer) {
        raceacquire(gp, c->timer);
    } else if (c->head.capacity == 0) {
        racesync(gp, partner);
    } else {
        racebuffer(gp, c, is_send);
        if (partner)
            racebuffer(partner, c, !is_send);
    }
}

static void onchannel(const Event *e) {
    static const char *const steps[] = {"makes",
                                        "sends on",
                                        "receives from",
                                        "closes",
                                        "waits to send on",
                                        "waits to receive from",
                                        "receives from the closed"};
    const Chan *c = (const Chan *)e->a;
    const G *gp = checker.goroutines[e->g]->g, *partner = e->b ? checker.goroutines[e->b]->g : NULL;
    if (e->reason == CH_MAKE)
        return racenewchan(c);
    notestep(gp, steps[e->reason], c, e->b);
    if (e->reason == CH_SEND || e->reason == CH_RECEIVE) {
        passvalue(c, gp, partner, e->reason == CH_SEND);
    } else if (e->reason == CH_FOUND_CLOSED) {
        raceacquire(gp, c);
    } else if (e->reason == CH_CLOSE) {
        racerelease(gp, c);
        for (const SelectCase *waiter = c->receivers.first; waiter; waiter = waiter->next)
            raceacquire(waiter->g, c);
    }
}

void checkevent(const Event *e) {
    if (e->kind == EV_CHAN) {
        onchannel(e);
    } else if (e->kind == EV_STATUS && e->reason == ST_DEAD) {
        notestep(getg(), "ends", NULL, 0);
        untrackgoroutine(tracked(getg()));
    } else if (e->kind == EV_STATUS && e->reason == ST_WAITING &&
               getg()->waitreason >= WAIT_MUTEX) {
        notestep(getg(), "waits", NULL, 0);
    } else if (e->kind == EV_STATUS && e->reason == ST_WAITING &&
               getg()->waitreason == WAIT_SLEEP) {
        notestep(getg(), "sleeps", NULL, 0);
    }
}

void checknewg(G *gp, const G *parent) {
    trackgoroutine(gp, tracewaker == BY_TIMER ? NULL : parent);
    tracked(gp)->priority = (int64_t)(cheaprand() >> 2);
    if (parent && tracewaker != BY_TIMER)
        notestep(parent, "starts goroutine", NULL, gp->goid);
}

// ---- For generated code

void raceaccess(const void *address, size_t size, bool is_write, const char *name) {
    checkaccess((uintptr_t)address, size, is_write, false, name);
}

// Each atomic operation that sees another's effect comes after it.
void raceatomic(const void *address, size_t size, bool reads, bool writes) {
    const G *gp = getg();
    if (tracked(gp)->quiet)
        return;
    notestep(gp,
             !writes ? "loads an atomic"
             : reads ? "changes an atomic"
                     : "stores an atomic",
             NULL, 0);
    if (reads)
        raceacquire(gp, address);
    checkaccess((uintptr_t)address, size, writes, true, NULL);
    if (writes)
        (reads ? racerelease : racereplace)(gp, address);
}

// ---- For package internal/race

bool raceenabled(void) {
    return true;
}

G *raceenter(const void *object) {
    Tracked *t = tracked(getg());
    G *next = checkpoint(); // whoever that is, t does not run again until it is inside
    t->waits_on = t->quiet++ == 0 ? object : t->waits_on;
    return next;
}

typedef enum { NO_EDGE, MAIN_CLOCK, READERS_CLOCK, BOTH_CLOCKS } Clocks;

static void removeholder(Holders *holders, uint32_t goroutine) {
    int i = 0; // any goroutine may unlock, so failing its own entry, the last one goes
    while (i + 1 < holders->count && holders->at[i].goroutine != goroutine)
        i++;
    if (holders->count > 0)
        holders->at[i] = holders->at[--holders->count];
}

void raceleave(int64_t operation, const char *object) {
    // In the order of the constants in package internal/race.
    static const struct {
        const char *step;
        Clocks acquires, releases;
        int holds;
    } operations[] = {
        {NULL},
        {"locks", BOTH_CLOCKS, NO_EDGE, 1},
        {"unlocks", NO_EDGE, MAIN_CLOCK, -1},
        {"locks for reading", MAIN_CLOCK, NO_EDGE, 1},
        {"unlocks for reading", NO_EDGE, READERS_CLOCK, -1},
        {"adds to a WaitGroup"},
        {"is done with a WaitGroup", NO_EDGE, MAIN_CLOCK},
        {"signals", NO_EDGE, MAIN_CLOCK},
        {"has finished waiting", MAIN_CLOCK},
        {NULL, MAIN_CLOCK},
        {NULL, NO_EDGE, MAIN_CLOCK},
    };
    const G *gp = getg();
    if (--tracked(gp)->quiet > 0)
        return;
    __auto_type op = operations[operation];
    if (op.step)
        notestep(gp, op.step, NULL, 0);
    if (op.acquires & MAIN_CLOCK)
        raceacquire(gp, object);
    if (op.acquires & READERS_CLOCK)
        raceacquire(gp, object + 1);
    if (op.releases)
        racerelease(gp, object + (op.releases == READERS_CLOCK));
    if (op.holds < 0)
        removeholder(holdersof(object), gp->goid);
    if (op.holds > 0) {
        Holders *holders = holdersof(object);
        holders->at = xrealloc(holders->at, (holders->count + 1) * sizeof(Holder));
        holders->at[holders->count++] = (Holder){gp->goid, ownsite(gp)};
    }
}
