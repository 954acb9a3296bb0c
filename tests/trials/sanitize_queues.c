// An owner and three thieves on rings of four, for ThreadSanitizer.
//
// Each goroutine is written with plain stores before it is queued and after it is taken. The
// threads share nothing but the queues, so no other synchronisation can cover for a weak one there.
#include <sched.h>

#include "tests/unit/unit.h"

enum { THIEVES = 3, RING = 4, GOROUTINES = 60000 };

static G goroutines[GOROUTINES];
static Runq queues[1 + THIEVES]; // the owner's comes first
static _Atomic bool is_over;

static bool run(G *gp) {
    if (!gp)
        return false;
    CHECK(gp->goid == 1 + (gp - goroutines));
    gp->head.result++;
    return true;
}

static G *stealany(Runq *own) {
    Runq *victim = &queues[cheaprandn(1 + THIEVES)];
    if (victim == own)
        return globrunqget(own, THIEVES);
    G *next = peek(&victim->runnext);
    return next && cheaprandn(2) && runqstealnext(victim, next) ? next : runqsteal(own, victim);
}

static void drain(Runq *q) {
    while (run(runqgetnext(q)) || run(runqget(q)))
        continue;
}

static void *thief(void *own) {
    while (!peek(&is_over)) {
        if (!run(stealany(own)))
            sched_yield();
        drain(own);
    }
    return NULL;
}

static void own(Runq *q) {
    for (G *gp = goroutines; gp < goroutines + GOROUTINES; gp++) {
        gp->goid = 1 + (gp - goroutines);
        (cheaprandn(2) ? runqput : runqputnext)(q, gp);
        if (cheaprandn(4) == 0)
            run(cheaprandn(2) ? runqget(q) : runqgetnext(q));
        if (cheaprandn(200) == 0)
            sched_yield(); // so that thieves get their turn on one core too
    }
}

int main(void) {
    settings.runq = RING;
    pthread_t thieves[THIEVES];
    for (int i = 0; i < THIEVES; i++)
        CHECK(pthread_create(&thieves[i], NULL, thief, &queues[1 + i]) == 0);
    own(&queues[0]);
    poke(&is_over, true);
    for (int i = 0; i < THIEVES; i++)
        pthread_join(thieves[i], NULL);
    drain(&queues[0]);
    while (run(globrunqget(NULL, 0)))
        continue;
    for (int i = 0; i < GOROUTINES; i++)
        CHECK(goroutines[i].head.result == 1);
    printf("%d goroutines, each taken once\n", GOROUTINES);
}
