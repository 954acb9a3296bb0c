// signal.c: signals. A handler runs on a stack of its own, since a goroutine's has no room for one.
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "runtime/sched/sched.h"

static _Atomic int forward_to = -1; // the pipe that package os/signal reads

static void sethandler(int signal, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigaction(signal, &action, NULL);
}

// Nil is checked in code, so a fault means a data race on a multi-word value, or a bug in Golet.
static void onfault(int signal, siginfo_t *info, void *context) {
    fatalsignal(sigabbrev_np(signal), info->si_addr, interrupted_frame(context));
}

static void ondeadly(int signal, siginfo_t *info, void *context) {
    (void)info, (void)context;
    requestdeath(signal);
}

static void onwanted(int signal, siginfo_t *info, void *context) {
    (void)info, (void)context;
    int saved = errno;
    (void)!write(forward_to, &(char){(char)signal},
                 1); // a full pipe drops it, as a full channel would
    errno = saved;
}

void initsignalstack(void) {
    enum { SIZE = 128 << 10 }; // enough to print a traceback
    sigaltstack(&(stack_t){.ss_sp = sysalloc(SIZE), .ss_size = SIZE}, NULL);
}

void initsignals(void) {
    sethandler(SIGSEGV, onfault);
    sethandler(SIGBUS, onfault);
    sethandler(SIGILL, onfault);
    sethandler(SIGTRAP, onfault);
    sethandler(SIGQUIT, ondeadly);
    if (settings.preempt == PREEMPT_SIGNAL)
        sethandler(SIGURG, oninterrupt);
    signal(SIGPIPE, SIG_IGN); // a write fails instead, and package os decides
    signal(SIGXFSZ, SIG_IGN); // likewise, at `ulimit -f`
    static const int ignored_by_go[] = {SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM,
                                        SIGXCPU, SIGIO,   SIGPWR};
    for (size_t i = 0; i < sizeof ignored_by_go / sizeof *ignored_by_go; i++)
        signal(ignored_by_go[i], SIG_IGN);
}

void catchinterrupts(void) {
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction now;
        if (sigaction(signals[i], NULL, &now) == 0 && now.sa_handler == SIG_DFL)
            sethandler(signals[i], ondeadly);
    }
}

// For os/signal: writes the signal's number to fd each time it comes; with -1, stops doing so.
void forwardsignal(int64_t signal, int64_t fd) {
    static struct sigaction before[NSIG];
    if (fd < 0) {
        sigaction((int)signal, &before[signal], NULL);
        return;
    }
    forward_to = (int)fd;
    sigaction((int)signal, NULL, &before[signal]);
    sethandler((int)signal, onwanted);
}

// For os: standard output is a pipe that nobody reads.
void diefrompipe(void) {
    if (signal(SIGPIPE, SIG_DFL) == SIG_IGN) {
        traceexit(END_SIGNAL, SIGPIPE);
        raise(SIGPIPE);
    }
    sethandler(SIGPIPE, onwanted); // the program has asked for it
}
