// seeded.c: the scheduler of a seeded run. Every runnable goroutine is in the global queue, and at
// each scheduling point the seed picks the next to run, in one of two ways:
//
//   - At random, leaving the running goroutine with a chance that each run chooses for itself.
//   - By PCT (Burckhardt et al., 2010): each goroutine has a random priority, the highest runs, and
//     at a few random steps the running one drops to the bottom. This finds the bugs that need one
//     goroutine to be held back for long.
//
// The clock is virtual. It creeps on with each step, and jumps to the next timer when all wait.
#include "runtime/check/check.h"
#include "runtime/heap/span.h"
#include "runtime/netpoll/netpoll.h"

#define SAFE_POINT_TIME 5
#define OPERATION_TIME 100
#define YIELD_TIME MICROSECOND

enum {
    MAX_DROPS = 3,
    SPIN_SAFE_POINTS = 1000, // a goroutine that passes so many, and does not synchronise, yields
    FAIR_STEPS = 500,        // after so many operations, priorities are dealt again
    CANDIDATES = 64,         // of a longer queue, only so many are looked at
    JUMPS_AFTER_MAIN = 1000,
    STEPS_PER_JUMP = 200, // after main, on average; a goroutine that spins ends the run sooner
};

static struct {
    bool uses_priorities;
    uint32_t switch_odds, stall_odds; // 1 in so many; 0 for never
    int64_t drops[MAX_DROPS];         // at which operations
    int64_t lowest_priority, stall_left;
    int64_t operations, steps, jumps, spins;
    int64_t step_limit, jump_limit, next_survey, main_returned_at;
    int64_t chosen; // 1 + its index in the queue; 0 if the choice is still to be made
} run;

void startseeded(uint64_t seed) {
    virtualise(seed);
    // Nothing in the environment may change what the seed means.
    settings = (Settings){.checking = true,
                          .seeded = true,
                          .gomaxprocs = VIRTUAL_CPUS,
                          .stackstart = 1024,
                          .runq = RUNQ_SIZE,
                          .gcpercent = 100,
                          .traceback = TRACEBACK_SINGLE,
                          .maxstack = checker.request.max_memory / 2};
    run.uses_priorities =
        checker.request.strategy ? checker.request.strategy == BY_PRIORITY : cheaprandn(2);
    run.switch_odds = 1 << cheaprandn(4);
    run.stall_odds = cheaprandn(2) ? 2 << cheaprandn(6) : 0;
    run.stall_left = checker.request.max_stall;
    uint32_t length = 8 << cheaprandn(7); // a guess at how many operations the run will have
    for (uint32_t i = cheaprandn(MAX_DROPS + 1); i < MAX_DROPS; i++)
        run.drops[i] = 1 + cheaprandn(length);
    run.step_limit = checker.request.max_steps;
    run.jump_limit = INT64_MAX;
    run.next_survey = 16;
}

// ---- How a run ends

static void survey(void) {
    settings.surveying = true;
    collect();
    settings.surveying = false;
    if (checker.goroutines[1]->is_stuck)
        reportstuck(FOUND_DEADLOCK);
}

static _Noreturn void comestoend(void) {
    for (uint32_t id = 1; id < checker.count; id++)
        checker.goroutines[id]->is_stuck = checker.goroutines[id]->g;
    reportstuck(checker.main_has_returned ? FOUND_LEAK : FOUND_DEADLOCK);
}

static void allowmoretime(int64_t jumps) {
    run.step_limit = run.steps + jumps * STEPS_PER_JUMP;
    run.jump_limit = run.jumps + jumps;
}

// Ticks keep a run going after main. It goes on, for twice as long each time, while a goroutine has
// not woken since the first of them, until that can be called a leak.
static bool isleakindoubt(void) {
    return run.jumps >= run.jump_limit && run.jumps - run.main_returned_at < 2L * VERY_MANY_JUMPS &&
           anywaitssince(run.main_returned_at + JUMPS_AFTER_MAIN / 2);
}

static void outofsteps(void) {
    survey();
    presumestuck(run.jumps);
    if (isleakindoubt())
        return allowmoretime(run.jumps - run.main_returned_at);
    if (checker.main_has_returned || checker.goroutines[1]->is_stuck)
        reportstuck(checker.main_has_returned ? FOUND_LEAK : FOUND_DEADLOCK);
    reportlimit("steps", "--max-steps");
}

