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
#include <unistd.h>

#include "compiler/driver/build.h"
#include "compiler/driver/link.h"
#include "compiler/fail.h"
#include "tools/check/check.h"

static const char USAGE[] =
    "usage: " TEST_USAGE "\n"
    "\n"
    "  -run RE       run only the tests that match; A/B matches a test and its subtests\n"
    "  -bench RE     also run the benchmarks that match\n"
    "  -v            print each test as it runs\n"
    "  --json        print the events of go test -json\n"
    "  --check       put each test through the schedules of golet check\n"
    "  --only NAME   run just this top-level test; with --seed S, repeat a run of --check\n"
    "\n"
    "As in Go: -short, -count N, -parallel N, -timeout TIME, -benchtime TIME|Nx and -benchmem.\n"
    "As in golet check: --runs N, --seed S, --ignore=KIND, --max-stall and the other caps.\n";

typedef LIST(char *) Arguments;

static struct {
    const char *folder, *import_path;
    bool is_folder_named, verbose, as_json, has_benchmarks;
    Arguments arguments; // for the test program, without its name
    const char *only;    // the one top-level test to run, or NULL

    bool is_check, is_seeded; // the second alone makes a replay
    CheckOptions check;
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
                                          {"only", required_argument, NULL, 'o'},
                                          {"check", no_argument, NULL, 'c'},
                                          {"runs", required_argument, NULL, 'r'},
                                          SEEDED_OPTIONS,
                                          {"v", no_argument, NULL, 'v'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options.check = default_check_options();
    opterr = 0;
    for (int option, i = 0; (option = getopt_long_only(argc, argv, ":", known, &i)) != -1;) {
        switch (option) {
        case PASS_ON:
            options.has_benchmarks |= strcmp(known[i].name, "bench") == 0;
            PUSH(options.arguments,
                 arena_printf("-test.%s=%s", known[i].name, optarg ? optarg : "true"));
            break;
        case 'o':
            options.only = optarg;
            break;
        case 'c':
            options.is_check = true;
            break;
        case 'r':
            options.check.request.runs = parse_count("--runs", optarg);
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
            if (!parse_seeded_option(option, optarg, &options.check))
                wrong_call(option == ':' ? "no value after" : "unknown option", argv[optind - 1]);
            options.is_seeded = true;
        }
    }
    if (options.check.request.runs > 0 && !options.is_check)
        wrong_call("--runs needs", "--check");
    if (options.has_benchmarks && (options.is_check || options.is_seeded))
        wrong_call("a seeded run has no real clock, so it cannot take", "-bench");
    if (optind + 1 < argc)
        wrong_call("test takes one folder, and not also", argv[optind + 1]);
    options.is_folder_named = optind < argc;
    options.folder = options.is_folder_named ? argv[optind] : ".";
}

// ---- The verdict

static void print_verdict(const char *action, const char *verdict, double seconds) {
    if (options.as_json)
        json_end(action, verdict, seconds);
    else
        printf("%s%s", verdict,
               options.is_folder_named && strcmp(action, "fail") == 0 ? "FAIL\n" : "");
}

// Returns the exit status.
static int conclude(bool passed, bool has_run_nothing, double started) {
    const char *seconds = arena_printf("%.3f", clock_seconds() - started);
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
    BuildOptions how = {
        .optimise = true, .native = true, .checked = options.is_check || options.is_seeded};
    int executable = main ? compile_and_link_package(main, how) : -1;
    is_building = false;
    if (real_stderr >= 0)
        dup2(real_stderr, STDERR_FILENO);
    return executable;
}

// ---- Running

// The test program's argv. Either argument may be NULL.
static char **arguments_with(const char *only, char *extra) {
    Arguments all = {0};
    PUSH(all, arena_printf("%s.test", basename(options.import_path)));
    FOR_EACH(argument, options.arguments)
        PUSH(all, argument);
    if (only)
        PUSH(all, arena_printf("-test.only=%s", only));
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

static void __attribute__((format(printf, 1, 2))) show_line(const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *line = arena_vprintf(format, args);
    va_end(args);
    show(line, strlen(line));
}

typedef struct {
    int status;           // as waitpid gives it
    Text held;            // the output, unless it was shown as it came
    bool has_run_nothing; // no test was selected
} Ending;

static Ending await_child(pid_t child, int output, bool is_live) {
    Ending ending = {0};
    FILE *stream = fdopen(output, "r");
    if (!stream)
        fail("cannot read the tests' output: %s", strerror(errno));
    text_add(&ending.held, "", 0);
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stream)) > 0;) {
        ending.has_run_nothing |= strcmp(line, "testing: warning: no tests to run\n") == 0;
        if (is_live)
            show(line, length);
        else
            text_add(&ending.held, line, length);
    }
    free(line);
    fclose(stream);
    if (waitpid(child, &ending.status, 0) < 0)
        fail("cannot wait for the tests: %s", strerror(errno));
    return ending;
}

