// flow.c: turns a function's body into edges.
#include "compiler/escape/escape.h"

// Anything larger goes on the heap, to keep data stacks small.
enum { MAX_VARIABLE_SIZE = 128 << 10, MAX_ALLOCATION_SIZE = 64 << 10 };

#define NOWHERE ((Edge){0})

static Edge into(Location *l) {
    return (Edge){l, 0};
}

static Edge heap(Graph *g, const char *way) {
    if (!map_get(&g->heaps, way))
        map_put(&g->heaps, way, new_location(g, arena_copy(&way, sizeof way)));
    return into(map_get(&g->heaps, way));
}

static Edge shifted(Edge to, int derefs) {
    return (Edge){to.other, to.derefs + derefs};
}

static void flow(Graph *g, Expr *e, Edge to);
static void flow_stmt(Graph *g, Stmt *s);

static void flow_all(Graph *g, Exprs list, Edge to) {
    FOR_EACH(e, list)
        flow(g, e, to);
}

static Location *declare_variable(Graph *g, Variable *v) {
    if (size_of(v->type) > MAX_VARIABLE_SIZE)
        v->on_heap = TOO_LARGE;
    return v->location = new_location(g, &v->on_heap);
}

// e allocates, and its value is the address. Returns the way into what it allocates.
static Edge allocate(Graph *g, Expr *e, int64_t size, Edge to) {
    if (size > MAX_ALLOCATION_SIZE)
        e->on_heap = TOO_LARGE;
    Location *l = new_location(g, &e->on_heap);
    add_flow(shifted(to, -1), l);
    return into(l);
}

static int64_t array_size(Type *slice, int64_t length) {
    return size_of(array_of(underlying(slice)->elem, length));
}

// Sends one value two ways.
static Edge both(Graph *g, Edge a, Edge b) {
    Location *fork = new_location(g, NULL);
    add_flow(a, fork);
    add_flow(b, fork);
    return into(fork);
}

static void flow_literal(Graph *g, Expr *e, Edge to) {
    Function *f = e->function;
    Edge closure = allocate(g, e, 0, to);
    PUSH(g->literals, e);
    Graph outer = *g;
    g->function = f;
    g->loop_depth = 0;
    FOR_EACH(capture, f->captures) {
        if (capture->original == capture)
            declare_variable(g, capture);
    }
    flow_function(g, f);
    g->function = outer.function;
    g->loop_depth = outer.loop_depth;
    FOR_EACH(capture, f->captures) {
        flow(g, e->list.at[capture_index],
             capture->original == capture ? both(g, closure, into(capture->location))
                                          : shifted(closure, -is_by_reference(capture)));
    }
}

static void flow_call(Graph *g, Expr *e, const Edge *results) {
    Expr *callee = e->x;
    if (callee->kind != EXPR_NAME || callee->object->kind != OBJECT_FUNC) {
        flow(g, callee, NOWHERE);
        FOR_EACH(arg, e->list)
            flow(g, arg,
                 callee->kind == EXPR_FUNC
                     ? into(callee->function->params.at[arg_index]->location)
                     : heap(g, "an argument to a function that is not known until run time"));
        return;
    }
    Function *f = function_of(callee->object);
    const Summary *summary = NULL;
    FOR_EACH(arg, e->list) {
        if (!summary && has_pointers(arg->type) && !arg->value)
            summary = summary_for_call(f, g->top);
        Location *param = new_location(g, NULL);
        for (int i = 0; summary && i <= f->results.count; i++) {
            int derefs = summary->leaks[arg_index][i];
            if (derefs != NO_LEAK && (i == 0 || results))
                add_flow(shifted(i == 0 ? heap(g, intern(arena_printf(
                                                      "an argument that %s may keep", f->name)))
                                        : results[i - 1],
                                 derefs),
                         param);
        }
        flow(g, arg, into(param));
    }
}

static void flow_result(Graph *g, Expr *e, Edge to) {
    if (e->index == 0) {
        Edge *results = arena_alloc(e->x->type->results.count * sizeof *results);
        FOR_EACH(t, e->x->type->results)
            results[t_index] = into(new_location(g, NULL));
        map_put(&g->tuples, e->x, results);
        if (e->x->kind == EXPR_CALL)
            flow_call(g, e->x, results);
        else
            flow(g, e->x, results[0]);
    }
    add_flow(to, ((Edge *)map_get(&g->tuples, e->x))[e->index].other);
}

