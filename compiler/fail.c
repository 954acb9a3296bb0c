#include "compiler/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
