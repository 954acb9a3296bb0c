// format.h: the trace file, which the runtime writes and tools/trace reads.
//
// It is a TraceHeader and then Events, little-endian, in the one order in which they happened. The
// last is an EV_END; a file without one has been cut. No event is ever dropped.
//
// A goroutine is logged as queued before any other thread can see it there, and as found after it
// has been claimed. So each goroutine's events are in order, though two Ps that take neighbours
// from one queue may be logged either way round.
//
// A trace opens with the state at its start, told as the events that would have led to it, all at
// time 0.
#ifndef GOLET_RUNTIME_TRACE_FORMAT_H
#define GOLET_RUNTIME_TRACE_FORMAT_H

#include <stdint.h>

#define TRACE_MAGIC "golet trace\n"
enum { TRACE_VERSION = 1, TRACE_NOBODY = -1 };

typedef struct {
    char magic[12];
    uint32_t version;
} TraceHeader;

typedef struct {
    int64_t time; // in nanoseconds from the start; it never decreases
    int64_t a;
    uint32_t g; // a goroutine's id, or 0
    uint32_t b, c, d;
    uint32_t position; // in the program's own source, or 0; an earlier EV_POSITION defines it
    int16_t m, p;      // the thread that logged it, and the P that it held; or TRACE_NOBODY
    uint8_t kind, reason;
    uint8_t unused[6];
} Event;

// What each kind's fields hold. A "text" is the id of an earlier EV_TEXT.
typedef enum {
    EV_TEXT,      // b: its id, from 1. `a` bytes follow the event, padded with zeros to 8.
    EV_SOURCE,    // b: the path (text), c: the file's contents (text)
    EV_POSITION,  // position: its id; b: function (text), c: path (text), d: line
    EV_PROCS,     // b: GOMAXPROCS from now on
    EV_CREATE,    // g is new; b: its parent, or 0; a: its stack's size
    EV_STATUS,    // g; reason: a TraceStatus. If waiting, b: why (text). If it has been woken,
                  // c: the goroutine that did it, or 0, and d: a TraceWaker.
    EV_QUEUE,     // g moves to a queue; reason: a TraceQueue; b: the P, unless that is global
    EV_FIND,      // p takes g from its queue to run it; reason: a TraceFind; b: the victim P
    EV_STEAL,     // p takes c of the d goroutines that P b has. Their EV_QUEUEs and EV_FIND follow.
    EV_THREAD,    // M b; reason: a TraceThread; c: the P, for the last three reasons
    EV_CHAN,      // g, on the channel at address a; reason: a TraceChan; b: the goroutine at the
                  // other end, or 0; c: how many the buffer then holds; d: its capacity
    EV_SELECT,    // g takes case b of c, in source order; b is c for default
    EV_LOCK,      // g, on the word of package sync at address a; reason: a TraceLock; b: the waker
    EV_PREEMPT,   // P b, which runs g, is asked to stop; reason: a TracePreempt
    EV_SAFEPOINT, // g answers, `a` nanoseconds after the request; reason: a TraceSafePoint
    EV_STACK,     // reason: a TraceStack. That stack of g's had b bytes, and now has a.
    EV_WORLD,     // reason: a TraceWorld. Once stopped, b: the last P to stop, + 1, and g: its G.
    EV_COLLECT,   // a collection has ended; a: the bytes that are live
    EV_USER, // g; reason: a TraceUser; a: the task, or 0; b: name or category, c: message (texts)
    EV_END,  // reason: a TraceEnd; b: the exit status or the signal
} EventKind;

typedef enum { ST_DEAD, ST_RUNNABLE, ST_RUNNING, ST_SYSCALL, ST_WAITING } TraceStatus;
typedef enum { BY_GOROUTINE, BY_TIMER, BY_POLLER } TraceWaker;

typedef enum {
    TO_RUNNEXT,
    TO_LOCAL,        // the tail of the P's ring, as do the next three
    TO_LOCAL_KICKED, // out of runnext
    TO_LOCAL_BATCH,  // from the global queue
    TO_LOCAL_STOLEN,
    TO_GLOBAL_OVERFLOW, // the ring was full
    TO_GLOBAL_YIELD,
    TO_GLOBAL_PREEMPTED,
    TO_GLOBAL_NO_P,   // after a system call, from the poller, or because its P is gone
    TO_GLOBAL_SEEDED, // in a seeded run, which uses no other queue
} TraceQueue;

typedef enum {
    FROM_GLOBAL_TICK,
    FROM_RUNNEXT,
    FROM_LOCAL,
    FROM_GLOBAL,
    FROM_VICTIM,
    FROM_SEED
} TraceFind;

typedef enum {
    M_SPINS,
    M_STOPS_SPINNING,
    M_SLEEPS,
    M_POLLS, // blocks in the poller
    M_WAKES, // or starts
    M_ACQUIRES,
    M_RELEASES,
    M_LOSES, // its P is taken from it, during a system call or by a change of GOMAXPROCS
} TraceThread;

// A goroutine leaves every channel's queue when its status stops being ST_WAITING.
typedef enum {
    CH_MAKE,
    CH_SEND,
    CH_RECEIVE,
    CH_CLOSE,
    CH_WAIT_SEND,
    CH_WAIT_RECEIVE,
    CH_FOUND_CLOSED,
} TraceChan;

typedef enum { LOCK_WAIT, LOCK_WOKEN, LOCK_HANDED } TraceLock; // a free lock leaves no event
typedef enum { FOR_SLICE, FOR_TIMER, FOR_WORLD, FOR_STRESS } TracePreempt;
typedef enum { AT_PROLOGUE, AT_LOOP, AT_SIGNAL } TraceSafePoint;
typedef enum { CALL_STACK, DATA_STACK } TraceStack;
typedef enum { WORLD_STOPPING, WORLD_STOPPED, WORLD_STARTED } TraceWorld;
typedef enum { USER_LOG, USER_REGION, USER_REGION_END, USER_TASK, USER_TASK_END } TraceUser;
typedef enum { END_STOPPED, END_EXIT, END_FATAL, END_SIGNAL, END_FINDING } TraceEnd;

#endif
