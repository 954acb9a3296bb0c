// check.h: running a program under `golet check`.
//
// Such a program is compiled with a call before each memory access and each operation that
// synchronises. It runs on the real channels, locks and timers, but on one thread, and one seed
// decides who runs next (seeded.c), what the clock says and every random number. Vector clocks
// follow what happens before what (clocks.c), and shadow memory finds the races (shadow.c).
#ifndef GOLET_RUNTIME_CHECK_H
#define GOLET_RUNTIME_CHECK_H

#include "runtime/check/protocol.h"
#include "runtime/sched/sched.h"

enum { VIRTUAL_CPUS = 4 }; // what the program is told, wherever it runs

// For each goroutine id, how far into that goroutine's life has happened before.
typedef struct {
    uint32_t *at;
    uint32_t count;
} VectorClock;

typedef struct {
    G *g;              // NULL once it has ended
    uint32_t id, time; // its own part of its clock, kept apart so that a new clock is short
    VectorClock seen;
    uint32_t created_at;
    int quiet;            // it is within package sync, whose workings are not the program's
    const void *waits_on; // that package's object
    int64_t priority;
    int64_t last_ran, last_ran_at; // in jumps of the clock, and in its time
    bool is_stuck;
} Tracked;

typedef struct {
    CheckRequest request;
    RunResult *result;
    Tracked **goroutines; // by id
    uint32_t count;       // of ids, with 0
    bool main_has_returned;
} Checker;

extern Checker checker;

static inline Tracked *tracked(const G *gp) {
    return checker.goroutines[gp->goid];
}

// ---- For the rest of the runtime, which calls these if settings.checking or settings.seeded

void checkinit(void); // in a sweep, it returns once for each seed, in a new process
void checkevent(const Event *event);
void checknewg(G *gp, const G *parent);
G *pickseeded(void);
void noteyield(const G *gp);
G *countsafepoint(void);
G *mainreturned(void);
bool dropsoutput(int fd, const char *bytes, size_t size);
_Noreturn void checkexit(int status);
_Noreturn void checkfatal(const char *format, ...) __attribute__((format(printf, 1, 2)));
void raceacquire(const G *gp, const void *object);
void racerelease(const G *gp, const void *object);
void raceforget(uintptr_t address, size_t size); // its memory is being reused
void checkmemory(size_t about_to_allocate);
void findstuck(bool (*is_marked)(const void *), void (*mark)(G *, void *), void *marker);

// ---- Within this folder

void startseeded(uint64_t seed);
G *checkpoint(void);
void trackgoroutine(G *gp, const G *parent);
void untrackgoroutine(Tracked *t);
void racesync(const G *a, const G *b);             // each sees all that the other has done
void racereplace(const G *gp, const void *object); // a release that hides earlier ones
void racebuffer(const G *gp, const Chan *c, bool is_send);
void racenewchan(const Chan *c);
void checkaccess(uintptr_t address, size_t size, bool is_write, bool is_atomic, const char *name);
size_t checkerbytes(void);

// Who holds a lock of package sync.
typedef struct {
    uint32_t goroutine, site;
} Holder;
typedef struct {
    Holder *at;
    int count;
} Holders;
Holders *holdersof(const void *lock);
Holders holdersfor(const Tracked *t);     // of the lock that it waits for, if any
const Tracked *blocker(const Tracked *t); // the first of those
enum { VERY_MANY_JUMPS = 100000 };
void presumestuck(int64_t jumps);
bool anywaitssince(int64_t jump); // for another goroutine, with none known to be stuck

void notestep(const G *gp, const char *what, const void *object, uint32_t other);

typedef struct {
    uint32_t goroutine, site;
    bool is_write, is_atomic;
} Access;
void reportrace(Access now, Access before, const char *name);
_Noreturn void reportstuck(FindingKind kind);
_Noreturn void reportlimit(const char *what, const char *option);
_Noreturn void endrun(void);

#endif
