// assignable.c: Spec, "Assignability" and "Representability": how a value comes by its type.
#include "lang/check/checker.h"

// The value that the constant has as a t, a basic type; NULL if it has none.
static Const *represent(Const *value, Type *t) {
    if (value->kind != CONST_NUMBER)
        return type_is(t, value->kind == CONST_BOOL ? IS_BOOLEAN : IS_STRING) ? value : NULL;
    if (type_is(t, IS_FLOAT))
        return const_rounded(value, 8 * (int)size_of(t));
    return type_is(t, IS_INTEGER) &&
                   const_fits(value, 8 * (int)size_of(t), !type_is(t, IS_UNSIGNED))
               ? value
               : NULL;
}

static bool set_constant_type(Expr *e, Type *t) {
    Types types = possible_types(t);
    Const *value = NULL;
    FOR_EACH(each, types) {
        value = represent(e->value, each);
        if (!value)
            return false;
    }
    if (value && t->kind == TYPE_PARAM)
        e->mode = MODE_VALUE; // it keeps its exact value, for each instance to round
    else if (value)
        e->value = value;
    return value;
}

static bool set_operand_types(Expr *e, Type *t) {
    if (type_is(e->type, IS_BOOLEAN) ? !type_is(t, IS_BOOLEAN) : !type_is(t, IS_NUMERIC))
        return false;
    if (e->kind == EXPR_UNARY)
        return set_type(e->x, t);
    if (e->kind != EXPR_BINARY || op_is_comparison(e->op))
        return true;
    if (op_is_shift(e->op))
        return type_is(t, IS_INTEGER) && set_type(e->x, t);
    return set_type(e->x, t) && set_type(e->y, t);
}

bool set_type(Expr *e, Type *t) {
    if (e->type == t)
        return true;
    if (e->kind != EXPR_NIL && is_interface(t)) {
        if (underlying(t)->fields.count > 0 || !set_type(e, default_type(e->type)))
            return false;
        wrap_conversion(e, t);
        return true;
    }
    bool fits = e->kind == EXPR_NIL ? has_nil(t)
                : is_constant(e)    ? set_constant_type(e, t)
                                    : set_operand_types(e, t);
    if (fits)
        e->type = t;
    return fits;
}

bool settle(Expr *e) {
    return assign_to(NULL, e, NULL, "expression");
}

void wrap_conversion(Expr *e, Type *t) {
    if (e->type != t)
        *e = (Expr){EXPR_CONVERT,       MODE_VALUE, e->span, e->pos, .x = arena_copy(e, sizeof *e),
                    .is_checked = true, .type = t};
}

bool is_assignable(Type *from, Type *to) {
    Type *v = underlying(from), *t = underlying(to);
    if (from == to || v == INVALID || t == INVALID)
        return true;
    bool one_is_unnamed = !has_name(from) || !has_name(to);
    if (t->kind == TYPE_INTERFACE)
        return !why_not_implements(from, to);
    if (v->kind != TYPE_PARAM && t->kind != TYPE_PARAM)
        return one_is_unnamed && (v == t || (v->kind == TYPE_CHAN && t->kind == TYPE_CHAN &&
                                             v->dir == CHAN_BOTH && v->elem == t->elem));
    Types types = possible_types(v->kind == TYPE_PARAM ? from : to);
    FOR_EACH(each, types) {
        if (!(v->kind == TYPE_PARAM ? is_assignable(each, to) : is_assignable(from, each)))
            return false;
    }
    return one_is_unnamed && types.count > 0;
}

// The untyped left operand of a shift that is not constant, if e has one.
static Expr *shifted_operand(Expr *e) {
    if (is_constant(e) || !type_is(e->type, IS_NUMERIC) || !type_is(e->type, IS_UNTYPED) || !e->x)
        return NULL;
    if (e->kind == EXPR_BINARY && op_is_shift(e->op))
        return e->x;
    Expr *left = shifted_operand(e->x);
    return left || !e->y ? left : shifted_operand(e->y);
}

bool report_shifted_operand(Expr *e, Type *t) {
    Expr *x = shifted_operand(e);
    t = is_interface(t) ? default_type(e->type) : t;
    if (!x || !type_is(t, IS_FLOAT | IS_STRING))
        return false;
    operand_error(e, x->span, "invalid operation: shifted operand %s (type %s) must be integer",
                  span_text(x->span), type_string(t));
    return true;
}

static const char *why_not_assignable(const Expr *e, Type *t) {
    if (is_constant(e) && type_is(e->type, IS_UNTYPED) && type_is(e->type, IS_NUMERIC) &&
        type_is(t, IS_NUMERIC))
        return const_is_integer(e->value) || type_is(t, IS_FLOAT) ? " (overflows)" : " (truncated)";
    Type *from = default_type(e->type);
    const char *why = is_interface(t) ? why_not_implements(from, t) : NULL;
    if (why)
        return arena_printf(": %s does not implement %s (%s)", type_string(from), type_string(t),
                            why);
    return is_interface(from) && !why_not_implements(t, from) ? ": need type assertion" : "";
}

bool assign_to(Checker *c, Expr *e, Type *t, const char *context) {
    if (e->mode == MODE_INVALID || (t && kind_of(t) == TYPE_INVALID))
        return false;
    bool can_infer = is_generic_func(e) && t && kind_of(t) == TYPE_FUNC;
    if (can_infer ? !infer_call(c, NULL, types_of(t), exprs_of(e), e->span)
                  : !must_be_instance(c, e))
        return invalid(e);
    if (!t && e->type->kind == TYPE_UNTYPED_NIL)
        return operand_error(e, e->span, "use of untyped nil in %s", context);
    t = t ? t : default_type(e->type);
    if (type_is(e->type, IS_UNTYPED) ? set_type(e, t) : is_assignable(e->type, t)) {
        wrap_conversion(e, t);
        return true;
    }
    if (report_shifted_operand(e, t))
        return false;
    error_at(e->span, "cannot use %s as %s value in %s%s", operand_string(e), type_string(t),
             context, why_not_assignable(e, t));
    if (!type_is(e->type, IS_UNTYPED))
        hint_mismatch(e->type, t);
    return invalid(e);
}
