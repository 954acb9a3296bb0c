// preempt.c: asking a running goroutine to stop, and what it does at its next safe point.
#include "runtime/check/check.h"
#include "runtime/sched/sched.h"

static uintptr_t poison(void) {
    return settings.preempt == PREEMPT_CALLS ? STACK_PREEMPT_CALLS : STACK_PREEMPT;
}

// A request sets the flag and then poisons the guard, and setguard writes the guard and then reads
// the flag. Neither pays for a fence, so a request can be missed: whoever asks, asks again.
void requestsafepoint(M *mp) {
    poke(&mp->preempt, true);
    poke(mp->guard, poison());
}

void preemptone(P *pp, TracePreempt why) {
    M *mp = pp->m;
    if (!mp || (settings.preempt == PREEMPT_NONE && why != FOR_WORLD))
        return;
    const G *gp = unlikely(tracing) ? mp->curg : NULL; // a hint, which may be stale
    if (gp && !peek(&mp->asked_at)) {
        TRACE(EV_PREEMPT, why, .g = gp->goid, .b = pp->id);
        poke(&mp->asked_at, nanotime());
    }
    if (settings.preempt == PREEMPT_SIGNAL && why == FOR_SLICE && interrupt(mp))
        return;
    requestsafepoint(mp);
}

void setguard(M *mp, const G *gp) {
    poke(stack_guard_address(), gp->stack.lo + STACK_SLACK);
    if (unlikely(peek(&mp->preempt)))
        poke(stack_guard_address(), poison());
}

// Returns whether the goroutine is to be preempted.
static bool applystress(G *gp) {
    if (!gp->split && stressdue(STRESS_STACK)) {
        copystack(gp, stacksize(gp->stack));
        stressdone(STRESS_STACK);
    }
    stressgc();
    bool yields = stressdue(STRESS_PREEMPT);
    if (yields)
        stressdone(STRESS_PREEMPT);
    poke(&getm()->preempt, stresseager(STRESS_STACK | STRESS_PREEMPT));
    return yields;
}

void notesafepoint(TraceSafePoint where) {
    int64_t asked_at = unlikely(tracing) ? atomic_exchange(&getm()->asked_at, 0) : 0;
    if (asked_at)
        TRACE_AT(getg(), EV_SAFEPOINT, where, .a = nanotime() - asked_at);
}

// The request does not say why it was made, so this looks for each reason.
G *answerrequest(TraceSafePoint where) {
    M *mp = getm();
    G *gp = getg();
    if (unlikely(settings.checking) && (settings.seeded || tracked(gp)->quiet)) {
        setguard(mp, gp); // the request stands
        return settings.seeded ? countsafepoint() : gp;
    }
    poke(&mp->preempt, false);
    notesafepoint(where);
    bool yields = settings.stress && applystress(gp);
    if (atomic_load(&sched.gcwaiting))
        gcstopm();
    if (!mp->p)
        return schedule();
    P *pp = mp->p;
    yields |= peek(&pp->expired_tick) == peek(&pp->schedtick) && settings.preempt != PREEMPT_NONE;
    yields |= checktimers(&pp->timers); // whoever has slept goes before whoever has run
    if (yields)
        return gopreempt();
    setguard(mp, gp);
    return gp;
}

// A loop's poll has found the guard poisoned.
G *preempted(void) {
    return answerrequest(AT_LOOP);
}
