// report.c: says what a run has found, and ends it. A sweep only notes the finding's cause; the
// command then runs the best seed again, for its report.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/chan/chan.h"
#include "runtime/check/check.h"

enum { STEPS_SHOWN = 12, GOROUTINES_SHOWN = 10 };

#define say(...) (checker.request.mode == CHECK_SWEEP ? 0 : dprintf(2, __VA_ARGS__))

// ---- Places

static Position positionat(uint32_t site) {
    return checker.request.mode == CHECK_SWEEP ? (Position){0} : ownposition(site);
}

// Ends a line with the place, and then quotes the source.
static void sayplace(uint32_t site) {
    Position at = positionat(site);
    if (!at.file) {
        say(" in the library\n");
        return;
    }
    const char *line = NULL;
    for (const SourceFile *file = golet_sources; file->path; file++)
        line = strcmp(file->path, at.file) == 0 ? file->text : line;
    for (int n = 1; line && n < at.line; n++)
        line = strchrnul(line, '\n') + 1;
    line = line ? line + strspn(line, " \t") : "";
    say(" at %s:%d, in %s\n        %.*s\n", basename(at.file), at.line, at.function,
        (int)strcspn(line, "\r\n"), line);
}

// The order in which sites are added makes no difference.
static void addcause(uint32_t site) {
    uint64_t key = site;
    if (checker.request.mode != CHECK_SWEEP) {
        Position at = positionat(site);
        key = at.line;
        for (const char *p = at.file; p && *p; p++)
            key = key * 31 + (uint8_t)*p;
    }
    checker.result->cause += (key * 0x9E3779B97F4A7C15) ^ key >> 7;
}

// ---- The last steps

static struct {
    const char *what;
    uint32_t goroutine, other, site, channel_site;
    uint64_t more; // steps that followed at once, from the same place
} steps[STEPS_SHOWN];
static uint64_t step_count;

void notestep(const G *gp, const char *what, const void *channel, uint32_t other) {
    const Chan *c = channel;
    uint32_t site = ownsite(gp), channel_site = c ? c->made_at : 0;
    bool has_ended = peek(&gp->status) == Gdead;
    if (!c && !isownsite(site) && !has_ended)
        return; // the library's own business
    __auto_type last = &steps[(step_count + STEPS_SHOWN - 1) % STEPS_SHOWN];
    if (last->goroutine == gp->goid && last->site == site && !last->other && !other && !has_ended) {
        last->channel_site = channel_site;
        last->what = what; // a loop, or a call of the library, must not crowd out the rest
        last->more++;
        return;
    }
    steps[step_count++ % STEPS_SHOWN] = (typeof(*steps)){what, gp->goid, other, site, channel_site};
}

static void saysteps(void) {
    uint64_t first = step_count > STEPS_SHOWN ? step_count - STEPS_SHOWN : 0;
    if (step_count > 0)
        say("  the last steps:\n");
    for (uint64_t i = first; i < step_count; i++) {
        __auto_type step = steps[i % STEPS_SHOWN];
        Position at = positionat(step.site), made = positionat(step.channel_site);
        say("    goroutine %u %s%s", step.goroutine, step.what,
            step.channel_site ? " channel" : "");
        if (made.file)
            say(" (made at line %d)", made.line);
        if (step.other)
            say(step.channel_site ? ", meeting goroutine %u" : " %u", step.other);
        if (at.file)
            say(", at %s:%d", basename(at.file), at.line);
        if (step.more)
            say(", after %" PRIu64 " more step%s there", step.more, step.more > 1 ? "s" : "");
        say("\n");
    }
}

// ---- Findings

// Returns whether it counts.
static bool begin(FindingKind kind) {
    bool counts = !(checker.request.ignored >> kind & 1) &&
                  (kind == FOUND_LEAK || !checker.main_has_returned);
    if (counts)
        checker.result->kind = kind;
    return counts;
}

static _Noreturn void finish(void) {
    if (checker.result->kind != FOUND_NOTHING && checker.request.mode != CHECK_SWEEP)
        saysteps();
    endrun();
}

static void saybirth(const Tracked *t) {
    if (t->created_at) {
        say("    it was started");
        sayplace(t->created_at);
    }
}

static void sayaccess(Access access, const char *when) {
    say("  goroutine %u %s%s%s", access.goroutine, when, access.is_write ? "writes it" : "reads it",
        access.is_atomic ? " atomically" : "");
    sayplace(access.site);
    saybirth(checker.goroutines[access.goroutine]);
    addcause(access.site);
}

