// alloc.c: allocation. For each class, a P has a cursor into a run of free, zeroed slots, which
// generated code bumps without calling us. When the run is spent, we sweep on to the next.
#include <string.h>

#include "runtime/check/check.h"
#include "runtime/heap/span.h"

enum {
    EXACT_SIZES = ALLOC_INLINE_MAX / WORD, // then four sizes for each doubling
    SIZES = EXACT_SIZES + 4 * 6,
    WORTH_SWEEPING = 8, // a span with less than this part of it free is left alone
    MAX_RUN = 8 << 10,  // zeroed at a time, so that it is still in the cache when it is used
};

extern Layout __start_golet_layouts[], __stop_golet_layouts[]; // NOLINT: the linker's names

_Thread_local Cursor *golet_cursors;

// A row for objects without pointers, then one for each layout. A class is set up on first use.
static Class (*classes)[SIZES];
static Class **used; // by index; cursor 0 stays empty, for layouts that have no class yet
static int used_count = 1;

static size_t maxclasses(void) {
    return (__stop_golet_layouts - __start_golet_layouts + 1) * SIZES + 1;
}

// Each P has one set. There are more only for sched/interrupt.c.
typedef struct CursorSet {
    struct CursorSet *next;
    bool is_free;
    Cursor cursors[];
} CursorSet;

static CursorSet *all_sets; // guarded by heap.lock

Cursor *newcursors(void) {
    lock(&heap.lock);
    CursorSet *set = all_sets;
    while (set && !set->is_free)
        set = set->next;
    if (!set) {
        set = sysalloc(sizeof *set + maxclasses() * sizeof(Cursor));
        set->next = all_sets;
        all_sets = set;
    }
    set->is_free = false;
    unlock(&heap.lock);
    return set->cursors;
}

void freecursors(Cursor *cursors) {
    lock(&heap.lock);
    ((CursorSet *)cursors - 1)->is_free = true;
    unlock(&heap.lock);
}

// ---- Classes

static int sizeindex(size_t size) {
    if (size <= ALLOC_INLINE_MAX)
        return (int)((size - 1) / WORD);
    int top = 63 - __builtin_clzl(size - 1);
    return EXACT_SIZES + 4 * (top - __builtin_ctz(ALLOC_INLINE_MAX)) +
           (int)((size - 1) >> (top - 2) & 3);
}

static size_t slotsize(int index) {
    if (index < EXACT_SIZES)
        return (size_t)(index + 1) * WORD;
    return (size_t)(5 + (index - EXACT_SIZES) % 4) * (ALLOC_INLINE_MAX / 4)
           << (index - EXACT_SIZES) / 4;
}

static const Layout *withpointers(const Layout *layout) {
    return layout && layout->pointer_words ? layout : NULL;
}

// NULL if its objects can lie among all the others without pointers.
static const Layout *distinct(const Layout *layout) {
    return layout && (layout->pointer_words || layout->made_at) ? layout : NULL;
}

static Class *classfor(const Layout *layout, size_t size) {
    return &classes[layout ? layout - __start_golet_layouts + 1 : 0][sizeindex(size)];
}

static void setupclass(Class *class, const Layout *layout, size_t size) {
    lock(&heap.lock);
    if (!class->index) {
        class->layout = layout;
        class->slot_size = slotsize(sizeindex(size));
        bool has_mask = withpointers(layout) && class->slot_size <= 64UL * WORD;
        for (size_t word = 0; has_mask && word < class->slot_size / WORD; word++) {
            size_t bit = word % (layout->size / WORD);
            if (bit < layout->pointer_words && layout->pointers[bit / 8] >> bit % 8 & 1)
                class->mask |= 1ULL << word;
        }
        used[used_count] = class;
        __atomic_store_n(&class->index, used_count++, __ATOMIC_RELEASE);
    }
    unlock(&heap.lock);
}

void heapinit(void) {
    classes = sysalloc(maxclasses() * sizeof(Class));
    used = sysalloc(maxclasses() * sizeof *used);
    for (size_t size = WORD; size <= ALLOC_INLINE_MAX;
         size += WORD) // generated code knows these indexes
        setupclass(classfor(NULL, size), NULL, size);
}

// ---- Spans

static void zeropages(Span *span) {
    for (size_t i = 0, end; i < span->pages; i = end + 1) {
        for (end = i; end < span->pages && span[end].is_dirty;)
            end++;
        memset((char *)span->start + (i << PAGE_SHIFT), 0, (end - i) << PAGE_SHIFT);
    }
}

// `shape` has the slots' size, count and layout.
static void setupspan(Span *span, Span shape) {
    shape.start = span->start;
    shape.pages = span->pages;
    shape.is_dirty = shape.is_zero = true;
    for (size_t i = 0; i < span->pages; i++)
        shape.is_zero &= !span[i].is_dirty;
    shape.marks = shape.slots <= INLINE_MARKS
                      ? span->inline_marks
                      : (uint8_t *)shape.start + shape.slots * shape.slot_size;
    for (size_t i = 0; i < shape.pages; i++)
        span[i] = shape;
    memset(span->marks, 0, span->slots);
}

