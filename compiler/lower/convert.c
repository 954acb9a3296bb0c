// convert.c: conversions.
#include "compiler/lower/lower.h"
#include "compiler/target.h"

static Value truncate_float(Value x, bool is_wide) {
    Value vector = LLVMBuildInsertElement(B, LLVMGetPoison(LLVMVectorType(LLVMDoubleType(), 2)), x,
                                          ir_int(0), "");
    return ir_call_named(B, is_wide ? I64 : LLVMInt32Type(),
                         is_wide ? TARGET_FLOAT_TO_INT64 : TARGET_FLOAT_TO_INT32, &vector, 1);
}

static Value float_to_integer(Value x, Type *to) {
    bool is_unsigned = type_is(to, IS_UNSIGNED);
    x = LLVMBuildFPCast(B, x, LLVMDoubleType(), "");
    Value n = truncate_float(x, size_of(to) + is_unsigned > 4);
    if (size_of(to) < 8 || !is_unsigned)
        return LLVMBuildIntCast2(B, n, scalar_type(to), true, "");
    Value top = LLVMConstReal(LLVMDoubleType(), 0x1p63); // the instruction is signed
    Value above =
        LLVMBuildOr(B, truncate_float(LLVMBuildFSub(B, x, top, ""), true), ir_int(INT64_MIN), "");
    return LLVMBuildSelect(B, LLVMBuildFCmp(B, LLVMRealOLT, x, top, ""), n, above, "");
}

static Value convert_number(Val v, Type *to) {
    bool is_signed = !type_is(v.type, IS_UNSIGNED);
    if (type_is(v.type, IS_FLOAT))
        return type_is(to, IS_FLOAT) ? LLVMBuildFPCast(B, v.part[0], scalar_type(to), "")
                                     : float_to_integer(v.part[0], to);
    if (type_is(to, IS_FLOAT))
        return (is_signed ? LLVMBuildSIToFP : LLVMBuildUIToFP)(B, v.part[0], scalar_type(to), "");
    return LLVMBuildIntCast2(B, v.part[0], scalar_type(to), is_signed, "");
}

static bool has_bytes(Type *slice) {
    return kind_of(slice) == TYPE_SLICE && size_of(underlying(slice)->elem) == 1;
}

static Val convert_slice(Val v, Type *to) {
    if (to->kind == TYPE_STRING)
        return *call_rt(has_bytes(v.type) ? "bytesToString" : "runesToString", v.part, 3);
    Type *array = to->kind == TYPE_POINTER ? underlying(to->elem) : to;
    Value length = ir_int(array->length);
    panic_if(compare(LLVMIntULT, v.part[LEN], length), "panicSliceToArray",
             ARGS(v.part[LEN], length));
    return array == to ? load(slot_at(to, v.part[DATA])) : v;
}

Val lower_conversion(Expr *e) {
    Val v = lower_expr(e->x);
    Type *from = underlying(v.type), *to = underlying(e->type);
    set_position(e->pos);
    if (to->kind == TYPE_INTERFACE)
        return to_interface(v, e->type, e->on_heap);
    if (from->kind == to->kind)
        return v;
    if (type_is(from, IS_NUMERIC) && type_is(to, IS_NUMERIC))
        return scalar(to, convert_number(v, to));
    if (from->kind == TYPE_SLICE)
        return convert_slice(v, to);
    if (from->kind == TYPE_STRING)
        return *call_rt(has_bytes(to) ? "stringToBytes" : "stringToRunes", v.part, 2);
    if (to->kind == TYPE_STRING)
        return *call_rt("runeToString", ARGS(as_int64(v)));
    if (from->kind == TYPE_UINTPTR || to->kind == TYPE_UINTPTR)
        return scalar(to, (to->kind == TYPE_UINTPTR ? LLVMBuildPtrToInt : LLVMBuildIntToPtr)(
                              B, v.part[0], scalar_type(to), ""));
    return v;
}

Val lower_transient(Expr *e) {
    if (e->kind != EXPR_CONVERT || e->back_end || kind_of(e->type) != TYPE_STRING ||
        !has_bytes(e->x->type))
        return lower_expr(e);
    Val bytes = lower_expr(e->x);
    bytes.type = e->type;
    return bytes;
}
