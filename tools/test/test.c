// test.c: the command. What it prints, and when, follows `go test`.
#include "tools/test/test.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "compiler/driver/build.h"
#include "compiler/driver/link.h"
#include "compiler/fail.h"

static const char USAGE[] =
    "usage: " TEST_USAGE "\n"
    "\n"
    "  -run RE       run only the tests that match; A/B matches a test and its subtests\n"
    "  -bench RE     also run the benchmarks that match\n"
    "  -v            print each test as it runs\n"
    "  --json        print the events of go test -json\n"
    "  --check       put each test through the schedules of golet check\n"
    "\n"
    "As in Go: -short, -count N, -parallel N, -timeout TIME, -benchtime TIME|Nx and -benchmem.\n";

typedef LIST(char *) Arguments;

static struct {
    const char *folder, *import_path;
    bool is_folder_named, verbose, as_json, has_benchmarks;
    Arguments arguments; // for the test program, without its name
} options;

static _Noreturn void wrong_call(const char *message, const char *argument) {
    fprintf(stderr, "golet: %s %s\n%s", message, argument, USAGE);
    exit(2);
}

static void parse_options(int argc, char **argv) {
    enum { PASS_ON = 'p' };
    static const struct option known[] = {{"run", required_argument, NULL, PASS_ON},
                                          {"bench", required_argument, NULL, PASS_ON},
                                          {"benchtime", required_argument, NULL, PASS_ON},
                                          {"count", required_argument, NULL, PASS_ON},
                                          {"parallel", required_argument, NULL, PASS_ON},
                                          {"timeout", required_argument, NULL, PASS_ON},
                                          {"benchmem", no_argument, NULL, PASS_ON},
                                          {"short", no_argument, NULL, PASS_ON},
                                          {"v", no_argument, NULL, 'v'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    opterr = 0;
    for (int option, i = 0; (option = getopt_long_only(argc, argv, ":", known, &i)) != -1;) {
        switch (option) {
        case PASS_ON:
            options.has_benchmarks |= strcmp(known[i].name, "bench") == 0;
            PUSH(options.arguments,
                 arena_printf("-test.%s=%s", known[i].name, optarg ? optarg : "true"));
            break;
        case 'v':
            options.verbose = true;
            break;
        case 'j':
            options.as_json = true;
            break;
        case 'h':
            exit(fputs(USAGE, stdout) < 0);
        default:
            wrong_call(option == ':' ? "no value after" : "unknown option", argv[optind - 1]);
        }
    }
    if (optind + 1 < argc)
        wrong_call("test takes one folder, and not also", argv[optind + 1]);
    options.is_folder_named = optind < argc;
    options.folder = options.is_folder_named ? argv[optind] : ".";
}

// ---- The verdict

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void print_verdict(const char *action, const char *verdict, double seconds) {
    if (options.as_json)
        json_end(action, verdict, seconds);
    else
        printf("%s%s", verdict,
               options.is_folder_named && strcmp(action, "fail") == 0 ? "FAIL\n" : "");
}

// Returns the exit status.
static int conclude(bool passed, bool has_run_nothing, double started) {
    const char *seconds = arena_printf("%.3f", now() - started);
    const char *verdict =
        arena_printf("%-4s\t%s\t%ss%s\n", passed ? "ok" : "FAIL", options.import_path, seconds,
                     passed && has_run_nothing ? " [no tests to run]" : "");
    print_verdict(passed ? "pass" : "fail", verdict, strtod(seconds, NULL));
    return !passed;
}

// ---- Building. The compiler exits at an error, so the verdict on that comes from an exit handler.

static bool is_building;
static int build_errors; // under --json, the file that stands in for standard error

static void report_build_failure(void) {
    if (!is_building)
        return;
    const char *verdict = arena_printf("FAIL\t%s [build failed]\n", options.import_path);
    if (!options.as_json)
        return print_verdict("fail", verdict, 0);
    off_t size = lseek(build_errors, 0, SEEK_END);
    char *errors = arena_alloc(size + 1);
    json_build_failure(options.import_path, pread(build_errors, errors, size, 0) < 0 ? "" : errors,
                       verdict);
}

// Returns the executable as an open file, or -1 if there are no test files.
static int build_tests(void) {
    int real_stderr = -1;
    if (options.as_json) {
        real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
        build_errors = memfd_create("errors", MFD_CLOEXEC);
        if (real_stderr < 0 || build_errors < 0 || dup2(build_errors, STDERR_FILENO) < 0)
            fail("cannot make a temporary file: %s", strerror(errno));
    }
    is_building = true;
    atexit(report_build_failure);
    Package *main = load_suite(options.folder, options.import_path);
    BuildOptions how = {.optimise = true, .native = true};
    int executable = main ? compile_and_link_package(main, how) : -1;
    is_building = false;
    if (options.as_json)
        dup2(real_stderr, STDERR_FILENO);
    return executable;
}

// ---- Running

// The test program's argv: the user's options, and one more unless that is NULL.
static char **arguments_with(char *extra) {
    Arguments all = {0};
    PUSH(all, arena_printf("%s.test", basename(options.import_path)));
    FOR_EACH(argument, options.arguments)
        PUSH(all, argument);
    PUSH(all, extra);
    PUSH(all, NULL);
    return all.at;
}

// Forks. What the child prints, on either stream, can be read from *output.
static pid_t fork_with_pipe(int *output) {
    int ends[2];
    fflush(stdout);
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        fail("cannot start the tests: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
        if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(ends[1], STDOUT_FILENO) < 0 ||
            dup2(ends[1], STDERR_FILENO) < 0)
            fail("cannot start the tests: %s", strerror(errno));
    }
    close(ends[1]);
    *output = ends[0];
    return child;
}

static void show(const char *text, size_t length) {
    if (options.as_json)
        return json_output(text, length);
    fwrite(text, 1, length, stdout);
    fflush(stdout);
}

typedef struct {
    int status;           // as waitpid gives it
    Text held;            // the output, unless it was shown as it came
    bool has_run_nothing; // no test was selected
} Outcome;

static Outcome await_child(pid_t child, int output, bool is_live) {
    Outcome outcome = {0};
    FILE *stream = fdopen(output, "r");
    if (!stream)
        fail("cannot read the tests' output: %s", strerror(errno));
    text_add(&outcome.held, "", 0);
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stream)) > 0;) {
        outcome.has_run_nothing |= strcmp(line, "testing: warning: no tests to run\n") == 0;
        if (is_live)
            show(line, length);
        else
            text_add(&outcome.held, line, length);
    }
    free(line);
    fclose(stream);
    if (waitpid(child, &outcome.status, 0) < 0)
        fail("cannot wait for the tests: %s", strerror(errno));
    return outcome;
}

