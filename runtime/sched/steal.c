// steal.c: what a spinning M does: it looks for goroutines that other Ps are slow to run.
//
// Go's thief takes whatever it sees. Ours looks twice, a moment apart, and takes only what has
// waited in between. A goroutine that its own P is about to run stays there, with warm caches.
//
// And while other Ps keep switching, one thief stays "spinning" but naps between looks. Wakers see
// that someone is looking, so a hand-off never pays for a futex call.
#include "runtime/netpoll/netpoll.h"
#include "runtime/sched/sched.h"

#define PATIENCE MICROSECOND // about what moving a goroutine to another core costs
#define SPIN_TIME (30 * MICROSECOND)
#define SHORTEST_NAP (10 * MICROSECOND)
#define LONGEST_NAP (100 * MICROSECOND)

void nap(int64_t duration) {
    futexsleep(&worldphase, peek(&worldphase), duration);
}

typedef struct {
    uint32_t switches, tail;
    G *runnext;
} Glance;

void becomespinning(void) {
    getm()->spinning = true;
    sched.nmspinning++;
    TRACE(EV_THREAD, M_SPINS, .b = getm()->id);
}

bool startspinning(void) {
    M *mp = getm();
    int busy = sched.gomaxprocs - peek(&sched.npidle), spinning = peek(&sched.nmspinning);
    if (!mp->spinning && (spinning == 0 || (2 * spinning < busy && busy <= sched.ncpu)))
        becomespinning();
    return mp->spinning;
}

void stopspinning(void) {
    M *mp = getm();
    if (!mp->spinning)
        return;
    sched.nmspinning--;
    mp->spinning = false;
    TRACE(EV_THREAD, M_STOPS_SPINNING, .b = mp->id);
}

// Even with stealing switched off, what a P was left with when it went idle must be run.
bool maystealfrom(const P *pp) {
    return settings.steal || pp->status == Pidle;
}

static G *stealfrom(P *victim, Glance before) {
    Runq *q = &victim->runq;
    if ((int32_t)(before.tail - peek(&q->head)) > 0)
        return runqsteal(&getm()->p->runq, q);
    bool has_waited = before.runnext && before.switches == peek(&victim->switches);
    G *next = peek(&q->runnext);
    if (!has_waited || !next || !runqstealnext(q, next))
        return NULL;
    TRACE(EV_STEAL, 0, .b = victim->id, .c = 1, .d = 1);
    return next;
}

// Returns a stolen goroutine, or NULL. Adds up the other Ps' switches in *activity.
static G *lookaround(uint32_t *activity) {
    int procs = sched.gomaxprocs;
    Glance glances[procs];
    for (int i = 0; i < procs; i++) {
        P *pp = sched.allp[i];
        glances[i] = (Glance){peek(&pp->switches), peek(&pp->runq.tail), peek(&pp->runq.runnext)};
        *activity += glances[i].switches;
    }
    int64_t until = nanotime() + PATIENCE;
    osyield(); // on a crowded machine, the thread that we watch may be waiting for this very CPU
    while (nanotime() < until)
        cpu_relax();
    for (int n = 0, i = (int)cheaprandn(procs); n < procs; n++, i = (i + 1) % procs) {
        G *gp = maystealfrom(sched.allp[i]) ? stealfrom(sched.allp[i], glances[i]) : NULL;
        if (gp) {
            TRACE(EV_FIND, FROM_VICTIM, .g = gp->goid, .b = i);
            return gp;
        }
    }
    return NULL;
}

// Runs any P's timers that are due. True if that, or anything else, has given our P something to
// do.
static bool hasownwork(void) {
    for (int i = 0; i < sched.gomaxprocs; i++)
        checktimers(&sched.allp[i]->timers);
    return runqlength(&getm()->p->runq) > 0 || globrunqlength() > 0 || peek(&sched.gcwaiting);
}

G *stealwork(void) {
    bool is_alone = peek(&sched.npidle) == sched.gomaxprocs - 1;
    if (hasownwork() || (is_alone && !anyrunnable()) || !startspinning())
        return NULL;
    int64_t start = nanotime();
    for (uint32_t last_activity = 0;;) {
        uint32_t activity = 0;
        G *gp = lookaround(&activity);
        if (gp || hasownwork() || netpoll())
            return gp;
        int64_t spent = nanotime() - start;
        if (spent < SPIN_TIME)
            last_activity = last_activity ? last_activity : activity;
        else if (activity == last_activity || peek(&sched.nmspinning) > 1)
            return NULL;
        else {
            last_activity = activity;
            nap(MIN(SHORTEST_NAP + spent / 16, LONGEST_NAP));
        }
    }
}
