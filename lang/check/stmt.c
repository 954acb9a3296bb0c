// stmt.c: Spec, "Statements": blocks, the simple statements, and the way to the others.
#include "lang/check/checker.h"

void check_body(Checker *outer, Func *func) {
    Checker c = *outer;
    c.scope = func->scope;
    c.func = func;
    func->is_checked = true;
    FOR_EACH(s, func->body->body)
        check_stmt(&c, s);
    report_unused_variables(func->scope);
    check_jumps(func);
    Pos end = func->body->span.end;
    if (func->results.count > 0 && !is_terminating(func->body))
        error_at((Span){end - 1, end}, "missing return");
}

void check_block(Checker *c, Stmts body) {
    open_scope(c);
    FOR_EACH(s, body)
        check_stmt(c, s);
    close_scope(c);
}

void check_condition(Checker *c, Expr *e, const char *where) {
    if (check_value(c, e) && !type_is(e->type, IS_BOOLEAN))
        error_at(e->span, "non-boolean condition in %s statement", where);
    else
        settle(e);
}

// Spec, "Expression statements": whether e may stand alone.
static bool has_effect(const Expr *e) {
    if (e->kind == EXPR_BUILTIN)
        return e->mode == MODE_NO_VALUE || e->builtin == BUILTIN_COPY ||
               e->builtin == BUILTIN_RECOVER;
    return e->kind == EXPR_CALL || e->kind == EXPR_RECEIVE;
}

static void check_expr_stmt(Checker *c, Expr *e) {
    check_any(c, e, NULL);
    if (e->mode != MODE_INVALID && !has_effect(e) && must_be_value(e))
        error_at(e->span, "%s is not used", operand_string(e));
}

static void check_go_or_defer(Checker *c, Expr *e, const char *keyword) {
    bool is_call = e->kind == EXPR_CALL;
    check_any(c, e, NULL);
    if (!is_call)
        error_at(e->span, "expression in %s must be function call", keyword);
    else if (e->mode != MODE_INVALID && !has_effect(e))
        error_at(e->span, "%s %s %s", keyword,
                 e->kind == EXPR_CONVERT ? "requires function call, not conversion"
                                         : "discards result of",
                 operand_string(e));
}

// Spec, "Send statements".
static void check_send(Checker *c, Stmt *s) {
    Type *t = check_value(c, s->x) ? channel_for(s->x, CHAN_SEND_ONLY) : NULL;
    if (check_value(c, s->rhs.at[0]) && t)
        assign_to(c, s->rhs.at[0], t->elem, "send");
}

// The names come into scope after their spec.
static void check_local_values(Checker *c, Stmt *spec) {
    bool is_const = spec->kind == STMT_CONST;
    FOR_EACH(name, spec->lhs) {
        new_object(c, is_const ? OBJECT_CONST : OBJECT_VAR, name, NULL);
        if (is_const)
            check_const_spec(c, name->object, spec, name_index);
    }
    if (is_const)
        check_init_counts(spec);
    else
        check_var_spec(c, spec);
    FOR_EACH(name, spec->lhs)
        declare(c->scope, name->object);
}

// A statement with a header is a block of its own, around its body.
static void check_control(Checker *c, Stmt *s) {
    open_scope(c);
    check_stmt(c, s->init);
    if (s->kind == STMT_SWITCH) {
        check_switch(c, s);
    } else if (s->kind == STMT_TYPE_SWITCH) {
        check_type_switch(c, s);
    } else if (s->kind == STMT_RANGE) {
        check_range(c, s);
    } else {
        if (s->x)
            check_condition(c, s->x, s->kind == STMT_IF ? "if" : "for");
        check_block(c, s->body);
        check_stmt(c, s->next);
    }
    close_scope(c);
}

static void check_kind(Checker *c, Stmt *s) {
    switch (s->kind) {
    case STMT_EXPR:
        return check_expr_stmt(c, s->x);
    case STMT_SEND:
        return check_send(c, s);
    case STMT_ASSIGN:
        return check_assignment(c, s);
    case STMT_UPDATE:
        return check_update(c, s);
    case STMT_GO:
        c->package->starts_goroutines = true;
        return check_go_or_defer(c, s->x, "go");
    case STMT_DEFER:
        PUSH(c->func->defers, s);
        return check_go_or_defer(c, s->x, "defer");
    case STMT_RETURN:
        return check_return(c, s);
    case STMT_LABEL:
        return check_stmt(c, s->next);
    case STMT_BLOCK:
        return check_block(c, s->body);
    case STMT_IF:
    case STMT_FOR:
    case STMT_RANGE:
    case STMT_SWITCH:
    case STMT_TYPE_SWITCH:
        return check_control(c, s);
    case STMT_SELECT:
        return check_select(c, s);
    case STMT_GROUP:
        FOR_EACH(spec, s->body)
            check_stmt(c, spec);
        return;
    case STMT_CONST:
    case STMT_VAR:
        return check_local_values(c, s);
    case STMT_TYPE:
        return check_local_type(c, s);
    default:
        return; // a jump: see flow.c
    }
}

void check_stmt(Checker *c, Stmt *s) {
    if (!s)
        return;
    check_kind(c, s);
    if (s->kind == STMT_CONST || s->kind == STMT_TYPE)
        *s = (Stmt){STMT_EMPTY, .span = s->span}; // nothing of it is left to run
}
