// globrunq.c: the queue that all Ps share. It takes what overflows a P's ring, and goroutines that
// have yielded, been preempted, or come back from a system call. It is a ring that grows.
#include <string.h>

#include "runtime/sched/sched.h"

static struct {
    _Alignas(CACHE_LINE) Lock lock; // guards all; length may be read without it
    _Atomic int64_t length;
    int64_t head, capacity; // a power of two
    G **slot;
} global;

static void grow(void) {
    int64_t old = global.capacity;
    global.capacity = MAX(2 * old, RUNQ_SIZE);
    global.slot = xrealloc(global.slot, global.capacity * sizeof(G *));
    memcpy(global.slot + old, global.slot, global.head * sizeof(G *)); // the part that had wrapped
}

void globrunqput(G *const *batch, int count, TraceQueue why) {
    lock(&global.lock);
    if (unlikely(tracing)) // with the lock, so that the trace has them in the queue's order
        tracequeue(batch, count, why);
    int64_t length = peek(&global.length);
    while (length + count > global.capacity)
        grow();
    for (int i = 0; i < count; i++)
        global.slot[(global.head + length + i) & (global.capacity - 1)] = batch[i];
    atomic_store(&global.length, length + count); // ordered before the caller's wakep
    unlock(&global.lock);
}

G *globrunqat(int64_t index) {
    return global.slot[(global.head + index) & (global.capacity - 1)];
}

G *globrunqget(Runq *q, int procs) {
    if (peek(&global.length) == 0)
        return NULL;
    lock(&global.lock);
    int64_t length = peek(&global.length);
    int64_t count = MIN(length, q ? MIN(length / procs + 1, settings.runq / 2) : 1);
    G *first = count > 0 ? global.slot[global.head] : NULL;
    if (first)
        TRACE(EV_FIND, q ? FROM_GLOBAL : FROM_GLOBAL_TICK, .g = first->goid);
    for (int64_t i = 1; i < count; i++) {
        TRACE(EV_QUEUE, TO_LOCAL_BATCH, .g = globrunqat(i)->goid, .b = q->owner);
        runqput(q, globrunqat(i));
    }
    global.head = (global.head + count) & (global.capacity - 1);
    poke(&global.length, length - count);
    unlock(&global.lock);
    return first;
}

int64_t globrunqlength(void) {
    return atomic_load(&global.length);
}

G *globrunqtake(int64_t index) {
    G *gp = globrunqat(index);
    global.slot[(global.head + index) & (global.capacity - 1)] = globrunqat(0);
    global.head = (global.head + 1) & (global.capacity - 1);
    global.length--;
    TRACE(EV_FIND, FROM_SEED, .g = gp->goid);
    return gp;
}
