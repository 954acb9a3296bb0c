// index.c: Spec, "Index expressions" and "Slice expressions". x[y] also instantiates a generic x.
#include "lang/check/checker.h"

int64_t check_index_value(Checker *c, Expr *e, int64_t limit) {
    if ((!e->is_checked && !check_value(c, e)) || e->mode == MODE_INVALID)
        return -1;
    if (type_is(e->type, IS_UNTYPED) && !assign_to(c, e, basic_type(TYPE_INT), "index"))
        return -1;
    if (!type_is(e->type, IS_INTEGER))
        operand_error(e, e->span, "invalid argument: index %s must be integer", operand_string(e));
    else if (!is_constant(e))
        return -1;
    else if (const_sign(e->value) < 0)
        operand_error(e, e->span, "invalid argument: index %s must not be negative",
                      operand_string(e));
    else if (!const_fits(e->value, 64, true))
        operand_error(e, e->span, "invalid argument: index %s overflows int", operand_string(e));
    else if (limit >= 0 && (int64_t)const_bits(e->value) >= limit)
        operand_error(e, e->span, "invalid argument: index %s out of bounds [0:%ld]",
                      const_text(e->value), limit);
    else
        return (int64_t)const_bits(e->value);
    return -1;
}

// Makes e the generic function's name, with its written type arguments in `list`.
static void apply_type_args(Checker *c, Expr *e) {
    Object *generic = e->x->object;
    FOR_EACH(arg, e->list) {
        if (check_type(c, arg) == INVALID)
            return;
    }
    if (e->list.count > generic->type_params.count || e->x->list.count > 0)
        return error_at(LAST(e->list)->span, "got %d type arguments but want %d", e->list.count,
                        generic->type_params.count);
    e->kind = EXPR_NAME;
    e->name = generic->name;
    e->object = generic;
    e->x = NULL;
    yields(e, MODE_VALUE, generic->type);
    if (e->list.count == generic->type_params.count)
        infer_call(c, e, (Types){0}, (Exprs){0}, e->span);
}

// What indexing gives.
typedef struct {
    Mode mode;
    Type *elem, *key;
    int64_t length; // -1 unless constant
} Indexed;

static Indexed index_into(const Expr *x, Type *t) {
    if (type_is(t, IS_STRING))
        return (Indexed){MODE_VALUE, basic_type(TYPE_UINT8), NULL,
                         is_constant(x) ? (int64_t)x->value->length : -1};
    if (t->kind == TYPE_POINTER && kind_of(t->elem) == TYPE_ARRAY)
        return (Indexed){MODE_VARIABLE, underlying(t->elem)->elem, NULL,
                         underlying(t->elem)->length};
    if (t->kind == TYPE_ARRAY)
        return (Indexed){x->mode == MODE_VARIABLE ? MODE_VARIABLE : MODE_VALUE, t->elem, NULL,
                         t->length};
    if (t->kind == TYPE_SLICE || t->kind == TYPE_MAP)
        return (Indexed){t->key ? MODE_MAP_ELEMENT : MODE_VARIABLE, t->elem, t->key, -1};
    return (Indexed){0};
}

// All the types that x may have must agree.
static Indexed common_indexing(const Expr *x) {
    Indexed common = {0};
    Types types = possible_types(x->type);
    FOR_EACH(t, types) {
        Indexed each = index_into(x, t);
        if (t_index == 0)
            common = each;
        if (each.elem != common.elem || each.key != common.key)
            return (Indexed){0};
        if (each.mode == MODE_VALUE)
            common.mode = MODE_VALUE;
        if (each.length >= 0 && (common.length < 0 || each.length < common.length))
            common.length = each.length;
    }
    return common;
}

void check_index(Checker *c, Expr *e) {
    check_any(c, e->x, NULL);
    if (e->x->mode == MODE_TYPE)
        return instantiate_type(c, e);
    if (is_generic_func(e->x))
        return apply_type_args(c, e);
    if (!must_be_value(e->x))
        return;
    Indexed result = common_indexing(e->x);
    if (!result.elem)
        return error_at(e->x->span, "cannot index %s", operand_string(e->x));
    if (e->list.count > 1)
        return error_at(e->list.at[1]->span, "invalid operation: more than one index");
    settle(e->x);
    Expr *index = e->list.at[0];
    if (!result.key)
        check_index_value(c, index, result.length);
    else if (check_value(c, index))
        assign_to(c, index, result.key, "map index");
    yields(e, result.mode, result.elem);
}

bool is_bytes(Type *t) {
    Types types = possible_types(t);
    FOR_EACH(each, types) {
        if (!type_is(each, IS_STRING) &&
            !(each->kind == TYPE_SLICE && each->elem == basic_type(TYPE_UINT8)))
            return false;
    }
    return types.count > 0;
}

void check_slice(Checker *c, Expr *e) {
    if (!check_value(c, e->x) || (is_constant(e->x) && !settle(e->x)))
        return;
    Expr *x = e->x;
    Type *t = core_type(x->type);
    if (t == INVALID && is_bytes(x->type))
        t = basic_type(TYPE_STRING);
    Indexed whole = index_into(x, t);
    if (!whole.elem || whole.key)
        return error_at(x->span, "cannot slice %s", operand_string(x));
    if (t->kind == TYPE_STRING && e->list.count == 3)
        return error_at(e->span, "invalid operation: 3-index slice of string");
    if (t->kind == TYPE_ARRAY && x->mode != MODE_VARIABLE)
        return error_at(x->span, "cannot slice unaddressable value %s", operand_string(x));

    int64_t highest = 0;
    FOR_EACH(bound, e->list) {
        int64_t n =
            bound ? check_index_value(c, bound, whole.length < 0 ? -1 : whole.length + 1) : -1;
        if (bound && n >= 0 && n < highest)
            error_at(bound->span, "invalid slice indices: %ld < %ld", n, highest);
        highest = n > highest ? n : highest;
    }
    yields(e, MODE_VALUE,
           t->kind == TYPE_STRING || t->kind == TYPE_SLICE ? x->type : slice_of(whole.elem));
}
