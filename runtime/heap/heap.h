// heap.h: the garbage-collected heap, as the rest of the runtime sees it.
//
// It is marked and swept, and never moves. Marking stops the world and runs on every P. Objects are
// traced by their Layout. Stacks, registers and globals are scanned conservatively: any word that
// points into an allocated object keeps it. Sweeping is lazy, and part of allocation.
#ifndef GOLET_RUNTIME_HEAP_H
#define GOLET_RUNTIME_HEAP_H

#include "runtime/os/os.h"

// For the runtime's own layouts.
#define IN_LAYOUTS __attribute__((used, section("golet_layouts"), aligned(8)))

extern _Thread_local Cursor *golet_cursors;

void heapinit(void);
Cursor *newcursors(void); // for a P: one for each class of object
void freecursors(Cursor *cursors);

// Zeroed memory for `size` bytes of elem; NULL means no pointers. It may collect first, so what the
// caller has allocated before must be where a collection will find it.
void *mallocgc(const Layout *elem, size_t size);

const char *allocationsite(const void *object); // NULL unless its Layout says where it was made

void gchelp(void);   // joins the marking, if any is going on
void stressgc(void); // collects, if GOLETDEBUG=stress wants it now

#endif
