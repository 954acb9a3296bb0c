#include "tools/trace/command.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "compiler/driver/build.h"
#include "compiler/fail.h"
#include "lang/folder.h"
#include "tools/check/check.h"
#include "tools/trace/record.h"
#include "tools/trace/sentences.h"

static const char HELP[] =
    "usage: " TRACE_USAGE "\n"
    "\n"
    "Runs a program with tracing on, or reads a file that package runtime/trace wrote.\n"
    "\n"
    "  -o PAGE.html         write a page that opens offline; with no option, trace.html\n"
    "  --perfetto OUT.json  write Chrome's trace format\n"
    "  --text               print the events, one a line\n"
    "  --seed S             trace a run of golet check, up to its finding\n"
    "  -O0                  do not optimise the program\n";

typedef struct {
    const char *page, *perfetto; // either may be NULL
    bool text, optimise, is_seeded;
    CheckOptions seeded;
    char **input; // its path, then a program's arguments
} Options;

static _Noreturn void wrong_call(const char *problem) {
    fprintf(stderr, "golet: %s\nusage: %s\n", problem, TRACE_USAGE);
    exit(2);
}

static Options parse_options(int argc, char **argv) {
    static const struct option long_options[] = {{"perfetto", required_argument, NULL, 'p'},
                                                 {"text", no_argument, NULL, 't'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 SEEDED_OPTIONS,
                                                 {0}};
    Options options = {.optimise = true, .seeded = default_check_options()};
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, "+:o:O:h", long_options, NULL)) != -1;) {
        if (option == 'h')
            exit(fputs(HELP, stdout) < 0);
        else if (option == 'o')
            options.page = optarg;
        else if (option == 'p')
            options.perfetto = optarg;
        else if (parse_seeded_option(option, optarg, &options.seeded))
            options.is_seeded = true;
        else if (option == 't')
            options.text = true;
        else if (option == 'O' && strcmp(optarg, "0") == 0)
            options.optimise = false;
        else
            wrong_call(arena_printf(option == ':' ? "%s needs a value" : "unknown option %s",
                                    argv[optind - 1]));
    }
    if (optind == argc)
        wrong_call("trace needs a program or a trace file");
    if (!options.page && !options.perfetto && !options.text)
        options.page = "trace.html";
    options.input = argv + optind;
    return options;
}

static bool names_program(const char *path) {
    return has_source_suffix(path) || is_folder(path);
}

static void check_output(const char *output, const char *input) {
    struct stat target, source;
    if (!output || stat(output, &target) != 0)
        return;
    refuse_to_overwrite(output);
    if (stat(input, &source) == 0 && source.st_dev == target.st_dev &&
        source.st_ino == target.st_ino)
        fail("the output %s would overwrite the trace", output);
}

static Recording run_traced(Options options) {
    BuildOptions build = {.path = *options.input,
                          .optimise = options.optimise,
                          .native = true,
                          .embed_source = true,
                          .checked = options.is_seeded};
    if (options.is_seeded)
        offer_request(options.seeded.request);
    Recording recording = record(compile_and_link(build), options.input);
    if (WIFSIGNALED(recording.status) && WTERMSIG(recording.status) == SIGKILL)
        fail("the program was killed before it could finish its trace");
    return recording;
}

static Recording open_trace(Options options) {
    if (options.input[1])
        wrong_call(
            arena_printf("a trace file takes no arguments; options go before %s", *options.input));
    int fd = open(*options.input, O_RDONLY);
    if (fd < 0)
        fail("cannot read %s: %s", *options.input, strerror(errno));
    return (Recording){.trace = fd};
}

void trace_command(int argc, char **argv) {
    Options options = parse_options(argc, argv);
    const char *path = *options.input;
    check_output(options.page, path);
    check_output(options.perfetto, path);

    bool is_program = names_program(path);
    Recording recording = is_program ? run_traced(options) : open_trace(options);
    Trace trace =
        read_trace(recording.trace, is_program ? arena_printf("the trace of %s", path) : path);
    if (options.text)
        narrate(&trace); // before the replay, since it helps to find what the replay objects to
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output");
    replay(&trace);
    if (options.perfetto)
        write_perfetto(&trace, options.perfetto);
    if (options.page) {
        write_page(&trace, options.page);
        fprintf(stderr, "golet: wrote %s, with %d events\n", options.page, trace.count);
    }
    exit_like(recording.status);
}
