// data.c: the slow paths of the data stack. GHead in runtime/abi.h shows the fast one.
#include "runtime/sched/sched.h"

enum { FIRST_SEGMENT = 256, LARGEST_DOUBLING = 64 << 10 };

static uintptr_t startof(const Segment *segment) {
    return (uintptr_t)(segment + 1);
}

static uintptr_t endof(const Segment *segment) {
    return (uintptr_t)segment + segment->size;
}

static uintptr_t enter(G *gp, Segment *segment) {
    gp->segment = segment;
    gp->head.data_hi = endof(segment);
    return gp->head.data_lo = startof(segment);
}

// Returns may have taken data_top back to an earlier segment.
static Segment *catchup(G *gp) {
    Segment *segment = gp->segment;
    while (gp->head.data_top < startof(segment) || gp->head.data_top > endof(segment))
        segment = segment->previous;
    enter(gp, segment);
    segment->top = gp->head.data_top;
    return segment;
}

static void freefrom(Segment *segment) {
    for (Segment *next; segment; segment = next) {
        next = segment->next;
        stackfree((Stack){(uintptr_t)segment, endof(segment)});
    }
}

static Segment *newsegment(const G *gp, Segment *previous, size_t frame_size) {
    size_t size = previous ? MIN(2 * previous->size, LARGEST_DOUBLING) : FIRST_SEGMENT;
    while (size < sizeof(Segment) + frame_size)
        size *= 2;
    size_t total = size + (previous ? previous->total : 0);
    checkstacklimit(stacksize(gp->stack), total);
    TRACE_AT(gp, EV_STACK, DATA_STACK, .a = (int64_t)total, .b = total - size);
    Segment *segment = (Segment *)stackalloc(size).lo;
    *segment = (Segment){previous, NULL, size, total};
    return segment;
}

// Later segments are kept as spares, so crossing a boundary again and again allocates nothing.
uintptr_t moredatastack(uint64_t size) {
    G *gp = getg();
    if (!gp->segment)
        return enter(gp, newsegment(gp, NULL, size));
    Segment *segment = catchup(gp);
    if (segment->top + size <= endof(segment))
        return segment->top;
    if (!segment->next || startof(segment->next) + size > endof(segment->next)) {
        freefrom(segment->next);
        segment->next = NULL;
        segment->next = newsegment(gp, segment, size);
    }
    return enter(gp, segment->next);
}

void trimdatastack(G *gp) {
    Segment *segment = catchup(gp);
    freefrom(segment->next);
    segment->next = NULL;
}

void resetdatastack(G *gp) {
    Segment *first = gp->segment;
    while (first->previous)
        first = first->previous;
    if (first->size == FIRST_SEGMENT) {
        gp->head.data_top = enter(gp, first);
        return trimdatastack(gp);
    }
    freefrom(first);
    gp->segment = NULL;
    gp->head.data_top = gp->head.data_lo = gp->head.data_hi = 0;
}
