// mark.c: finds what is alive. Each marking thread has a stack of objects that it has marked but
// not yet scanned, and gives half of it away when another thread runs out.
#include <string.h>

#include "runtime/check/check.h"
#include "runtime/heap/span.h"

enum {
    PIECE = 16 << 10, // of a large object, scanned at a time, so that threads can share it
    PREFETCHED = 8,   // objects on their way into the cache
    GOROUTINE_BATCH = 64,
};

typedef struct {
    uintptr_t address;
    uint64_t mask; // as in its Span
} Work;

typedef struct {
    Work *at;
    size_t count, capacity;
} WorkStack;

typedef struct {
    WorkStack stack;
    Census census;
    size_t heap_size;
    uint8_t epoch, last_epoch;
} Marker;

static struct {
    Lock lock; // guards all but the atomics
    int room;  // for more threads to join
    int busy, joined;
    uint8_t last_epoch;
    WorkStack shared;
    Census census;
    _Atomic int64_t next_goroutine;
    _Alignas(CACHE_LINE) _Atomic bool is_hungry; // a thread waits, and `shared` is empty
} marking;

static NOINLINE WorkStack grown(WorkStack stack, size_t extra) {
    stack.capacity = 2 * (stack.count + extra) + 1024;
    stack.at = xrealloc(stack.at, stack.capacity * sizeof(Work));
    return stack;
}

static inline void push(WorkStack *stack, Work work) {
    if (unlikely(stack->count == stack->capacity))
        *stack = grown(*stack, 1);
    stack->at[stack->count++] = work;
}

// A word from a stack may be stale, and point at a slot that has since been freed.
static bool isallocated(const Marker *m, const Span *page, size_t index) {
    return index < pageof(page->start)->swept || page->marks[index] == m->last_epoch;
}

// Two threads may both find an object unmarked. Then both scan it, which does no harm.
static inline void markword(Marker *m, uintptr_t word, bool may_be_stale) {
    if (word - HEAP_BASE >= m->heap_size)
        return;
    Span *page = pageof(word);
    size_t index = (word - page->start) * page->reciprocal >> 32;
    if (index >= page->slots || page->marks[index] == m->epoch ||
        (may_be_stale && !isallocated(m, page, index)))
        return;
    page->marks[index] = m->epoch;
    if (page->marked_in != m->epoch)
        page->marked_in = m->epoch;
    m->census.bytes += (int64_t)page->slot_size;
    m->census.objects++;
    if (page->layout)
        push(&m->stack, (Work){page->start + index * page->slot_size, page->mask});
}

static inline void scanmasked(Marker *m, const uintptr_t *words, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        markword(m, words[__builtin_ctzll(mask)], false);
}

// An object of more than 64 words, from `address` on.
static NOINLINE void scanlarge(Marker *m, uintptr_t address) {
    const Span *page = pageof(address);
    const Layout *elem = page->layout;
    uintptr_t end = (page->class ? address : page->start) + page->slot_size;
    if (!page->class && end - address > PIECE + elem->size) {
        end = address + (PIECE / elem->size + 1) * elem->size;
        push(&m->stack, (Work){end, 0});
    }
    for (; address + elem->size <= end; address += elem->size) {
        for (size_t word = 0; word < elem->pointer_words; word += 8)
            scanmasked(m, (const uintptr_t *)address + word, elem->pointers[word / 8]);
    }
}

// ---- Sharing

// Moves the bottom half, which in a tree is the larger part of the work.
static void movehalf(WorkStack *from, WorkStack *to) {
    size_t count = (from->count + 1) / 2;
    if (!to->at || to->count + count > to->capacity)
        *to = grown(*to, count);
    memcpy(to->at + to->count, from->at, count * sizeof(Work));
    to->count += count;
    from->count -= count;
    memmove(from->at, from->at + count, from->count * sizeof(Work));
}

static NOINLINE WorkStack share(WorkStack stack) {
    lock(&marking.lock);
    movehalf(&stack, &marking.shared);
    poke(&marking.is_hungry, false);
    unlock(&marking.lock);
    return stack;
}

// Returns false when no thread has any work left.
static bool waitforwork(Marker *m) {
    lock(&marking.lock);
    marking.busy--;
    for (int rounds = 0; marking.shared.count == 0 && marking.busy > 0; lock(&marking.lock)) {
        poke(&marking.is_hungry, true);
        unlock(&marking.lock);
        backoff(&rounds);
    }
    bool has_work = marking.shared.count > 0;
    if (has_work)
        movehalf(&marking.shared, &m->stack);
    marking.busy += has_work;
    unlock(&marking.lock);
    return has_work;
}

