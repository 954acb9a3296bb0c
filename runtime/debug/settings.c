// settings.c: reads GOLETDEBUG, GODEBUG, GOMAXPROCS, GOGC and GOTRACEBACK.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/debug/debug.h"
#include "runtime/sched/runq.h"

Settings settings = {.slice_us = 10000,
                     .stackstart = 1024,
                     .steal = 1,
                     .runnext = 1,
                     .handoff = 1,
                     .globalcheck = 61,
                     .runq = RUNQ_SIZE,
                     .containermaxprocs = 1,
                     .updatemaxprocs = 1,
                     .gcpercent = 100,
                     .traceback = TRACEBACK_SINGLE,
                     .maxstack = 1000000000,
                     .maxthreads = 10000};

typedef struct {
    const char *word;
    int value;
} Choice;

typedef struct {
    const char *key;
    int *value;
    const Choice *choices; // NULL for any number
    const char *help;
    int least, most;  // of a number, if it has limits
    bool is_duration; // kept in microseconds
} Setting;

static const Choice ON_OFF[] = {{"0", 0}, {"1", 1}, {0}};
static const Choice STRESSES[] = {{"stack", STRESS_STACK},
                                  {"gc", STRESS_GC},
                                  {"preempt", STRESS_PREEMPT},
                                  {"all", STRESS_STACK | STRESS_GC | STRESS_PREEMPT},
                                  {0}};
static const Choice PREEMPTS[] = {{"loops", PREEMPT_LOOPS},
                                  {"calls", PREEMPT_CALLS},
                                  {"signal", PREEMPT_SIGNAL},
                                  {"none", PREEMPT_NONE},
                                  {0}};
static const Choice STACKS[] = {{"copy", 0}, {"segmented", 1}, {0}};
static const Choice TRACEBACKS[] = {
    {"none", TRACEBACK_NONE}, {"0", TRACEBACK_NONE},      {"single", TRACEBACK_SINGLE},
    {"all", TRACEBACK_ALL},   {"1", TRACEBACK_ALL},       {"system", TRACEBACK_SYSTEM},
    {"2", TRACEBACK_SYSTEM},  {"crash", TRACEBACK_CRASH}, {0}};

static const Setting GOLETDEBUG[] = {
    {"stacklog", &settings.stacklog, ON_OFF, "log each growth and shrinking of a stack"},
    {"stress", &settings.stress, STRESSES, "force stack moves, collections or preemptions"},
    {"stats", &settings.stats, ON_OFF, "print counts of switches, steals and more at exit"},
    {"preempt", &settings.preempt, PREEMPTS, "where a time slice can end"},
    {"slice", &settings.slice_us, NULL, "the time slice, from 50us to 1000s", 50, 1000000000, true},
    {"stack", &settings.segmented, STACKS, "how a stack grows"},
    {"stackstart", &settings.stackstart, NULL,
     "a new stack's bytes, from 1024, rounded up to a power of 2", 1024, 1 << 29},
    {"steal", &settings.steal, ON_OFF, "let an idle P take goroutines from another"},
    {"runnext", &settings.runnext, ON_OFF, "run a readied goroutine next"},
    {"handoff", &settings.handoff, ON_OFF, "take the P away from a long system call"},
    {"globalcheck", &settings.globalcheck, NULL,
     "look at the global queue every N slices; 0 for never", 0, INT32_MAX},
    {"runq", &settings.runq, NULL, "the size of a P's ring, from 2 to 256", 2, RUNQ_SIZE},
    {0}};

static const Setting GODEBUG[] = {{"schedtrace", &settings.schedtrace},
                                  {"scheddetail", &settings.scheddetail},
                                  {"gctrace", &settings.gctrace},
                                  {"containermaxprocs", &settings.containermaxprocs},
                                  {"updatemaxprocs", &settings.updatemaxprocs},
                                  {0}};

