// preempt.c: asking a running goroutine to stop, and what it does at its next safe point.
#include "runtime/sched/sched.h"

// A request sets the flag and then poisons the guard, and setguard writes the guard and then reads
// the flag. Neither pays for a fence, so a request can be missed: whoever asks, asks again.
void preemptone(P *pp) {
    M *mp = pp->m;
    if (mp) {
        poke(&mp->preempt, true);
        poke(mp->guard, STACK_PREEMPT);
    }
}

void setguard(M *mp, const G *gp) {
    poke(stack_guard_address(), gp->stack.lo + STACK_SLACK);
    if (unlikely(peek(&mp->preempt)))
        poke(stack_guard_address(), STACK_PREEMPT);
}

// Returns whether the goroutine is to be preempted.
static bool applystress(G *gp) {
    if (stressdue(STRESS_STACK)) {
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

// The request does not say why it was made, so this looks for each reason.
G *preempted(void) {
    M *mp = getm();
    G *gp = getg();
    poke(&mp->preempt, false);
    bool yields = settings.stress && applystress(gp);
    if (atomic_load(&sched.gcwaiting))
        gcstopm();
    if (!mp->p)
        return schedule();
    P *pp = mp->p;
    yields |= peek(&pp->expired_tick) == peek(&pp->schedtick);
    yields |= checktimers(&pp->timers); // whoever has slept goes before whoever has run
    if (yields)
        return gosched();
    setguard(mp, gp);
    return gp;
}
