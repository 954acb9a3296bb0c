// sched.h: the scheduler. A G is a goroutine, an M is a thread, and a P is the right to run .gl
// code: an M needs one to run a G, and there are GOMAXPROCS of them.
//
// All of the runtime's C runs on an M's own stack, g0. A goroutine that enters it through
// golet_mcall is already stopped, with its registers on its own stack. The C function returns the
// G to run: the same one, or, to park it, whichever schedule() finds. So unlike Go's, our gopark
// does not return when the goroutine is woken, and the waker finishes the operation for it.
#ifndef GOLET_RUNTIME_SCHED_H
#define GOLET_RUNTIME_SCHED_H

#include <pthread.h>
#include <signal.h>

#include "runtime/debug/debug.h"
#include "runtime/heap/heap.h"
#include "runtime/sched/runq.h"
#include "runtime/stack/stack.h"
#include "runtime/time/timer.h"
#include "runtime/trace/trace.h"

typedef struct M M;
typedef struct P P;

typedef enum __attribute__((packed)) { Gdead, Grunnable, Grunning, Gsyscall, Gwaiting } GStatus;

// Package sync passes the last five by number.
#define WAIT_REASONS(X)                                                                            \
    X(WAIT_CHAN_SEND, "chan send")                                                                 \
    X(WAIT_CHAN_RECEIVE, "chan receive")                                                           \
    X(WAIT_NIL_SEND, "chan send (nil chan)")                                                       \
    X(WAIT_NIL_RECEIVE, "chan receive (nil chan)")                                                 \
    X(WAIT_SELECT, "select")                                                                       \
    X(WAIT_NO_CASES, "select (no cases)")                                                          \
    X(WAIT_SLEEP, "sleep")                                                                         \
    X(WAIT_IO, "IO wait")                                                                          \
    X(WAIT_COROUTINE, "coroutine")                                                                 \
    X(WAIT_MUTEX, "sync.Mutex.Lock")                                                               \
    X(WAIT_READ_LOCK, "sync.RWMutex.RLock")                                                        \
    X(WAIT_WRITE_LOCK, "sync.RWMutex.Lock")                                                        \
    X(WAIT_GROUP, "sync.WaitGroup.Wait")                                                           \
    X(WAIT_COND, "sync.Cond.Wait")
#define AS_WAIT_REASON(name, text) name,
typedef enum __attribute__((packed)) { WAIT_REASONS(AS_WAIT_REASON) } WaitReason;

// A goroutine in one of package sync's queues: see sync/wait.c.
typedef struct {
    const void *address;
    int64_t key;                 // the count that it awaits, or when it first tried to lock
    G *next, *last, *next_queue; // the last two are kept by the first in the queue
} SyncWaiter;

// A G belongs to the M that runs it, or to the queue that it is in. It lies outside the heap.
struct G {
    GHead head;
    Context *sp; // while it is stopped
    Stack stack;
    Split *split;          // NULL unless stacks are segmented
    Segment *segment;      // the data stack's, that data_lo and data_hi bound
    uint32_t frame_wanted; // by the last prologue to ask, which may be stopped in the asking
    _Atomic GStatus status;
    WaitReason waitreason;
    _Atomic bool select_won; // set by the one waker that may complete its select
    int64_t goid, parent_goid;
    uint32_t created_at; // the return address of its go statement
    int32_t lock_depth;  // calls of LockOSThread
    M *lockedm;
    union { // by waitreason
        SelectCase chan;
        struct {
            SelectCase *cases;
            int count;
        } select;
        SyncWaiter sync;
        Timer sleep;
        G *next_free;
    } wait;
};

typedef enum { Pidle, Prunning, Psyscall, Pgcstop, Pdead } PStatus;

// Only the M that holds a P writes it, except where a field says otherwise.
struct P {
    _Atomic PStatus status;     // out of Psyscall by CAS; to and from Pidle under sched.lock
    _Atomic uint32_t schedtick; // time slices begun
    _Atomic uint32_t switches;  // goroutines resumed
    _Atomic uint32_t messages;  // sends, receives, selects and go statements
    _Atomic uint32_t lock_waits;
    _Atomic uint32_t syscalltick;
    Runq runq;
    int id;
    M *_Atomic m;  // sysmon reads it
    int syscall_m; // the id of the M that left it in Psyscall
    P *idlelink;
    G *gfree;
    int gfreecount;
    _Atomic int64_t gcount; // goroutines started here, less those that ended here
    int64_t next_goid, goid_limit;
    StackCache stacks;
    Cursor *cursors;
    Timers timers;

    // sysmon's: the ticks that it last saw, and since when.
    _Alignas(CACHE_LINE) _Atomic uint32_t expired_tick;
    uint32_t seen_schedtick, seen_syscalltick;
    int64_t slice_start, syscall_start;
};

