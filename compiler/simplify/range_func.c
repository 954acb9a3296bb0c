// range_func.c: `for k, v := range f { ... }` becomes a call of f, with the body as a literal.
//
//     state := loopReady
//     f(func(k, v) bool {
//         enterLoopBody(state); state = loopInBody
//         ...                                   // a jump out sets state and returns false
//         state = loopReady; return true
//     })
//     exit := leaveLoop(state); state = loopFinished
//     if exit == loopFirstExit { the first jump out } ...
#include "compiler/simplify/simplify.h"

static Expr *state_value(Span span, const char *name, int offset) {
    return constant(span, basic_type(TYPE_INT),
                    const_int((int64_t)const_bits(support(name)->value) + offset));
}

static Stmt *set_state(Context *c, Variable *state, Expr *value) {
    return assignment(exprs_of(target(c, local(c, state, value->span))), exprs_of(value));
}

static Stmt *end_round(Context *c, Expr *state, bool goes_on) {
    Span span = state->span;
    Variable *result = c->function->results.at[0];
    Stmt *answer = assignment(exprs_of(local(c, result, span)),
                              exprs_of(constant(span, result->type, const_bool(goes_on))));
    return block_of(span, set_state(c, c->state, state),
                    block_of(span, answer, new_stmt(STMT_RETURN, span, NULL)));
}

typedef struct {
    const Stmt *wanted;
    bool is_found;
} Search;

static void search(Stmt *s, void *context) {
    Search *state = context;
    state->is_found |= s == state->wanted;
    visit_stmt_children(s, &(Visitor){NULL, search, state});
}

Stmt *leave_loop_body(Context *c, Stmt *jump) {
    if (jump->target == c->loop) {
        bool goes_on = jump->kind == STMT_CONTINUE;
        return end_round(c, state_value(jump->span, goes_on ? "loopReady" : "loopStopped", 0),
                         goes_on);
    }
    Search inside = {jump->target, false};
    search(c->loop, &inside);
    if (inside.is_found)
        return NULL;
    PUSH(c->exits, jump);
    return end_round(c, state_value(jump->span, "loopFirstExit", c->exits.count - 1), false);
}

static Expr *body_as_literal(Context *inner, Stmt *s, Type *yield) {
    Function *f = inner->function;
    f->is_loop_body = true;
    declare_signature(inner, NULL, yield);
    FOR_EACH(e, s->lhs) {
        if (e->object)
            map_put(&inner->instance->copies, e->object, f->params.at[e_index]);
    }
    Stmts body = {0};
    PUSH(body, do_call(call_support(s->span, "enterLoopBody",
                                    exprs_of(local(inner, inner->state, s->span)))));
    PUSH(body, set_state(inner, inner->state, state_value(s->span, "loopInBody", 0)));
    PUSH(body, new_block(STMT_BLOCK, s->span, simplify_stmts(inner, s->body)));
    PUSH(body, end_round(inner, state_value(s->span, "loopReady", 0), true));
    f->body = new_block(STMT_BLOCK, s->span, body);
    return close_literal(inner, yield);
}

Stmt *simplify_range_func(Context *c, Stmt *s) {
    Span span = s->span;
    Expr *iterator = simplify_expr(c, s->x);
    Variable *state = new_variable(c, "state", basic_type(TYPE_INT));
    Variable *exit = new_variable(c, "exit", state->type);
    Context inner = open_literal(c, span, "range");
    inner.loop = s;
    inner.state = state;

    Stmts body = {0};
    PUSH(body,
         assignment(exprs_of(declaring(state, span)), exprs_of(state_value(span, "loopReady", 0))));
    PUSH(body, do_call(call_of(span, iterator,
                               exprs_of(body_as_literal(
                                   &inner, s, underlying(iterator->type)->params.at[0])))));
    PUSH(body,
         assignment(exprs_of(declaring(exit, span)),
                    exprs_of(call_support(span, "leaveLoop", exprs_of(local(c, state, span))))));
    PUSH(body, set_state(c, state, state_value(span, "loopFinished", 0)));
    FOR_EACH(jump, inner.exits) {
        Stmt *test = block_of(span, simplify_stmt(c, jump), NULL);
        test->kind = STMT_IF;
        test->x = new_operation(span, span, OP_EQ, local(c, exit, span),
                                state_value(span, "loopFirstExit", jump_index));
        test->x->type = basic_type(TYPE_BOOL);
        PUSH(body, test);
    }
    return new_block(STMT_BLOCK, span, body);
}
