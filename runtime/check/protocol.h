// protocol.h: what passes between the golet command and a program that is built for checking.
// The program reads a CheckRequest from the descriptor that GOLET_CHECK_FD names.
#ifndef GOLET_RUNTIME_CHECK_PROTOCOL_H
#define GOLET_RUNTIME_CHECK_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

#define FINDING_KINDS(X)                                                                           \
    X(FOUND_NOTHING, "none")                                                                       \
    X(FOUND_DEADLOCK, "deadlock")                                                                  \
    X(FOUND_LEAK, "leak")                                                                          \
    X(FOUND_RACE, "race")                                                                          \
    X(FOUND_PANIC, "panic")                                                                        \
    X(FOUND_LIMIT, "limit")                                                                        \
    X(FOUND_UNREPEATABLE, "cannot replay")
#define AS_FINDING_KIND(kind, name) kind,
#define AS_FINDING_NAME(kind, name) name,
typedef enum { FINDING_KINDS(AS_FINDING_KIND) } FindingKind;

typedef enum {
    CHECK_RACES,  // an ordinary run on one P, in real time
    CHECK_REPLAY, // one seed
    CHECK_REPORT, // the same, with the program's own output dropped
    CHECK_SWEEP,  // many seeds, each in a process of its own, with no reports
} CheckMode;

typedef enum { EITHER_WAY, AT_RANDOM, BY_PRIORITY } Strategy;

typedef struct {
    CheckMode mode;
    Strategy strategy;
    int result_fd; // gets a RunResult for each run; -1 for none
    uint64_t seed, runs, stride;
    uint32_t ignored;                                     // a bit for each FindingKind
    int64_t max_stall, max_steps, max_memory, max_output; // in nanoseconds, steps and bytes
} CheckRequest;

typedef struct {
    uint64_t seed;
    FindingKind kind;
    uint64_t cause;  // a hash: of code addresses in a sweep, and otherwise of source lines
    uint64_t output; // a hash of standard output
    uint64_t switches;
} RunResult;

#endif
