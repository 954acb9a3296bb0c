// wait.c: the slow paths of package sync. Its types are only a word or two, so goroutines that wait
// on them queue here, in a table keyed by address. In Go, see sema.go.
#include "runtime/sched/sched.h"

enum { BUCKET_BITS = 14 };

typedef struct {
    Lock lock; // guards the queues, and each decision to wait in one
    G *queues; // the first goroutine of each
} Bucket;

static Bucket *lockbucket(const void *address) {
    static Bucket buckets[1 << BUCKET_BITS];
    Bucket *bucket = &buckets[(uintptr_t)address * 0x9E3779B97F4A7C15 >> (64 - BUCKET_BITS)];
    lock(&bucket->lock);
    return bucket;
}

// Where the address's first waiter is linked, or would be.
static G **findqueue(Bucket *bucket, const void *address) {
    G **link = &bucket->queues;
    while (*link && (*link)->wait.sync.address != address)
        link = &(*link)->wait.sync.next_queue;
    return link;
}

// Queues the running goroutine in order of key, which mostly means last, and unlocks the bucket.
static G *park(Bucket *bucket, const void *address, int64_t key, WaitReason reason) {
    G *gp = getg(), **queue = findqueue(bucket, address), *first = *queue;
    SyncWaiter *self = &gp->wait.sync;
    *self = (SyncWaiter){address, key, .last = gp};
    if (!first || key < first->wait.sync.key) {
        if (first)
            *self = (SyncWaiter){address, key, first, first->wait.sync.last,
                                 first->wait.sync.next_queue};
        *queue = gp;
    } else {
        G *before = key >= first->wait.sync.last->wait.sync.key ? first->wait.sync.last : first;
        while (before->wait.sync.next && before->wait.sync.next->wait.sync.key <= key)
            before = before->wait.sync.next;
        self->next = before->wait.sync.next;
        before->wait.sync.next = gp;
        if (!self->next)
            first->wait.sync.last = gp;
    }
    TRACE_AT(gp, EV_LOCK, LOCK_WAIT, .a = (intptr_t)address);
    increment(&getm()->p->lock_waits);
    gopark(reason);
    unlock(&bucket->lock);
    return schedule();
}

// Returns whether any is left.
static bool removefirst(G **queue) {
    const SyncWaiter *first = &(*queue)->wait.sync;
    if (first->next) {
        first->next->wait.sync.last = first->last;
        first->next->wait.sync.next_queue = first->next_queue;
    }
    *queue = first->next ? first->next : first->next_queue;
    return first->next;
}

static void wake(G *gp, TraceLock how) {
    TRACE_AT(gp, EV_LOCK, how, .a = (intptr_t)gp->wait.sync.address, .b = getg()->goid);
    goready(gp);
}

// ---- Event counts (Reed and Kanodia, 1979), for WaitGroup, Cond and RWMutex

// Waits until *count has reached target.
G *awaitcount(_Atomic int64_t *count, int64_t target, int64_t reason) {
    Bucket *bucket = lockbucket(count);
    if (*count < target)
        return park(bucket, count, target, WAIT_MUTEX + reason);
    unlock(&bucket->lock);
    return getg();
}

void advancecount(_Atomic int64_t *count, int64_t by) {
    Bucket *bucket = lockbucket(count);
    int64_t reached = *count += by;
    G **queue = findqueue(bucket, count), *woken = *queue;
    int64_t waking = 0;
    for (bool more = woken; more && (*queue)->wait.sync.key <= reached; waking++)
        more = removefirst(queue);
    unlock(&bucket->lock);
    for (G *next; waking-- > 0; woken = next) {
        next = woken->wait.sync.next;
        wake(woken, LOCK_WOKEN);
    }
}

// ---- Mutex
//
// Unlock wakes one waiter, which then competes with newcomers: that keeps a busy lock busy. Until
// it has tried, MUTEX_QUEUED is off and no other is woken. A waiter that has been at it for a
// millisecond is handed the lock instead, so none starves.

enum { MUTEX_LOCKED = 1, MUTEX_QUEUED = 2, MUTEX_SPINS = 4 };
#define STARVATION MILLISECOND

// Spinning is worth while only if the holder may be running, and this P has nothing else to do.
static void spinwhilelocked(_Atomic uint32_t *state) {
    bool may_spin = runningprocs() > 1 && runqlength(&getm()->p->runq) == 0;
    for (int rounds = 0; may_spin && rounds < MUTEX_SPINS && peek(state) & MUTEX_LOCKED;)
        backoff(&rounds);
}

// `since` is 0 at first. Yields 0 once the caller has the lock; else it must call again with that.
G *mutexlock(_Atomic uint32_t *state, int64_t since) {
    spinwhilelocked(state);
    Bucket *bucket = lockbucket(state);
    for (uint32_t old = *state;;) {
        bool must_wait = old & MUTEX_LOCKED;
        uint32_t queued = must_wait || *findqueue(bucket, state) ? MUTEX_QUEUED : 0;
        if (!atomic_compare_exchange_strong(state, &old, MUTEX_LOCKED | queued))
            continue;
        if (must_wait)
            return park(bucket, state, since ? since : nanotime(), WAIT_MUTEX);
        unlock(&bucket->lock);
        return resume(getg(), 0);
    }
}

// The state is MUTEX_LOCKED | MUTEX_QUEUED, and so cannot change under the bucket's lock.
void mutexunlock(_Atomic uint32_t *state) {
    Bucket *bucket = lockbucket(state);
    G **queue = findqueue(bucket, state), *gp = *queue;
    bool more = gp && removefirst(queue);
    bool hands_off = gp && nanotime() - gp->wait.sync.key > STARVATION;
    *state = !hands_off ? 0 : MUTEX_LOCKED | (more ? MUTEX_QUEUED : 0);
    unlock(&bucket->lock);
    if (gp)
        wake(resume(gp, hands_off ? 0 : gp->wait.sync.key), hands_off ? LOCK_HANDED : LOCK_WOKEN);
}
