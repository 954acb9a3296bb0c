// syscall.c: system calls. One that may block leaves its P in Psyscall, where sysmon can take it
// and hand it to another M. A short call finds the P still there, and has cost two atomic writes.
#include <errno.h>
#include <netdb.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/check/check.h"
#include "runtime/sched/sched.h"

void entersyscall(void) {
    P *pp = getm()->p;
    casgstatus(getg(), Grunning, Gsyscall);
    increment(&pp->syscalltick);
    poke(&pp->m, NULL);
    pp->syscall_m = getm()->id;
    atomic_store_explicit(&pp->status, Psyscall, memory_order_release); // paired with retakep's CAS
}

static bool claimp(P *pp) {
    PStatus status = Psyscall;
    return peek(&pp->status) == Psyscall &&
           atomic_compare_exchange_strong(&pp->status, &status, Prunning);
}

bool retakep(P *pp) {
    bool is_taken = claimp(pp);
    sched.nsyscall += is_taken;
    if (is_taken)
        TRACE(EV_THREAD, M_LOSES, .b = pp->syscall_m, .c = pp->id);
    return is_taken;
}

// The M tries its old P, then an idle one. Failing both, it queues its goroutine and sleeps.
G *exitsyscall(void) {
    M *mp = getm();
    G *gp = getg();
    P *pp = mp->p;
    bool is_claimed = claimp(pp);
    if (is_claimed && pp->syscall_m != mp->id) // it was taken from us, and left again by another
        TRACE(EV_THREAD, M_LOSES, .b = pp->syscall_m, .c = pp->id);
    if (!is_claimed) {
        lock(&sched.lock);
        sched.nsyscall--;
        pp = pidleget();
        if (!pp) {
            mp->p = NULL;
            mp->curg = NULL;
            casgstatus(gp, Gsyscall, Grunnable);
            orphan(gp);
        }
        unlock(&sched.lock);
    }
    if (!pp)
        return schedule();
    (is_claimed && pp->syscall_m == mp->id ? holdp : acquirep)(pp);
    casgstatus(gp, Gsyscall, Grunning);
    setguard(mp, gp); // a collection may have moved the stack
    return gp;
}

// ---- For package internal/sys. Each gives the result, or errno negated.

int64_t rawsyscall(int64_t number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,
                   uintptr_t e) {
    for (;;) {
        long result = syscall(number, a, b, c, d, e);
        if (result != -1 || errno != EINTR)
            return result == -1 ? -errno : result;
    }
}

static void holdarguments(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e) {
    uintptr_t *args = getm()->syscall_args;
    args[0] = a, args[1] = b, args[2] = c, args[3] = d, args[4] = e;
}

G *blockingsyscall(int64_t number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,
                   uintptr_t e) {
    if (settings.seeded && number == SYS_write && a <= STDERR_FILENO &&
        dropsoutput((int)a, (const char *)b, c))
        return resume(getg(), c);
    holdarguments(a, b, c, d, e);
    entersyscall();
    resume(getg(), rawsyscall(number, a, b, c, d, e));
    return exitsyscall();
}

// For package net. Looking up a name may take seconds. Yields getaddrinfo's status, which is
// negative, or errno if that says what has run out.
G *lookuphost(const char *host, const char *service, struct addrinfo **found) {
    holdarguments((uintptr_t)host, (uintptr_t)service, (uintptr_t)found, 0, 0);
    entersyscall();
    errno = 0;
    int status = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, found);
    bool has_run_out = status != 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM);
    resume(getg(), has_run_out ? errno : status);
    return exitsyscall();
}
