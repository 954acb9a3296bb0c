// fatal.c: the ways a program dies. Each prints Go's first line, then tracebacks, and exits with 2.
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/check/check.h"
#include "runtime/sched/sched.h"

void printerr(const char *text, int64_t length) {
    if (settings.seeded && dropsoutput(STDERR_FILENO, text, length))
        return;
    while (length > 0) {
        ssize_t written = write(STDERR_FILENO, text, length);
        if (written < 0 && errno != EINTR)
            return;
        text += MAX(written, 0);
        length -= MAX(written, 0);
    }
}

static _Atomic bool anyone_is_dying;

// Only the first thread to die gets to say why.
static void startdying(void) {
    static _Thread_local bool myself;
    if (myself)
        _exit(2); // the report itself has failed
    myself = true;
    if (atomic_exchange(&anyone_is_dying, true)) {
        if (getm()->p)
            getm()->p->status = Pgcstop;
        for (;;)
            pause();
    }
}

static _Noreturn void die(bool shows_all) {
    const G *gp = getm()->curg;
    releasereserve();
    traceexit(END_FATAL, 2);
    if (settings.traceback > TRACEBACK_NONE && gp) {
        printerr("\n", 1);
        printgoroutine(STDERR_FILENO, gp);
    }
    if (settings.traceback > TRACEBACK_NONE && (shows_all || settings.traceback >= TRACEBACK_ALL) &&
        freezetheworld())
        printothers(STDERR_FILENO, gp);
    if (settings.traceback == TRACEBACK_CRASH)
        abort();
    _exit(2);
}

static void announce(const char *prefix, const char *format, va_list args) {
    startdying();
    if (settings.seeded) {
        char text[1024];
        vsnprintf(text, sizeof text, format, args);
        checkfatal("panic: fatal error: %s%s", prefix, text);
    }
    dprintf(STDERR_FILENO, "fatal error: %s", prefix);
    vdprintf(STDERR_FILENO, format, args);
    printerr("\n", 1);
}

void throw(const char *format, ...) {
    va_list args;
    va_start(args, format);
    announce("bug in Golet's runtime: ", format, args);
    va_end(args);
    die(true);
}

void fatal(const char *format, ...) {
    va_list args;
    va_start(args, format);
    announce("", format, args);
    va_end(args);
    die(true);
}

// The other goroutines would say little, and there may be a million of them.
void exhausted(const char *format, ...) {
    va_list args;
    va_start(args, format);
    announce("runtime: ", format, args);
    va_end(args);
    refusememory();
    die(false);
}

G *fatalerror(const char *text, int64_t length) {
    fatal("%.*s", (int)length, text);
}

G *fatalpanic(const char *text, int64_t length) {
    startdying();
    if (settings.seeded)
        checkfatal("%.*s", (int)length, text);
    printerr(text, length);
    printerr("\n", 1);
    die(false);
}

void fatalsignal(const char *name, void *address, Frame frame) {
    startdying();
    if (settings.seeded)
        checkfatal("panic: unexpected signal SIG%s", name);
    dprintf(STDERR_FILENO, "fatal error: unexpected signal SIG%s at address %p\n", name, address);
    const G *gp = getm()->curg;
    if (gp) {
        dprintf(STDERR_FILENO, "\ngoroutine %ld [running]:\n", gp->goid);
        printframes(STDERR_FILENO, gp, &frame);
    }
    getm()->curg = NULL;
    settings.traceback = settings.traceback == TRACEBACK_CRASH ? TRACEBACK_CRASH : TRACEBACK_NONE;
    die(false);
}

void diefromsignal(int number) {
    startdying();
    if (number == SIGQUIT) {
        dprintf(STDERR_FILENO, "SIGQUIT: quit\n");
        die(true);
    }
    traceexit(END_SIGNAL, number);
    signal(number, SIG_DFL);
    raise(number);
    _exit(2);
}

void exitprocess(int64_t status) {
    if (anyone_is_dying)
        startdying(); // which waits: an exit must not cut that report short, or hide its status
    if (settings.seeded)
        checkexit((int)status);
    traceexit(END_EXIT, (int)status);
    _exit((int)status);
}
