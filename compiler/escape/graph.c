// graph.c: finds the locations that escape, and each function's summary.
#include <string.h>

#include "compiler/escape/escape.h"

Location *new_location(Graph *g, const char **on_heap) {
    PUSH(g->locations, NEW(Location, g->function, g->loop_depth, g->loop_depth,
                           on_heap ? on_heap : arena_alloc(sizeof *on_heap)));
    return LAST(g->locations);
}

void add_flow(Edge to, Location *from) {
    if (to.other)
        PUSH(to.other->sources, ((Edge){from, to.derefs}));
}

static bool outlives(const Location *holder, const Location *held) {
    if (*holder->on_heap || holder->result)
        return true;
    if (holder->owner == held->owner)
        return holder->hold_depth < held->life_depth;
    for (const Function *f = held->owner; f; f = f->outer) {
        if (f == holder->owner)
            return true;
    }
    return false;
}

static const char *describe(const Location *holder, const Location *held) {
    if (*holder->on_heap)
        return strcmp(*holder->on_heap, TOO_LARGE) == 0 ? "something large" : *holder->on_heap;
    if (holder->result)
        return "what its function returns";
    return holder->owner == held->owner ? "outside its round of the loop" : "outside its closure";
}

static bool note_leak(Graph *g, const Location *param, const Location *root, int derefs) {
    int *leak = &g->top->summary->leaks[param->param - 1][*root->on_heap ? 0 : root->result];
    bool is_news = derefs < *leak;
    *leak = is_news ? derefs : *leak;
    return is_news;
}

// Visits all that flows to root. A location that escapes must be a root again.
static bool walk(Graph *g, const void *id, Location *root) {
    static LIST(Location *) queue;
    bool changed = false;
    root->seen_from = id;
    root->derefs = 0;
    for (PUSH(queue, root); queue.count > 0;) {
        Location *l = queue.at[--queue.count];
        if (l->derefs < 0 && !*l->on_heap && outlives(root, l)) {
            *l->on_heap = describe(root, l);
            PUSH(g->locations, l);
        }
        int derefs = l->derefs < 0 ? 0 : l->derefs; // what flows into l is not itself addressed
        if (l->param && (*root->on_heap || root->result))
            changed |= note_leak(g, l, root, derefs);
        if (*l->on_heap && l != root)
            continue; // its own walk covers the rest
        FOR_EACH(edge, l->sources) {
            Location *from = edge.other;
            if (from->seen_from != id || derefs + edge.derefs < from->derefs) {
                from->seen_from = id;
                from->derefs = derefs + edge.derefs;
                PUSH(queue, from);
            }
        }
    }
    return changed;
}

bool solve(Graph *g) {
    bool changed = false;
    FOR_EACH(root, g->locations)
        changed |= walk(g, arena_alloc(1), root);
    return changed;
}

static void mark_shared_variables(const Graph *g) {
    FOR_EACH(e, g->literals) {
        FOR_EACH(capture, e->function->captures)
            capture->original->is_shared |=
                e->on_heap && !e->function->is_loop_body && is_by_reference(capture);
    }
}

// Summaries start with no leaks and only gain them, so a recursion settles by being run again.
static void analyse(Function *f) {
    Summary *summary = f->summary;
    summary->is_stale = true;
    while (summary->is_stale && !summary->is_running) {
        summary->is_stale = false;
        summary->is_running = true;
        Graph g = {f, f};
        flow_function(&g, f);
        bool changed = solve(&g);
        mark_shared_variables(&g);
        summary->is_running = false;
        for (int i = 0; changed && i < summary->callers.count; i++)
            analyse(summary->callers.at[i]);
    }
}

static int **no_leaks(const Function *f) {
    int **leaks = arena_alloc(f->params.count * sizeof *leaks);
    for (int i = 0; i < f->params.count; i++) {
        leaks[i] = arena_alloc((1 + f->results.count) * sizeof **leaks);
        for (int j = 0; j <= f->results.count; j++)
            leaks[i][j] = NO_LEAK;
    }
    return leaks;
}

void analyse_escapes(Function *f) {
    if (f->summary)
        return;
    f->summary = NEW(Summary, no_leaks(f));
    simplify_body(f);
    if (f->body)
        return analyse(f);
    for (int i = func_directive(f->object->func, "intrinsic") != NULL; i < f->params.count; i++)
        f->summary->leaks[i][0] = 0;
    if (f->params.count > 0 && f->results.count > 0)
        f->summary->leaks[0][1] = 0; // an intrinsic may return its first argument
}

const Summary *summary_for_call(Function *callee, Function *caller) {
    if (func_directive(callee->object->func, "noescape"))
        return NULL;
    analyse_escapes(callee);
    if (!map_get(&callee->summary->is_caller, caller))
        map_put(&callee->summary->is_caller, PUSH(callee->summary->callers, caller), caller);
    return callee->summary;
}
