// index.c: indexing and slicing, with their bounds checks.
#include "compiler/lower/lower.h"

typedef struct {
    Value value, is_signed; // the second is for the panic's text
} Bound;

static Bound lower_bound(Expr *e) {
    return (Bound){as_int64(lower_expr(e)), ir_bool(!type_is(e->type, IS_UNSIGNED))};
}

// The comparison is unsigned, so a negative index fails it too.
static void check_bound(Bound bound, LLVMIntPredicate fails, Value limit, const char *panic) {
    panic_if(compare(fails, bound.value, limit), panic, ARGS(bound.value, limit, bound.is_signed));
}

static Type *element_type(Type *t) {
    return t->kind == TYPE_STRING    ? basic_type(TYPE_UINT8)
           : t->kind == TYPE_POINTER ? underlying(t->elem)->elem
                                     : t->elem;
}

Slot index_slot(Expr *e) {
    Type *t = underlying(e->x->type);
    Val x = t->kind == TYPE_ARRAY ? (Val){t, {lower_slot(e->x).address, ir_int(t->length)}}
                                  : lower_transient(e->x);
    Bound index = lower_bound(e->list.at[0]);
    set_position(e->pos);
    check_bound(index, LLVMIntUGE, x.part[LEN], "panicIndex");
    return element_slot(element_type(t), x.part[DATA], index.value);
}

static Values map_and_key(Val map, Val key) {
    Values args = {0};
    PUSH(args, map.part[0]);
    add_argument(&args, key);
    return args;
}

Val *lower_map_index(Expr *e) {
    Val map = lower_expr(e->x), key = lower_transient(e->list.at[0]);
    Type *elem = underlying(map.type)->elem;
    set_position(e->pos);
    Value found = call_rt_generic("mapFind", map.type, map_and_key(map, key))->part[0];
    Value ok = LLVMBuildIsNotNull(B, found, "");
    Slot result = allocate(elem, false);
    Block next = begin_if(ok);
    store(result, load(slot_at(elem, found)));
    end_if(next);
    return pair_of(load(result), ok);
}

Slot map_insert(Val map, Val key) {
    return slot_at(underlying(map.type)->elem,
                   call_rt_generic("mapInsert", map.type, map_and_key(map, key))->part[0]);
}

Val lower_slice(Expr *e) {
    Type *t = underlying(e->x->type);
    Val x = lower_expr(e->x);
    if (t->kind == TYPE_POINTER)
        x.part[LEN] = ir_int(underlying(t->elem)->length);
    bool has_cap = t->kind == TYPE_SLICE, is_full = e->list.count == 3;
    Value limit = x.part[has_cap ? CAP : LEN];
    Bound bounds[] = {
        {ir_int(0), ir_bool(true)}, {x.part[LEN], ir_bool(true)}, {limit, ir_bool(true)}};
    FOR_EACH(bound, e->list)
        bounds[bound_index] = bound ? lower_bound(bound) : bounds[bound_index];
    Bound low = bounds[0], high = bounds[1], max = bounds[2];

    set_position(e->pos);
    if (t->kind == TYPE_POINTER)
        check_not_nil(x.part[DATA]);
    if (is_full) {
        check_bound(max, LLVMIntUGT, limit, has_cap ? "panicSlice3MaxCap" : "panicSlice3MaxLen");
        check_bound(high, LLVMIntUGT, max.value, "panicSlice3High");
    } else if (e->list.at[1]) {
        check_bound(high, LLVMIntUGT, limit, has_cap ? "panicSliceHighCap" : "panicSliceHighLen");
    }
    if (e->list.at[0])
        check_bound(low, LLVMIntUGT, high.value, is_full ? "panicSlice3Low" : "panicSliceLow");

    // With nothing left, the pointer stays put: past the end lies another object (invariant 5).
    Value length = LLVMBuildNUWSub(B, high.value, low.value, ""),
          capacity = LLVMBuildNUWSub(B, max.value, low.value, "");
    Value skipped = low.value;
    if (e->list.at[0])
        skipped = LLVMBuildSelect(B, LLVMBuildIsNull(B, capacity, ""), ir_int(0), skipped, "");
    return (Val){e->type,
                 {element_address(x.part[DATA], element_type(t), skipped), length, capacity}};
}
