// build.c: the constructors that the grammar's actions call. Each also reports the mistakes
// that the grammar lets through so that they can be named better than "unexpected token".
#include "lang/syntax/syntax.h"

// The checker and the lowering recurse over the tree, so its depth is limited.
enum { MAX_EXPR_DEPTH = 20000 };

Exprs exprs_with(Exprs list, Expr *last) {
    PUSH(list, last);
    return list;
}

Exprs exprs_of(Expr *first) {
    return exprs_with((Exprs){0}, first);
}

Stmts stmts_with(Stmts list, Stmt *last) {
    if (last)
        PUSH(list, last);
    return list;
}

Expr *new_expr(ExprKind kind, Span span, Expr *x, Expr *y) {
    Expr *e = NEW(Expr, .kind = kind, .span = span, .pos = span.start, .x = x, .y = y);
    e->depth = x ? x->depth + 1 : 0; // the parser's own stack limits the depth on the right
    if (e->depth == MAX_EXPR_DEPTH) {
        error_at(span, "expression is nested more than %d deep", MAX_EXPR_DEPTH);
        exit_if_errors();
    }
    return e;
}

Expr *new_name(Span span, Name name) {
    Expr *e = new_expr(EXPR_NAME, span, NULL, NULL);
    e->name = name;
    return e;
}

Expr *new_list_expr(ExprKind kind, Span span, Span bracket, Expr *x, Exprs list) {
    Expr *e = new_expr(kind, span, x, NULL);
    e->pos = bracket.start;
    e->list = list;
    return e;
}

bool can_start_literal(const Expr *type, Span brace) {
    ExprKind kind = type->kind;
    if (kind != EXPR_NAME && kind != EXPR_SELECTOR && kind != EXPR_INDEX &&
        kind != EXPR_ARRAY_TYPE && kind != EXPR_MAP_TYPE && kind != EXPR_STRUCT_TYPE)
        error_at(brace, "syntax error: unexpected { at end of statement");
    else if (type->parenthesized)
        error_at(brace, "syntax error: cannot parenthesize type in composite literal");
    else
        return true;
    if (kind == EXPR_CALL && type->x->name == intern("while"))
        error_hint("Go has no while; write for");
    return false;
}

Expr *new_operation(Span span, Span at, Op op, Expr *x, Expr *y) {
    Expr *e = new_expr(y ? EXPR_BINARY : EXPR_UNARY, span, x, y);
    e->pos = at.start;
    e->op = op;
    return e;
}

Expr *new_selector(Span span, Expr *x, Expr *name) {
    Expr *e = new_expr(EXPR_SELECTOR, span, x, NULL);
    e->pos = name->pos;
    e->name = name->name;
    return e;
}

Expr *new_call(Span span, Span bracket, Expr *function, Exprs args, bool has_dots) {
    Expr *e = new_list_expr(EXPR_CALL, span, bracket, function, args);
    e->has_dots = has_dots;
    return e;
}

Expr *new_slice(Span span, Span bracket, Expr *x, Expr *low, Expr *high, Expr *max, bool full) {
    if (full && !(high && max))
        error_at(span, "%s index required in 3-index slice", high ? "final" : "middle");
    Exprs bounds = exprs_with(exprs_of(low), high);
    return new_list_expr(EXPR_SLICE, span, bracket, x, full ? exprs_with(bounds, max) : bounds);
}

Expr *new_chan_type(Span span, ChanDir dir, Expr *elem) {
    Expr *e = new_expr(EXPR_CHAN_TYPE, span, elem, NULL);
    e->dir = dir;
    return e;
}

// In an expression, `<-chan T` is first read as a receive from `chan T`.
Expr *new_receive(Span span, Expr *x) {
    if (x->kind != EXPR_CHAN_TYPE || x->parenthesized)
        return new_expr(EXPR_RECEIVE, span, x, NULL);
    if (x->dir == CHAN_SEND_ONLY && x->x->kind != EXPR_CHAN_TYPE)
        error_at(x->x->span, "syntax error: unexpected %s, expected chan", span_text(x->x->span));
    if (x->dir == CHAN_RECV_ONLY)
        error_at(x->span, "syntax error: unexpected <-, expected chan");
    return new_chan_type(span, CHAN_RECV_ONLY,
                         x->dir == CHAN_SEND_ONLY ? new_receive(x->span, x->x) : x->x);
}

Expr *new_field(Span span, Exprs names, Expr *type, Expr *tag) {
    if (tag && tag->value->kind != CONST_STRING)
        error_at(tag->span, "syntax error: struct field tag must be a string");
    Expr *e = new_expr(EXPR_FIELD, span, type, tag);
    e->list = names;
    return e;
}

// In (a, b int), the grammar has taken a for a type. Gives such names to the field after them.
Expr *new_params(Span span, Exprs params) {
    bool named = false;
    FOR_EACH(param, params)
        named |= param->list.count > 0;
    if (!named)
        return new_list_expr(EXPR_FIELDS, span, span, NULL, params);

    Exprs fields = {0}, names = {0};
    FOR_EACH(param, params) {
        if (param->list.count > 0) {
            param->list = exprs_with(names, param->list.at[0]);
            PUSH(fields, param);
            names = (Exprs){0};
        } else if (param->x->kind != EXPR_NAME) {
            error_at(param->span, "syntax error: missing parameter name");
        } else {
            PUSH(names, param->x);
        }
    }
    if (names.count > 0)
        error_at(LAST(names)->span, "syntax error: missing parameter type");
    return new_list_expr(EXPR_FIELDS, span, span, NULL, fields);
}

