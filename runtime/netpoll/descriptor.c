// descriptor.c: what package internal/poll waits with. It lets one goroutine at a time read a
// descriptor, and one write it.
#include "runtime/netpoll/netpoll.h"
#include "runtime/sched/sched.h"

typedef enum { POLL_READY, POLL_CLOSED, POLL_TIMED_OUT } PollStatus;

typedef struct {
    Timer deadline; // its `when` stays set once it has passed
    G *waiter;
    bool is_ready; // an event has come since the last wait
} Direction;

// It is reused but never freed, so a late event can at worst wake a goroutine for nothing.
struct PollDesc {
    Lock lock; // guards all
    bool is_closed;
    Direction directions[2];
    PollDesc *next_free;
};

static Lock free_lock;
static PollDesc *free_list;

static G *takewaiter(Direction *direction, PollStatus status) {
    G *gp = direction->waiter;
    direction->waiter = NULL;
    return gp ? resume(gp, status) : NULL;
}

static void wake(G *gp) {
    if (gp) {
        goready(gp);
        netpollwaiters--;
    }
}

static void expire(Timer *t, int64_t now) {
    (void)now;
    G *gp = takewaiter(t->argument, POLL_TIMED_OUT);
    queuetimer(t, 0);
    unlock(t->guard);
    wake(gp);
}

G *netpollready(PollDesc *pd, int mode) {
    lock(&pd->lock);
    G *gp = takewaiter(&pd->directions[mode], POLL_READY);
    pd->directions[mode].is_ready = !gp;
    unlock(&pd->lock);
    return gp;
}

void pollfree(PollDesc *pd) {
    lock(&free_lock);
    pd->next_free = free_list;
    free_list = pd;
    unlock(&free_lock);
}

// Returns NULL if epoll cannot watch fd. Closing fd ends the watch.
PollDesc *pollopen(int64_t fd) {
    lock(&free_lock);
    PollDesc *pd = free_list;
    free_list = pd ? pd->next_free : NULL;
    unlock(&free_lock);
    if (!pd) {
        pd = xrealloc(NULL, sizeof *pd);
        *pd = (PollDesc){0};
    }
    lock(&pd->lock);
    pd->is_closed = false;
    for (Direction *d = pd->directions; d < pd->directions + 2; d++)
        *d = (Direction){{.guard = &pd->lock, .fire = expire, .argument = d}};
    unlock(&pd->lock);
    if (netpollopen((int)fd, pd) == 0)
        return pd;
    pollfree(pd);
    return NULL;
}

// Without the lock, this is as of a moment ago.
int64_t pollstatus(const PollDesc *pd, int64_t mode) {
    int64_t deadline = pd->directions[mode].deadline.when;
    return pd->is_closed                     ? POLL_CLOSED
           : deadline && haspassed(deadline) ? POLL_TIMED_OUT
                                             : POLL_READY;
}

// Yields a PollStatus. The deadline's timer is in a heap only while a goroutine waits.
G *pollwait(PollDesc *pd, int64_t mode) {
    Direction *direction = &pd->directions[mode];
    lock(&pd->lock);
    PollStatus status = pollstatus(pd, mode);
    if (status != POLL_READY || direction->is_ready) {
        direction->is_ready &= status != POLL_READY;
        unlock(&pd->lock);
        return resume(getg(), status);
    }
    direction->waiter = getg();
    if (direction->deadline.when)
        queuetimer(&direction->deadline, direction->deadline.when);
    netpollwaiters++;
    gopark(WAIT_IO);
    unlock(&pd->lock);
    return schedule();
}

// A deadline that nobody waits for must not hold back the report of a deadlock. The goroutine
// sees to this itself, since its waker may have had no P, and so no right to touch a timer heap.
void pollendwait(PollDesc *pd, int64_t mode) {
    Timer *deadline = &pd->directions[mode].deadline;
    if (!peek(&deadline->timers))
        return;
    lock(&pd->lock);
    queuetimer(deadline, 0);
    unlock(&pd->lock);
}

void pollsetdeadline(PollDesc *pd, int64_t mode, bool has_deadline, int64_t duration) {
    Direction *direction = &pd->directions[mode];
    lock(&pd->lock);
    direction->deadline.when = has_deadline && !pd->is_closed ? timeafter(duration) : 0;
    queuetimer(&direction->deadline, direction->waiter ? direction->deadline.when : 0);
    unlock(&pd->lock);
}

// Wakes the waiters, and refuses new ones.
void pollunblock(PollDesc *pd) {
    for (Direction *d = pd->directions; d < pd->directions + 2; d++) {
        lock(&pd->lock);
        pd->is_closed = true;
        d->deadline.when = 0;
        queuetimer(&d->deadline, 0);
        G *gp = takewaiter(d, POLL_CLOSED);
        unlock(&pd->lock);
        wake(gp);
    }
}
