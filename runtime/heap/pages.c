// pages.c: hands out runs of pages, lowest first, and grows the heap when none fits.
#include "runtime/heap/span.h"

enum { GROWTH = 4 << 20, HINTED_SIZES = 32 };

Heap heap = {.epoch = 1};

typedef struct {
    size_t first, count;
} Run;

// The free runs in order of address, as the last collection left them. They only shrink until the
// next, so a search can resume where the last one for as many pages stopped.
static struct {
    Run *at;
    size_t count, capacity, hint[HINTED_SIZES + 1];
} runs;

static size_t pages_in_use;

static void addfree(size_t first, size_t count) {
    Run *last = runs.count > 0 ? &runs.at[runs.count - 1] : NULL;
    if (last && last->first + last->count == first) {
        last->count += count;
        return;
    }
    if (!runs.at || runs.count == runs.capacity) {
        runs.capacity = 2 * runs.capacity + 64;
        runs.at = xrealloc(runs.at, runs.capacity * sizeof(Run));
    }
    runs.at[runs.count++] = (Run){first, count};
}

static size_t tablebytes(size_t heap_size) {
    enum { OS_PAGE = 4096 };
    return ((heap_size >> PAGE_SHIFT) * sizeof(Span) + OS_PAGE - 1) & -(size_t)OS_PAGE;
}

static void growheap(size_t pages) {
    size_t extra = ((pages << PAGE_SHIFT) + GROWTH - 1) & -(size_t)GROWTH;
    size_t table = tablebytes(heap.size);
    void *fresh = (void *)(HEAP_BASE + heap.size);
    if (!sysallocat(fresh, extra) ||
        !sysallocat((char *)PAGE_TABLE + table, tablebytes(heap.size + extra) - table)) {
        unlock(&heap.lock);
        exhausted("out of memory: cannot allocate %zu-byte block (%zu in use)", extra,
                  pages_in_use << PAGE_SHIFT);
    }
    // A small program touches little of its first stretch, and would pay to have it all zeroed.
    size_t small = heap.size == 0 ? GROWTH / 2 : 0;
    syshugepages((char *)fresh + small, extra - small);
    addfree(heap.size >> PAGE_SHIFT, extra >> PAGE_SHIFT);
    heap.size += extra;
}

Span *allocpages(size_t count) {
    size_t *hint = &runs.hint[MIN(count, HINTED_SIZES)];
    while (*hint + 1 < runs.count && runs.at[*hint].count < MIN(count, HINTED_SIZES))
        ++*hint;
    size_t i = *hint;
    while (i < runs.count && runs.at[i].count < count)
        i++;
    if (i == runs.count) {
        Run last = i > 0 ? runs.at[i - 1] : (Run){0};
        growheap(count - (last.first + last.count == heap.size >> PAGE_SHIFT ? last.count : 0));
        i = runs.count - 1;
    }
    Span *span = &PAGE_TABLE[runs.at[i].first];
    span->start = HEAP_BASE + (runs.at[i].first << PAGE_SHIFT);
    span->pages = count;
    runs.at[i].first += count;
    runs.at[i].count -= count;
    pages_in_use += count;
    return span;
}

static bool hasmarks(const Span *span) {
    for (size_t i = 0; i < span->pages; i++) {
        if (span[i].marked_in == heap.epoch)
            return true;
    }
    return false;
}

void sweeppages(void) {
    runs = (typeof(runs)){runs.at, 0, runs.capacity};
    pages_in_use = 0;
    forgetunswept();
    for (size_t page = 0, count; page < heap.size >> PAGE_SHIFT; page += count) {
        Span *span = &PAGE_TABLE[page];
        count = span->slots ? span->pages : 1;
        if (!span->slots || !hasmarks(span)) {
            for (size_t i = 0; i < count; i++)
                span[i].slots = 0;
            addfree(page, count);
            continue;
        }
        pages_in_use += count;
        span->swept = 0;
        span->is_zero = false;
        if (span->class) {
            span->next = span->class->unswept;
            span->class->unswept = span;
        }
    }
}

void releasepages(size_t keep) {
    size_t kept = 0;
    for (size_t i = 0; i < runs.count; i++) {
        Span *page = &PAGE_TABLE[runs.at[i].first], *end = page + runs.at[i].count;
        for (; page < end && kept < keep; page++)
            kept += page->is_dirty ? PAGE_SIZE : 0;
        bool any_dirty = false;
        for (Span *p = page; p < end; p++) {
            any_dirty |= p->is_dirty;
            p->is_dirty = false;
        }
        if (any_dirty)
            sysunused((void *)(HEAP_BASE + ((page - PAGE_TABLE) << PAGE_SHIFT)), (end - page)
                                                                                     << PAGE_SHIFT);
    }
}

size_t pagebytesinuse(void) {
    return pages_in_use << PAGE_SHIFT;
}
