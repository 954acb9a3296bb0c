// gc.c: when to collect, and the steps of a collection.
#include <stdio.h>
#include <string.h>

#include "runtime/heap/span.h"

enum {
    MIN_GROWTH = 8 << 20,  // between collections, at GOGC=100
    PARALLEL_FROM = 20000, // objects; fewer are marked before a helper has woken
    POISON = 0xDB,
};

// These change only while the world is stopped.
static Census last;
static int64_t collections, total_pause, freed_bytes, freed_objects;
static int64_t rest_until; // see collectnow

static struct {
    void ***words;
    size_t count, capacity;
} weak; // guarded by heap.lock

// Unlike Go's, the goal stays within `ulimit -v`, so that garbage alone does not end a program. An
// eighth of the limit is left for the page table, threads and the like.
static void setgoal(void) {
    int64_t base = MAX(last.bytes + last.root_bytes, MIN_GROWTH);
    int64_t room = addresslimit() / 8 * 7 - (int64_t)stackbytes() - last.bytes;
    int64_t growth = MIN(base / 100 * MAX(settings.gcpercent, 1), MAX(room, base / 16));
    heap.goal = settings.gcpercent < 0 ? INT64_MAX : last.bytes + growth;
}

// Stacks are tidied before they are scanned, which also finds where each data stack ends.
static void tidystacks(void) {
    for (int64_t i = 0; i < allglen(); i++) {
        G *gp = allg(i);
        if (peek(&gp->status) == Gdead)
            continue;
        shrinkstack(gp);
        if (gp->segment)
            trimdatastack(gp);
    }
    stacktrim();
}

static void poisonfreed(uint8_t last_epoch) {
    for (Span *span = PAGE_TABLE; span < pageof(HEAP_BASE + heap.size);
         span += span->slots ? span->pages : 1) {
        for (size_t i = 0; i < span->slots; i++) {
            if (span->marks[i] != heap.epoch && (i < span->swept || span->marks[i] == last_epoch))
                memset((char *)span->start + i * span->slot_size, POISON, span->slot_size);
        }
    }
}

bool collect(void) {
    int64_t start = nanotime();
    if (anyinterrupted() || !stoptheworld())
        return false;
    if (anyinterrupted()) {
        starttheworld();
        return false;
    }
    flushcaches();
    tidystacks();
    while (weak.count > 0)
        *weak.words[--weak.count] = NULL;
    uint8_t last_epoch = heap.epoch;
    int64_t before = heap.allocated, goal = heap.goal;
    bool is_large =
        (collections ? last.objects + last.root_bytes / 64 : heap.objects) > PARALLEL_FROM;
    last = markall(is_large ? MIN(sched.gomaxprocs, sched.ncpu) - 1 : 0);
    if (settings.stress & STRESS_GC)
        poisonfreed(last_epoch);
    sweeppages();
    freed_bytes += before - last.bytes;
    freed_objects += heap.objects - last.objects;
    heap.allocated = last.bytes;
    heap.objects = last.objects;
    setgoal();
    releasepages(2 * (size_t)MAX(last.bytes + last.root_bytes, 4L * MIN_GROWTH));

    int64_t end = nanotime();
    collections++;
    heap.has_collected = true;
    TRACE(EV_COLLECT, 0, .a = last.bytes);
    total_pause += end - start;
    rest_until =
        peek(&sched.npidle) < sched.gomaxprocs - 1 ? end + (end - start) + 50 * MICROSECOND : 0;
    if (settings.gctrace)
        dprintf(
            2,
            "gc %ld @%.3fs %ld%%: %.3f ms clock, %ld->%ld MB, %ld MB goal, %ld MB stacks, %d P\n",
            collections, (double)start / SECOND, 100 * total_pause / end,
            (double)(end - start) / MILLISECOND, before >> 20, last.bytes >> 20, goal >> 20,
            stackbytes() >> 20, sched.gomaxprocs);
    if (getm()->curg)
        setguard(getm(), getm()->curg); // its stack may have moved
    starttheworld();
    return true;
}

void stressgc(void) {
    if (stressdue(STRESS_GC)) {
        collect();
        stressdone(STRESS_GC);
    }
}

// If another M is stopping the world already, this one allocates and stops at its next safe point.
void maybegc(size_t about_to_allocate) {
    if (!peek(&heap.goal))
        setgoal();
    if (peek(&heap.allocated) + (int64_t)about_to_allocate >= peek(&heap.goal))
        collect();
    else
        stressgc();
}

// ---- For packages runtime and runtime/debug. A caller that is given false yields and tries again.

// A goroutine that asks in a loop must leave the other Ps as much time as it takes from them.
G *collectnow(bool release) {
    bool is_done = nanotime() >= rest_until && collect();
    if (is_done && release) {
        lock(&heap.lock);
        releasepages(0);
        unlock(&heap.lock);
    }
    return resume(getg(), is_done);
}

int64_t setgcpercent(int64_t percent) {
    int before = settings.gcpercent;
    settings.gcpercent = (int)MAX(MIN(percent, INT32_MAX), -1);
    setgoal();
    return before;
}

// As runtime.MemStats has them.
typedef struct {
    int64_t alloc, total_alloc, sys, mallocs, frees, heap_alloc, heap_sys, heap_inuse, heap_objects;
    int64_t stack_inuse, stack_sys, next_gc, pause_total;
    uint32_t collections;
} MemStats;

G *readmemstats(MemStats *stats) {
    if (!stoptheworld())
        return resume(getg(), false);
    flushcaches();
    setgoal();
    int64_t stacks = 0, bytes = heap.allocated, objects = heap.objects;
    for (int64_t i = 0; i < allglen(); i++) {
        const G *gp = allg(i);
        if (peek(&gp->status) != Gdead)
            stacks += (int64_t)(callstackbytes(gp) + (gp->segment ? gp->segment->total : 0));
    }
    *stats = (MemStats){bytes,
                        bytes + freed_bytes,
                        (int64_t)(heap.size + stackbytes()),
                        objects + freed_objects,
                        freed_objects,
                        bytes,
                        (int64_t)heap.size,
                        (int64_t)pagebytesinuse(),
                        objects,
                        stacks,
                        (int64_t)stackbytes(),
                        heap.goal,
                        total_pause,
                        collections};
    starttheworld();
    return resume(getg(), true);
}

// ---- For sync.Pool, whose contents each collection drops

void clearatnextgc(void **word) {
    lock(&heap.lock);
    if (weak.count == weak.capacity) {
        weak.capacity = 2 * weak.capacity + 16;
        weak.words = xrealloc(weak.words, weak.capacity * sizeof *weak.words);
    }
    weak.words[weak.count++] = word;
    unlock(&heap.lock);
}
