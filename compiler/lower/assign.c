// assign.c: assignments. Spec: first the operands on the left and the values on the right are
// evaluated, and then the assignments are made, from left to right.
#include "compiler/lower/lower.h"

// Evaluates the operands of the target e, but does not yet index or follow them.
static void pin_operands(Expr *e) {
    if (e->kind != EXPR_SELECTOR && e->kind != EXPR_INDEX && e->kind != EXPR_DEREF)
        return;
    if (e->kind == EXPR_SELECTOR || (e->kind == EXPR_INDEX && kind_of(e->x->type) == TYPE_ARRAY))
        pin_operands(e->x);
    else
        e->x->back_end = pair_of(lower_expr(e->x), NULL);
    FOR_EACH(index, e->list)
        index->back_end = pair_of(owned(lower_expr(index)), NULL);
}

static Slot target_slot(Expr *e) {
    if (e->declares)
        declare_variable(e->variable);
    if (e->kind != EXPR_INDEX || kind_of(e->x->type) != TYPE_MAP)
        return lower_slot(e);
    Val map = lower_expr(e->x), key = lower_expr(e->list.at[0]);
    set_position(e->pos);
    return map_insert(map, key);
}

void assign(Expr *target, Val v) {
    if (!is_blank(target))
        store(target_slot(target), v);
}

static void hoist_operands(Stmt *s) {
    FOR_EACH(e, s->lhs)
        hoist(e);
    FOR_EACH(e, s->rhs)
        hoist(e);
}

// A temporary would cost a copy, and its size in each frame of a recursion.
static bool is_large_literal(const Expr *e) {
    enum { LARGE_SIZE = 1024 };
    return e->kind == EXPR_COMPOSITE && size_of(e->type) >= LARGE_SIZE;
}

static void assign_in_place(Expr *target, Expr *literal) {
    pin_elements(literal); // they may read the target, or panic
    Slot slot = target_slot(target);
    instrument_access(slot, true);
    store_zero(slot);
    build_composite(slot, literal);
}

void lower_assignment(Stmt *s) {
    hoist_operands(s);
    if (s->rhs.count == 0) {
        FOR_EACH(e, s->lhs)
            declare_variable(e->variable);
        return;
    }
    Expr *first = s->lhs.at[0], *value = s->rhs.at[0];
    if (s->lhs.count == 1 && first->declares && value->kind == EXPR_COMPOSITE &&
        !is_flat(value->type))
        return build_composite(target_slot(first),
                               value); // in place, since nothing else can see it
    if (s->lhs.count == 1 && !is_blank(first) && is_large_literal(value))
        return assign_in_place(first, value);
    if (s->lhs.count == 1)
        return assign(first, lower_expr(value));
    LIST(Val) values = {0};
    FOR_EACH(e, s->lhs)
        pin_operands(e);
    FOR_EACH(e, s->rhs)
        PUSH(values, owned(lower_expr(e)));
    FOR_EACH(e, s->lhs)
        assign(e, values.at[e_index]);
}

void lower_update(Stmt *s) {
    hoist_operands(s);
    Expr *target = s->lhs.at[0];
    Val operand = lower_expr(s->rhs.at[0]);
    if (s->op == OP_DIV || s->op == OP_REM || op_is_shift(s->op)) // panic before a map gains a key
        apply_operator(s->op, zero_value(target->type), operand);
    Slot slot = target_slot(target);
    store(slot, apply_operator(s->op, load(slot), operand));
}