// The elements of a slice are copied to memory that we do not follow.
static Edge elements_to_heap(Graph *g, Type *slice) {
    Type *t = underlying(slice);
    return t->kind == TYPE_SLICE && has_pointers(t->elem)
               ? shifted(heap(g, "the elements of a slice"), 1)
               : NOWHERE;
}

static void flow_builtin(Graph *g, Expr *e, Edge to) {
    Expr *first = e->list.count ? e->list.at[0] : NULL;
    Edge first_to = to, rest_to = NOWHERE;
    if (!first)
        return;
    if (e->builtin == BUILTIN_APPEND) {
        first_to = both(g, to, elements_to_heap(g, e->type));
        rest_to = e->has_dots ? elements_to_heap(g, e->type) : heap(g, "the elements of a slice");
    } else if (e->builtin == BUILTIN_COPY) {
        rest_to = elements_to_heap(g, first->type);
    } else if (e->builtin == BUILTIN_MAKE && kind_of(e->type) == TYPE_SLICE) {
        const Const *capacity = LAST(e->list)->value;
        allocate(g, e,
                 capacity ? array_size(e->type, (int64_t)const_bits(capacity)) : MAX_TYPE_SIZE, to);
    } else if (e->builtin == BUILTIN_NEW) {
        first_to = allocate(g, e, size_of(first->type), to);
    } else if (e->builtin == BUILTIN_PANIC) {
        first_to = heap(g, "the value of a panic");
    } else if (e->builtin == BUILTIN_MIN || e->builtin == BUILTIN_MAX) {
        rest_to = to;
    }
    FOR_EACH(arg, e->list)
        flow(g, arg, arg_index == 0 ? first_to : rest_to);
}

static void flow_conversion(Graph *g, Expr *e, Edge to) {
    TypeKind from = kind_of(e->x->type), kind = kind_of(e->type);
    if (kind == TYPE_INTERFACE && is_boxed(e->x->type))
        to = allocate(g, e, size_of(e->x->type), to);
    else if (from == TYPE_SLICE && kind == TYPE_ARRAY)
        to = shifted(to, 1);
    else if (kind != TYPE_INTERFACE && (from == TYPE_STRING) != (kind == TYPE_STRING))
        to = NOWHERE; // it makes a copy
    flow(g, e->x, to);
}

static void flow_composite(Graph *g, Expr *e, Edge to) {
    if (kind_of(e->type) == TYPE_SLICE)
        to = allocate(g, e, array_size(e->type, e->index), to);
    else if (kind_of(e->type) == TYPE_MAP)
        to = heap(g, "a map");
    FOR_EACH(pair, e->list) {
        flow(g, pair->x, to);
        flow(g, pair->y, to);
    }
}

// Where the operand of x[i], or of `range x`, goes if the element goes to `to`.
static Edge container_to(Type *container, Edge to) {
    TypeKind kind = kind_of(container);
    return kind == TYPE_ARRAY                           ? to
           : kind == TYPE_SLICE || kind == TYPE_POINTER ? shifted(to, 1)
                                                        : NOWHERE;
}

static void flow(Graph *g, Expr *e, Edge to) {
    if (!e || e->value || e->mode == MODE_TYPE)
        return;
    Type *t =
        e->type->kind == TYPE_TUPLE && e->type->results.count ? e->type->results.at[0] : e->type;
    if (to.derefs >= 0 && !has_pointers(t))
        to = NOWHERE;
    switch (e->kind) {
    case EXPR_LOCAL:
        return add_flow(to, e->variable->original->location);
    case EXPR_FUNC:
        return flow_literal(g, e, to);
    case EXPR_COMPOSITE:
        return flow_composite(g, e, to);
    case EXPR_CALL:
        return flow_call(g, e, e->type->kind == TYPE_TUPLE ? NULL : &to);
    case EXPR_BUILTIN:
        return flow_builtin(g, e, to);
    case EXPR_CONVERT:
        return flow_conversion(g, e, to);
    case EXPR_RESULT:
        return flow_result(g, e, to);
    case EXPR_METHOD:
        return flow(g, e->x, heap(g, "the receiver of an interface's method"));
    case EXPR_ADDRESS:
        return flow(g, e->x,
                    e->x->kind == EXPR_COMPOSITE ? allocate(g, e, size_of(e->x->type), to)
                                                 : shifted(to, -1));
    case EXPR_DEREF:
        return flow(g, e->x, shifted(to, 1));
    case EXPR_ASSERT:
    case EXPR_UNBOX:
        return flow(g, e->x, shifted(to, is_boxed(t)));
    case EXPR_INDEX:
        to = container_to(e->x->type, to);
        break;
    case EXPR_RECEIVE:
        to = NOWHERE;
        break;
    default:
        break; // a concatenation may yield either operand
    }
    flow(g, e->x, to);
    flow(g, e->y, to);
    flow_all(g, e->list, NOWHERE);
}