static Outcome run_executable(int executable, char *extra_argument, bool is_live) {
    int output;
    pid_t child = fork_with_pipe(&output);
    if (child == 0)
        run_program(executable, arguments_with(extra_argument));
    return await_child(child, output, is_live);
}

static int run_tests(int executable) {
    // Given a folder, `go test` hides the output of a package that passes.
    bool is_direct = !options.is_folder_named || options.has_benchmarks;
    bool is_live = is_direct || options.verbose || options.as_json;
    char *verbosity = options.as_json ? "-test.v=test2json" : options.verbose ? "-test.v" : NULL;
    double started = now();
    Outcome outcome = run_executable(executable, verbosity, is_live);
    if (outcome.status != 0)
        show(outcome.held.at, outcome.held.count);
    if (WIFSIGNALED(outcome.status)) {
        const char *line = arena_printf("signal: %s\n", strsignal(WTERMSIG(outcome.status)));
        show(line, strlen(line));
    } else if (outcome.status != 0 && is_direct && !options.as_json) {
        printf("exit status %d\n", WEXITSTATUS(outcome.status));
    }
    return conclude(outcome.status == 0, outcome.has_run_nothing && (!is_direct || options.as_json),
                    started);
}

int test_command(int argc, char **argv) {
    parse_options(argc, argv);
    options.import_path = import_path_of(options.folder);
    int executable = build_tests();
    if (options.as_json)
        json_start(options.import_path);
    if (executable < 0) {
        print_verdict("skip", arena_printf("?   \t%s\t[no test files]\n", options.import_path), 0);
        return 0;
    }
    if (chdir(options.folder) != 0)
        fail("%s: %s", options.folder, strerror(errno));
    return run_tests(executable);
}