static Span *nextspan(Class *class) {
    size_t size = class->slot_size, pages = 1;
    while (size > PAGE_SIZE / INLINE_MARKS &&
           (pages << PAGE_SHIFT) % size > (pages << PAGE_SHIFT) / 8)
        pages++;
    lock(&heap.lock);
    Span *swept = class->unswept, *span = swept ? swept : allocpages(pages);
    class->unswept = swept ? swept->next : NULL;
    unlock(&heap.lock);
    size_t slots = (pages << PAGE_SHIFT) / size;
    if (slots > INLINE_MARKS) // the marks follow the slots
        slots = (pages << PAGE_SHIFT) / (size + 1);
    if (!swept)
        setupspan(span, (Span){.slot_size = size,
                               .layout = withpointers(class->layout),
                               .mask = class->mask,
                               .reciprocal = UINT32_MAX / size + 1,
                               .slots = slots,
                               .class = class});
    return span;
}

static void account(int64_t bytes, int64_t objects) {
    heap.allocated += bytes;
    heap.objects += objects;
}

// Finds the span's next run of unmarked slots, and zeroes it.
static bool sweeprun(Span *span, Cursor *cursor) {
    size_t first = span->swept;
    while (first < span->slots && span->marks[first] == heap.epoch)
        first++;
    size_t most = stresseager(STRESS_GC) ? 1 : MAX(MAX_RUN / span->slot_size, 1);
    size_t count = MIN(span->slots - first, most);
    const uint8_t *marked = memchr(span->marks + first, heap.epoch, count);
    count = marked ? (size_t)(marked - (span->marks + first)) : count;
    span->swept = first + count;
    cursor->next = span->start + first * span->slot_size;
    cursor->limit = cursor->next + count * span->slot_size;
    memset(span->marks + first, 0, count); // an old mark could pass for that of a later collection
    if (!span->is_zero)
        memset((void *)cursor->next, 0, count * span->slot_size);
    if (settings.checking)
        raceforget(cursor->next, count * span->slot_size);
    return count > 0;
}

// The whole of a span's free space is counted when a P takes the span, and the unused part is
// taken off again by flushcaches. That keeps shared counters out of sweeprun.
static int64_t freeslots(const Span *span) {
    int64_t count = 0;
    for (size_t i = span->swept; i < span->slots; i++)
        count += span->marks[i] != heap.epoch;
    return count;
}

static NOINLINE void *allocslow(Class *class, const Layout *layout, size_t size) {
    if (!__atomic_load_n(&class->index, __ATOMIC_ACQUIRE))
        setupclass(class, layout, size);
    maybegc(0);
    Cursor *cursor = &golet_cursors[class->index];
    while (cursor->next == cursor->limit && !(cursor->span && sweeprun(cursor->span, cursor))) {
        cursor->span = nextspan(class);
        int64_t free = freeslots(cursor->span);
        if (free * WORTH_SWEEPING < cursor->span->slots)
            cursor->span = NULL;
        else
            account(free * (int64_t)class->slot_size, free);
    }
    cursor->next += class->slot_size;
    return (void *)(cursor->next - class->slot_size);
}

static NOINLINE void *alloclarge(const Layout *layout, size_t size, bool zeroed) {
    size_t pages = (size + PAGE_SIZE - 1) >> PAGE_SHIFT;
    maybegc(size);
    if (settings.seeded)
        checkmemory(size);
    lock(&heap.lock);
    Span *span = allocpages(pages);
    unlock(&heap.lock);
    if (zeroed)
        zeropages(span);
    setupspan(span,
              (Span){.slot_size = size, .layout = withpointers(layout), .slots = 1, .swept = 1});
    account((int64_t)size, 1);
    if (settings.checking)
        raceforget(span->start, size);
    return (void *)span->start;
}

static inline void *allocate(const Layout *layout, size_t size, bool zeroed) {
    if (unlikely(size > MAX_SMALL))
        return alloclarge(layout, size, zeroed);
    Class *class = classfor(layout, size);
    Cursor *cursor = &golet_cursors[__atomic_load_n(&class->index, __ATOMIC_ACQUIRE)];
    uintptr_t object = cursor->next;
    if (unlikely(object == cursor->limit))
        return allocslow(class, layout, size);
    cursor->next = object + class->slot_size;
    return (void *)object;
}

void *mallocgc(const Layout *elem, size_t size) {
    return allocate(distinct(elem), size, true);
}

// ---- For generated code

G *newobject(Layout *layout) {
    void *object = mallocgc(layout, layout->size);
    if (!layout->cursor_offset && layout->size <= ALLOC_INLINE_MAX)
        layout->cursor_offset = classfor(distinct(layout), layout->size)->index * sizeof(Cursor);
    return resume(getg(), (uintptr_t)object);
}

G *newarray(Layout *elem, uint64_t count) {
    return resume(getg(), (uintptr_t)allocate(distinct(elem), elem->size * count, true));
}

G *newbytes(uint64_t size, bool zeroed) {
    return resume(getg(), (uintptr_t)allocate(NULL, size, zeroed));
}

// ---- For reports

const char *allocationsite(const void *object) {
    uintptr_t address = (uintptr_t)object;
    const Class *class = address - HEAP_BASE < heap.size ? pageof(address)->class : NULL;
    return class && class->layout ? class->layout->made_at : NULL;
}

// ---- For the collector

void flushcaches(void) {
    for (CursorSet *set = all_sets; set; set = set->next) {
        for (int i = 1; i < used_count; i++) {
            Cursor *cursor = &set->cursors[i];
            Span *span = cursor->span;
            if (!span)
                continue;
            span->swept -= (cursor->limit - cursor->next) / span->slot_size;
            int64_t unused = freeslots(span);
            account(-unused * (int64_t)span->slot_size, -unused);
            span->next = used[i]->unswept;
            used[i]->unswept = span;
            *cursor = (Cursor){0};
        }
    }
}

void forgetunswept(void) {
    for (int i = 1; i < used_count; i++)
        used[i]->unswept = NULL;
}
