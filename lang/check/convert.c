// convert.c: Spec, "Conversions".
#include <unistr.h>

#include "lang/check/checker.h"

static bool is_text_slice(Type *t) {
    return t->kind == TYPE_SLICE &&
           (kind_of(t->elem) == TYPE_UINT8 || kind_of(t->elem) == TYPE_INT32);
}

static bool is_address(Type *t) {
    return t->kind == TYPE_POINTER || t->kind == TYPE_UINTPTR;
}

static bool is_convertible(Type *from, Type *to);

static bool is_convertible_for_all(Type *from, Type *to) {
    Type *constraint = constraint_of(from->kind == TYPE_PARAM ? from : to);
    FOR_EACH(term, constraint->terms) {
        if (!(from->kind == TYPE_PARAM ? is_convertible(term.type, to)
                                       : is_convertible(from, term.type)))
            return false;
    }
    return constraint->terms.count > 0;
}

static bool is_convertible(Type *from, Type *to) {
    Type *v = underlying(from), *t = underlying(to);
    if (is_assignable(from, to))
        return true;
    if (v->kind == TYPE_PARAM || t->kind == TYPE_PARAM)
        return is_convertible_for_all(from, to);
    if (without_tags(v) == without_tags(t) || (type_is(v, IS_NUMERIC) && type_is(t, IS_NUMERIC)))
        return true;
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER)
        return without_tags(underlying(v->elem)) == without_tags(underlying(t->elem));
    if (v->kind == TYPE_UNSAFE_POINTER || t->kind == TYPE_UNSAFE_POINTER)
        return is_address(v) || is_address(t);
    if (t->kind == TYPE_STRING)
        return type_is(v, IS_INTEGER) || is_text_slice(v);
    if (v->kind == TYPE_STRING)
        return is_text_slice(t);
    Type *array = t->kind == TYPE_POINTER ? underlying(t->elem) : t;
    return v->kind == TYPE_SLICE && array->kind == TYPE_ARRAY && array->elem == v->elem;
}

static Const *rune_text(const Const *code) {
    uint8_t *bytes = arena_alloc(8);
    int length = const_fits(code, 32, false) ? u8_uctomb(bytes, const_bits(code), 4) : -1;
    return length < 0 ? const_string("\xEF\xBF\xBD", 3) : const_string((char *)bytes, length);
}

static bool convert_constant(Expr *e, Type *t) {
    const Expr *x = e->x;
    e->value =
        type_is(x->type, IS_INTEGER) && type_is(t, IS_STRING) ? rune_text(x->value) : x->value;
    e->type = NULL; // none yet
    e->mode = MODE_CONSTANT;
    return set_type(e, t);
}

// e->x is the operand, and e->type the type to convert it to.
static bool convert(Expr *e) {
    Expr *x = e->x;
    Type *t = e->type;
    if (is_constant(x) && t->kind != TYPE_PARAM && type_is(t, IS_CONSTANT))
        return convert_constant(e, t);
    if (!type_is(x->type, IS_UNTYPED))
        return is_convertible(x->type, t);
    if (set_type(x, t))
        return true;
    if (!is_constant(x) || (type_is(x->type, IS_NUMERIC) && type_is(t, IS_NUMERIC)))
        return false;
    return is_convertible(default_type(x->type), t) && set_type(x, default_type(x->type));
}

void check_conversion(Checker *c, Expr *e) {
    Type *t = check_type(c, e->x);
    if (e->list.count != 1)
        return error_at(e->list.count ? LAST(e->list)->span : e->span, "%s in conversion to %s",
                        e->list.count ? "too many arguments" : "missing argument", type_string(t));
    if (e->has_dots)
        return error_at(e->span, "invalid use of ... in conversion to %s", type_string(t));
    Expr *x = e->list.at[0];
    if (!check_value(c, x))
        return;
    e->kind = EXPR_CONVERT;
    e->x = x;
    e->list = (Exprs){0};
    yields(e, MODE_VALUE, t);
    if (e->mode == MODE_INVALID || convert(e))
        return;
    if (report_shifted_operand(x, t))
        invalid(e);
    else if (is_constant(x) && const_is_integer(x->value) && type_is(t, IS_INTEGER))
        operand_error(e, x->span, "constant %s overflows %s", const_text(x->value), type_string(t));
    else
        operand_error(e, x->span, "cannot convert %s to type %s", operand_string(x),
                      type_string(t));
}
