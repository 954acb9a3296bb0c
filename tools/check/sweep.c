// sweep.c: shares the seeds among worker processes, and gathers what they find.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "compiler/driver/files.h"
#include "compiler/driver/link.h"
#include "compiler/fail.h"
#include "lang/check.h"
#include "tools/check/check.h"

enum { DEFAULT_RUNS = 1000, DEFAULT_SECONDS = 10, MAX_REPORTS = 16, BAR_WIDTH = 30 };

typedef struct {
    int executable;
    char **argv;
    const char *input; // the path of what each run reads
} Program;

static int must(int result) {
    if (result < 0)
        fail("cannot run the program: %s", strerror(errno));
    return result;
}

// Waiting for input that the program would never read could take for ever.
static const char *saved_input(void) {
    static const char *path;
    if (path)
        return path;
    if (!package_member(load_library("os"), "Stdin")->is_used)
        return path = "/dev/null";
    int copy = memory_file("golet-input");
    char buffer[1 << 16];
    for (ssize_t size; (size = read(STDIN_FILENO, buffer, sizeof buffer)) > 0;)
        fill_file(copy, buffer, size);
    return path = arena_printf("/proc/self/fd/%d", copy);
}

static pid_t start(Program program, CheckRequest request, int errors) {
    pid_t child = must(fork());
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    must(dup2(must(open(program.input, O_RDONLY | O_CLOEXEC)), STDIN_FILENO));
    must(dup2(errors, STDERR_FILENO));
    offer_request(request);
    run_program(program.executable, program.argv);
}

static void add_finding(Outcome *outcome, Finding fresh) {
    for (Finding *known = outcome->findings.at;
         known < outcome->findings.at + outcome->findings.count; known++) {
        if (known->best.kind != fresh.best.kind || known->best.cause != fresh.best.cause)
            continue;
        fresh.hits += known->hits;
        bool is_simpler = fresh.best.switches != known->best.switches
                              ? fresh.best.switches < known->best.switches
                              : fresh.best.seed < known->best.seed;
        if (is_simpler)
            *known = fresh;
        known->hits = fresh.hits;
        return;
    }
    PUSH(outcome->findings, fresh);
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void show_progress(const Outcome *outcome, double done) {
    static double shown_at;
    if (clock_seconds() - shown_at < 0.1 || !isatty(STDERR_FILENO))
        return;
    shown_at = clock_seconds();
    int filled = (int)(BAR_WIDTH * (done < 1 ? done : 1));
    fprintf(stderr, "\r[%-*.*s] %lu schedules", BAR_WIDTH, filled, "##############################",
            outcome->runs);
}

static void gather(int results, uint64_t wanted, bool is_timed, Outcome *outcome) {
    Map outputs = {0};
    for (double started = clock_seconds(); outcome->runs < wanted;) {
        double spent = is_timed ? (clock_seconds() - started) / DEFAULT_SECONDS : 0,
               share = (double)outcome->runs / (double)wanted;
        if (spent >= 1 && outcome->runs > 0)
            break;
        show_progress(outcome, spent > share ? spent : share);
        RunResult result;
        if (poll(&(struct pollfd){results, POLLIN}, 1, 100) <= 0)
            continue;
        if (read(results, &result, sizeof result) != sizeof result)
            fail("a worker has stopped: the machine may be out of memory or of processes");
        outcome->runs++;
        if (result.kind != FOUND_NOTHING)
            add_finding(outcome, (Finding){result, 1});
        map_put(&outputs, (void *)(result.output | 1), outcome);
        if (result.kind == FOUND_UNREPEATABLE || (result.kind == FOUND_LIMIT && is_timed))
            break; // more runs would take long, and say the same
    }
    outcome->outputs = outputs.count;
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static Outcome run_seeds(Program program, CheckOptions options) {
    cpu_set_t cpus;
    uint64_t jobs = options.jobs                                    ? options.jobs
                    : sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus)
                                                                    : 1;
    uint64_t runs = options.request.runs ? options.request.runs : DEFAULT_RUNS;
    int results[2];
    must(pipe(results));
    LIST(pid_t) workers = {0};
    for (uint64_t i = 0; i < jobs && i < runs; i++) {
        CheckRequest request = options.request;
        request.mode = CHECK_SWEEP;
        request.result_fd = results[1];
        request.seed += i;
        request.stride = jobs;
        request.runs = (runs - i + jobs - 1) / jobs;
        PUSH(workers, start(program, request, STDERR_FILENO));
    }
    close(results[1]);
    Outcome outcome = {0};
    gather(results[0], runs, !options.request.runs, &outcome);
    FOR_EACH(worker, workers) {
        kill(worker, SIGKILL);
        waitpid(worker, NULL, 0);
    }
    close(results[0]);
    return outcome;
}

// Runs the seed again. Its cause is then in terms of lines, so copies of the same code merge.
static Finding with_report(Program program, CheckRequest request, Finding finding) {
    int text = memory_file("golet-report"), result = memory_file("golet-result");
    request.mode = CHECK_REPORT;
    request.seed = finding.best.seed;
    request.result_fd = result;
    int status;
    waitpid(start(program, request, text), &status, 0);
    size_t size = lseek(text, 0, SEEK_END);
    char *report = arena_alloc(size + 1);
    must((int)pread(text, report, size, 0));
    must((int)pread(result, &finding.best, sizeof finding.best, 0));
    finding.report = WIFSIGNALED(status) ? arena_printf("panic: the program is killed: %s\n",
                                                        strsignal(WTERMSIG(status)))
                                         : report;
    close(text);
    close(result);
    return finding;
}

static int by_hits(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    return a->hits != b->hits ? (a->hits > b->hits ? -1 : 1) : a->best.seed < b->best.seed ? -1 : 1;
}

Outcome sweep(int executable, char **argv, CheckOptions options) {
    Program program = {executable, argv, saved_input()};
    fflush(stdout);
    Outcome rough = run_seeds(program, options), outcome = {rough.runs, rough.outputs};
    if (rough.findings.count > 1)
        qsort(rough.findings.at, rough.findings.count, sizeof(Finding), by_hits);
    int reported[FOUND_UNREPEATABLE + 1] = {0};
    FOR_EACH(finding, rough.findings) {
        if (reported[finding.best.kind]++ < MAX_REPORTS)
            add_finding(&outcome, with_report(program, options.request, finding));
    }
    return outcome;
}