static bool parsevalue(const char *text, const Choice *choices, int *value) {
    if (!text)
        return false;
    for (const Choice *choice = choices; choice && choice->word; choice++) {
        if (strcmp(text, choice->word) == 0) {
            *value = choice->value;
            return true;
        }
    }
    char *end;
    long number = strtol(text, &end, 10);
    bool is_number = !choices && *text && !*end && number == (int)number;
    if (is_number)
        *value = (int)number;
    return is_number;
}

static bool parseduration(const char *text, int *microseconds) {
    char *unit = NULL;
    int scale = 0;
    double number = text ? strtod(text, &unit) : -1;
    if (!(number >= 0) ||
        !parsevalue(unit, (Choice[]){{"us", 1}, {"µs", 1}, {"ms", 1000}, {"s", 1000000}, {0}},
                    &scale))
        return false;
    *microseconds = (int)MIN(number * scale, INT32_MAX);
    return true;
}

static bool parsesetting(const Setting *setting, const char *text) {
    bool is_parsed = setting->is_duration ? parseduration(text, setting->value)
                                          : parsevalue(text, setting->choices, setting->value);
    return is_parsed && (!setting->most ||
                         (*setting->value >= setting->least && *setting->value <= setting->most));
}

static _Noreturn void refuse(const char *key, const char *value) {
    if (strcmp(key, "help") != 0)
        fprintf(stderr, "GOLETDEBUG: unknown setting %s%s%s\n", key, value ? "=" : "",
                value ? value : "");
    fputs("GOLETDEBUG takes these, separated by commas:\n", stderr);
    for (const Setting *setting = GOLETDEBUG; setting->key; setting++) {
        int width = fprintf(stderr, "  %s=%s", setting->key,
                            setting->choices       ? ""
                            : setting->is_duration ? "DURATION"
                                                   : "N");
        for (const Choice *choice = setting->choices; choice && choice->word; choice++)
            width += fprintf(stderr, "%s%s", choice == setting->choices ? "" : "|", choice->word);
        fprintf(stderr, "%*s%s\n", MAX(36 - width, 1), "", setting->help);
    }
    _exit(2);
}

// GODEBUG has many more settings in Go, so there an unknown one is passed over.
static void readlist(const char *variable, const Setting *known, bool is_strict) {
    const char *text = getenv(variable);
    char *copy = text ? strdup(text) : NULL;
    for (char *rest = copy, *value; (value = strsep(&rest, ","));) {
        const char *key = strsep(&value, "=");
        const Setting *setting = known;
        while (setting->key && strcmp(setting->key, key) != 0)
            setting++;
        if (!(setting->key && parsesetting(setting, value)) && is_strict && (*key || value))
            refuse(key, value);
    }
    free(copy);
}

static TracebackLevel parsetraceback(const char *text) {
    int level = TRACEBACK_SINGLE;
    parsevalue(text, TRACEBACKS, &level);
    return level;
}

void readsettings(void) {
    readlist("GOLETDEBUG", GOLETDEBUG, true);
    settings.stackstart = 2 << (31 - __builtin_clz(settings.stackstart - 1));
    readlist("GODEBUG", GODEBUG, false);
    parsevalue(getenv("GOMAXPROCS"), NULL, &settings.gomaxprocs);
    parsevalue(getenv("GOGC"), NULL, &settings.gcpercent);
    parsevalue(getenv("GOGC"), (Choice[]){{"off", -1}, {0}}, &settings.gcpercent);
    settings.traceback = parsetraceback(getenv("GOTRACEBACK"));
}

// ---- For runtime/debug

void settraceback(const char *level) {
    TracebackLevel asked = parsetraceback(level), least = parsetraceback(getenv("GOTRACEBACK"));
    settings.traceback = MAX(asked, least);
}

int64_t setmaxstack(int64_t bytes) {
    return __atomic_exchange_n(&settings.maxstack, bytes, __ATOMIC_RELAXED);
}

int64_t setmaxthreads(int64_t count) {
    return __atomic_exchange_n(&settings.maxthreads, count, __ATOMIC_RELAXED);
}
