// variables.c: local variables, and how closures capture them.
//
// A closure takes a copy of a small variable that cannot change once it is captured. It refers to
// any other, which must then live as long as the closure does.
#include "compiler/simplify/simplify.h"

enum { MAX_COPIED_SIZE = 128 };

Variable *new_variable(Context *c, Name name, Type *type) {
    Variable *v = NEW(Variable, name, type, c->function, .loop_depth = c->loop_depth);
    return v->original = v;
}

static Expr *use(Variable *variable, Span span) {
    Expr *e = typed(EXPR_LOCAL, span, variable->type, NULL);
    e->variable = variable;
    return e;
}

Expr *declaring(Variable *variable, Span span) {
    Expr *e = use(variable, span);
    e->declares = true;
    return e;
}

Expr *local(Context *c, Variable *original, Span span) {
    if (original->owner == c->function)
        return use(original, span);
    Variable *inner = map_get(&c->captures, original);
    if (!inner) {
        inner = bind(c, local(c->outer, original, span));
        inner->name = original->name;
        inner->original = original;
        original->is_captured = true;
        map_put(&c->captures, original, inner);
    }
    return use(inner, span);
}

// The variable that e is, or is a part of.
Variable *root_variable(const Expr *e) {
    while (e->kind == EXPR_SELECTOR || (e->kind == EXPR_INDEX && kind_of(e->x->type) == TYPE_ARRAY))
        e = e->x;
    return e->kind == EXPR_LOCAL ? e->variable->original : NULL;
}

// The tree is walked in the order in which it runs, except that a loop runs again.
Expr *target(Context *c, Expr *e) {
    Variable *root = root_variable(e);
    if (!root || e->declares)
        return e;
    bool may_repeat = c->loop_depth > root->loop_depth || c->function != root->owner;
    root->changes_once_captured |= root->is_captured || may_repeat;
    root->assignments += 1 + may_repeat;
    return e;
}

// In `var f func(); f = func() { f() }`, the inner f can only be the closure that is running.
bool is_own_name(const Expr *callee, const Function *literal) {
    const Variable *v = callee->kind == EXPR_LOCAL ? callee->variable->original : NULL;
    return v && v->last_literal == literal && v->assignments == 1 && !v->is_addressed;
}

bool is_by_reference(const Variable *capture) {
    const Variable *v = capture->original;
    return v != capture &&
           (v->changes_once_captured || v->is_addressed || size_of(v->type) > MAX_COPIED_SIZE);
}
