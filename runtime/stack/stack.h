// stack.h: a goroutine's two stacks.
//
// The call stack holds return addresses, saved registers and spills. It is contiguous, and grows
// and shrinks by moving. Nothing points into it but its own frame links (invariant 1), so a move
// is a copy and a walk along those.
//
//     lo         guard                    sp                                hi
//     | slack     |        free            | Context | frame | ... | frame  |
//
// The data stack holds the locals whose addresses are needed. It is a chain of segments that
// never move, made on first use.
#ifndef GOLET_RUNTIME_STACK_H
#define GOLET_RUNTIME_STACK_H

#include "runtime/os/os.h"

typedef struct {
    uintptr_t lo, hi;
} Stack;

static inline size_t stacksize(Stack stack) {
    return stack.hi - stack.lo;
}

// ---- Memory for both (pool.c). Sizes are powers of two, from 256 bytes.

enum { STACK_ORDERS = 13 }; // up to 1 MiB are pooled

typedef struct {
    struct FreeStack *first;
    int count;
} StackList;

typedef struct {
    StackList free[STACK_ORDERS];
} StackCache; // one for each P

Stack stackalloc(size_t size);
void stackfree(Stack stack);
bool stackextend(Stack *stack, size_t size); // downwards, without moving; seldom possible
void stacktrim(void); // gives back pooled memory that has lain unused; the world is stopped
size_t stackbytes(void);

// ---- The call stack (grow.c)

void copystack(G *gp, size_t size);
void shrinkstack(G *gp);
void resetstacks(G *gp); // for the next goroutine to use this G
void checkstacklimit(size_t call_bytes, size_t data_bytes);

size_t callstackbytes(const G *gp);
void notestackchange(const G *gp, size_t from, size_t to);

// ---- Or in segments (split.c). This lies at the top of each but the first.

typedef struct Split {
    _Alignas(16) Frame frame; // of the call that has crossed
    Stack outer;
    uintptr_t *outer_sp;
    struct Split *previous;
    size_t bytes_below;
} Split;

void splitstack(G *gp, size_t frame_size, size_t args_size);
void popsplit(G *gp);

// ---- The data stack (data.c)

typedef struct Segment {
    struct Segment *previous, *next;
    size_t size, total; // with this header; with the segments before it too
    uintptr_t top;      // where its frames end, if a later segment is in use
} Segment;

void trimdatastack(G *gp); // frees the segments past the one in use
void resetdatastack(G *gp);

#endif
