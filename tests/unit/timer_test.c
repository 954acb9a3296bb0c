// The timer heaps, against a plain array of deadlines.
#include "tests/unit/unit.h"

enum { COUNT = 500, STEPS = 20000, PAST = 1000 };

static Timer timers[COUNT];
static int64_t last_fired;

static void fire(Timer *t, int64_t now) {
    CHECK(last_fired <= t->when && t->when <= now);
    last_fired = t->when;
    t->when = 0;
    unlock(t->guard);
}

static void set(Timer *t, int64_t when) {
    lock(t->guard);
    t->when = when;
    queuetimer(t, when);
    unlock(t->guard);
}

static void check_heap(const Timers *heap) {
    int count = 0;
    int64_t earliest = FOREVER;
    for (const Timer *t = timers; t < timers + COUNT; t++) {
        CHECK(t->timers == (t->when ? heap : NULL));
        if (t->when) {
            CHECK(heap->heap[t->index].timer == t);
            earliest = MIN(earliest, t->when);
            count++;
        }
    }
    CHECK(heap->count == count && heap->earliest == earliest);
}

// Stopped, long due, or due in an hour. The ranges are small, so that some deadlines are equal.
static int64_t random_deadline(void) {
    return rand() % 3 == 0 ? 0 : (rand() % 2 ? 3600 * SECOND : 1) + rand() % PAST;
}

int main(void) {
    becomeonlym();
    while (nanotime() <= PAST)
        continue;
    Timers *own = &getm()->p->timers;
    for (Timer *t = timers; t < timers + COUNT; t++)
        *t = (Timer){.guard = &t->lock, .fire = fire};
    CHECK(!checktimers(own) && nexttimer() == FOREVER);

    for (int step = 1; step <= STEPS; step++) {
        set(&timers[rand() % COUNT], random_deadline());
        check_heap(own);
        if (step % 1000 == 0) {
            last_fired = 0;
            CHECK(checktimers(own) && !checktimers(own) && nexttimer() > PAST);
        }
    }

    Timers other = {.earliest = FOREVER};
    movetimers(own, &other);
    check_heap(&other);
    CHECK(nexttimer() == FOREVER);
    for (Timer *t = timers; t < timers + COUNT; t++)
        set(t, 0);
    check_heap(&other);

    CHECK(timeafter(INT64_MAX) == FOREVER - 1 && timeafter(INT64_MIN) > 0);
}