void reportrace(Access now, Access before, const char *name) {
    if (!begin(FOUND_RACE))
        return;
    say("race: two goroutines use %s, and nothing orders them\n", name ? name : "the same memory");
    sayaccess(before, "first ");
    sayaccess(now, "then ");
    finish();
}

static void saywait(const Tracked *t) {
    const G *gp = t->g;
    bool waits = peek(&gp->status) == Gwaiting;
    say("  goroutine %u %s%s%s", t->id, waits ? "waits (" : "runs",
        waits ? waitreasonname(gp->waitreason) : "", waits ? ")" : "");
    sayplace(ownsite(gp));
    int count = 0;
    const SelectCase *cases = waits ? waitingcases(gp, &count) : NULL;
    for (int i = 0; i < count; i++) {
        if (cases[i].chan) {
            say("    to %s the channel made", cases[i].is_send ? "send on" : "receive from");
            sayplace(cases[i].chan->made_at);
        }
    }
    Holders holders = holdersfor(t);
    for (int i = 0; i < MIN(holders.count, GOROUTINES_SHOWN); i++) {
        say("    goroutine %u%s has held that lock since", holders.at[i].goroutine,
            checker.goroutines[holders.at[i].goroutine]->g ? "" : ", which has ended,");
        sayplace(holders.at[i].site);
    }
    saybirth(t);
}

// Returns whether some goroutines wait for each other's locks.
static bool saycycle(void) {
    for (uint32_t id = 1; id < checker.count; id++) {
        const Tracked *start = checker.goroutines[id], *t = blocker(start);
        for (int hops = 0; t && t != start && hops < GOROUTINES_SHOWN; hops++)
            t = blocker(t);
        if (t != start)
            continue;
        say("  the cycle: goroutine %u", id);
        do {
            addcause(ownsite(t->g));
            t = blocker(t);
            say(" waits for %u%s", t->id, t == start ? "\n" : ", which");
        } while (t != start);
        return true;
    }
    return false;
}

// Returns the first.
static const Tracked *saygoroutines(bool only_stuck) {
    const Tracked *first = NULL;
    int count = 0;
    for (uint32_t id = 1; id < checker.count; id++) {
        const Tracked *t = checker.goroutines[id];
        if (!t->g || (only_stuck && !t->is_stuck))
            continue;
        first = first ? first : t;
        if (count++ < GOROUTINES_SHOWN)
            saywait(t);
    }
    if (count > GOROUTINES_SHOWN)
        say("  and %d more\n", count - GOROUTINES_SHOWN);
    return first;
}

void reportstuck(FindingKind kind) {
    bool any = kind == FOUND_DEADLOCK;
    for (uint32_t id = 1; id < checker.count; id++)
        any |= checker.goroutines[id]->is_stuck;
    if (!any || !begin(kind))
        finish();
    say(kind == FOUND_LEAK ? "leak: main has returned, and a goroutine would wait for ever\n"
        : checker.goroutines[1]->g
            ? "deadlock: main is blocked, and nothing can wake it\n"
            : "deadlock: main has called runtime.Goexit, and no goroutine can run\n");
    const Tracked *first = saygoroutines(true);
    if (!saycycle() && first)
        addcause(ownsite(first->g));
    finish();
}

void reportlimit(const char *what, const char *option) {
    if (begin(FOUND_LIMIT)) {
        say("limit: the run has passed its cap on %s, though it was scheduled fairly\n"
            "  either it is a livelock, or it needs a higher %s\n",
            what, option);
        saygoroutines(false);
    }
    finish();
}

void checkfatal(const char *format, ...) {
    const G *gp = getm()->curg;
    if (begin(FOUND_PANIC) && checker.request.mode != CHECK_SWEEP) {
        va_list args;
        va_start(args, format);
        vdprintf(2, format, args);
        va_end(args);
        say("\n");
        if (gp)
            printgoroutine(2, gp);
    }
    addcause(gp ? ownsite(gp) : 0);
    finish();
}

void checkexit(int status) {
    if (status != 0)
        checkfatal("panic: the program exits with status %d", status);
    endrun();
}

void raceunrepeatable(const char *what, int64_t length) {
    if (!settings.seeded)
        return;
    checker.result->kind = FOUND_UNREPEATABLE;
    say("this program uses %.*s, so a seed cannot decide its run and it cannot be replayed\n"
        "`golet run --race` can still look for races in it\n",
        (int)length, what);
    endrun();
}
