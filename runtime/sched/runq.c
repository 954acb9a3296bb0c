#include "runtime/sched/runq.h"

#include "runtime/sched/sched.h"

// Copies out the `count` goroutines from `head` on, and then tries to claim them. The CAS is a
// release, paired with the acquire in runqput: our reads end before the owner reuses the slots.
static bool runqgrab(Runq *q, uint32_t head, uint32_t count, G **batch) {
    for (uint32_t i = 0; i < count; i++)
        batch[i] = peek(&q->slot[(head + i) % RUNQ_SIZE]);
    return atomic_compare_exchange_strong_explicit(&q->head, &head, head + count,
                                                   memory_order_release, memory_order_relaxed);
}

static NOINLINE bool runqputslow(Runq *q, uint32_t head, G *gp) {
    G *batch[RUNQ_SIZE / 2 + 1];
    int half = settings.runq / 2;
    if (!runqgrab(q, head, half, batch))
        return false; // a thief has just made room
    batch[half] = gp;
    globrunqput(batch, half + 1, TO_GLOBAL_OVERFLOW);
    return true;
}

void runqput(Runq *q, G *gp) {
    uint32_t tail = peek(&q->tail), head;
    while (tail - (head = atomic_load_explicit(&q->head, memory_order_acquire)) ==
           (uint32_t)settings.runq) {
        if (runqputslow(q, head, gp))
            return;
    }
    // The release publishes the slot, and all our writes to *gp, to a thief that sees the new tail.
    poke(&q->slot[tail % RUNQ_SIZE], gp);
    atomic_store_explicit(&q->tail, tail + 1, memory_order_release);
}

void runqputnext(Runq *q, G *gp) {
    if (unlikely(tracing)) { // one step at a time, so that a trace never shows two in runnext
        G *kicked = runqgetnext(q);
        if (kicked) {
            tracequeue(&kicked, 1, TO_LOCAL_KICKED);
            runqput(q, kicked);
        }
        tracequeue(&gp, 1, TO_RUNNEXT);
    }
    G *displaced = atomic_exchange(&q->runnext, gp);
    if (displaced)
        runqput(q, displaced);
}

G *runqgetnext(Runq *q) {
    return peek(&q->runnext) ? atomic_exchange(&q->runnext, NULL) : NULL;
}

G *runqget(Runq *q) {
    for (G *gp;;) {
        uint32_t head = peek(&q->head); // the CAS checks it, and the slots are our own writes
        if (head == peek(&q->tail))
            return NULL;
        if (runqgrab(q, head, 1, &gp))
            return gp;
    }
}

G *runqsteal(Runq *q, Runq *victim) {
    G *batch[RUNQ_SIZE / 2];
    for (;;) {
        uint32_t head = atomic_load(&victim->head);
        uint32_t length = atomic_load(&victim->tail) - head, count = length - length / 2;
        if (count == 0)
            return NULL;
        if (count > RUNQ_SIZE / 2 || !runqgrab(victim, head, count, batch))
            continue; // head has moved since we read it
        TRACE(EV_STEAL, 0, .b = victim->owner, .c = count, .d = length);
        if (unlikely(tracing))
            tracequeue(batch, (int)count - 1, TO_LOCAL_STOLEN);
        for (uint32_t i = 0; i < count - 1; i++)
            runqput(q, batch[i]);
        return batch[count - 1];
    }
}

bool runqstealnext(Runq *victim, G *expected) {
    return atomic_compare_exchange_strong(&victim->runnext, &expected, NULL);
}

uint32_t runqlength(Runq *q) {
    // runnext first: a goroutine that is displaced from it turns up in the ring.
    uint32_t next = atomic_load(&q->runnext) != NULL, head = atomic_load(&q->head);
    return atomic_load(&q->tail) - head + next;
}
