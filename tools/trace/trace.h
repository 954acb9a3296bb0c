// trace.h: a trace in memory. runtime/trace/format.h says what its events mean.
//
// Once read_trace has returned, every kind, reason, text, position and P in it is known to be in
// range, so the other files index with them freely. Whether the events make sense together is
// replay.c's question.
#ifndef GOLET_TOOLS_TRACE_TRACE_H
#define GOLET_TOOLS_TRACE_TRACE_H

#include "lang/arena.h"
#include "runtime/trace/format.h"

enum { TRACE_MAX_PROCS = 1024 };

typedef struct {
    uint32_t path, contents; // texts
} TraceSource;

typedef struct {
    uint32_t function, path; // texts
    uint32_t line;
} TracePosition;

typedef struct {
    const char *name; // of the file that it came from

    // What happened, without the events that only define things. An event's index is its "step".
    // Channels and locks are numbered from 1, in place of their addresses.
    Event *events;
    int count;

    // Texts and positions are indexed by id, and id 0 is the empty one. Texts are valid UTF-8.
    LIST(const char *) texts;
    LIST(TracePosition) positions;
    LIST(TraceSource) sources;
    int procs, channels, locks; // how many there ever were
} Trace;

// Reads to the end of the file. Exits with a message unless it is a whole trace.
Trace read_trace(int fd, const char *name);

// Plays the trace against a model of the scheduler. Exits with a message if it is inconsistent.
void replay(const Trace *trace);

void write_page(const Trace *trace, const char *path);
void write_perfetto(const Trace *trace, const char *path);

// Goroutine ids and addresses are never 0, so they can key a Map.
static inline const void *as_key(uint64_t number) {
    return (const void *)(uintptr_t)number;
}

#endif
