// fail.h: the two ways in which the command gives up, other than on an error in the program.
#ifndef GOLET_COMPILER_FAIL_H
#define GOLET_COMPILER_FAIL_H

#include <sys/types.h>

// Something outside Golet is in the way, such as a full disk. Exits with failure_status.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A bug in Golet.
_Noreturn void internal_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Waits for a process that does a step of the build, and fails if that did.
void wait_for_step(pid_t child, const char *step);

#endif