Expr *new_func(Span span, Expr *signature, Stmt *body) {
    Expr *e = new_expr(EXPR_FUNC, span, NULL, NULL);
    e->func = NEW(Func, .signature = signature, .body = body, .span = span);
    return e;
}

Expr *in_parentheses(Span span, Expr *e) {
    e->parenthesized = true;
    e->span = span;
    return e;
}

Stmt *new_stmt(StmtKind kind, Span span, Expr *x) {
    if ((kind == STMT_GO || kind == STMT_DEFER) && x->parenthesized)
        error_at(x->span, "expression in %s must not be parenthesized",
                 kind == STMT_GO ? "go" : "defer");
    return NEW(Stmt, .kind = kind, .span = span, .x = x);
}

Stmt *new_assignment(StmtKind kind, Span span, Exprs lhs, Expr *x, Exprs rhs) {
    return NEW(Stmt, .kind = kind, .span = span, .lhs = lhs, .x = x, .rhs = rhs);
}

Stmt *new_update(Span span, Expr *target, Op op, Expr *operand) {
    Exprs rhs = exprs_of(operand ? operand : number_literal(span, "1", TYPE_UNTYPED_INT));
    Stmt *s = new_assignment(STMT_UPDATE, span, exprs_of(target), NULL, rhs);
    s->op = op;
    s->is_step = !operand;
    return s;
}

Stmt *new_jump(StmtKind kind, Span span, Expr *label, Stmt *next) {
    return NEW(Stmt, .kind = kind, .span = span, .label = label, .next = next);
}

Stmt *new_block(StmtKind kind, Span span, Stmts body) {
    return NEW(Stmt, .kind = kind, .span = span, .body = body);
}

static Expr *as_condition(Stmt *s) {
    if (s && s->kind != STMT_EXPR) {
        error_at(s->span, "syntax error: cannot use %s%s as value",
                 s->kind == STMT_ASSIGN && !s->defines ? "assignment " : "", span_text(s->span));
        if (s->kind == STMT_ASSIGN)
            error_hint("to compare, write ==");
    }
    return s ? s->x : NULL;
}

Stmt *new_control(StmtKind kind, Span span, Stmt *init, Stmt *condition, Stmt *next, Stmts body) {
    if (kind == STMT_IF && !condition && init && init->kind == STMT_EXPR) {
        error_at((Span){init->span.end, init->span.end},
                 "syntax error: unexpected newline, expected { after if clause");
        error_hint("the { belongs on the line of its if");
    } else if (kind == STMT_IF && !condition) {
        error_at(span, "syntax error: missing condition in if statement");
    } else if (kind == STMT_FOR && next && next->defines) {
        error_at(next->span, "syntax error: cannot declare in post statement of for loop");
    }
    Stmt *s = new_block(kind, span, body);
    s->init = init;
    s->x = as_condition(condition);
    s->next = next;
    return s;
}

static bool is_type_guard(const Expr *e) {
    return e->kind == EXPR_ASSERT && !e->y && !e->parenthesized;
}

Stmt *new_switch(Span span, Stmt *init, Stmt *tag, Stmts cases) {
    bool names_variable = tag && tag->defines && tag->lhs.count == 1 && tag->rhs.count == 1 &&
                          is_type_guard(tag->rhs.at[0]);
    if (!names_variable && !(tag && tag->kind == STMT_EXPR && is_type_guard(tag->x)))
        return new_control(STMT_SWITCH, span, init, tag, NULL, cases);
    Stmt *s = new_control(STMT_TYPE_SWITCH, span, init, NULL, NULL, cases);
    s->x = (names_variable ? tag->rhs.at[0] : tag->x)->x;
    s->label = names_variable ? tag->lhs.at[0] : NULL;
    if (s->label && (s->label->kind != EXPR_NAME || s->label->parenthesized))
        error_at(s->label->span, "syntax error: invalid variable name %s in type switch",
                 span_text(s->label->span));
    return s;
}

Stmt *new_case(Span span, Exprs values, Stmt *communication, Stmts body) {
    return NEW(Stmt, .kind = STMT_CASE, .span = span, .rhs = values, .init = communication,
               .body = body);
}

// Spec, "Constant declarations": a line with only names repeats the line before it.
Stmt *new_const_group(Span span, Stmts specs) {
    FOR_EACH(spec, specs) {
        spec->iota = spec_index;
        if (spec_index > 0 && !spec->x && spec->rhs.count == 0) {
            spec->x = specs.at[spec_index - 1]->x;
            spec->rhs = specs.at[spec_index - 1]->rhs;
        }
    }
    return new_block(STMT_GROUP, span, specs);
}

Stmt *new_func_declaration(Span span, Directive *directives, Expr *receiver, Expr *name,
                           Expr *type_params, Expr *signature, Stmt *body) {
    if (receiver && type_params)
        error_at(type_params->span, "syntax error: method must have no type parameters");
    Expr *e = new_func(span, signature, body);
    e->name = name->name;
    e->span = name->span;
    e->func->directives = directives;
    e->func->receiver_syntax = receiver;
    e->func->type_params_syntax = type_params;
    return new_stmt(STMT_FUNC, span, e);
}

Stmt *defining(Stmt *s) {
    s->defines = true;
    return s;
}

Stmt *aliasing(Stmt *s) {
    s->is_alias = true;
    return s;
}
