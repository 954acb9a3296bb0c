// preempt.pml: the request to stop at a safe point, from runtime/sched/preempt.c.
//
// The asker sets a flag and then poisons the guard. Meanwhile the M may switch goroutines: it writes
// the guard and then reads the flag. With no fence on either side, the M can overwrite the poison
// and miss the flag. The runtime allows that, because whoever asks, asks again.
//
// Claim: the request is answered. With -DFENCED, asking once is enough.

#define THREADS 2
#define WORDS 2
#define FLAG 0  // M.preempt
#define GUARD 1 // the word at %fs:0x70
#define STACK_END 0
#define POISON 1
#include "store_buffers.pml"

bool is_answered;

inline setguard() {
    store(GUARD, STACK_END);
#ifdef FENCED
    fence;
#endif
    if
    :: load(FLAG) -> store(GUARD, POISON)
    :: else
    fi
}

active proctype m() {
    do
    :: setguard() // execute, or newstack
    :: break      // this goroutine loops for ever
    od;
    load(GUARD) == POISON; // its poll; if that never fires, spin finds an invalid end state
    store(FLAG, false);    // answerrequest
    is_answered = true
}

// sysmon's endlongslice, or stoptheworld's allstopped.
active proctype asker() {
    do
    :: is_answered -> break
    :: else ->
        store(FLAG, true); // requestsafepoint
        store(GUARD, POISON);
#ifdef FENCED
        break;
#endif
        timeout // it asks again much later: here, once nothing else can happen
    od
}

init {
    atomic { startdraining() }
}
