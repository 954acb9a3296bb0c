// assignment.c: Spec, "Assignment statements", "Variable declarations", "Short variable
// declarations" and "Return statements". Once checked, both sides have the same length.
#include <string.h>

#include "lang/check/checker.h"

static bool all_valid(Exprs list) {
    FOR_EACH(e, list) {
        if (e->mode == MODE_INVALID)
            return false;
    }
    return true;
}

// Checks the right side. False if it does not give one value for each name on the left.
static bool check_right_side(Checker *c, Stmt *s) {
    Expr *first = s->rhs.at[0];
    bool is_alone = s->rhs.count == 1;
    s->rhs = check_values(c, s->rhs);
    if (s->lhs.count == 2 && s->rhs.count == 1 && first->mode != MODE_INVALID &&
        (first->mode == MODE_MAP_ELEMENT || first->kind == EXPR_ASSERT ||
         first->kind == EXPR_RECEIVE)) {
        Types pair = types_of(first->type);
        PUSH(pair, basic_type(TYPE_BOOL));
        first->type = tuple_of(pair);
        s->rhs = spread(first);
        s->rhs.at[1]->type = basic_type(TYPE_UNTYPED_BOOL);
    }
    if (s->lhs.count == s->rhs.count)
        return true;
    if (all_valid(s->rhs))
        error_at(first->span, "assignment mismatch: %s but %s%s", counted(s->lhs.count, "variable"),
                 is_alone && first->kind == EXPR_CALL
                     ? arena_printf("%s returns ", span_text(first->x->span))
                     : "",
                 counted(s->rhs.count, "value"));
    return false;
}

// Returns the type that e takes, or NULL for the blank identifier, which takes any.
static Type *check_target(Checker *c, Expr *e) {
    if (is_blank(e))
        return NULL;
    Object *variable = e->kind == EXPR_NAME ? scope_find(c->scope, e->name) : NULL;
    bool was_used = variable && variable->is_used;
    if (!check_value(c, e)) {
        if (e->kind == EXPR_NAME && !variable)
            error_hint("to declare %s, write := for =", e->name);
        return INVALID;
    }
    if (variable && variable->kind == OBJECT_VAR) {
        variable->is_used = was_used; // to assign is not to use
        variable->is_assigned = true;
    }
    if (e->mode == MODE_VARIABLE || e->mode == MODE_MAP_ELEMENT)
        return e->type;
    if (e->kind == EXPR_SELECTOR && e->x->mode == MODE_MAP_ELEMENT)
        error_at(e->span, "cannot assign to struct field %s in map", span_text(e->span));
    else
        error_at(e->span, "cannot assign to %s (neither addressable nor a map index expression)",
                 span_text(e->span));
    return INVALID;
}

static void initialise(Checker *c, Expr *name, Expr *value, const char *context) {
    Object *variable = name->object;
    bool is_valid = value && assign_to(c, value, variable->type, context);
    if (!variable->type)
        variable->type = is_valid ? value->type : INVALID;
    variable->is_used |= !is_valid;
    name->type = variable->type;
}

void check_var_spec(Checker *c, Stmt *spec) {
    Type *t = spec->x ? check_type(c, spec->x) : NULL;
    spec->kind = STMT_ASSIGN;
    spec->defines = true;
    spec->x = NULL;
    FOR_EACH(name, spec->lhs)
        name->type = name->object->type = t;
    if (spec->rhs.count == 0)
        return;
    bool is_paired = spec->rhs.count == 1 || spec->rhs.count == spec->lhs.count;
    if (is_paired) {
        is_paired = check_right_side(c, spec);
    } else {
        check_values(c, spec->rhs);
        check_init_counts(spec);
    }
    FOR_EACH(name, spec->lhs)
        initialise(c, name, is_paired ? spec->rhs.at[name_index] : NULL, "variable declaration");
}

static void check_definition(Checker *c, Stmt *s) {
    int errors_before = error_count();
    bool is_paired = check_right_side(c, s), any_new = false;
    Map seen = {0};
    FOR_EACH(name, s->lhs) {
        Expr *value = is_paired ? s->rhs.at[name_index] : NULL;
        if (name->kind != EXPR_NAME || name->parenthesized) {
            error_at(name->span, "non-name %s on left side of :=", span_text(name->span));
            use_names(c, name);
        } else if (map_get(&seen, name->name) && !is_blank(name)) {
            error_at(name->span, "%s repeated on left side of :=", name->name);
        } else if (is_blank(name) || map_get(&c->scope->names, name->name)) {
            Type *t = check_target(c, name);
            if (value)
                assign_to(c, value, t, "assignment");
        } else {
            map_put(&seen, name->name, name);
            declare(c->scope, new_object(c, OBJECT_VAR, name, NULL));
            initialise(c, name, value, "assignment");
            any_new = true;
        }
        if (name->kind == EXPR_NAME)
            map_put(&seen, name->name, name);
    }
    if (!any_new && error_count() == errors_before) {
        error_at(s->span, "no new variables on left side of :=");
        error_hint("to assign to a variable that exists, write =");
    }
}

void check_assignment(Checker *c, Stmt *s) {
    if (s->defines)
        return check_definition(c, s);
    Types targets = {0};
    FOR_EACH(e, s->lhs)
        PUSH(targets, check_target(c, e));
    bool is_paired = s->rhs.at[0]->is_checked || check_right_side(c, s);
    FOR_EACH(e, s->lhs) {
        if (!is_paired || !assign_to(c, s->rhs.at[e_index], targets.at[e_index], "assignment"))
            use_names(c, e);
    }
}

void check_update(Checker *c, Stmt *s) {
    Expr *target = s->lhs.at[0];
    Type *t = check_target(c, target);
    use_names(c, target);
    if (!check_value(c, s->rhs.at[0]) || t == INVALID)
        return;
    if (!t)
        error_at(target->span, "cannot use _ as value or type");
    else if (s->is_step && !type_is(t, IS_NUMERIC))
        error_at(s->span, "invalid operation: %s (non-numeric type %s)", span_text(s->span),
                 type_string(t));
    else
        apply_binary(new_operation(s->span, s->span, s->op, target, s->rhs.at[0]));
}

void check_return(Checker *c, Stmt *s) {
    Objects results = c->func->results;
    Exprs named = c->func->signature->y->list;
    if (s->rhs.count == 0 && named.count > 0 && named.at[0]->list.count > 0) {
        FOR_EACH(result, results) {
            if (strcmp(result->name, "_") != 0 && scope_find(c->scope, result->name) != result)
                error_at(s->span, "result parameter %s not in scope at return", result->name);
        }
        return;
    }
    s->rhs = check_values(c, s->rhs);
    if (s->rhs.count == results.count) {
        FOR_EACH(value, s->rhs)
            assign_to(c, value, results.at[value_index]->type, "return statement");
    } else if (all_valid(s->rhs)) {
        bool too_many = s->rhs.count > results.count;
        error_at(too_many ? s->rhs.at[results.count]->span : s->span, "%s return values",
                 too_many ? "too many" : "not enough");
        error_hint("the function returns %s",
                   results.count ? type_string(tuple_of(c->func->type->results)) : "nothing");
    }
}
