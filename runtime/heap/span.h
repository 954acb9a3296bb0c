// span.h: the heap from within.
//
// The heap is one range of addresses, cut into pages. A span is a run of pages that holds objects
// of one class: one slot size and one layout. So an object needs no header, and any address
// leads, through the table of pages, to its object's start, size and pointers.
//
// Each slot has a mark byte, which holds the number of the last collection that found it alive.
// Bytes let threads mark without atomics, and numbers spare us clearing them.
#ifndef GOLET_RUNTIME_SPAN_H
#define GOLET_RUNTIME_SPAN_H

#include "runtime/sched/sched.h"

#define HEAP_BASE ((uintptr_t)0xc000000000) // as in Go: few numbers look like such an address
#define PAGE_TABLE ((Span *)0xb000000000)

enum {
    PAGE_SHIFT = 14,
    PAGE_SIZE = 1 << PAGE_SHIFT,
    WORD = sizeof(uintptr_t),
    MAX_SMALL = 32 << 10, // anything larger has a span to itself
    INLINE_MARKS = 16,
};

// The table has an entry for each page. That of a span's first page describes the span, and the
// others repeat what marking needs.
typedef struct Span {
    uintptr_t start;
    uint8_t *marks;
    size_t slot_size;
    const Layout *layout; // of each element of an object; NULL if it holds no pointer
    uint64_t mask;        // the words of a slot that are pointers, if it has at most 64; else 0
    uint32_t reciprocal;  // offset * reciprocal >> 32 is the slot's index
    uint16_t slots;       // 0 for a free page
    uint8_t marked_in;    // the last collection to mark something in this page
    bool is_dirty;        // the page may not be all zeros

    uint32_t pages;
    uint16_t swept; // slots below this are allocated; of the rest, those that were last marked
    bool is_zero;   // all of it that is not yet swept
    struct Class *class;
    struct Span *next;
    uint8_t inline_marks[INLINE_MARKS];
} Span;

typedef struct Class {
    const Layout *layout;
    size_t slot_size;
    uint64_t mask;
    int index;     // in each P's cursors
    Span *unswept; // guarded by heap.lock
} Class;

typedef struct {
    size_t size; // that is mapped; it grows under the lock
    bool has_collected;
    uint8_t epoch; // the number of the last collection, from 1 to 255 and round again

    _Alignas(CACHE_LINE) Lock lock;
    _Atomic int64_t allocated; // live at the last collection, or handed to a P since
    _Atomic int64_t goal;
    _Atomic int64_t objects;
} Heap;

extern Heap heap;

static inline Span *pageof(uintptr_t address) {
    return &PAGE_TABLE[(address - HEAP_BASE) >> PAGE_SHIFT];
}

// ---- Pages (pages.c)

Span *allocpages(size_t count); // with heap.lock; the caller sets the span up
void sweeppages(void);          // frees each span in which nothing is marked
void releasepages(size_t keep); // gives the free pages beyond `keep` bytes back to the kernel
size_t pagebytesinuse(void);

// ---- Allocation (alloc.c) and collection (mark.c, gc.c); the world is stopped for all but maybegc

void flushcaches(void);
void forgetunswept(void);

typedef struct {
    int64_t bytes, objects, root_bytes;
} Census;

Census markall(int helpers);
bool collect(void); // false if it cannot now
void maybegc(size_t about_to_allocate);

#endif
