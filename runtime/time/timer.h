// timer.h: timers. Each P keeps a heap of them, and any M may run those that are due.
//
// Locks: a timer's guard (its own lock, or its channel's) comes before the lock of any heap.
#ifndef GOLET_RUNTIME_TIMER_H
#define GOLET_RUNTIME_TIMER_H

#include "runtime/os/os.h"

typedef struct Timer Timer;

typedef struct {
    int64_t when;
    Timer *timer;
} TimerEntry;

typedef struct {
    _Alignas(CACHE_LINE) Lock lock; // guards all; earliest may be read without it
    _Atomic int64_t earliest;       // FOREVER if there is none
    TimerEntry *heap;
    int count, capacity;
} Timers;

struct Timer {
    int64_t when; // 0 if it is stopped
    Lock *guard;  // of `when`; NULL if only one M can touch the timer at a time
    void (*fire)(Timer *, int64_t now); // is called with the guard, and releases it
    void *argument;
    Timers *_Atomic timers; // the heap that it is in, whose lock guards this and index
    int index;
    Lock lock;
};

// With the guard. Puts the timer in this P's heap, or with 0 takes it out of any.
void queuetimer(Timer *t, int64_t when);

bool checktimers(Timers *timers); // runs those that are due, and returns whether there were any
int64_t nexttimer(void);          // on any P
void movetimers(Timers *from, Timers *to); // the world is stopped
int64_t timeafter(int64_t duration);

#endif
