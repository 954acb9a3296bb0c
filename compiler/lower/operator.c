// operator.c: arithmetic and logic. Each operation is defined for all operands, as in Go.
#include "compiler/lower/lower.h"

Val lower_unary(Expr *e) {
    Val x = lower_expr(e->x);
    if (e->op == OP_SUB)
        x.part[0] = (type_is(x.type, IS_FLOAT) ? LLVMBuildFNeg : LLVMBuildNeg)(B, x.part[0], "");
    else if (e->op != OP_ADD)
        x.part[0] = LLVMBuildNot(B, x.part[0], "");
    return x;
}

static Value choose(Value condition, Value then, Value otherwise) {
    return LLVMBuildSelect(B, condition, then, otherwise, "");
}

// LLVM leaves a shift by the width or more undefined.
static Value shift(Op op, Val x, Val y) {
    LLVMTypeRef type = LLVMTypeOf(x.part[0]);
    Value count = as_int64(y), last = ir_int(LLVMGetIntTypeWidth(type) - 1);
    if (!type_is(y.type, IS_UNSIGNED))
        panic_if(compare(LLVMIntSLT, count, ir_int(0)), "panicShift", NULL, 0);
    Value is_small = compare(LLVMIntULE, count, last);
    if (op == OP_SHR && !type_is(x.type, IS_UNSIGNED))
        return LLVMBuildAShr(
            B, x.part[0], LLVMBuildIntCast2(B, choose(is_small, count, last), type, false, ""), "");
    Value shifted = LLVMBuildBinOp(B, op == OP_SHL ? LLVMShl : LLVMLShr, x.part[0],
                                   LLVMBuildIntCast2(B, count, type, false, ""), "");
    return choose(is_small, shifted, LLVMConstNull(type));
}

// The least integer over -1 wraps in Go, and traps in the processor.
static Value divide(Op op, Type *t, Value x, Value y) {
    panic_if(LLVMBuildIsNull(B, y, ""), "panicDivide", NULL, 0);
    if (type_is(t, IS_UNSIGNED))
        return LLVMBuildBinOp(B, op == OP_DIV ? LLVMUDiv : LLVMURem, x, y, "");
    LLVMOpcode code = op == OP_DIV ? LLVMSDiv : LLVMSRem;
    Value is_minus_one = compare(LLVMIntEQ, y, LLVMConstAllOnes(LLVMTypeOf(y)));
    if (is_minus_one == ir_bool(false))
        return LLVMBuildBinOp(B, code, x, y, "");
    Slot result = temporary(t);
    Block otherwise = begin_unlikely_if(is_minus_one);
    store(result, scalar(t, op == OP_DIV ? LLVMBuildNeg(B, x, "") : LLVMConstNull(LLVMTypeOf(x))));
    Block join = begin_else(otherwise);
    store(result, scalar(t, LLVMBuildBinOp(B, code, x, y, "")));
    end_if(join);
    return load(result).part[0];
}

Val apply_operator(Op op, Val x, Val y) {
    static const LLVMOpcode on_floats[] = {LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv};
    static const LLVMOpcode on_integers[] = {
        [OP_ADD] = LLVMAdd, [OP_SUB] = LLVMSub, [OP_MUL] = LLVMMul,    [OP_AND] = LLVMAnd,
        [OP_OR] = LLVMOr,   [OP_XOR] = LLVMXor, [OP_AND_NOT] = LLVMAnd};
    Value a = x.part[0], b = y.part[0];
    if (type_is(x.type, IS_STRING))
        return *call_rt("concat2", ARGS(a, x.part[LEN], b, y.part[LEN]));
    if (type_is(x.type, IS_FLOAT))
        return scalar(x.type, LLVMBuildBinOp(B, on_floats[op], a, b, ""));
    if (op_is_shift(op))
        return scalar(x.type, shift(op, x, y));
    if (op == OP_DIV || op == OP_REM)
        return scalar(x.type, divide(op, x.type, a, b));
    return scalar(x.type, LLVMBuildBinOp(B, on_integers[op], a,
                                         op == OP_AND_NOT ? LLVMBuildNot(B, b, "") : b, ""));
}

static Val lower_logical(Expr *e) {
    Value left = evaluate(e->x).part[0];
    Block before = LLVMGetInsertBlock(B);
    Block join = begin_if(e->op == OP_AND_AND ? left : LLVMBuildNot(B, left, ""));
    Value right = evaluate(e->y).part[0];
    Block after = LLVMGetInsertBlock(B);
    end_if(join);
    Value result = LLVMBuildPhi(B, LLVMInt1Type(), "");
    LLVMAddIncoming(result, (Value[]){ir_bool(e->op == OP_OR_OR), right}, (Block[]){before, after},
                    2);
    return scalar(e->type, result);
}

static void list_terms(Expr *e, Exprs *terms) {
    if (e->kind != EXPR_BINARY)
        return (void)PUSH(*terms, e);
    list_terms(e->x, terms);
    list_terms(e->y, terms);
}

// a + b + c allocates once.
static Val concatenate(Exprs terms) {
    enum { MAX_TERMS = 64 };
    if (terms.count > MAX_TERMS) {
        int half = terms.count / 2;
        Val left = concatenate((Exprs){terms.at, half});
        continue_in(new_block_named("rest")); // a long block is slow to compile
        return apply_operator(OP_ADD, left,
                              concatenate((Exprs){terms.at + half, terms.count - half}));
    }
    Slot parts = temporary(array_of(basic_type(TYPE_STRING), terms.count));
    FOR_EACH(term, terms)
        store(member_slot(parts, term_index), lower_transient(term));
    return *call_rt("concat", ARGS(parts.address, ir_int(terms.count), ir_int(terms.count)));
}

Val lower_binary(Expr *e) {
    if (e->op == OP_AND_AND || e->op == OP_OR_OR)
        return lower_logical(e);
    if (op_is_comparison(e->op))
        return scalar(e->type, lower_comparison(e));
    Exprs terms = {0};
    if (type_is(e->type, IS_STRING))
        list_terms(e, &terms);
    if (terms.count > 2)
        return concatenate(terms);
    Val x = lower_expr(e->x), y = lower_expr(e->y);
    set_position(e->pos);
    return apply_operator(e->op, x, y);
}
