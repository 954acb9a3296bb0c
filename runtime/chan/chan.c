#include "runtime/chan/chan.h"

#include <string.h>

// Waiters lie outside the heap, so only buffer and timer matter to the collector.
static const uint8_t CHAN_POINTERS[] = {0, 3};
_Static_assert(offsetof(Chan, buffer) == 64 && offsetof(Chan, timer) == 72, "see CHAN_POINTERS");
static Layout chan_layout IN_LAYOUTS = {sizeof(Chan), 10, CHAN_POINTERS, 0};

static Chan *setupchan(Chan *c, size_t elem_size) {
    c->elem_size = elem_size;
    c->made_at = ownsite(getg());
    return c;
}

Chan *newchan(size_t elem_size) {
    return setupchan(mallocgc(&chan_layout, sizeof(Chan)), elem_size);
}

G *makechan(Layout *elem, int64_t capacity) {
    G *gp = getg();
    size_t elem_size = elem ? elem->size : 0, bytes = elem_size * capacity;
    Chan *c;
    if (bytes > 0 && elem->pointer_words) {
        c = newchan(elem_size);
        resume(gp, (uintptr_t)c); // where a collection will find it
        c->buffer = mallocgc(elem, bytes);
    } else {
        c = setupchan(mallocgc(NULL, sizeof(Chan) + bytes), elem_size);
        c->buffer = (char *)(c + 1);
    }
    c->head.capacity = capacity;
    TRACE_CHAN(gp, c, CH_MAKE, NULL);
    return resume(gp, (uintptr_t)c);
}

// ---- Waiters

static WaitQueue *queueof(const SelectCase *waiter) {
    return waiter->is_send ? &waiter->chan->senders : &waiter->chan->receivers;
}

static void takeout(WaitQueue *queue, SelectCase *waiter) {
    *(waiter->previous ? &waiter->previous->next : &queue->first) = waiter->next;
    *(waiter->next ? &waiter->next->previous : &queue->last) = waiter->previous;
    waiter->previous = waiter; // marks it as out of the queue
}

void enqueue(SelectCase *waiter) {
    WaitQueue *queue = queueof(waiter);
    waiter->next = NULL;
    waiter->previous = queue->last;
    *(queue->last ? &queue->last->next : &queue->first) = waiter;
    queue->last = waiter;
    TRACE_CHAN(waiter->g, waiter->chan, waiter->is_send ? CH_WAIT_SEND : CH_WAIT_RECEIVE, NULL);
    if (unlikely(waiter->chan->timer))
        updatechantimer(waiter->chan);
}

void unqueue(SelectCase *waiter) {
    if (waiter->previous != waiter)
        takeout(queueof(waiter), waiter);
    if (unlikely(waiter->chan->timer))
        updatechantimer(waiter->chan);
}

const SelectCase *waitingcases(const G *gp, int *count) {
    bool is_select = gp->waitreason == WAIT_SELECT;
    *count = is_select ? gp->wait.select.count : gp->waitreason <= WAIT_CHAN_RECEIVE;
    return is_select ? gp->wait.select.cases : &gp->wait.chan;
}

static bool isselecting(const SelectCase *waiter) {
    return waiter != &waiter->g->wait.chan;
}

// A goroutine in a select waits on several channels, and only one of them may have it.
SelectCase *dequeue(WaitQueue *queue) {
    for (SelectCase *waiter; (waiter = queue->first);) {
        takeout(queue, waiter);
        if (!isselecting(waiter) || !atomic_exchange(&waiter->g->select_won, true))
            return waiter;
    }
    return NULL;
}

void wakewaiter(SelectCase *waiter, ChanStatus status) {
    G *gp = resume(waiter->g, status);
    if (isselecting(waiter))
        leaveselect(gp, waiter);
    goready(gp);
}

// ---- Sending and receiving

static inline void copyelem(const Chan *c, void *to, const void *from) {
    if (likely(c->elem_size == sizeof(uintptr_t)))
        memcpy(to, from, sizeof(uintptr_t));
    else if (c->elem_size == 2 * sizeof(uintptr_t))
        memcpy(to, from, 2 * sizeof(uintptr_t));
    else if (c->elem_size > 0)
        memcpy(to, from, c->elem_size);
}

static void clearelem(const Chan *c, void *elem) {
    static const uintptr_t zeros[2];
    if (c->elem_size <= sizeof zeros)
        copyelem(c, elem, zeros);
    else
        memset(elem, 0, c->elem_size);
}

