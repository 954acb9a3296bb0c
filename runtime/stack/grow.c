// grow.c: moving a call stack, to grow it or to shrink it.
#include <stdio.h>
#include <string.h>

#include "runtime/sched/sched.h"

enum { POISON = 0xDB };

size_t callstackbytes(const G *gp) {
    return stacksize(gp->stack) + (gp->split ? gp->split->bytes_below : 0);
}

void notestackchange(const G *gp, size_t from, size_t to) {
    TRACE_AT(gp, EV_STACK, CALL_STACK, .a = (int64_t)to, .b = from);
    if (likely(!settings.stacklog))
        return;
    Position at = goposition(gp);
    dprintf(2, "stack: goroutine %ld %s %zu -> %zu in %s (%s:%d)\n", gp->goid,
            to > from ? "grow" : "shrink", from, to, at.function, basename(at.file), at.line);
}

static void repairframes(Context *sp, uintptr_t offset) {
    for (Frame *frame = &sp->frame; frame->caller; frame = frame->caller)
        frame->caller = (Frame *)((uintptr_t)frame->caller + offset);
}

// The goroutine is stopped.
void copystack(G *gp, size_t size) {
    Stack old = gp->stack;
    if (size != stacksize(old))
        notestackchange(gp, stacksize(old), size);
    if (size > stacksize(old) && stackextend(&gp->stack, size))
        return;
    gp->stack = stackalloc(size);
    Context *old_sp = gp->sp;
    size_t used = old.hi - (uintptr_t)old_sp;
    gp->sp = memcpy((void *)(gp->stack.hi - used), old_sp, used);
    repairframes(gp->sp, gp->stack.hi - old.hi);
    if (settings.stress & STRESS_STACK)
        memset(old_sp, POISON, used);
    stackfree(old);
}

static size_t bytesneeded(const G *gp) {
    return gp->stack.hi - (uintptr_t)gp->sp + gp->frame_wanted + STACK_SLACK;
}

void checkstacklimit(size_t call_bytes, size_t data_bytes) {
    if ((int64_t)(call_bytes + data_bytes) <= settings.maxstack)
        return;
    if (!settings.seeded)
        dprintf(2, "runtime: goroutine stack exceeds %ld-byte limit\n", settings.maxstack);
    fatal("stack overflow");
}

// A prologue check has failed: the stack is full, or the guard is poisoned, or both.
G *newstack(size_t frame_size, size_t args_size) {
    enum {
        STUB_BYTES = sizeof(PrologueContext) - sizeof(uintptr_t), // less a return address
        SMALL_FRAME = 256, // a prologue leaves a smaller frame to the slack
    };
    G *gp = getg();
    bool is_asked = peek(stack_guard_address()) >= STACK_PREEMPT_CALLS;
    if (is_asked)
        notesafepoint(AT_PROLOGUE); // it is at one already, however long the copy takes
    gp->frame_wanted = frame_size;
    size_t size = stacksize(gp->stack), needed = bytesneeded(gp);
    if (is_asked) // a preemption grows the stack only if the check would have failed anyway
        needed -= STUB_BYTES + (frame_size < SMALL_FRAME ? frame_size : 0);
    if (needed > size && settings.segmented) {
        splitstack(gp, frame_size, args_size);
    } else if (needed > size) {
        while (size < needed)
            size *= 2;
        checkstacklimit(size, gp->segment ? gp->segment->total : 0);
        copystack(gp, size);
    }
    if (is_asked)
        return answerrequest(AT_PROLOGUE);
    setguard(getm(), gp);
    return gp;
}

// The collector halves a stack for as long as three quarters of it are unused.
void shrinkstack(G *gp) {
    size_t size = stacksize(gp->stack);
    while (!gp->split && size > (size_t)settings.stackstart && bytesneeded(gp) < size / 4)
        size /= 2;
    if (size != stacksize(gp->stack))
        copystack(gp, size);
}

// A deferred call has recovered: cuts both stacks back to a golet_try, and returns from it.
G *recovery(const Recovery *r) {
    G *gp = getg();
    while (gp->split != r->split)
        popsplit(gp);
    gp->sp = (Context *)(gp->stack.hi - r->depth);
    gp->head.data_top = r->data_top;
    setguard(getm(), gp);
    return gp;
}

void resetstacks(G *gp) {
    while (unlikely(gp->split))
        popsplit(gp);
    if (stacksize(gp->stack) != (size_t)settings.stackstart) {
        stackfree(gp->stack);
        gp->stack = (Stack){0};
    }
    if (gp->segment)
        resetdatastack(gp);
}
