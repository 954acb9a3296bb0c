// command.c: the command line of `golet check`.
#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/build.h"
#include "lang/source.h"
#include "tools/check/check.h"

static const char HELP[] =
    "usage: " CHECK_USAGE "\n"
    "\n"
    "Runs a program under many schedules, and reports each deadlock, leak, race or panic.\n"
    "Exits with 0 if it finds nothing, 1 if it finds something, and 2 if it cannot check.\n"
    "\n"
    "  --runs N          try N schedules; by default 1,000, or as many as 10 s allow\n"
    "  --seed S          start at this seed (1)\n"
    "  -j N              run N at once (one for each CPU)\n"
    "  --json            print the result as JSON\n"
    "  --ignore=KIND     pass over deadlock, leak, race, panic or limit\n"
    "  --max-stall=MS    how long, in all, a run may stall while timers go on (100)\n"
    "  --max-steps=N     cap each run's safe points and operations (50000000)\n"
    "  --max-memory=MB   cap its memory (512)\n"
    "  --max-output=MB   cap its output (16)\n"
    "  --strategy=NAME   choose only by random or only by pct; by default, each seed picks one\n";

static _Noreturn void wrong_call(const char *problem) {
    fprintf(stderr, "golet: %s\nusage: %s\n", problem, CHECK_USAGE);
    exit(2);
}

static uint64_t parse_positive(const char *option, const char *value, uint64_t most) {
    uint64_t n = parse_count(option, value);
    if (n == 0 || n > most)
        wrong_call(arena_printf("%s takes a number from 1 to %lu", option, most));
    return n;
}

static CheckOptions parse_options(int argc, char **argv) {
    enum { MAX_JOBS = 1024 };
    static const struct option long_options[] = {SEEDED_OPTIONS,
                                                 {"runs", required_argument, NULL, 'r'},
                                                 {"json", no_argument, NULL, 'J'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {0}};
    CheckOptions options = default_check_options();
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, "+:j:h", long_options, NULL)) != -1;) {
        if (option == 'h')
            exit(fputs(HELP, stdout) < 0);
        else if (option == 'r')
            options.request.runs = parse_positive("--runs", optarg, INT64_MAX);
        else if (option == 'j')
            options.jobs = (int)parse_positive("-j", optarg, MAX_JOBS);
        else if (option == 'J')
            options.as_json = true;
        else if (!parse_seeded_option(option, optarg, &options))
            wrong_call(arena_printf(option == ':' ? "%s needs a value" : "unknown option %s",
                                    argv[optind - 1]));
    }
    if (optind == argc)
        wrong_call("check needs a file or a folder");
    return options;
}

int check_program(int executable, char **argv, CheckOptions options) {
    Outcome outcome = sweep(executable, argv, options);
    FOR_EACH(finding, outcome.findings) {
        if (finding.best.kind == FOUND_UNREPEATABLE) {
            fprintf(stderr, "golet: %s", finding.report);
            return 2;
        }
    }
    print_outcome(outcome, argv, options);
    return outcome.findings.count > 0;
}

void check_command(int argc, char **argv) {
    CheckOptions options = parse_options(argc, argv);
    failure_status = 2; // 1 means a finding
    int executable =
        compile_and_link((BuildOptions){argv[optind], .optimise = true, .checked = true});
    int status = check_program(executable, argv + optind, options);
    _Exit(fflush(stdout) == 0 ? status : 2);
}