static Ending run_executable(int executable, char *extra_argument, bool is_live) {
    int output;
    pid_t child = fork_with_pipe(&output);
    if (child == 0)
        run_program(executable, arguments_with(options.only, extra_argument));
    return await_child(child, output, is_live);
}

static int run_tests(int executable) {
    // Given a folder, `go test` hides the output of a package that passes.
    bool is_direct = !options.is_folder_named || options.has_benchmarks;
    bool is_live = is_direct || options.verbose || options.as_json;
    char *verbosity = options.as_json ? "-test.v=test2json" : options.verbose ? "-test.v" : NULL;
    double started = clock_seconds();
    Ending ending = run_executable(executable, verbosity, is_live);
    if (ending.status != 0)
        show(ending.held.at, ending.held.count);
    if (WIFSIGNALED(ending.status)) {
        show_line("signal: %s\n", strsignal(WTERMSIG(ending.status)));
    } else if (ending.status != 0 && is_direct && !options.as_json) {
        printf("exit status %d\n", WEXITSTATUS(ending.status));
    }
    return conclude(ending.status == 0, ending.has_run_nothing && (!is_direct || options.as_json),
                    started);
}

// ---- Checking

// What follows the seed in the command that repeats a run of the test.
static const char *replay_words(const char *test) {
    Text words = {0};
    FOR_EACH(argument, options.arguments)
        text_printf(&words, " %s", shell_word(arena_printf("-%s", argument + strlen("-test."))));
    text_printf(&words, " --only %s %s", shell_word(test), shell_word(options.folder));
    return words.at;
}

// Reports on the test as package testing would, with what the check has printed as its log.
static bool check_test(int executable, const char *test) {
    const char *mark = options.as_json ? (const char[]){STATUS_MARK, '\0'} : "";
    bool is_verbose = options.verbose || options.as_json;
    if (is_verbose)
        show_line("%s=== RUN   %s\n", mark, test);
    double started = clock_seconds();
    int output;
    pid_t child = fork_with_pipe(&output);
    if (child == 0) {
        options.check.test_words = replay_words(test);
        int status = check_program(executable, arguments_with(test, NULL), options.check);
        _Exit(fflush(stdout) == 0 ? status : 2);
    }
    Ending ending = await_child(child, output, false);
    bool passed = ending.status == 0;
    if (passed && !is_verbose)
        return true;
    const char *result = arena_printf("%s--- %s: %s (%.2fs)\n", mark, passed ? "PASS" : "FAIL",
                                      test, clock_seconds() - started);
    if (!is_verbose)
        show_line("%s", result);
    for (char *rest = ending.held.at; rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        show_line("%s%s\n", *line ? "    " : "", line);
    }
    if (is_verbose)
        show_line("%s", result);
    return passed;
}

static int check_tests(int executable) {
    double started = clock_seconds();
    // Only the program knows what -run selects. It marks each name, since TestMain may print too.
    CheckRequest request = options.check.request;
    request.ignored |= 1U << FOUND_LEAK | 1U << FOUND_RACE; // those are for the checks to report
    offer_request(request);
    Ending listing = run_executable(executable, "-test.selected", false);
    if (listing.status != 0) {
        show(listing.held.at, listing.held.count);
        return conclude(false, false, started);
    }
    bool passed = true;
    char *first = strchr(listing.held.at, STATUS_MARK);
    for (char *mark = first; mark; mark = strchr(mark + 1, STATUS_MARK))
        passed &= check_test(executable, arena_copy(mark + 1, strcspn(mark + 1, "\n")));
    return conclude(passed, !first, started);
}

// The program gets the very arguments that the check gave it: even -v would change the schedule.
static int replay(int executable) {
    double started = clock_seconds();
    offer_request(options.check.request);
    Ending ending = run_executable(executable, NULL, true);
    return conclude(ending.status == 0, ending.has_run_nothing, started);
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
    return (options.is_check ? check_tests : options.is_seeded ? replay : run_tests)(executable);
}
