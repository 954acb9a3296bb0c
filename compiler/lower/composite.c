// composite.c: composite literals.
#include "compiler/lower/lower.h"

enum { MANY_ELEMENTS = 8 }; // more than this are worth copying from static data

static bool is_nested_value(const Expr *e) {
    return e->kind == EXPR_COMPOSITE && !is_flat(e->type);
}

// Static data with no pointer to other static data that could be written.
static bool is_all_constant(const Expr *e) {
    if (e->kind != EXPR_COMPOSITE)
        return e->value;
    bool all = kind_of(e->type) == TYPE_STRUCT || kind_of(e->type) == TYPE_ARRAY;
    FOR_EACH(pair, e->list)
        all = all && is_all_constant(pair->y);
    return all;
}

void pin_elements(Expr *e) {
    FOR_EACH(pair, e->list) {
        if (is_nested_value(pair->y))
            pin_elements(pair->y);
        else if (!pair->y->value)
            pair->y->back_end = pair_of(owned(lower_expr(pair->y)), NULL);
    }
}

void build_composite(Slot zeroed, Expr *e) {
    Expr whole = *e;
    whole.type = zeroed.type; // of a slice literal, its array
    if (e->list.count > MANY_ELEMENTS && is_all_constant(&whole) && is_static(&whole))
        return store(zeroed, load(slot_at(zeroed.type, static_data(static_value(&whole), true))));
    FOR_EACH(pair, e->list) {
        if (is_blank_member(zeroed.type, pair->index))
            lower_expr(pair->y);
        else if (is_nested_value(pair->y))
            build_composite(member_slot(zeroed, pair->index), pair->y);
        else
            store(member_slot(zeroed, pair->index), lower_expr(pair->y));
    }
}

Val make_map(Type *t, Value hint) {
    return hint ? *call_rt_generic("newMapWithHint", t, (Values){&hint, 1, 1})
                : *call_rt("newMap", NULL, 0);
}

// Many entries go through two arrays, so that the code stays small.
static Val lower_map_literal(Expr *e) {
    Type *t = underlying(e->type);
    if (e->list.count <= MANY_ELEMENTS / 2) {
        Val map = scalar(t, make_map(t, NULL).part[0]);
        FOR_EACH(pair, e->list) {
            Val key = lower_expr(pair->x), value = lower_expr(pair->y);
            store(map_insert(map, key), value);
        }
        return map;
    }
    Expr keys = {EXPR_COMPOSITE}, values = {EXPR_COMPOSITE};
    FOR_EACH(pair, e->list) {
        PUSH(keys.list, NEW(Expr, EXPR_PAIR, .y = pair->x, .index = pair_index));
        PUSH(values.list, NEW(Expr, EXPR_PAIR, .y = pair->y, .index = pair_index));
    }
    Slot key_array = allocate(array_of(t->key, e->list.count), false);
    Slot value_array = allocate(array_of(t->elem, e->list.count), false);
    build_composite(key_array, &keys);
    build_composite(value_array, &values);
    Value count = ir_int(e->list.count);
    return *call_rt_generic(
        "mapOf", t,
        (Values){ARGS(key_array.address, count, count, value_array.address, count, count)});
}

Val lower_composite(Expr *e) {
    Type *t = underlying(e->type);
    if (t->kind == TYPE_MAP)
        return lower_map_literal(e);
    Slot slot = t->kind == TYPE_SLICE ? allocate(array_of(t->elem, e->index), e->on_heap)
                                      : allocate(t, false);
    build_composite(slot, e);
    if (t->kind == TYPE_SLICE)
        return (Val){t, {slot.address, ir_int(e->index), ir_int(e->index)}};
    Val value = load(slot);
    value.is_borrowed = false;
    return value;
}
