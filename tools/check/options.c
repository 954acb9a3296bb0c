// options.c: the options of a seeded run, and how they reach the program.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/files.h"
#include "tools/check/check.h"

enum { MILLISECOND = 1000000, MEGABYTE = 1 << 20 };

CheckOptions default_check_options(void) {
    return (CheckOptions){{CHECK_REPLAY, .result_fd = -1, .seed = 1,
                           .max_stall = 100L * MILLISECOND, .max_steps = 50000000,
                           .max_memory = 512L * MEGABYTE, .max_output = 16L * MEGABYTE},
                          .replay_options = ""};
}

static _Noreturn void refuse(const char *option, const char *wanted, const char *value) {
    fprintf(stderr, "golet: %s takes %s, not \"%s\"\n", option, wanted, value);
    exit(2);
}

static uint64_t parse_amount(const char *option, const char *value, const char *unit,
                             uint64_t most) {
    char *end;
    errno = 0;
    uint64_t n = strtoull(value, &end, 10);
    if (*value < '0' || *value > '9' || errno || n > most || (*end && strcmp(end, unit) != 0))
        refuse(option, *unit ? arena_printf("a whole number of %s", unit) : "a whole number",
               value);
    return n;
}

uint64_t parse_count(const char *option, const char *value) {
    return parse_amount(option, value, "", INT64_MAX);
}

static uint32_t parse_kinds(const char *list) {
    static const char *const names[] = {FINDING_KINDS(AS_FINDING_NAME)};
    uint32_t kinds = 0;
    for (char *rest = arena_printf("%s", list), *name; (name = strsep(&rest, ","));) {
        FindingKind kind = FOUND_DEADLOCK;
        while (kind <= FOUND_LIMIT && strcmp(name, names[kind]) != 0)
            kind++;
        if (kind > FOUND_LIMIT)
            refuse("--ignore", "deadlock, leak, race, panic or limit", name);
        kinds |= 1U << kind;
    }
    return kinds;
}

bool parse_seeded_option(int option, const char *value, CheckOptions *options) {
    static const struct option known[] = {SEEDED_OPTIONS};
    if (option < OPTION_SEED || option > OPTION_STRATEGY)
        return false;
    const char *name = arena_printf("--%s", known[option - OPTION_SEED].name);
    CheckRequest *request = &options->request;
    if (option == OPTION_SEED)
        request->seed = parse_count(name, value);
    else if (option == OPTION_IGNORE)
        request->ignored |= parse_kinds(value);
    else if (option == OPTION_STALL)
        request->max_stall = (int64_t)parse_amount(name, value, "ms", INT32_MAX) * MILLISECOND;
    else if (option == OPTION_STEPS)
        request->max_steps = (int64_t)parse_count(name, value);
    else if (option != OPTION_STRATEGY)
        *(option == OPTION_MEMORY ? &request->max_memory : &request->max_output) =
            (int64_t)parse_amount(name, value, "MB", INT32_MAX) * MEGABYTE;
    else if (strcmp(value, "random") == 0 || strcmp(value, "pct") == 0)
        request->strategy = *value == 'r' ? AT_RANDOM : BY_PRIORITY;
    else
        refuse(name, "random or pct", value);
    if (option != OPTION_SEED)
        options->replay_options = arena_printf("%s %s=%s", options->replay_options, name, value);
    return true;
}

const char *shell_word(const char *text) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (*text && !text[strspn(text, PLAIN)])
        return text;
    Text quoted = {0};
    text_printf(&quoted, "'");
    for (const char *p = text; *p; p++)
        text_printf(&quoted, *p == '\'' ? "'\\%c'" : "%c", *p);
    return arena_printf("%s'", quoted.at);
}

void offer_request(CheckRequest request) {
    int fd = memory_file("golet-request");
    fill_file(fd, &request, sizeof request);
    setenv("GOLET_CHECK_FD", arena_printf("%d", fd), true);
}
