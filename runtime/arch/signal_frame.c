// signal_frame.c: keeps the registers that the kernel saved for a signal, to return to them later,
// perhaps on another thread. The layout is that of Linux's struct rt_sigframe.
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/debug/debug.h"

struct SavedSignal {
    ucontext_t context;
    _Alignas(64) char floats[]; // as XSAVE needs
};

SavedSignal *savesignal(const ucontext_t *context) {
    enum { SOFTWARE_BYTES = 464 }; // where the kernel says how large the area is
    const char *floats = (const char *)context->uc_mcontext.fpregs;
    const struct _fpx_sw_bytes *layout = (const void *)(floats + SOFTWARE_BYTES);
    size_t size =
        layout->magic1 == FP_XSTATE_MAGIC1 ? layout->extended_size : sizeof(struct _fpstate);
    SavedSignal *saved;
    if (posix_memalign((void **)&saved, _Alignof(SavedSignal), sizeof *saved + size) != 0)
        fatal("runtime: out of memory");
    memcpy(&saved->context, context, offsetof(ucontext_t, uc_sigmask) + sizeof(uint64_t));
    saved->context.uc_mcontext.fpregs = memcpy(saved->floats, floats, size);
    return saved;
}

void divertsignal(ucontext_t *context, void (*to)(void)) {
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)to;
}

void returnfromsignal(SavedSignal *saved) {
    static _Thread_local SavedSignal *previous; // the kernel has read that one by now
    free(previous);
    previous = saved;
    sigaltstack(NULL, &saved->context.uc_stack); // this thread's, not the interrupted one's
    golet_sigreturn(&saved->context);
}
