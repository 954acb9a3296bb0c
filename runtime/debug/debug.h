// debug.h: settings, stress modes, tracebacks, and the ways a program dies.
#ifndef GOLET_RUNTIME_DEBUG_H
#define GOLET_RUNTIME_DEBUG_H

#include "runtime/os/os.h"

// ---- The environment (settings.c)

enum { STRESS_STACK = 1, STRESS_GC = 2, STRESS_PREEMPT = 4 };
typedef enum {
    TRACEBACK_NONE,
    TRACEBACK_SINGLE,
    TRACEBACK_ALL,
    TRACEBACK_SYSTEM,
    TRACEBACK_CRASH
} TracebackLevel;

enum { PREEMPT_LOOPS, PREEMPT_CALLS, PREEMPT_SIGNAL, PREEMPT_NONE };

typedef struct {
    int stacklog, stress, stats, preempt, slice_us, segmented, stackstart; // GOLETDEBUG
    int steal, runnext, handoff, globalcheck, runq;
    int schedtrace, scheddetail, gctrace, containermaxprocs, updatemaxprocs; // GODEBUG
    int gomaxprocs;                                                          // 0 if not set
    int gcpercent;                                                           // negative for off
    TracebackLevel traceback;
    bool checking, seeded, surveying; // see check/check.h
    int64_t maxstack, maxthreads;
} Settings;

extern Settings settings;
void readsettings(void);

// ---- Stress (stress.c)

// Whether to force the event now. If so, call stressdone after it, so that its cost is counted.
bool stressdue(int kind);
void stressdone(int kind);
bool stresseager(int kinds); // one of them is still to be forced at every chance

// ---- Tracebacks (traceback.c) and state (dump.c)

typedef struct {
    const char *function, *file;
    int line;
} Position;

Position goposition(const G *gp); // of a stopped goroutine
bool isownsite(uintptr_t return_address);
uint32_t ownsite(const G *gp);
Position siteposition(uint32_t site);
Position ownposition(uintptr_t return_address); // all zeros if it is in the library
const Frame *callerof(const G *gp, const Frame *frame);

void printframes(int fd, const G *gp, const Frame *frame);
void printlock(int fd, const void *address);
void printgoroutine(int fd, const G *gp);
void printothers(int fd, const G *except); // the world is stopped
void printschedtrace(int64_t now);

// ---- Dying (fatal.c). throw is for a bug in Golet, fatal for a program's own mistake, and
// exhausted for want of memory, threads or descriptors. Any lock may be held.

_Noreturn void throw(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));
_Noreturn void fatal(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));
_Noreturn void exhausted(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));
_Noreturn void fatalsignal(const char *name, void *address, Frame frame);
_Noreturn void diefromsignal(int number);
_Noreturn void exitprocess(int64_t status);
void requestdeath(int signal); // safe in a signal handler: sysmon then calls diefromsignal

#endif
