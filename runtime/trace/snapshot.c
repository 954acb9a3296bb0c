// snapshot.c: tells the state in which a trace starts, as the events that would have led to it.
#include "runtime/chan/chan.h"

#define TELL(...) TRACE(__VA_ARGS__, .m = TRACE_NOBODY, .p = TRACE_NOBODY)

static void tellwaiters(const WaitQueue *queue, const SelectCase *one) {
    if (queue->first != one) // the whole queue is told, in order, when its first is met
        return;
    for (; one; one = one->next)
        tracechan(one->g, one->chan, one->is_send ? CH_WAIT_SEND : CH_WAIT_RECEIVE, NULL);
}

static void tellwaits(const G *gp) {
    int count;
    const SelectCase *cases = waitingcases(gp, &count);
    for (const SelectCase *each = cases; each < cases + count; each++) {
        if (each->chan)
            tellwaiters(each->is_send ? &each->chan->senders : &each->chan->receivers, each);
    }
}

static void tellgoroutine(const G *gp) {
    GStatus status = peek(&gp->status);
    TRACE_AT(gp, EV_CREATE, 0, .a = (int64_t)stacksize(gp->stack), .m = TRACE_NOBODY,
             .p = TRACE_NOBODY);
    if (status == Gwaiting)
        tracestatus(gp);
    else
        TELL(EV_STATUS, ST_RUNNABLE, .g = gp->goid);
}

static void tellthread(const M *mp) {
    const G *gp = mp->curg;
    bool has_p = mp->p && mp->p->status != Pidle && mp->p->m == mp;
    int16_t m = (int16_t)mp->id, p = (int16_t)(has_p ? mp->p->id : TRACE_NOBODY);
    TRACE(EV_THREAD, has_p || gp ? M_WAKES : M_SLEEPS, .b = m, .m = m, .p = TRACE_NOBODY);
    if (has_p)
        TRACE(EV_THREAD, M_ACQUIRES, .b = m, .c = p, .m = m, .p = p);
    if (gp)
        TRACE_AT(gp, EV_STATUS, peek(&gp->status), .m = m, .p = p);
}

void tracesnapshot(void) {
    TELL(EV_PROCS, 0, .b = sched.gomaxprocs);
    for (int64_t i = 0; i < allglen(); i++) {
        if (peek(&allg(i)->status) != Gdead)
            tellgoroutine(allg(i));
    }
    for (int64_t i = 0; i < allglen(); i++) {
        if (peek(&allg(i)->status) == Gwaiting)
            tellwaits(allg(i));
    }
    for (const M *mp = sched.allm; mp; mp = mp->alllink)
        tellthread(mp);
    for (int i = 0; i < sched.gomaxprocs; i++) {
        Runq *q = &sched.allp[i]->runq;
        for (uint32_t at = q->head; at != q->tail; at++)
            TELL(EV_QUEUE, TO_LOCAL, .g = q->slot[at % RUNQ_SIZE]->goid, .b = i);
        if (q->runnext)
            TELL(EV_QUEUE, TO_RUNNEXT, .g = q->runnext->goid, .b = i);
    }
    for (int64_t i = 0; i < globrunqlength(); i++)
        TELL(EV_QUEUE, TO_GLOBAL_YIELD, .g = globrunqat(i)->goid);
}
