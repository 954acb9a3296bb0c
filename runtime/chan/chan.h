// chan.h: channels.
//
// A goroutine that cannot send or receive waits in the channel's queue, first come first served.
// Whoever comes next does its half of the exchange too, copying straight from or to the waiter's
// variable, and then readies it. So a woken goroutine never has to try again.
//
// Invariants: receivers wait only if the buffer is empty, and senders only if it is full.
#ifndef GOLET_RUNTIME_CHAN_H
#define GOLET_RUNTIME_CHAN_H

#include "runtime/sched/sched.h"

// A waiter is a SelectCase: one of a select's, or the one in its G.
typedef struct {
    SelectCase *first, *last;
} WaitQueue;

typedef struct UserTimer UserTimer;

// The lock guards all that changes.
struct Chan {
    ChanHead head;
    Lock lock;
    bool closed;
    uint32_t elem_size;
    int64_t oldest; // the index in the buffer, which is a ring
    WaitQueue receivers, senders;
    char *buffer;
    UserTimer *timer; // that feeds it, if it belongs to package time
    uint32_t made_at;
};

#define TRACE_CHAN(...) (unlikely(tracing) ? tracechan(__VA_ARGS__) : (void)0)

Chan *newchan(size_t elem_size);

// With the lock. The queues hold only goroutines that are parked.
void enqueue(SelectCase *waiter);
void unqueue(SelectCase *waiter); // it may have been dequeued already
SelectCase *dequeue(WaitQueue *queue);
bool canproceed(const Chan *c, bool is_send); // without the lock, a hint

// With the lock. Does the operation if it need not wait. Afterwards, release the lock, and pass
// *partner, if it is not NULL, to wakewaiter.
ChanStatus trysend(Chan *c, const void *elem, SelectCase **partner);
ChanStatus tryreceive(Chan *c, void *elem, SelectCase **partner);

const SelectCase *waitingcases(const G *gp, int *count); // of a parked goroutine; there may be none

// With no lock.
void wakewaiter(SelectCase *waiter, ChanStatus status);
void leaveselect(G *gp, const SelectCase *winner);

// ---- A timer's channel (time/time.c). All but the first two need the lock.

bool chantimerpending(const Chan *c);
bool chantimerdue(const Chan *c);
void takechantimer(Chan *c, void *elem);
void updatechantimer(Chan *c); // its receivers have changed

#endif
