// timer.c: the heaps of timers, each a 4-ary heap with the earliest first.
#include "runtime/netpoll/netpoll.h"
#include "runtime/sched/sched.h"

enum { ARITY = 4 };

static void place(Timers *timers, int index, TimerEntry entry) {
    timers->heap[index] = entry;
    entry.timer->index = index;
}

// Puts the entry in the hole at `index`, or wherever above or below it belongs.
static void settle(Timers *timers, int index, TimerEntry entry) {
    const TimerEntry *entries = timers->heap;
    for (; index > 0 && entry.when < entries[(index - 1) / ARITY].when; index = (index - 1) / ARITY)
        place(timers, index, entries[(index - 1) / ARITY]);
    for (int first; (first = index * ARITY + 1) < timers->count;) {
        int least = first;
        for (int i = first + 1; i < MIN(first + ARITY, timers->count); i++)
            least = entries[i].when < entries[least].when ? i : least;
        if (entry.when <= entries[least].when)
            break;
        place(timers, index, entries[least]);
        index = least;
    }
    place(timers, index, entry);
}

static void publishearliest(Timers *timers) {
    int64_t when = timers->count > 0 ? timers->heap[0].when : FOREVER;
    if (when != peek(&timers->earliest))
        atomic_store(&timers->earliest, when); // ordered before netpollwake looks at the poller
}

static void insert(Timers *timers, TimerEntry entry) {
    if (timers->count == timers->capacity) {
        timers->capacity = 2 * timers->capacity + 16;
        timers->heap = xrealloc(timers->heap, timers->capacity * sizeof entry);
    }
    poke(&entry.timer->timers, timers);
    settle(timers, timers->count++, entry);
    publishearliest(timers);
}

static void removeat(Timers *timers, int index) {
    poke(&timers->heap[index].timer->timers, NULL);
    if (index < --timers->count)
        settle(timers, index, timers->heap[timers->count]);
    publishearliest(timers);
}

void queuetimer(Timer *t, int64_t when) {
    Timers *timers = peek(&t->timers);
    if (timers) {
        lock(&timers->lock);
        if (peek(&t->timers)) // else checktimers has just taken it, and waits for the guard
            removeat(timers, t->index);
        unlock(&timers->lock);
    }
    if (when) {
        timers = &getm()->p->timers;
        lock(&timers->lock);
        insert(timers, (TimerEntry){when, t});
        unlock(&timers->lock);
        netpollwake(when);
    }
}

static Timer *takedue(Timers *timers, int64_t now) {
    lock(&timers->lock);
    Timer *t = peek(&timers->earliest) <= now ? timers->heap[0].timer : NULL;
    if (t)
        removeat(timers, 0);
    unlock(&timers->lock);
    return t;
}

bool checktimers(Timers *timers) {
    if (peek(&timers->earliest) == FOREVER || !haspassed(peek(&timers->earliest)))
        return false;
    bool any = false;
    int64_t now = nanotime();
    tracewaker = BY_TIMER;
    for (Timer *t; peek(&timers->earliest) <= now && (t = takedue(timers, now)); any = true) {
        if (t->guard)
            lock(t->guard);
        if (t->when && t->when <= now) // it may have been stopped or reset since we took it
            t->fire(t, now);
        else
            unlock(t->guard);
    }
    tracewaker = BY_GOROUTINE;
    return any;
}

int64_t nexttimer(void) {
    int64_t earliest = FOREVER;
    for (int i = 0; i < sched.gomaxprocs; i++)
        earliest = MIN(earliest, atomic_load(&sched.allp[i]->timers.earliest));
    return earliest;
}

void movetimers(Timers *from, Timers *to) {
    while (from->count > 0)
        insert(to, from->heap[--from->count]);
    publishearliest(from);
}

int64_t timeafter(int64_t duration) {
    int64_t now = nanotime();
    return duration >= FOREVER - now ? FOREVER - 1 : now + MAX(duration, 0);
}
