// grow.c: moving a call stack, to grow it or to shrink it.
#include <stdio.h>
#include <string.h>

#include "runtime/sched/sched.h"

enum { POISON = 0xDB };

static void logmove(const G *gp, size_t from, size_t to) {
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
    if (unlikely(settings.stacklog) && size != stacksize(old))
        logmove(gp, stacksize(old), size);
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
    dprintf(2, "runtime: goroutine stack exceeds %ld-byte limit\n", settings.maxstack);
    fatal("stack overflow");
}

// A prologue check has failed: the stack is full, or the guard is poisoned, or both.
G *newstack(size_t frame_size) {
    enum { STUB_BYTES = 200 }; // that __morestack has pushed, and will pop
    G *gp = getg();
    bool is_asked = peek(stack_guard_address()) == STACK_PREEMPT;
    gp->frame_wanted = frame_size;
    size_t size = stacksize(gp->stack),
           needed = bytesneeded(gp) - (is_asked ? STUB_BYTES - sizeof(Frame) : 0);
    if (needed > size) {
        while (size < needed)
            size *= 2;
        checkstacklimit(size, gp->segment ? gp->segment->total : 0);
        copystack(gp, size);
    }
    if (is_asked)
        return preempted();
    setguard(getm(), gp);
    return gp;
}

// The collector halves a stack for as long as three quarters of it are unused.
void shrinkstack(G *gp) {
    size_t size = stacksize(gp->stack);
    while (size > STACK_MIN && bytesneeded(gp) < size / 4)
        size /= 2;
    if (size != stacksize(gp->stack))
        copystack(gp, size);
}

void resetstacks(G *gp) {
    if (stacksize(gp->stack) != STACK_MIN) {
        stackfree(gp->stack);
        gp->stack = (Stack){0};
    }
    if (gp->segment)
        resetdatastack(gp);
}
