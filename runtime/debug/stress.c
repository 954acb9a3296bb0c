// stress.c: when GOLETDEBUG=stress forces an event. Each kind is forced at its first 1,000 chances.
// After that it waits, at random, about four times as long as the last one took, so that a deep
// stack or a large heap still takes linear time.
#include "runtime/debug/debug.h"

enum { EAGER_CHANCES = 1000, MEAN_REST = 4 };

static struct {
    _Atomic int forced;
    _Atomic int64_t not_before;
} budgets[STRESS_PREEMPT + 1];

static _Thread_local int64_t started;

bool stresseager(int kinds) {
    for (int kind = 1; kind <= STRESS_PREEMPT; kind *= 2) {
        if (kinds & settings.stress & kind && peek(&budgets[kind].forced) < EAGER_CHANCES)
            return true;
    }
    return false;
}

bool stressdue(int kind) {
    if (likely(!(settings.stress & kind)))
        return false;
    started = nanotime();
    if (!stresseager(kind))
        return started >= peek(&budgets[kind].not_before);
    budgets[kind].forced++;
    return true;
}

void stressdone(int kind) {
    int64_t now = nanotime(), cost = now - started + MICROSECOND;
    poke(&budgets[kind].not_before,
         now + (int64_t)(cheaprand() % (uint64_t)(cost * 2 * MEAN_REST)));
}