static char *slot(const Chan *c, int64_t age) {
    int64_t index = c->oldest + age;
    return c->buffer + (index < c->head.capacity ? index : index - c->head.capacity) * c->elem_size;
}

bool canproceed(const Chan *c, bool is_send) {
    const volatile Chan *v = c;
    if (is_send)
        return v->receivers.first || v->head.count < v->head.capacity || v->closed;
    return v->senders.first || v->head.count > 0 || v->closed || (c->timer && chantimerdue(c));
}

inline __attribute__((always_inline)) ChanStatus trysend(Chan *c, const void *elem,
                                                         SelectCase **partner) {
    if (unlikely(c->closed))
        return CHAN_CLOSED;
    *partner = dequeue(&c->receivers);
    if (*partner) {
        copyelem(c, (*partner)->elem, elem);
    } else if (c->head.count < c->head.capacity) {
        copyelem(c, slot(c, c->head.count), elem);
        c->head.count++;
    } else {
        return CHAN_WOULD_BLOCK;
    }
    TRACE_CHAN(getg(), c, CH_SEND, *partner ? (*partner)->g : NULL);
    return CHAN_OK;
}

inline __attribute__((always_inline)) ChanStatus tryreceive(Chan *c, void *elem,
                                                            SelectCase **partner) {
    SelectCase *sender = *partner = dequeue(&c->senders);
    if (c->head.count > 0) {
        char *oldest = slot(c, 0);
        copyelem(c, elem, oldest);
        if (sender) { // the buffer was full, so this slot is also where the newest goes
            copyelem(c, oldest, sender->elem);
        } else {
            clearelem(c, oldest); // or it would keep garbage alive
            c->head.count--;
        }
        c->oldest = c->oldest + 1 == c->head.capacity ? 0 : c->oldest + 1;
    } else if (sender) {
        copyelem(c, elem, sender->elem);
    } else if (c->closed) {
        clearelem(c, elem);
        TRACE_CHAN(getg(), c, CH_FOUND_CLOSED, NULL);
        return CHAN_CLOSED;
    } else if (unlikely(c->timer) && chantimerdue(c)) {
        takechantimer(c, elem);
    } else {
        return CHAN_WOULD_BLOCK;
    }
    TRACE_CHAN(getg(), c, CH_RECEIVE, sender ? sender->g : NULL);
    return CHAN_OK;
}

static inline __attribute__((always_inline)) G *communicate(Chan *c, void *elem, bool is_send,
                                                            bool block) {
    G *gp = getg();
    if (!block && (!c || !canproceed(c, is_send)))
        return resume(gp, CHAN_WOULD_BLOCK);
    if (unlikely(!c)) {
        gopark(is_send ? WAIT_NIL_SEND : WAIT_NIL_RECEIVE);
        return schedule();
    }
    SelectCase *partner = NULL;
    increment(&getm()->p->messages);
    lock(&c->lock);
    ChanStatus status = is_send ? trysend(c, elem, &partner) : tryreceive(c, elem, &partner);
    if (status != CHAN_WOULD_BLOCK || !block) {
        unlock(&c->lock);
        if (partner)
            wakewaiter(partner, CHAN_OK);
        return resume(gp, status);
    }
    SelectCase *waiter = &gp->wait.chan;
    waiter->chan = c;
    waiter->elem = elem;
    waiter->is_send = is_send;
    waiter->g = gp;
    gopark(is_send ? WAIT_CHAN_SEND : WAIT_CHAN_RECEIVE);
    enqueue(waiter);
    unlock(&c->lock); // from here on, gp may be running on another M
    return schedule();
}

G *chansend(Chan *c, void *elem, bool block) {
    return communicate(c, elem, true, block);
}

G *chanrecv(Chan *c, void *elem, bool block) {
    return communicate(c, elem, false, block);
}

G *closechan(Chan *c) {
    lock(&c->lock);
    bool was_closed = c->closed;
    c->closed = true;
    TRACE_CHAN(getg(), c, was_closed ? CH_FOUND_CLOSED : CH_CLOSE, NULL);
    SelectCase *woken = NULL; // newest first, so that the oldest is readied last and runs next
    for (SelectCase *waiter; (waiter = dequeue(&c->receivers)) || (waiter = dequeue(&c->senders));
         woken = waiter) {
        if (!waiter->is_send)
            clearelem(c, waiter->elem);
        waiter->next = woken;
    }
    unlock(&c->lock);
    for (SelectCase *next; woken; woken = next) {
        next = woken->next;
        wakewaiter(woken, CHAN_CLOSED);
    }
    return resume(getg(), was_closed ? CHAN_CLOSED : CHAN_OK);
}
