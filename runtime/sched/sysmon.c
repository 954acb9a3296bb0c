// sysmon.c: the monitor, a thread without a P. It ends long time slices, takes Ps away from long
// system calls, and sees that timers and the network are attended to when every P is busy.
#include "runtime/netpoll/netpoll.h"
#include "runtime/sched/sched.h"

#define LONG_SYSCALL (10 * MILLISECOND)
#define SHORTEST_PERIOD (20 * MICROSECOND)
#define LONGEST_PERIOD MILLISECOND

static Note wakeup;
static _Atomic int deadly_signal;

void wakesysmon(void) {
    sched.sysmonwait = false;
    notewakeup(&wakeup);
}

void requestdeath(int signal) {
    deadly_signal = signal;
    notewakeup(&wakeup);
}

// A call that was already under way at the last look is a long one.
static bool retakefromsyscall(P *pp, int64_t now) {
    uint32_t tick = peek(&pp->syscalltick);
    if (tick != pp->seen_syscalltick) {
        pp->seen_syscalltick = tick;
        pp->syscall_start = now;
        return false;
    }
    bool is_needed =
        runqlength(&pp->runq) > 0 || peek(&sched.npidle) + peek(&sched.nmspinning) == 0;
    if (!is_needed && now - pp->syscall_start < LONG_SYSCALL)
        return false;
    lock(&sched.lock);
    if (!retakep(pp)) {
        unlock(&sched.lock);
        return false;
    }
    handoffp(pp);
    return true;
}

static void endlongslice(P *pp, int64_t now) {
    uint32_t tick = peek(&pp->schedtick);
    if (tick != pp->seen_schedtick) {
        pp->seen_schedtick = tick;
        pp->slice_start = now;
    } else if (now - pp->slice_start >= settings.slice_us * MICROSECOND) {
        poke(&pp->expired_tick, tick);
        preemptone(pp, FOR_SLICE);
    }
}

// Returns whether it has taken a P.
static bool retake(int64_t now) {
    bool has_taken = false;
    for (int i = 0; i < sched.gomaxprocs && !peek(&sched.gcwaiting); i++) {
        P *pp = sched.allp[i];
        PStatus status = pp->status;
        if (status == Prunning || status == Psyscall)
            endlongslice(pp, now);
        if (status == Psyscall && settings.handoff)
            has_taken |= retakefromsyscall(pp, now);
        bool is_timer_late = peek(&pp->timers.earliest) < now;
        if (is_timer_late && peek(&sched.npidle) > 0)
            wakep();
        else if (is_timer_late || settings.stress)
            preemptone(pp, is_timer_late ? FOR_TIMER : FOR_STRESS);
    }
    return has_taken;
}

// The CPUs that a container may use can change while it runs.
static void updatemaxprocs(void) {
    int procs =
        settings.updatemaxprocs && settings.gomaxprocs <= 0 ? defaultprocs() : sched.gomaxprocs;
    if (procs == sched.gomaxprocs || !stoptheworld())
        return;
    if (settings.gomaxprocs <= 0)
        procresize(procs);
    starttheworld();
}

// With every P idle there is nothing to watch, until pidleget says that there is.
static void rest(int64_t period, int64_t next_trace) {
    lock(&sched.lock);
    bool is_idle = sched.sysmonwait = peek(&sched.npidle) == sched.gomaxprocs;
    unlock(&sched.lock);
    int64_t now = nanotime(), until = is_idle ? next_trace : MIN(now + period, nexttimer());
    notesleep(&wakeup, until == FOREVER ? FOREVER : MAX(until - now, SHORTEST_PERIOD));
}

static void *sysmon(void *unused) {
    initsignalstack();
    int64_t next_trace = settings.schedtrace > 0 ? 0 : FOREVER, next_update = nanotime() + SECOND;
    int64_t longest = MIN(LONGEST_PERIOD, settings.slice_us * MICROSECOND / 4);
    for (int64_t period = longest;; rest(period, next_trace)) {
        int64_t now = nanotime();
        if (deadly_signal)
            diefromsignal(deadly_signal);
        period =
            retake(now) || settings.stress ? SHORTEST_PERIOD : MIN(period + period / 4, longest);
        netpolloverdue(now);
        if (now >= next_trace) {
            printschedtrace(now);
            next_trace = now + settings.schedtrace * MILLISECOND;
        }
        if (now >= next_update) {
            updatemaxprocs();
            next_update = now + SECOND;
        }
    }
    return unused;
}

void startsysmon(void) {
    newthread(sysmon, NULL);
}
