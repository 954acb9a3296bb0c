// switch.c: Spec, "Switch statements" and "Select statements".
#include "lang/check/checker.h"

static void check_one_default(const Stmt *s) {
    const Stmt *first = NULL;
    FOR_EACH(clause, s->body) {
        if (clause->rhs.count > 0 || clause->init)
            continue;
        if (first)
            error_at(clause->span, "multiple defaults (first at %s)",
                     place_string(first->span.start));
        first = clause;
    }
}

// Moves the tag to a variable, which it returns; NULL after an error.
static Object *check_tag(Checker *c, Stmt *s) {
    Expr *tag = s->x;
    s->x = NULL;
    if (!check_value(c, tag) || !assign_to(c, tag, NULL, "switch expression"))
        return NULL;
    if (!is_comparable(tag->type) && !has_nil(tag->type))
        return error_at(tag->span, "cannot switch on %s", operand_string(tag)), NULL;
    Expr *variable = new_temporary(c, tag->span, tag->type);
    s->next =
        defining(new_assignment(STMT_ASSIGN, s->span, exprs_of(variable), NULL, exprs_of(tag)));
    return variable->object;
}

// Turns the case value into a condition.
static Expr *compare_with_tag(Object *tag, const char *tag_text, Expr *value, Map *seen) {
    Expr *test = new_operation(value->span, value->span, OP_EQ, use_of(tag, value->span), value);
    bool is_boolean = type_is(value->type, IS_BOOLEAN); // as in Go, such a case may be repeated
    bool fits = type_is(value->type, IS_UNTYPED) || is_assignable(value->type, tag->type) ||
                is_assignable(tag->type, value->type);
    if (!fits)
        operand_error(
            test, value->span, "invalid case %s in switch on %s (mismatched types %s and %s)",
            span_text(value->span), tag_text, type_string(value->type), type_string(tag->type));
    else
        apply_binary(test);
    if (test->mode == MODE_INVALID)
        return test;
    if (!is_boolean && is_repeated_constant(seen, value))
        error_at(
            value->span, "duplicate case %s in expression switch",
            operand_string(value->kind == EXPR_CONVERT && !is_constant(value) ? value->x : value));
    settle(test);
    return test;
}

void check_switch(Checker *c, Stmt *s) {
    bool has_tag = s->x;
    const char *tag_text = has_tag ? span_text(s->x->span) : "true";
    Object *tag =
        has_tag ? check_tag(c, s) : new_temporary(c, s->span, basic_type(TYPE_BOOL))->object;
    Map seen = {0};
    check_one_default(s);
    FOR_EACH(clause, s->body) {
        FOR_EACH(value, clause->rhs) {
            if (!check_value(c, value) || !tag)
                continue;
            Expr *test = compare_with_tag(tag, tag_text, value, &seen);
            if (!has_tag && test->mode != MODE_INVALID) { // the tag is true
                Expr *truth = test->x->kind == EXPR_CONVERT ? test->x->x : test->x;
                truth->kind = EXPR_LITERAL;
                truth->mode = MODE_CONSTANT;
                truth->value = const_bool(true);
            }
            clause->rhs.at[value_index] = !has_tag && value->type == tag->type ? value : test;
        }
        check_block(c, clause->body);
    }
}

static void check_case_type(Checker *c, Expr *subject, Expr *e, Map *seen) {
    check_any(c, e, NULL);
    Type *t = e->kind == EXPR_NIL ? e->type : check_type(c, e);
    if (t == INVALID || subject->mode == MODE_INVALID)
        return;
    const char *why = e->kind == EXPR_NIL ? NULL : why_impossible(subject->type, t);
    if (map_get(seen, t))
        error_at(e->span, "duplicate case %s in type switch", span_text(e->span));
    else if (why)
        error_at(e->span, "impossible type switch case: %s cannot have dynamic type %s (%s)",
                 operand_string(subject), type_string(t), why);
    map_put(seen, t, e);
}

void check_type_switch(Checker *c, Stmt *s) {
    Expr *name = s->label;
    if (check_value(c, s->x) && !is_interface(s->x->type))
        operand_error(s->x, s->x->span,
                      s->x->type->kind == TYPE_PARAM
                          ? "cannot use type switch on type parameter value %s"
                          : "%s is not an interface",
                      operand_string(s->x));
    if (name && is_blank(name))
        error_at(name->span, "no new variable on left side of :=");
    Map seen = {0};
    bool is_used = !name || is_blank(name) || s->x->mode == MODE_INVALID;
    check_one_default(s);
    FOR_EACH(clause, s->body) {
        FOR_EACH(e, clause->rhs)
            check_case_type(c, s->x, e, &seen);
        open_scope(c);
        if (name) {
            bool is_one_type = clause->rhs.count == 1 && clause->rhs.at[0]->kind != EXPR_NIL;
            clause->object =
                new_object(c, OBJECT_VAR, name, (is_one_type ? clause->rhs.at[0] : s->x)->type);
            declare(c->scope, clause->object);
        }
        FOR_EACH(inner, clause->body)
            check_stmt(c, inner);
        if (name) {
            is_used |= clause->object->is_used;
            clause->object->is_used = true;
        }
        close_scope(c);
    }
    if (!is_used)
        error_at(name->span, "%s declared and not used", name->name);
    s->label = NULL;
}

static bool is_communication(const Stmt *s) {
    const Expr *e = s->kind == STMT_EXPR                          ? s->x
                    : s->kind == STMT_ASSIGN && s->rhs.count == 1 ? s->rhs.at[0]
                                                                  : NULL;
    return s->kind == STMT_SEND || (e && e->kind == EXPR_RECEIVE);
}

void check_select(Checker *c, Stmt *s) {
    check_one_default(s);
    FOR_EACH(clause, s->body) {
        if (clause->init && !is_communication(clause->init))
            error_at(clause->init->span,
                     "select case must be send or receive (possibly with assignment)");
        open_scope(c);
        check_stmt(c, clause->init);
        FOR_EACH(inner, clause->body)
            check_stmt(c, inner);
        close_scope(c);
    }
}
