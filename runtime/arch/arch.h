// arch.h: all that the runtime knows of x86-64.
#ifndef GOLET_RUNTIME_ARCH_H
#define GOLET_RUNTIME_ARCH_H

#include <stdatomic.h>
#include <ucontext.h>

#include "runtime/abi.h"

enum { CACHE_LINE = 64 };

// Each function's frame starts with one of these. The links are the only pointers into a call
// stack, apart from its G's sp.
typedef struct Frame {
    struct Frame *caller;
    uintptr_t return_address;
} Frame;

// What lies at a stopped goroutine's sp.
typedef struct {
    uintptr_t r15, r14;
    const Closure *closure; // r13
    uintptr_t r12, rbx;
    Frame frame;
} Context;

// What lies at the sp of one that is stopped in a prologue.
typedef struct {
    Context context;
    uintptr_t arguments[8 + 6];
    Frame stub, function; // arguments that did not fit in registers follow
} PrologueContext;

// And of one that is leaving a segment: see stack/split.c.
typedef struct {
    Context context;
    uintptr_t results[4 + 4];
} ReturnContext;
void golet_lessstack(void);

// For sched/interrupt.c. The first two go on in `interrupted` and `resumeinterrupted`, on g0.
typedef struct SavedSignal SavedSignal;
void golet_interrupted(void);
void golet_uninterrupt(void);
_Noreturn void golet_sigreturn(const ucontext_t *context);
SavedSignal *savesignal(const ucontext_t *context);
void divertsignal(ucontext_t *context, void (*to)(void));
_Noreturn void returnfromsignal(SavedSignal *saved);

// Makes the caller's stack this thread's g0, and runs the goroutine that `first` returns.
_Noreturn void golet_start(G *(*first)(void));

// Where a new goroutine starts. It calls its closure, and then goreturn.
void golet_goentry(void);

// The calling thread's stack guard. glibc keeps this word of its thread block free for the purpose.
static inline _Atomic uintptr_t *stack_guard_address(void) {
    return (_Atomic uintptr_t *)((char *)__builtin_thread_pointer() + STACK_GUARD_TLS_OFFSET);
}

static inline void cpu_relax(void) {
    __builtin_ia32_pause();
}

// Whether this is where a prologue's call of __morestack returns to. A call ends in its offset.
static inline bool is_prologue_return(uintptr_t address) {
    extern char __morestack[]; // NOLINT: LLVM's name
    typedef int32_t __attribute__((aligned(1))) Offset;
    return address + ((const Offset *)address)[-1] == (uintptr_t)__morestack;
}

// The frame in which a signal arrived.
static inline Frame interrupted_frame(const ucontext_t *context) {
    const greg_t *registers = context->uc_mcontext.gregs;
    return (Frame){(Frame *)registers[REG_RBP], (uintptr_t)registers[REG_RIP] + 1};
}

#endif
