// stuck.c: finds the goroutines that can never run again, even while others still do.
#include "runtime/chan/chan.h"
#include "runtime/check/check.h"

static bool mayprogress(const G *gp, bool (*is_marked)(const void *)) {
    if (peek(&gp->status) != Gwaiting || gp->waitreason == WAIT_SLEEP || gp->waitreason == WAIT_IO)
        return true;
    if (gp->waitreason == WAIT_COROUTINE)
        return is_marked(gp->wait.sync.address);
    if (gp->waitreason >= WAIT_MUTEX)
        return is_marked(tracked(gp)->waits_on);
    int count;
    const SelectCase *cases = waitingcases(gp, &count);
    for (int i = 0; i < count; i++) {
        if (is_marked(cases[i].chan)) // a timer that is set marks its channel
            return true;
    }
    return false;
}

// The collector calls this once it has marked from the globals and the timers. A goroutine is
// stuck if none that can run is able to reach what it waits on.
void findstuck(bool (*is_marked)(const void *), void (*mark)(G *, void *), void *marker) {
    for (uint32_t id = 1; id < checker.count; id++)
        checker.goroutines[id]->is_stuck = checker.goroutines[id]->g;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = 1; id < checker.count; id++) {
            Tracked *t = checker.goroutines[id];
            if (t->is_stuck && mayprogress(t->g, is_marked)) {
                t->is_stuck = false;
                mark(t->g, marker);
                changed = true;
            }
        }
    }
}

Holders holdersfor(const Tracked *t) {
    bool wants_lock = t->g && peek(&t->g->status) == Gwaiting && t->g->waitreason >= WAIT_MUTEX &&
                      t->g->waitreason <= WAIT_WRITE_LOCK;
    return wants_lock ? *holdersof(t->waits_on) : (Holders){0};
}

const Tracked *blocker(const Tracked *t) {
    Holders holders = holdersfor(t);
    return holders.count > 0 ? checker.goroutines[holders.at[0].goroutine] : NULL;
}

static bool islockedforever(const Tracked *t) {
    enum { LONGEST_CHAIN = 100 }; // a longer one is a cycle
    for (int hops = 0; hops < LONGEST_CHAIN; hops++) {
        t = blocker(t);
        if (!t || !t->g || t->is_stuck)
            return t;
    }
    return true;
}

static bool isticking(const void *channel) {
    return channel && ((const Chan *)channel)->timer;
}

static bool waitsfortime(const G *gp) {
    bool is_on_channels = gp->waitreason < WAIT_MUTEX && gp->waitreason != WAIT_COROUTINE;
    return peek(&gp->status) != Gwaiting || (is_on_channels && mayprogress(gp, isticking));
}

// The furthest that any timer has been seen to lie ahead.
static int64_t longesttimer(void) {
    static int64_t longest;
    const Timers *timers = &getm()->p->timers;
    for (int i = 0; i < timers->count; i++)
        longest = MAX(longest, timers->heap[i].when - nanotime());
    return longest;
}

static bool waitsforothers(const Tracked *t) {
    return t->g && !t->is_stuck && !waitsfortime(t->g);
}

// findstuck never counts a wait on what a ticking goroutine can reach, such as a global. When a run
// is over anyway, weaker evidence will do: a lock's holder cannot let go, or a wait has outlasted
// very many ticks, and many periods of the slowest timer.
void presumestuck(int64_t jumps) {
    enum { MANY_PERIODS = 100 };
    int64_t period = longesttimer();
    for (uint32_t id = 1; id < checker.count; id++) {
        Tracked *t = checker.goroutines[id];
        if (!waitsforothers(t))
            continue;
        bool has_outlasted = jumps - t->last_ran > MAX(VERY_MANY_JUMPS, jumps / 2) &&
                             (nanotime() - t->last_ran_at) / MANY_PERIODS > period;
        t->is_stuck = has_outlasted || islockedforever(t);
    }
}

bool anywaitssince(int64_t jump) {
    bool any = false;
    for (uint32_t id = 1; id < checker.count; id++) {
        const Tracked *t = checker.goroutines[id];
        if (t->is_stuck)
            return false; // there is something to report already
        any |= waitsforothers(t) && t->last_ran <= jump;
    }
    return any;
}
