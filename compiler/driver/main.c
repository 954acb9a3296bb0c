// main.c: the golet command.
#include <errno.h>
#include <getopt.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "compiler/driver/build.h"
#include "compiler/driver/files.h"
#include "compiler/driver/link.h"
#include "compiler/fail.h"
#include "lang/check.h"
#include "tools/check/check.h"
#include "tools/test/test.h"
#include "tools/trace/command.h"

#define VERSION "0.1"

static const char USAGE[] = "usage: golet run [-O0] [--seed S | --race] FILE|DIR [ARGS]...\n"
                            "       golet build [-o OUT] [-O0] [--emit=KIND] FILE|DIR\n"
                            "       golet explain [-O0] [--json] FILE|DIR\n"
                            "       " TRACE_USAGE "\n"
                            "       " CHECK_USAGE "\n"
                            "       " TEST_USAGE "\n"
                            "       golet --help | --version\n";

static const char HELP[] =
    "\n"
    "run      compiles a program for this CPU and runs it\n"
    "build    makes an executable for x86-64-v2\n"
    "explain  shows safe points, frames, escapes and runtime calls in the source\n"
    "trace    shows what the scheduler did in a run; see golet trace --help\n"
    "check    looks for concurrency bugs under many schedules; see golet check --help\n"
    "test     runs the tests in a folder; see golet test --help\n"
    "\n"
    "  -o OUT       where to write it; by default, the program's name in this folder\n"
    "  -O0          do not optimise\n"
    "  --seed S     repeat a run of golet check, which also gives the options that go with it\n"
    "  --race       look for races in an ordinary run, on one P\n"
    "  --no-polls   leave the polls out of the program's loops, to see what they cost\n"
    "  --emit=KIND  print a stage instead: tokens, ast, ir, opt-ir or asm\n"
    "\n"
    "A program is one .gl or .go file, or a folder of them. It reads GOMAXPROCS, GOGC,\n"
    "GOTRACEBACK, GODEBUG and GOLETDEBUG; GOLETDEBUG=help lists the settings of the last.\n";

static _Noreturn void __attribute__((format(printf, 1, 2))) wrong_call(const char *format, ...) {
    va_list args;
    va_start(args, format);
    fprintf(stderr, "golet: %s\n%s", arena_vprintf(format, args), USAGE);
    va_end(args);
    exit(2);
}

static _Noreturn void help(void) {
    printf("%s%s", USAGE, HELP);
    exit(0);
}

static Emit parse_emit(const char *name) {
    static const char *const names[] = {EMITS(AS_TEXT)};
    for (int i = EMIT_TOKENS; i < COUNT(names); i++) {
        if (strcmp(name, names[i]) == 0)
            return i;
    }
    wrong_call("--emit takes tokens, ast, ir, opt-ir or asm, not \"%s\"", name);
}

// Leaves optind at the program's path.
static BuildOptions parse_options(int argc, char **argv, bool is_run) {
    static const struct option long_options[] = {{"emit", required_argument, NULL, 'e'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {"race", no_argument, NULL, 'r'},
                                                 SEEDED_OPTIONS,
                                                 {"json", no_argument, NULL, 'j'},
                                                 {"no-polls", no_argument, NULL, 'p'},
                                                 {0}};
    BuildOptions options = {.optimise = true, .native = is_run};
    CheckOptions seeded = default_check_options();
    opterr = 0;
    // What follows the path of a program to run is that program's.
    for (int option; (option = getopt_long(argc, argv, is_run ? "+:O:h" : ":o:O:h", long_options,
                                           NULL)) != -1;) {
        if (option == 'r')
            seeded.request.mode = CHECK_RACES;
        if (option == 'h')
            help();
        else if (option == 'p')
            options.no_polls = true;
        else if (option == 'j' && strcmp(argv[0], "explain") == 0)
            options.as_json = true;
        else if (is_run && (option == 'r' || parse_seeded_option(option, optarg, &seeded)))
            options.checked = true;
        else if (option == 'o')
            options.output = optarg;
        else if (option == 'O' && strcmp(optarg, "0") == 0)
            options.optimise = false;
        else if (option == 'e' && !is_run)
            options.emit = parse_emit(optarg);
        else
            wrong_call(option == ':' ? "%s needs a value" : "unknown option %s", argv[optind - 1]);
    }
    if (optind == argc)
        wrong_call("%s needs a file or a folder", argv[0]);
    if (!is_run && optind + 1 < argc)
        wrong_call("%s takes one file or folder; put a program of several files in a folder",
                   argv[0]);
    options.path = argv[optind];
    if (options.checked)
        offer_request(seeded.request);
    return options;
}

static struct {
    int argc;
    char **argv;
} command;

static _Noreturn void run(int argc, char **argv) {
    int executable = compile_and_link(parse_options(argc, argv, true));
    run_program(executable, argv + optind);
}

static _Noreturn void run_command(void) {
    int argc = command.argc - 1;
    char **argv = command.argv + 1;
    library_folder = installed_path("stdlib");
    if (strcmp(argv[0], "build") == 0)
        build(parse_options(argc, argv, false));
    else if (strcmp(argv[0], "explain") == 0)
        explain(parse_options(argc, argv, false));
    else if (strcmp(argv[0], "run") == 0)
        run(argc, argv);
    else if (strcmp(argv[0], "check") == 0)
        check_command(argc, argv);
    else if (strcmp(argv[0], "trace") == 0)
        trace_command(argc, argv);
    else if (strcmp(argv[0], "test") == 0)
        exit(test_command(argc, argv));
    else if (strcmp(argv[0], "compile-library") == 0 && argc >= 3) // for the Makefile
        compile_library(argv[1], argv[2], argc > 3);
    else
        wrong_call("unknown command \"%s\"", argv[0]);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output: %s", strerror(errno));
    _Exit(0); // LLVM's destructors would only take time
}

// The compiler recurses over deeply nested programs, further than `ulimit -s` usually allows.
static _Noreturn void call_on_large_stack(void (*function)(void)) {
    enum { STACK_SIZE = 128 << 20 };
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_size = STACK_SIZE;
    context.uc_stack.ss_sp = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (context.uc_stack.ss_sp == MAP_FAILED)
        out_of_memory();
    makecontext(&context, function, 0);
    setcontext(&context);
    abort();
}

// A short build would spend a third of its time on page faults.
static void use_huge_pages(void) {
    enum { RESERVE = 64 << 20, HUGE_PAGE = 2 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, RESERVE / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    char *volatile block = malloc(RESERVE / 2 - HUGE_PAGE);
    if (block)
        madvise(block + -(uintptr_t)block % HUGE_PAGE, RESERVE / 2 - 2 * HUGE_PAGE, MADV_HUGEPAGE);
    free(block); // for all that follows to reuse
}

int main(int argc, char **argv) {
    if (argc < 2)
        wrong_call("which command?");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0)
        help();
    if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "version") == 0)
        return puts("golet " VERSION " (Go 1.26)") < 0;

    use_huge_pages();
    command.argc = argc;
    command.argv = argv;
    call_on_large_stack(run_command);
}
