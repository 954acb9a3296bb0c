// split.c: GOLETDEBUG=stack=segmented, the way Go grew stacks until version 1.3.
//
// A function that finds no room runs on a new segment, which is freed when it returns. Nothing is
// copied. But a call in a hot loop that happens to straddle a boundary pays for both each time:
// the "hot split".
//
//     new segment:  | ... free ... | saved registers | lessstack | arguments | Split |
#include <string.h>

#include "runtime/sched/sched.h"

enum { SEGMENT_SIZE = 4096, STACK_ALIGN = 16 };

void splitstack(G *gp, size_t frame_size, size_t args_size) {
    PrologueContext *old = (PrologueContext *)gp->sp;
    args_size = (args_size + STACK_ALIGN - 1) & -(size_t)STACK_ALIGN;
    size_t size = MAX(SEGMENT_SIZE, settings.stackstart), below = callstackbytes(gp);
    while (size < sizeof(Split) + args_size + sizeof *old + frame_size + STACK_SLACK)
        size *= 2;
    checkstacklimit(below + size, gp->segment ? gp->segment->total : 0);
    notestackchange(gp, below, below + size);

    Stack stack = stackalloc(size);
    Split *split = (Split *)stack.hi - 1;
    *split = (Split){old->function, gp->stack, &old->function.return_address, gp->split, below};
    PrologueContext *fresh =
        memcpy((char *)split - args_size - sizeof *old, old, sizeof *old + args_size);
    fresh->context.frame.caller = &fresh->stub;
    fresh->stub.caller = &fresh->function;
    fresh->function = (Frame){&split->frame, (uintptr_t)golet_lessstack};
    gp->sp = &fresh->context;
    gp->stack = stack;
    gp->split = split;
}

void popsplit(G *gp) {
    Split split = *gp->split;
    stackfree(gp->stack);
    gp->stack = split.outer;
    gp->split = split.previous;
}

// The function has returned to golet_lessstack, which has saved its results.
G *oldstack(void) {
    G *gp = getg();
    const Split *split = gp->split;
    notestackchange(gp, callstackbytes(gp), split->bytes_below);
    ReturnContext *moved = (ReturnContext *)split->outer_sp - 1;
    *moved = *(ReturnContext *)gp->sp;
    moved->context.frame.caller = split->frame.caller;
    gp->sp = &moved->context;
    popsplit(gp);
    setguard(getm(), gp);
    return gp;
}
