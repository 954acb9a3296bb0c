// range.c: Spec, "For statements with range clause". Once checked, the loop always declares its
// variables: `for a[i] = range x` gets a temporary, and its body starts with the assignment.
#include "lang/check/checker.h"

static bool is_iterator(Type *t) {
    if (t->kind != TYPE_FUNC || t->params.count != 1 || t->results.count > 0)
        return false;
    Type *yield = core_type(t->params.at[0]);
    return yield->kind == TYPE_FUNC && yield->params.count <= 2 && yield->results.count == 1 &&
           yield->results.at[0] == basic_type(TYPE_BOOL);
}

static Types pair_of(Type *key, Type *value) {
    Types pair = types_of(key);
    PUSH(pair, value);
    return pair;
}

// The types of the values that each round gives.
static Types values_of(Expr *x) {
    Type *t = core_type(x->type), *index = basic_type(TYPE_INT);
    if (t->kind == TYPE_POINTER && kind_of(t->elem) == TYPE_ARRAY)
        t = underlying(t->elem);
    if (t->kind == TYPE_ARRAY || t->kind == TYPE_SLICE || t->kind == TYPE_MAP)
        return pair_of(t->key ? t->key : index, t->elem);
    if (t->kind == TYPE_STRING)
        return pair_of(index, basic_type(TYPE_INT32));
    if (type_is(t, IS_INTEGER))
        return types_of(x->type);
    if (t->kind == TYPE_CHAN && t->dir != CHAN_SEND_ONLY)
        return types_of(t->elem);
    if (is_iterator(t))
        return core_type(t->params.at[0])->params;
    operand_error(x, x->span, "cannot range over %s%s", operand_string(x),
                  t->kind == TYPE_CHAN ? ": receive from send-only channel" : "");
    return (Types){0};
}

// In `for i = range 10`, the constant takes i's type.
static void check_range_operand(Checker *c, Stmt *s) {
    if (!check_value(c, s->x))
        return;
    Type *t = INVALID;
    if (type_is(s->x->type, IS_UNTYPED) && type_is(s->x->type, IS_INTEGER) && !s->defines &&
        s->lhs.count > 0 && !is_blank(s->lhs.at[0])) {
        Expr *target = copy_syntax(s->lhs.at[0]);
        Object *named = target->kind == EXPR_NAME ? scope_find(c->scope, target->name) : NULL;
        if (named || check_value(c, target)) // to assign to a variable is not to use it
            t = named ? object_type(named) : target->type;
    }
    bool gives_type = type_is(t, IS_INTEGER) && !type_is(t, IS_UNTYPED);
    if (type_is(s->x->type, IS_INTEGER | IS_STRING))
        assign_to(c, s->x, gives_type ? t : NULL, "range clause");
}

// An array whose length is a constant is not evaluated unless its elements are wanted.
static void range_over_length(Stmt *s) {
    Type *t = core_type(s->x->type);
    t = t->kind == TYPE_POINTER ? underlying(t->elem) : t;
    if (t->kind != TYPE_ARRAY || (s->lhs.count > 1 && !is_blank(s->lhs.at[1])))
        return;
    s->x = new_expr(EXPR_LITERAL, s->x->span, NULL, NULL);
    s->x->value = const_int(t->length);
    yields(s->x, MODE_CONSTANT, basic_type(TYPE_INT));
}

void check_range(Checker *c, Stmt *s) {
    c->saw_call = false;
    check_range_operand(c, s);
    bool has_call = c->saw_call;
    Types types = s->x->mode == MODE_INVALID ? (Types){0} : values_of(s->x);
    if (s->lhs.count > types.count && s->x->mode != MODE_INVALID)
        error_at(s->lhs.at[types.count]->span, "range over %s permits %s", operand_string(s->x),
                 types.count == 0   ? "no iteration variables"
                 : types.count == 1 ? "only one iteration variable"
                                    : "at most two iteration variables");
    if (!has_call)
        range_over_length(s);
    Stmt *assignment = new_stmt(STMT_ASSIGN, s->span, NULL);
    bool any_new = false;
    FOR_EACH(e, s->lhs) {
        Type *t = e_index < types.count ? types.at[e_index] : INVALID;
        if (is_blank(e))
            continue;
        any_new = true;
        if (!s->defines) {
            s->lhs.at[e_index] = new_temporary(c, e->span, t);
            PUSH(assignment->lhs, e);
            PUSH(assignment->rhs, use_of(s->lhs.at[e_index]->object, e->span));
        } else if (e->kind == EXPR_NAME && !e->parenthesized) {
            declare(c->scope, new_object(c, OBJECT_VAR, e, t));
        } else {
            error_at(e->span, "non-name %s on left side of :=", span_text(e->span));
        }
    }
    if (s->defines && !any_new)
        error_at(s->span, "no new variables on left side of :=");
    if (assignment->lhs.count > 0)
        check_assignment(c, assignment);
    check_block(c, s->body);
    if (assignment->lhs.count > 0)
        s->body =
            stmts_with(stmts_with((Stmts){0}, assignment), new_block(STMT_BLOCK, s->span, s->body));
}