G *mainreturned(void) {
    checker.main_has_returned = true;
    run.main_returned_at = run.jumps;
    allowmoretime(JUMPS_AFTER_MAIN);
    return goexit();
}

// ---- Steps

static void step(int64_t duration) {
    enum { SURVEY_STEPS = 1 << 20, MEMORY_STEPS = 1 << 10 };
    advanceclock(duration);
    if (++run.steps >= run.step_limit || run.jumps >= run.jump_limit)
        outofsteps();
    if (run.steps % MEMORY_STEPS == 0)
        checkmemory(0);
    if (run.steps >= SURVEY_STEPS && (run.steps & (run.steps - 1)) == 0)
        survey();
}

void checkmemory(size_t extra) {
    if ((int64_t)(pagebytesinuse() + stackbytes() + checkerbytes() + extra) >
        checker.request.max_memory)
        reportlimit("memory", "--max-memory");
}

void noteyield(const G *gp) {
    tracked(gp)->priority = --run.lowest_priority;
    advanceclock(YIELD_TIME);
}

static void runtimers(void) {
    int64_t gap = nexttimer() - nanotime();
    if (gap > 0 && gap <= run.stall_left && run.stall_odds && cheaprandn(run.stall_odds) == 0) {
        run.stall_left -= gap; // as on a slow machine
        advanceclock(gap);
    }
    checktimers(&getm()->p->timers);
}

// ---- Choosing

static int64_t priorityat(int64_t index) {
    return tracked(globrunqat(index))->priority;
}

static int64_t bestqueued(void) {
    int64_t length = globrunqlength(), first = cheaprandn(length), best = first;
    for (int64_t i = 1; run.uses_priorities && i < MIN(length, CANDIDATES); i++) {
        int64_t other = (first + i) % length;
        best = priorityat(other) > priorityat(best) ? other : best;
    }
    return best;
}

static void changepriorities(Tracked *running) {
    for (int i = 0; i < MAX_DROPS; i++) {
        if (run.drops[i] == run.operations)
            running->priority = --run.lowest_priority;
    }
    if (run.operations % FAIR_STEPS != 0)
        return;
    running->priority = (int64_t)(cheaprand() >> 2);
    for (int64_t i = 0; i < MIN(globrunqlength(), CANDIDATES); i++)
        tracked(globrunqat(i))->priority = (int64_t)(cheaprand() >> 2);
}

static G *switchto(int64_t index) {
    run.chosen = 1 + index;
    return gopreempt();
}

// The running goroutine is about to synchronise.
G *checkpoint(void) {
    G *gp = getg();
    if (!settings.seeded || tracked(gp)->quiet)
        return gp;
    run.operations++;
    run.spins = 0;
    step(OPERATION_TIME);
    runtimers();
    changepriorities(tracked(gp));
    int64_t waiting = globrunqlength();
    if (waiting == 0)
        return gp;
    int64_t next = bestqueued();
    bool switches = run.uses_priorities
                        ? priorityat(next) > tracked(gp)->priority
                        : cheaprandn(run.switch_odds) == 0 && cheaprandn(waiting + 1) > 0;
    return switches ? switchto(next) : gp;
}

// The guard stays poisoned, so that every safe point comes here.
G *countsafepoint(void) {
    G *gp = getg();
    step(SAFE_POINT_TIME);
    if (++run.spins < SPIN_SAFE_POINTS || tracked(gp)->quiet)
        return gp;
    run.spins = 0;
    tracked(gp)->priority = --run.lowest_priority;
    runtimers();
    return globrunqlength() > 0 ? switchto(bestqueued()) : gp;
}

static void waitfortimer(void) {
    if (nexttimer() == FOREVER)
        comestoend();
    if (++run.jumps == run.next_survey) { // a ticker may be all that keeps the program going
        run.next_survey *= 2;
        survey();
    }
    advanceclock(MAX(nexttimer() - nanotime(), 0));
    checktimers(&getm()->p->timers);
}

G *pickseeded(void) {
    step(OPERATION_TIME);
    if (!run.chosen)
        runtimers();
    for (netpoll(); globrunqlength() == 0; step(OPERATION_TIME))
        waitfortimer();
    G *gp = globrunqtake(run.chosen ? run.chosen - 1 : bestqueued());
    run.chosen = 0;
    run.spins = 0;
    tracked(gp)->last_ran = run.jumps;
    tracked(gp)->last_ran_at = nanotime();
    checker.result->switches += gp != getg();
    return gp;
}