struct M {
    G *curg;
    P *p;
    _Atomic uintptr_t *guard;
    _Atomic bool preempt;     // some other thread wants it at a safe point
    _Atomic int64_t asked_at; // since when, if tracing
    pthread_t thread;
    bool spinning; // it holds a P, has nothing to run, and is looking
    int id;
    G *lockedg;
    uintptr_t syscall_args[5]; // a collection must not free what the kernel is using

    // While it sleeps on `park`, these are its waker's to set.
    Note park;
    P *nextp;
    M *idlelink, *alllink;
};

enum { MAX_PROCS = 1024 };

typedef struct {
    // These change only while the world is stopped.
    int ncpu;
    _Atomic int gomaxprocs; // threads without a P read it even then
    _Atomic bool gcwaiting; // the world is stopping, or stopped

    _Alignas(CACHE_LINE) _Atomic int npidle, nmspinning;

    _Alignas(CACHE_LINE) Lock lock; // guards the rest, and changes of npidle and gcwaiting
    P *pidle;
    M *midle, *allm;
    int nmidle, mcount;
    int nsyscall; // Ms in system calls whose Ps have been taken
    bool sysmonwait;
    P *allp[MAX_PROCS];
} Sched;

extern Sched sched;
extern _Thread_local M thism;
extern _Thread_local G *golet_g;

static inline M *getm(void) {
    return &thism;
}

static inline G *getg(void) {
    return golet_g;
}

// Those that are neither idle nor looking for work.
static inline int runningprocs(void) {
    return sched.gomaxprocs - peek(&sched.npidle) - peek(&sched.nmspinning);
}

// For the counts in a P, which only its holder writes.
static inline void increment(_Atomic uint32_t *count) {
    poke(count, peek(count) + 1);
}

// Sets what the goroutine's golet_mcall yields.
static inline G *resume(G *gp, uintptr_t result) {
    gp->head.result = result;
    return gp;
}

// ---- Goroutines (goroutine.c)

void casgstatus(G *gp, GStatus from, GStatus to);
const char *gstatusname(GStatus status);
const char *waitreasonname(WaitReason reason);
G *newg(const Closure *fn); // Gdead, and ready to be made runnable
void startg(G *gp);
int64_t gcount(void);
int64_t allglen(void);
G *allg(int64_t index);

// ---- Running them (schedule.c, steal.c)

G *schedule(void); // this M has no goroutine
G *execute(G *gp, bool inherits_slice);
void gopark(WaitReason reason); // then release what guards the wait, and return schedule()
void goready(G *gp);
void runnext(G *gp); // queues a goroutine that has just become runnable
void orphan(G *gp);  // or, for want of a P, on the global queue
G *gosched(void);
G *gopreempt(void);
bool maystealfrom(const P *pp);
G *stealwork(void);
bool startspinning(void); // false if enough Ms are
void nap(int64_t duration);
void becomespinning(void);
void stopspinning(void);
bool anyrunnable(void);

// ---- Whether stealing pays (pace.c)

void beginstolenwork(void);
void pacethief(void); // its P has run out of goroutines

// ---- Threads and Ps (threads.c)

void minit(void);
void acquirep(P *pp);
void holdp(P *pp); // the same, for a P that the M has never been without
void setcursors(Cursor *cursors);
P *releasep(void);
P *pidleget(void);    // with sched.lock
void pidleput(P *pp); // with sched.lock
void wakep(void);
void startm(P *pp);   // with sched.lock, which it releases. With no P, the M helps the collector.
void stopm(void);     // returns with a P
void handoffp(P *pp); // with sched.lock, which it releases
G *stoplockedm(void);
void startlockedm(G *gp);

// ---- Safe points (preempt.c, world.c, sysmon.c)

extern _Atomic uint32_t worldphase; // a futex that changes when the world stops, marks or starts

void preemptone(P *pp, TracePreempt why);
void requestsafepoint(M *mp);
void notesafepoint(TraceSafePoint where);
void setguard(M *mp, const G *gp);
G *answerrequest(TraceSafePoint where);
bool stoptheworld(void); // false if another M is already doing so
void starttheworld(void);
bool freezetheworld(void); // for a report; false if some P will not stop
void gcstopm(void);        // afterwards the M may have lost its P and its goroutine
void gchelpers(int count);
void procresize(int count);
void startsysmon(void);
void wakesysmon(void);

// ---- Preemption by signal (interrupt.c)

bool interrupt(M *mp); // false if it must be asked in the usual way
void oninterrupt(int signal, siginfo_t *info, void *context);
bool anyinterrupted(void); // if so, no collection may start

// ---- System calls (syscall.c)

void entersyscall(void);
G *exitsyscall(void);
bool retakep(P *pp); // with sched.lock; false if pp is not in a system call

#endif
