// check.h: `golet check`, which runs a program under many seeded schedules. runtime/check does
// the work within each run.
#ifndef GOLET_TOOLS_CHECK_H
#define GOLET_TOOLS_CHECK_H

#include <getopt.h>

#include "lang/arena.h"
#include "runtime/check/protocol.h"

#define CHECK_USAGE                                                                                \
    "golet check [--runs N] [--seed S] [-j N] [--json] [--ignore=KIND] FILE|DIR [ARGS]..."

typedef struct {
    CheckRequest request; // runs is 0 for the default: 1,000, or as many as 10 s allow
    int jobs;             // 0 for one on each CPU
    bool as_json;
    const char *replay_options; // those that a replay must repeat
    const char *test_words;     // under `golet test`, what a replay takes in place of argv
} CheckOptions;

// ---- Options (options.c), which `golet run` and `golet trace` share

enum {
    OPTION_SEED = 256,
    OPTION_IGNORE,
    OPTION_STALL,
    OPTION_STEPS,
    OPTION_MEMORY,
    OPTION_OUTPUT,
    OPTION_STRATEGY
};
#define SEEDED_OPTIONS                                                                             \
    {"seed", required_argument, NULL, OPTION_SEED},                                                \
        {"ignore", required_argument, NULL, OPTION_IGNORE},                                        \
        {"max-stall", required_argument, NULL, OPTION_STALL},                                      \
        {"max-steps", required_argument, NULL, OPTION_STEPS},                                      \
        {"max-memory", required_argument, NULL, OPTION_MEMORY},                                    \
        {"max-output", required_argument, NULL, OPTION_OUTPUT}, {                                  \
        "strategy", required_argument, NULL, OPTION_STRATEGY                                       \
    }

CheckOptions default_check_options(void);
bool parse_seeded_option(int option, const char *value,
                         CheckOptions *options);             // false if it is none
uint64_t parse_count(const char *option, const char *value); // exits with 2 if it is no number
const char *shell_word(const char *text);
void offer_request(CheckRequest request); // to the next program that this process runs

// ---- Checking (sweep.c, summary.c)

typedef struct {
    RunResult best; // the run with the fewest switches
    uint64_t hits;
    const char *report;
} Finding;

typedef struct {
    uint64_t runs, outputs;
    LIST(Finding) findings;
} Outcome;

double clock_seconds(void); // for durations
Outcome sweep(int executable, char **argv, CheckOptions options);
void print_outcome(Outcome outcome, char **argv, CheckOptions options);

// Both of those, for a program that is built with BuildOptions.checked. Returns the exit status.
int check_program(int executable, char **argv, CheckOptions options);
_Noreturn void check_command(int argc, char **argv);

#endif
