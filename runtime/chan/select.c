// select.c: the select statement.
//
// Most selects find a case ready, and lock only that channel. Otherwise, all the channels are
// locked, in order of address so that two selects cannot deadlock. If still none is ready, the
// goroutine waits on all, and the one that wakes it takes it off the others.
#include "runtime/chan/chan.h"

// One of the cases that look ready, each as likely as the next; NULL if there is none.
static SelectCase *pickready(SelectCase *cases, int64_t count) {
    SelectCase *ready = NULL;
    uint32_t found = 0;
    for (SelectCase *each = cases; each < cases + count; each++) {
        if (each->chan && canproceed(each->chan, each->is_send)) {
            each->next = ready;
            ready = each;
            found++;
        }
    }
    for (uint32_t skipped = found > 1 ? cheaprandn(found) : 0; skipped > 0; skipped--)
        ready = ready->next;
    return ready;
}

static ChanStatus trycase(SelectCase *chosen, SelectCase **partner) {
    return chosen->is_send ? trysend(chosen->chan, chosen->elem, partner)
                           : tryreceive(chosen->chan, chosen->elem, partner);
}

// Links one case for each channel, in order of address.
static SelectCase *lockorder(SelectCase *cases, int64_t count) {
    SelectCase *first = NULL;
    for (SelectCase *each = cases + count; each-- > cases;) {
        SelectCase **link = &first;
        while (*link && (*link)->chan < each->chan)
            link = &(*link)->next_locked;
        if (each->chan && (!*link || (*link)->chan != each->chan)) {
            each->next_locked = *link;
            *link = each;
        }
    }
    return first;
}

// Once the last is unlocked, the cases may belong to a goroutine that is running again.
static void unlockall(SelectCase *order) {
    for (SelectCase *next; order; order = next) {
        next = order->next_locked;
        unlock(&order->chan->lock);
    }
}

static G *waitonall(G *gp, SelectCase *cases, int64_t count, SelectCase *order) {
    gp->wait.select.cases = cases;
    gp->wait.select.count = (int)count;
    poke(&gp->select_won, false);
    gopark(count > 0 ? WAIT_SELECT : WAIT_NO_CASES);
    for (SelectCase *each = cases; each < cases + count; each++) {
        each->g = gp;
        if (each->chan)
            enqueue(each);
    }
    unlockall(order);
    return schedule();
}

void leaveselect(G *gp, const SelectCase *winner) {
    SelectCase *cases = gp->wait.select.cases;
    for (SelectCase *each = cases; each < cases + gp->wait.select.count; each++) {
        if (each->chan && each != winner) {
            lock(&each->chan->lock);
            unqueue(each);
            unlock(&each->chan->lock);
        }
    }
    TRACE_AT(gp, EV_SELECT, 0, .b = winner - cases, .c = gp->wait.select.count);
    gp->head.result += (winner - cases) * SELECT_STRIDE;
}

G *selectgo(SelectCase *cases, int64_t count, bool block) {
    G *gp = getg();
    SelectCase *partner = NULL, *chosen = pickready(cases, count);
    ChanStatus status = CHAN_WOULD_BLOCK;
    increment(&getm()->p->messages);
    if (chosen) {
        lock(&chosen->chan->lock);
        status = trycase(chosen, &partner);
        unlock(&chosen->chan->lock);
    }
    if (status == CHAN_WOULD_BLOCK) {
        SelectCase *order = lockorder(cases, count);
        for (SelectCase *each = order; each; each = each->next_locked)
            lock(&each->chan->lock);
        // A case can look ready and fail, if its only waiters are selects that have been won.
        while (status == CHAN_WOULD_BLOCK && (chosen = pickready(cases, count)))
            status = trycase(chosen, &partner);
        if (!chosen && block)
            return waitonall(gp, cases, count, order);
        unlockall(order);
    }
    TRACE_AT(gp, EV_SELECT, 0, .b = chosen ? chosen - cases : count, .c = count);
    if (partner)
        wakewaiter(partner, CHAN_OK);
    return resume(gp, (chosen ? chosen - cases : count) * SELECT_STRIDE + status);
}
