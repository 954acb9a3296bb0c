// sentences.h: events in words.
//
// Each sentence is written once, as a template, and both --text and the page fill it in:
//   {g} {m} {p} {a} {b} {c} {d}   that field of the event, as a number
//   {B} {C}                       the text whose id is in field b or c
//   {t}                           field a, as a duration
//   {l}                           the P that was last to stop: b - 1
//   {n}                           the case that a select took, counted from 1: b + 1
//   {s}                           the goroutines that a steal takes
#ifndef GOLET_TOOLS_TRACE_SENTENCES_H
#define GOLET_TOOLS_TRACE_SENTENCES_H

#include "tools/trace/trace.h"

typedef struct {
    EventKind kind;
    int reason;
    bool (*applies)(const Event *e); // NULL means always
    const char *what;
    const char *why; // the page shows this too
} Sentence;

// An event's sentence is the first that fits it.
extern const Sentence sentences[];
extern const int sentence_count;
int sentence_index(const Event *e);

// What happened at that step, on one line. The next call overwrites it.
const char *describe(const Trace *trace, int step);

// Prints every event.
void narrate(const Trace *trace);

#endif
