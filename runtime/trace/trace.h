// trace.h: how the runtime logs what it does. format.h says what each event holds.
//
// GOLETDEBUG=stats=1 counts the same events without writing them.
#ifndef GOLET_RUNTIME_TRACE_H
#define GOLET_RUNTIME_TRACE_H

#include "runtime/os/os.h"
#include "runtime/trace/format.h"

extern bool tracing; // changes only while the world is stopped

// TRACE(EV_FIND, FROM_LOCAL, .g = gp->goid) logs an event. TRACE_AT adds a stopped goroutine's id
// and its place in the program.
#define TRACE_AT(gp, what, why, ...)                                                               \
    (unlikely(tracing) ? traceevent(&(Event){.kind = (what), .reason = (why), __VA_ARGS__}, gp)    \
                       : (void)0)
#define TRACE(...) TRACE_AT(NULL, __VA_ARGS__)

void traceevent(Event *event, const G *gp) __attribute__((cold));
void tracestatus(const G *gp, bool is_woken) __attribute__((cold));
void tracequeue(G *const *batch, int count, TraceQueue queue) __attribute__((cold));
void tracechan(const G *gp, const Chan *c, TraceChan what, const G *partner) __attribute__((cold));

// Says on whose behalf this thread readies goroutines.
extern _Thread_local TraceWaker tracewaker;

void traceinit(void); // before the first goroutine is made
void traceexit(TraceEnd why, int status);

// ---- Within this folder

void tracebegin(int fd);
uint32_t tracetext(const char *text, size_t length);
void tracesnapshot(void);
void countevent(const Event *event); // with the trace's lock
void printstats(void);

#endif