// Where a value that is assigned to e goes.
static Edge flow_target(Graph *g, Expr *e) {
    if (is_blank(e))
        return NOWHERE;
    if (e->kind == EXPR_LOCAL)
        return into(e->declares ? declare_variable(g, e->variable)
                                : e->variable->original->location);
    TypeKind container = e->kind == EXPR_INDEX ? kind_of(e->x->type) : TYPE_INVALID;
    flow_all(g, e->kind == EXPR_INDEX ? e->list : (Exprs){0},
             container == TYPE_MAP ? heap(g, "a map") : NOWHERE);
    if (e->kind == EXPR_SELECTOR || container == TYPE_ARRAY)
        return flow_target(g, e->x);
    flow(g, e->x, NOWHERE);
    return heap(g, "a global, or what a pointer points to");
}

static void flow_body(Graph *g, Stmts body) {
    int depth = g->loop_depth;
    FOR_EACH(s, body)
        flow_stmt(g, s);
    g->loop_depth = depth;
}

static void flow_loop(Graph *g, Stmt *s) {
    Location *operand = new_location(g, NULL);
    if (s->kind == STMT_RANGE)
        flow(g, s->x, into(operand));
    g->loop_depth++;
    if (s->kind == STMT_FOR)
        flow(g, s->x, NOWHERE);
    FOR_EACH(e, s->lhs) {
        Edge to = flow_target(g, e);
        add_flow(to.other && has_pointers(e->type) ? container_to(s->x->type, to) : NOWHERE,
                 operand);
    }
    for (int i = 0; s->init && i < s->init->lhs.count; i++) {
        if (s->init->lhs.at[i]->declares) // each round has its own, and hands its value on
            s->init->lhs.at[i]->variable->location->life_depth = g->loop_depth;
    }
    flow_body(g, s->body);
    flow_stmt(g, s->next);
    g->loop_depth--;
}

static void flow_type_switch(Graph *g, Stmt *s) {
    Location *subject = new_location(g, NULL);
    flow(g, s->x, into(subject));
    FOR_EACH(clause, s->body) {
        FOR_EACH(e, clause->lhs) {
            Edge to = flow_target(g, e);
            add_flow(has_pointers(e->type) ? shifted(to, is_boxed(e->type)) : NOWHERE, subject);
        }
        flow_body(g, clause->body);
    }
}

static void flow_stmt(Graph *g, Stmt *s) {
    if (!s)
        return;
    flow_stmt(g, s->init);
    switch (s->kind) {
    case STMT_FOR:
    case STMT_RANGE:
        return flow_loop(g, s);
    case STMT_TYPE_SWITCH:
        return flow_type_switch(g, s);
    case STMT_ASSIGN:
    case STMT_UPDATE:
        FOR_EACH(e, s->lhs)
            flow(g, s->rhs.count ? s->rhs.at[e_index] : NULL, flow_target(g, e));
        return;
    case STMT_GO:
    case STMT_DEFER: {
        bool runs_once = s->kind == STMT_DEFER && g->loop_depth == 0 && !g->function->is_loop_body;
        return flow(g, s->x,
                    runs_once ? NOWHERE
                              : heap(g, s->kind == STMT_GO ? "a new goroutine"
                                                           : "a call that is deferred in a loop"));
    }
    default:
        g->loop_depth += s->is_goto_target;
        flow(g, s->x, NOWHERE);
        flow_all(g, s->rhs,
                 s->kind == STMT_SEND ? heap(g, "a value that is sent on a channel") : NOWHERE);
        flow_stmt(g, s->next);
        flow_body(g, s->body);
    }
}

void flow_function(Graph *g, Function *f) {
    FOR_EACH(param, f->params)
        declare_variable(g, param)->param = f == g->top ? param_index + 1 : 0;
    FOR_EACH(result, f->results) {
        Location *l = declare_variable(g, result);
        if (f == g->top)
            l->result = result_index + 1;
        else
            add_flow(heap(g, "what a closure returns"), l); // a literal's callers are not known
    }
    flow_stmt(g, f->body);
}
