// The run queues: their order, the spill, stealing, and an owner that races with thieves.
#include <pthread.h>
#include <sched.h>

#include "tests/unit/unit.h"

enum { THIEVES = 3, RACED = 1 << 20 };

// The queues never look inside a G, so a byte can stand for one. It counts the times it is taken.
static _Atomic uint8_t taken[RACED];

static G *nth(int index) {
    return (G *)&taken[index];
}

static void fill(Runq *q, int count) {
    for (int i = 0; i < count; i++)
        runqput(q, nth(i));
}

static void expect(Runq *q, int from, int to) {
    for (int i = from; i < to; i++)
        CHECK(runqget(q) == nth(i));
    CHECK(!runqget(q));
}

static void test_order_across_the_wrap(void) {
    Runq q = {UINT32_MAX - 5, UINT32_MAX - 5};
    fill(&q, RUNQ_SIZE);
    CHECK(runqlength(&q) == RUNQ_SIZE && globrunqlength() == 0);
    expect(&q, 0, RUNQ_SIZE);
}

static void test_runnext(void) {
    Runq q = {0};
    for (int i = 0; i < 3; i++)
        runqputnext(&q, nth(i));
    CHECK(runqlength(&q) == 3 && !runqstealnext(&q, nth(1)));
    CHECK(runqgetnext(&q) == nth(2) && !runqgetnext(&q));
    expect(&q, 0, 2);
    runqputnext(&q, nth(0));
    CHECK(runqstealnext(&q, nth(0)) && runqlength(&q) == 0);
}

static void test_spill(void) {
    Runq q = {0};
    fill(&q, RUNQ_SIZE + 1);
    CHECK(globrunqlength() == RUNQ_SIZE / 2 + 1);
    expect(&q, RUNQ_SIZE / 2, RUNQ_SIZE);

    CHECK(globrunqget(NULL, 0) == nth(0));
    CHECK(globrunqget(&q, 4) == nth(1)); // with a quarter of the 128 that are left
    expect(&q, 2, 2 + RUNQ_SIZE / 8);
    CHECK(globrunqget(&q, 1) && globrunqlength() == 0);
}

static void test_global_queue_grows_while_wrapped(void) {
    int next = 0;
    for (int i = 0; i < 20 * RUNQ_SIZE; i++) {
        globrunqput(&(G *){nth(i)}, 1, TO_GLOBAL_YIELD);
        if (i % 3 == 0)
            CHECK(globrunqget(NULL, 0) == nth(next++));
    }
    while (next < 20 * RUNQ_SIZE)
        CHECK(globrunqget(NULL, 0) == nth(next++));
    CHECK(!globrunqget(NULL, 0));
}

static void test_steal_takes_the_older_half(void) {
    for (int count = 0; count <= RUNQ_SIZE; count++) {
        Runq victim = {0}, thief = {0};
        int half = count - count / 2;
        fill(&victim, count);
        CHECK(runqsteal(&thief, &victim) == (half > 0 ? nth(half - 1) : NULL));
        expect(&thief, 0, half - 1);
        expect(&victim, half, count);
    }
}

static Runq contested;
static _Atomic bool is_over;

static bool take(G *gp) {
    if (gp)
        ++*(_Atomic uint8_t *)gp;
    return gp;
}

static void *steal(void *unused) {
    for (Runq own = {0}; !is_over;) {
        G *next = peek(&contested.runnext);
        if (next && runqstealnext(&contested, next))
            take(next);
        if (!take(runqsteal(&own, &contested)) && !take(globrunqget(&own, THIEVES)))
            sched_yield();
        while (take(runqget(&own)))
            continue;
    }
    return unused;
}

static void test_each_is_taken_once(void) {
    pthread_t thieves[THIEVES];
    for (int i = 0; i < THIEVES; i++)
        CHECK(pthread_create(&thieves[i], NULL, steal, NULL) == 0);
    for (int i = 0; i < RACED; i++) {
        (i % 2 ? runqput : runqputnext)(&contested, nth(i));
        if (i % 3 == 0)
            take(i % 2 ? runqget(&contested) : runqgetnext(&contested));
    }
    is_over = true;
    for (int i = 0; i < THIEVES; i++)
        pthread_join(thieves[i], NULL);
    while (take(runqgetnext(&contested)) || take(runqget(&contested)) || take(globrunqget(NULL, 0)))
        continue;
    for (int i = 0; i < RACED; i++)
        CHECK(taken[i] == 1);
}

int main(void) {
    test_order_across_the_wrap();
    test_runnext();
    test_spill();
    test_global_queue_grows_while_wrapped();
    test_steal_takes_the_older_half();
    test_each_is_taken_once();
}
