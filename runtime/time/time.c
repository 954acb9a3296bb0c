// time.c: what package time is built on: Sleep, and timers that start a goroutine or feed a
// channel.
//
// A timer's channel has no buffer. A receive succeeds if the timer is due, and makes its value
// then, so nothing stale can follow Stop or Reset. And the timer is in a heap only while some
// goroutine waits on the channel, so one that nothing can reach is simply collected.
#include "runtime/chan/chan.h"
#include "runtime/check/check.h"

// ---- Sleep

static void wakesleeper(Timer *t, int64_t now) {
    (void)now;
    goready(t->argument);
}

G *timesleep(int64_t duration) {
    G *gp = getg();
    gp->wait.sleep = (Timer){.when = timeafter(duration), .fire = wakesleeper, .argument = gp};
    gopark(WAIT_SLEEP);
    queuetimer(&gp->wait.sleep, gp->wait.sleep.when);
    return schedule();
}

// ---- Timers

// As package time lays it out.
typedef struct {
    int64_t seconds, nanoseconds, monotonic;
    void *location;
} Time;

// Package time leaves room for one in each Timer and Ticker.
struct UserTimer {
    Timer timer; // its argument is the channel, or the function
    int64_t period;
    const Time *epoch; // what a Time is at the start of 1970
};
_Static_assert(sizeof(UserTimer) == 8 * sizeof(uintptr_t), "see runtimeTimer in stdlib/time");

static void startfunction(Timer *t, int64_t now) {
    (void)now;
    t->when = 0;
    queuetimer(t, 0);
    unlock(t->guard);
    G *gp = newg(t->argument);
    gp->created_at = 0; // whichever goroutine this M last ran has nothing to do with it
    if (settings.checking)
        raceacquire(gp, t);
    startg(gp);
}

void updatechantimer(Chan *c) {
    Timer *t = &c->timer->timer;
    queuetimer(t, c->receivers.first ? t->when : 0);
}

bool chantimerpending(const Chan *c) {
    return c->timer->timer.when;
}

bool chantimerdue(const Chan *c) {
    int64_t when = c->timer->timer.when;
    return when && haspassed(when);
}

void takechantimer(Chan *c, void *elem) {
    UserTimer *t = c->timer;
    int64_t when = t->timer.when, late = nanotime() - when, wall = walltime() - late;
    *(Time *)elem =
        (Time){t->epoch->seconds + wall / SECOND, wall % SECOND, when, t->epoch->location};
    int64_t ticks = t->period ? late / t->period + 1 : 0; // those that were missed are dropped
    t->timer.when = !ticks                                  ? 0
                    : t->period >= (FOREVER - when) / ticks ? FOREVER - 1
                                                            : when + ticks * t->period;
    updatechantimer(c);
}

static void feedchannel(Timer *t, int64_t now) {
    (void)now;
    Chan *c = t->argument;
    SelectCase *receiver = dequeue(&c->receivers);
    if (receiver) {
        takechantimer(c, receiver->elem);
        TRACE_CHAN(receiver->g, c, CH_RECEIVE, NULL);
    }
    unlock(&c->lock);
    if (receiver)
        wakewaiter(receiver, CHAN_OK);
}

// With a negative duration, stops the timer. Returns whether it was still to fire, or to be
// received.
bool resettimer(UserTimer *t, int64_t duration, int64_t period) {
    int64_t when = duration < 0 ? 0 : timeafter(duration);
    if (unlikely(settings.checking) && when)
        racerelease(getg(), t);
    lock(t->timer.guard);
    bool was_pending = t->timer.when;
    t->timer.when = when;
    t->period = period;
    if (t->timer.fire == feedchannel)
        updatechantimer(t->timer.argument);
    else
        queuetimer(&t->timer, when);
    unlock(t->timer.guard);
    return was_pending;
}

void newfunctimer(UserTimer *t, Closure *fn, int64_t duration) {
    t->timer = (Timer){.guard = &t->timer.lock, .fire = startfunction, .argument = fn};
    resettimer(t, MAX(duration, 0), 0);
}

// Yields the channel.
G *newchantimer(UserTimer *t, const Time *epoch, int64_t duration, int64_t period) {
    G *gp = resume(getg(), (uintptr_t)t); // where a collection will find it
    Chan *c = newchan(sizeof(Time));
    c->timer = t;
    if (unlikely(settings.checking))
        racerelease(gp, t);
    *t = (UserTimer){
        {.when = timeafter(duration), .guard = &c->lock, .fire = feedchannel, .argument = c},
        period,
        epoch};
    return resume(gp, (uintptr_t)c);
}