// An object waits in a short queue between the stack and its scan, while the cache fetches it.
static void drain(Marker *marker) {
    Marker m = *marker; // a copy, which the compiler can keep in registers
    Work queue[PREFETCHED];
    for (size_t in = 0, out = 0; m.stack.count > 0 || out < in;) {
        for (; m.stack.count > 0 && in - out < PREFETCHED; in++) {
            queue[in % PREFETCHED] = m.stack.at[--m.stack.count];
            __builtin_prefetch((void *)queue[in % PREFETCHED].address);
        }
        Work work = queue[out++ % PREFETCHED];
        if (likely(work.mask)) {
            scanmasked(&m, (const uintptr_t *)work.address, work.mask);
        } else {
            *marker = m;
            scanlarge(marker, work.address);
            m = *marker;
        }
        if (unlikely(peek(&marking.is_hungry)) && m.stack.count > 1)
            m.stack = share(m.stack);
    }
    *marker = m;
}

// ---- Roots

static void scanroots(Marker *m, const void *start, const void *end) {
    for (const uintptr_t *word = start; word < (const uintptr_t *)end; word++)
        markword(m, *word, true);
    m->census.root_bytes += (const char *)end - (const char *)start;
}

static void scangoroutine(Marker *m, G *gp) {
    if (peek(&gp->status) == Gdead)
        return;
    scanroots(m, &gp->head.result, &gp->head + 1);
    if (peek(&gp->status) == Gwaiting)
        scanroots(m, &gp->wait, &gp->wait + 1);
    scanroots(m, gp->sp, (void *)gp->stack.hi);
    for (const Split *split = gp->split; split; split = split->previous)
        scanroots(m, split->outer_sp, (void *)split->outer.hi);
    for (const Segment *segment = gp->segment; segment; segment = segment->previous)
        scanroots(m, segment + 1, (void *)segment->top);
}

static void scanglobals(Marker *m) {
    scanroots(m, golet_data_start, golet_data_end);
    scanroots(m, golet_bss_start, golet_bss_end);
    for (int i = 0; i < sched.gomaxprocs; i++) {
        const Timers *timers = &sched.allp[i]->timers;
        scanroots(m, timers->heap, timers->heap + timers->count);
    }
    for (const M *mp = sched.allm; mp; mp = mp->alllink) {
        const G *gp = mp->curg;
        if (gp && peek(&gp->status) == Gsyscall)
            scanroots(m, mp->syscall_args, &mp->syscall_args + 1);
    }
}

// Anyone can reach a global, and only its own goroutine what is on a data stack.
static bool ismarked(const void *object) {
    uintptr_t address = (uintptr_t)object;
    if (address - HEAP_BASE >= heap.size)
        return address && address < (uintptr_t)globals_end;
    const Span *page = pageof(address);
    return page->marks[(address - page->start) * page->reciprocal >> 32] == heap.epoch;
}

static void markfrom(G *gp, void *marker) {
    scangoroutine(marker, gp);
    drain(marker);
}

static void mark(bool is_leader) {
    static _Thread_local WorkStack kept; // between collections
    Marker m = {kept, .heap_size = heap.size, .epoch = heap.epoch,
                .last_epoch = marking.last_epoch};
    if (is_leader)
        scanglobals(&m);
    if (settings.surveying) {
        drain(&m);
        findstuck(ismarked, markfrom, &m);
    }
    for (int64_t i; (i = atomic_fetch_add(&marking.next_goroutine, GOROUTINE_BATCH)) < allglen();
         drain(&m)) {
        for (int64_t end = MIN(i + GOROUTINE_BATCH, allglen()); i < end; i++)
            scangoroutine(&m, allg(i));
    }
    do
        drain(&m);
    while (waitforwork(&m));
    kept = m.stack;
    lock(&marking.lock);
    marking.census.bytes += m.census.bytes;
    marking.census.objects += m.census.objects;
    marking.census.root_bytes += m.census.root_bytes;
    marking.room = 0;
    marking.joined--;
    unlock(&marking.lock);
}

void gchelp(void) {
    lock(&marking.lock);
    bool joins = marking.room > 0 && marking.busy > 0;
    marking.room -= joins;
    marking.busy += joins;
    marking.joined += joins;
    unlock(&marking.lock);
    if (joins)
        mark(false);
}

Census markall(int helpers) {
    lock(&marking.lock);
    marking.last_epoch = heap.epoch;
    heap.epoch = heap.epoch % UINT8_MAX + 1;
    marking.census = (Census){0};
    marking.next_goroutine = 0;
    marking.is_hungry = false;
    marking.room = helpers;
    marking.busy = marking.joined = 1;
    unlock(&marking.lock);
    if (helpers > 0)
        gchelpers(helpers);
    mark(true);
    lock(&marking.lock);
    for (int rounds = 0; marking.joined > 0; lock(&marking.lock)) {
        unlock(&marking.lock);
        backoff(&rounds);
    }
    unlock(&marking.lock);
    return marking.census;
}
