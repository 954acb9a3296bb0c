// compare.c: equality, order and hashing. Large values are left to package rt.
#include <string.h>

#include "compiler/lower/lower.h"

static Value equal(Val x, Val y);

static int64_t member_count(Type *t) {
    return size_of(t) == 0 ? 0 : t->kind == TYPE_STRUCT ? t->fields.count : t->length;
}

bool is_blank_member(Type *t, int64_t i) {
    t = underlying(t);
    return t->kind == TYPE_STRUCT && strcmp(t->fields.at[i].name, "_") == 0;
}

// A series of tests that stops at the first to fail, since a later one may panic.
typedef struct {
    Slot result;
    Block done;
} Conjunction;

static Conjunction begin_conjunction(void) {
    return (Conjunction){allocate(basic_type(TYPE_BOOL), false), new_block_named("compared")};
}

static void require(Conjunction all, Value condition) {
    Block next = new_block_named("equal");
    LLVMBuildCondBr(B, condition, next, all.done);
    continue_in(next);
}

static Value end_conjunction(Conjunction all) {
    store(all.result, scalar(all.result.type, ir_bool(true)));
    continue_in(all.done);
    return load(all.result).part[0];
}

static Value equal_bytes(Value p, Value q, Value size) {
    return LLVMBuildIsNull(B, call_memcmp(p, q, size), "");
}

static Value equal_in_parts(Val x, Val y) {
    Type *t = underlying(x.type);
    Conjunction all = begin_conjunction();
    if (t->kind == TYPE_STRING) {
        require(all, compare(LLVMIntEQ, x.part[LEN], y.part[LEN]));
        require(all, equal_bytes(x.part[DATA], y.part[DATA],
                                 (LLVMIsConstant(x.part[LEN]) ? x : y).part[LEN]));
    }
    for (int64_t i = 0; t->kind != TYPE_STRING && i < member_count(t); i++) {
        if (!is_blank_member(t, i))
            require(all, equal(member_of(x, i), member_of(y, i)));
    }
    return end_conjunction(all);
}

static Value equal(Val x, Val y) {
    Type *t = underlying(x.type);
    if (!is_flat(t) && is_plain(t))
        return equal_bytes(x.part[0], y.part[0], ir_int(size_of(t)));
    if (!is_flat(t))
        return call_rt("equalValues", ARGS(descriptor_of(t), x.part[0], y.part[0]))->part[0];
    if (t->kind == TYPE_INTERFACE)
        return call_rt("equalInterfaces",
                       ARGS(dynamic_type(x), x.part[WORD], dynamic_type(y), y.part[WORD]))
            ->part[0];
    if (t->kind == TYPE_STRING || t->kind == TYPE_STRUCT || t->kind == TYPE_ARRAY)
        return equal_in_parts(x, y);
    if (type_is(t, IS_FLOAT))
        return LLVMBuildFCmp(B, LLVMRealOEQ, x.part[0], y.part[0], "");
    return compare(LLVMIntEQ, x.part[0], y.part[0]);
}

Value compare_values(Op op, Val x, Val y) {
    static const LLVMRealPredicate floats[] = {LLVMRealOLT, LLVMRealOLE, LLVMRealOGT, LLVMRealOGE};
    static const LLVMIntPredicate with_sign[] = {LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE};
    static const LLVMIntPredicate without_sign[] = {LLVMIntULT, LLVMIntULE, LLVMIntUGT, LLVMIntUGE};
    if (op == OP_EQ || op == OP_NE)
        return op == OP_EQ ? equal(x, y) : LLVMBuildNot(B, equal(x, y), "");
    if (type_is(x.type, IS_FLOAT))
        return LLVMBuildFCmp(B, floats[op - OP_LT], x.part[0], y.part[0], "");
    if (!type_is(x.type, IS_STRING))
        return compare((type_is(x.type, IS_UNSIGNED) ? without_sign : with_sign)[op - OP_LT],
                       x.part[0], y.part[0]);
    Val *order =
        call_rt("compareStrings", ARGS(x.part[DATA], x.part[LEN], y.part[DATA], y.part[LEN]));
    return compare(with_sign[op - OP_LT], order->part[0], ir_int(0));
}

Value lower_comparison(Expr *e) {
    Val x = lower_transient(e->x), y = lower_transient(e->y);
    set_position(e->pos);
    if (e->x->kind == EXPR_NIL || e->y->kind == EXPR_NIL)
        return compare(e->op == OP_EQ ? LLVMIntEQ : LLVMIntNE, x.part[0], y.part[0]);
    return compare_values(e->op, x, y);
}

Value hash_of(Val key, Value seed) {
    Type *t = underlying(key.type);
    Value first = key.part[0];
    if (!is_flat(t) && is_plain(t))
        return call_rt("hashBytes", ARGS(first, ir_int(size_of(t)), seed))->part[0];
    if (!is_flat(t))
        return call_rt("hashValue", ARGS(descriptor_of(t), first, seed))->part[0];
    if (t->kind == TYPE_STRING)
        return call_rt("hashBytes", ARGS(first, key.part[LEN], seed))->part[0];
    if (t->kind == TYPE_INTERFACE)
        return call_rt("hashInterface", ARGS(dynamic_type(key), key.part[WORD], seed))->part[0];
    if (type_is(t, IS_FLOAT))
        return call_rt("hashFloat", ARGS(LLVMBuildFPCast(B, first, LLVMDoubleType(), ""), seed))
            ->part[0];
    if (t->kind != TYPE_STRUCT && t->kind != TYPE_ARRAY)
        return call_rt("hashWord",
                       ARGS(has_pointers(t) ? LLVMBuildPtrToInt(B, first, I64, "") : as_int64(key),
                            seed))
            ->part[0];
    for (int64_t i = 0; i < member_count(t); i++)
        seed = is_blank_member(t, i) ? seed : hash_of(member_of(key, i), seed);
    return seed;
}
