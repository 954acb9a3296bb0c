// escape.h: decides what must live on the heap.
//
// Each variable and each allocation is a location. An edge says that a value flows from one
// location to another, through some number of dereferences: -1 for `p = &x`, 0 for `p = q`, 1 for
// `p = *q`. A location escapes if its address can reach one that outlives it. Whatever is stored
// through a pointer is taken to reach the heap.
//
// What a function does with its parameters is kept as a summary, which its callers turn into edges.
#ifndef GOLET_COMPILER_ESCAPE_H
#define GOLET_COMPILER_ESCAPE_H

#include "compiler/function.h"

typedef struct Location Location;

typedef struct {
    Location *other;
    int derefs;
} Edge; // also where an expression's value goes; nowhere if other is NULL

struct Location {
    Function *owner;
    int hold_depth; // it can keep a value through the rounds of loops deeper than this
    int life_depth; // it is made anew in each round at this depth
    const char **on_heap;
    int param, result; // from 1, in the function being summarised; otherwise 0
    LIST(Edge) sources;

    const void *seen_from; // these serve one walk
    int derefs;
};

enum { NO_LEAK = 1 << 20 };

typedef struct Summary {
    // For each parameter, the fewest dereferences with which it reaches the heap, then each result.
    int **leaks;
    LIST(Function *) callers;
    Map is_caller;
    bool is_running, is_stale;
} Summary;

typedef struct {
    Function *top, *function; // the one being summarised, and the literal that the walk is in
    int loop_depth;
    Map heaps; // one location for each way of reaching the heap
    LIST(Location *) locations;
    Map tuples;
    Exprs literals;
} Graph;

Location *new_location(Graph *g, const char **on_heap);
void add_flow(Edge to, Location *from);
bool solve(Graph *g); // true if the summary has changed
const Summary *summary_for_call(Function *callee, Function *caller); // NULL if nothing leaks

void flow_function(Graph *g, Function *function);

#endif
