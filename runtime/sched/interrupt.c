// interrupt.c: GOLETDEBUG=preempt=signal, which ends time slices as Go has done since 1.14.
//
// SIGURG stops a goroutine at any instruction of generated code. That is no safe point, so:
//   - All its registers are kept off its stack, and the stack is never moved.
//   - It may be half-way through an allocation, so it takes its P's cursors along.
//   - A collection waits until it has run again, and slices end at safe points meanwhile.
#include <signal.h>
#include <stdlib.h>

#include "runtime/sched/sched.h"

typedef struct {
    Context context; // resuming this leads to resumeinterrupted
    Frame frame;     // for tracebacks
    Cursor *cursors;
    SavedSignal *registers;
} Interruption;

static _Atomic int interrupted_count;
static _Atomic bool collection_waits;

bool anyinterrupted(void) {
    if (settings.preempt == PREEMPT_SIGNAL)
        collection_waits = interrupted_count > 0;
    return collection_waits;
}

bool interrupt(M *mp) {
    return !collection_waits && pthread_kill(mp->thread, SIGURG) == 0;
}

// Anywhere but in generated code, this settles for the next safe point, and sysmon tries again.
// Retries alone would starve others behind a long copy, which is nearly always inside libc.
void oninterrupt(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)info;
    Frame frame = interrupted_frame(context);
    const P *pp = getm()->p;
    if (!pp || peek(&pp->expired_tick) != peek(&pp->schedtick))
        return;
    bool is_in_library = frame.return_address > (uintptr_t)golet_text_start &&
                         frame.return_address <= (uintptr_t)golet_text_end;
    if (!is_in_library && !isownsite(frame.return_address)) {
        requestsafepoint(getm());
        return;
    }
    Interruption *saved = xrealloc(NULL, sizeof *saved); // this thread is not in malloc
    *saved = (Interruption){
        {.closure = (Closure *)saved, .frame = {&saved->frame, (uintptr_t)golet_uninterrupt}},
        frame,
        pp->cursors,
        savesignal(context)};
    getg()->sp = &saved->context;
    divertsignal(context, golet_interrupted);
}

G *interrupted(void) {
    interrupted_count++;
    notesafepoint(AT_SIGNAL);
    setcursors(newcursors());
    return gopreempt();
}

void resumeinterrupted(Interruption *saved) {
    SavedSignal *registers = saved->registers;
    freecursors(getm()->p->cursors);
    setcursors(saved->cursors);
    free(saved);
    interrupted_count--;
    returnfromsignal(registers);
}
