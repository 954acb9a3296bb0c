#include "compiler/fail.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "lang/source.h"

static void say(const char *prefix, const char *format, va_list args) {
    fputs(prefix, stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
}

void fail(const char *format, ...) {
    va_list args;
    va_start(args, format);
    say("golet: ", format, args);
    va_end(args);
    exit(failure_status);
}

void internal_error(const char *format, ...) {
    va_list args;
    va_start(args, format);
    say("golet: internal compiler error: ", format, args);
    va_end(args);
    abort();
}

void wait_for_step(pid_t child, const char *step) {
    int status;
    if (waitpid(child, &status, 0) < 0)
        fail("cannot wait for %s: %s", step, strerror(errno));
    if (WIFSIGNALED(status))
        fail("%s failed: %s", step, strsignal(WTERMSIG(status)));
    if (status != 0)
        fail("%s failed", step);
}
