// runq.h: each P's own runnable goroutines. In Go, see runqput in proc.go.
//
// A P mostly runs goroutines that it queued itself, so this path takes no lock.
// Invariants:
//   - Only the owner (the M that holds the P) writes tail and slot, or fills runnext.
//   - Owner and thieves alike claim goroutines with a CAS: on head, or on runnext.
//   - Both counters wrap around; tail - head is the length, at most RUNQ_SIZE.
#ifndef GOLET_RUNTIME_RUNQ_H
#define GOLET_RUNTIME_RUNQ_H

#include "runtime/os/os.h"

enum { RUNQ_SIZE = 256 }; // a power of two, so that indexing survives the wrap

typedef struct {
    _Atomic uint32_t head, tail;
    int owner; // the P's id, for traces

    // The goroutine that the running one has most recently readied. It runs next, for the rest of
    // the same time slice: two goroutines that talk to each other are scheduled as one.
    _Atomic(G *) runnext;

    _Atomic(G *) slot[RUNQ_SIZE]; // atomic: a late thief may read a slot being reused
} Runq;

// These are for the owner. A full ring spills half of itself to the global queue.
void runqput(Runq *q, G *gp);
void runqputnext(Runq *q, G *gp); // the goroutine that was next goes to the tail
G *runqgetnext(Runq *q);
G *runqget(Runq *q);

// Moves half of the victim's ring to q, which is empty, and returns one of those goroutines.
G *runqsteal(Runq *q, Runq *victim);
bool runqstealnext(Runq *victim, G *expected);

uint32_t runqlength(Runq *q); // with runnext; for anyone but the owner, only a hint

// ---- The global queue (globrunq.c), which has a lock of its own

void globrunqput(G *const *batch, int count);
G *globrunqget(Runq *q, int procs); // moves a fair share to q, which is empty, unless it is NULL
int64_t globrunqlength(void);
G *globrunqtake(int64_t index); // from anywhere in it; for a seeded run, which has one thread
G *globrunqat(int64_t index);   // the world is stopped

#endif
