// stmt.c: copies statements, each part in the order in which it runs.
#include "compiler/simplify/simplify.h"

// A jump may come before its target, so whichever is met first makes the copy.
static Stmt *copy_of(Context *c, Stmt *s) {
    Stmt *copy = map_get(&c->instance->copies, s);
    if (!copy)
        map_put(&c->instance->copies, s, copy = arena_copy(s, sizeof *s));
    return copy;
}

Stmts simplify_stmts(Context *c, Stmts list) {
    int depth = c->loop_depth;
    Stmts copies = {0};
    FOR_EACH(s, list)
        PUSH(copies, simplify_stmt(c, s));
    c->loop_depth = depth; // a label that a goto may return to has raised it
    return copies;
}

static Stmt *simplify_return(Context *c, Stmt *s) {
    Exprs values = simplify_exprs(c, s->rhs), results = {0};
    FOR_EACH(value, values)
        PUSH(results, target(c, local(c, c->frame->results.at[value_index], s->span)));
    Stmt *jump = new_stmt(STMT_RETURN, s->span, NULL);
    return block_of(s->span, values.count ? assignment(results, values) : NULL,
                    c->loop ? leave_loop_body(c, jump) : jump);
}

static Stmt *simplify_jump(Context *c, Stmt *s) {
    Stmt *copy = c->loop ? leave_loop_body(c, s) : NULL;
    if (!copy) {
        copy = new_stmt(s->kind, s->span, NULL);
        copy->target = copy_of(c, s->target);
    }
    return copy;
}

static Stmt *simplify_go_or_defer(Context *c, Stmt *s) {
    Stmt *copy = new_stmt(s->kind, s->span, postponed_call(c, s->x, s->kind == STMT_GO));
    if (s->kind == STMT_DEFER) {
        copy->x->function->is_deferred = true;
        copy->rhs = exprs_of(address_of(local(c, c->frame->defer_frame, s->span)));
        PUSH(c->frame->runs_defers->defers, copy);
    }
    return copy;
}

// Each round has its own copy of the loop's variables, on which the post statement runs first.
static void simplify_for(Context *c, Stmt *s, Stmt *copy) {
    c->loop_depth++;
    if (copy->init) {
        FOR_EACH(e, copy->init->lhs) {
            if (e->declares)
                e->variable->loop_depth = c->loop_depth;
        }
    }
    copy->next = simplify_stmt(c, s->next);
    copy->x = simplify_expr(c, s->x);
    copy->body = simplify_stmts(c, s->body);
    c->loop_depth--;
}

static void simplify_parts(Context *c, Stmt *s, Stmt *copy) {
    copy->x = simplify_expr(c, s->x);
    copy->rhs = simplify_exprs(c, s->rhs);
    // A clause's body may run after the head of a later clause, just as in a loop.
    bool runs_backwards = s->kind == STMT_RANGE || s->kind == STMT_SWITCH || s->kind == STMT_SELECT;
    c->loop_depth += runs_backwards || s->is_goto_target;
    copy->lhs = simplify_exprs(c, s->lhs);
    FOR_EACH(e, copy->lhs)
        target(c, e);
    if (s->kind == STMT_ASSIGN && copy->rhs.count == 1 && copy->rhs.at[0]->kind == EXPR_FUNC &&
        copy->lhs.at[0]->kind == EXPR_LOCAL && !copy->lhs.at[0]->declares)
        copy->lhs.at[0]->variable->original->last_literal = copy->rhs.at[0]->function;
    if (s->kind == STMT_CASE && s->object) { // a type switch's variable
        Expr name = {EXPR_NAME, .span = s->span, .object = s->object, .declares = true};
        copy->lhs = exprs_of(simplify_expr(c, &name));
    }
    if (s->kind == STMT_SWITCH)
        copy->next = simplify_stmt(c, s->next);
    copy->body = simplify_stmts(c, s->body);
    if (s->kind != STMT_SWITCH)
        copy->next = simplify_stmt(c, s->next);
    c->loop_depth -= runs_backwards;
}

Stmt *simplify_stmt(Context *c, Stmt *s) {
    if (!s)
        return NULL;
    c->function->size++;
    if (s->kind == STMT_RETURN)
        return simplify_return(c, s);
    if (s->kind == STMT_BREAK || s->kind == STMT_CONTINUE || s->kind == STMT_GOTO)
        return simplify_jump(c, s);
    if (s->kind == STMT_GO || s->kind == STMT_DEFER)
        return simplify_go_or_defer(c, s);
    if (s->kind == STMT_RANGE && kind_of(concrete(c, s->x->type)) == TYPE_FUNC)
        return simplify_range_func(c, s);
    Stmt *copy = copy_of(c, s);
    copy->init = simplify_stmt(c, s->init);
    (s->kind == STMT_FOR ? simplify_for : simplify_parts)(c, s, copy);
    return copy;
}
