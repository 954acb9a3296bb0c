// expr.c: the order of evaluation, and the way to each kind of expression.
//
// The spec orders only calls, receives and logical operators. Programs nevertheless show what Go's
// own compiler does with the rest, so we do the same: in a statement, those (and a few others) are
// "hoisted", to run first, from left to right. Only then are variables read.
#include "compiler/lower/lower.h"

static bool is_logical(const Expr *e) {
    return e->kind == EXPR_BINARY && (e->op == OP_AND_AND || e->op == OP_OR_OR);
}

static void hoist_child(Expr *e, void *unused) {
    (void)unused;
    hoist(e);
}

void hoist(Expr *e) {
    if (!e || e->back_end || e->value)
        return;
    if (!is_logical(e))
        visit_expr_children(e, &(Visitor){hoist_child});
    if (is_logical(e) || e->kind == EXPR_CALL || e->kind == EXPR_BUILTIN ||
        e->kind == EXPR_RECEIVE || e->kind == EXPR_SLICE || e->kind == EXPR_ASSERT)
        lower_values(e);
}

Val evaluate(Expr *e) {
    hoist(e);
    return lower_expr(e);
}

Val *pair_of(Val value, Value ok) {
    return arena_copy((Val[]){value, scalar(basic_type(TYPE_BOOL), ok)}, 2 * sizeof value);
}

static bool is_in_memory(const Expr *e) {
    if (e->kind == EXPR_SELECTOR || (e->kind == EXPR_INDEX && kind_of(e->x->type) == TYPE_ARRAY))
        return e->kind == EXPR_INDEX || is_in_memory(e->x);
    return e->kind == EXPR_LOCAL || e->kind == EXPR_DEREF ||
           (e->kind == EXPR_NAME && e->object->kind == OBJECT_VAR) ||
           (e->kind == EXPR_INDEX && kind_of(e->x->type) != TYPE_MAP);
}

// A scalar that goroutines plainly share is read and written as the program says, so that a race
// in a lecture shows up as one.
static Slot global_slot(Object *variable) {
    bool is_racy =
        variable->is_assigned && lowering.is_concurrent && !variable->package->is_library;
    return (Slot){variable->type, global_address(variable), "variable",
                  is_racy && type_is(variable->type, IS_NUMERIC | IS_BOOLEAN)};
}

static Slot find_slot(Expr *e) {
    if (!is_in_memory(e))
        return spill(lower_expr(e));
    if (e->kind == EXPR_LOCAL)
        return variable_slot(e->variable);
    if (e->kind == EXPR_NAME)
        return global_slot(e->object);
    if (e->kind == EXPR_SELECTOR)
        return member_slot(lower_slot(e->x), e->index);
    if (e->kind == EXPR_INDEX)
        return index_slot(e);
    Value pointer = lower_expr(e->x).part[0];
    set_position(e->pos);
    check_not_nil(pointer);
    return slot_at(e->type, pointer);
}

Slot lower_slot(Expr *e) {
    Slot slot = find_slot(e);
    slot.span = e->span;
    return slot;
}

static Val lower_address(Expr *e) {
    if (e->x->kind != EXPR_COMPOSITE)
        return scalar(e->type, lower_slot(e->x).address);
    if (!is_flat(e->x->type)) {
        Slot slot = allocate(e->x->type, e->on_heap);
        build_composite(slot, e->x);
        return scalar(e->type, slot.address);
    }
    Val value = lower_expr(e->x);
    set_position(e->pos);
    Slot slot = allocate(value.type, e->on_heap);
    store(slot, value);
    return scalar(e->type, slot.address);
}

static Val lower_single(Expr *e) {
    switch (e->kind) {
    case EXPR_NAME:
        return scalar(e->type, function_value(function_of(e->object)));
    case EXPR_NIL:
        return zero_value(e->type);
    case EXPR_FUNC:
        return lower_closure(e);
    case EXPR_COMPOSITE:
        return lower_composite(e);
    case EXPR_SELECTOR:
        return member_of(lower_expr(e->x), e->index);
    case EXPR_SLICE:
        return lower_slice(e);
    case EXPR_BUILTIN:
        return lower_builtin(e);
    case EXPR_CONVERT:
        return lower_conversion(e);
    case EXPR_RESULT:
        return lower_values(e->x)[e->index];
    case EXPR_UNBOX:
        return from_word(e->type, lower_expr(e->x).part[0]);
    case EXPR_NOT_NIL: {
        Val interface = lower_expr(e->x);
        check_not_nil(interface.part[TAB]);
        return interface;
    }
    case EXPR_ADDRESS:
        return lower_address(e);
    case EXPR_UNARY:
        return lower_unary(e);
    case EXPR_BINARY:
        return lower_binary(e);
    default:
        internal_error("%s: cannot lower this expression", place_string(e->pos));
    }
}

// The values are kept in the node, since hoisting and tuples come back for them.
Val *lower_values(Expr *e) {
    if (e->back_end)
        return e->back_end;
    if (e->kind == EXPR_CALL)
        return e->back_end = lower_call(e);
    if (e->kind == EXPR_ASSERT)
        return e->back_end = lower_assertion(e);
    if (e->kind == EXPR_INDEX)
        return e->back_end = lower_map_index(e);
    if (e->kind != EXPR_RECEIVE)
        return e->back_end = pair_of(lower_single(e), NULL);
    Val channel = lower_expr(e->x);
    set_position(e->pos);
    return e->back_end = receive(channel);
}

Val lower_expr(Expr *e) {
    if (e->value)
        return constant_value(e->type, e->value);
    if (!e->back_end && is_in_memory(e))
        return load(lower_slot(e));
    Val v = *lower_values(e);
    v.type = e->type;
    return v;
}
