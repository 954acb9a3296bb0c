// runs.c: starts and ends the runs that the golet command asks for.
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/check/check.h"

Checker checker;

static void sendresult(void) {
    int fd = checker.request.result_fd;
    if (fd >= 0 && write(fd, checker.result, sizeof *checker.result) < 0)
        _exit(1); // the command has stopped listening
}

// Each run is a fork of this process, which has not yet run any of the program.
static void sweep(void) {
    const CheckRequest *request = &checker.request;
    for (uint64_t i = 0; i < request->runs; i++) {
        *checker.result = (RunResult){request->seed + i * request->stride};
        lseek(STDIN_FILENO, 0, SEEK_SET);
        pid_t child = fork();
        if (child == 0)
            return;
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0)
            _exit(1);
        if (WIFSIGNALED(status))
            checker.result->kind = FOUND_PANIC;
        sendresult();
    }
    _exit(0);
}

void checkinit(void) {
    if (!golet_is_checked)
        return;
    const char *variable = getenv("GOLET_CHECK_FD");
    int fd = variable ? (int)strtol(variable, NULL, 10) : -1;
    if (pread(fd, &checker.request, sizeof checker.request, 0) != sizeof checker.request)
        fatal("this program is built to be run by golet check");
    close(fd);
    checker.result =
        mmap(NULL, sizeof(RunResult), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (checker.result == MAP_FAILED)
        fatal("runtime: out of memory");
    checker.result->seed = checker.request.seed;
    settings.checking = tracing = true;
    settings.seeded = checker.request.mode != CHECK_RACES;
    settings.gomaxprocs = sched.ncpu; // what the program is told
    settings.stress = 0;
    if (checker.request.mode == CHECK_SWEEP)
        sweep();
    if (settings.seeded)
        startseeded(checker.result->seed);
}

bool dropsoutput(int fd, const char *bytes, size_t size) {
    static int64_t written;
    if (checker.main_has_returned)
        return true;
    for (size_t i = 0; fd == STDOUT_FILENO && i < size; i++) // FNV-1a
        checker.result->output = (checker.result->output ^ (uint8_t)bytes[i]) * 0x100000001B3 + 1;
    written += (int64_t)size;
    if (written > checker.request.max_output)
        reportlimit("output", "--max-output");
    return checker.request.mode != CHECK_REPLAY;
}

void endrun(void) {
    enum { RACE_STATUS = 66 }; // as with Go's race detector
    FindingKind kind = checker.result->kind;
    int status = kind == FOUND_NOTHING ? 0 : kind == FOUND_RACE ? RACE_STATUS : 2;
    if (checker.request.mode != CHECK_SWEEP) {
        traceexit(kind == FOUND_NOTHING ? END_EXIT : END_FINDING, status);
        sendresult();
    }
    _exit(status);
}
