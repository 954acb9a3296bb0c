// foreign.c: calls of the library's functions without a body. See docs/library-internals.md.
#include <string.h>

#include "compiler/lower/lower.h"

Value call_runtime(const char *stub, const char *function, LLVMTypeRef result, Value *args,
                   int count) {
    LLVMTypeRef untyped = LLVMFunctionType(LLVMVoidType(), NULL, 0, false);
    Values all = {0};
    if (stub)
        PUSH(all, ir_function(lowering.module, function, untyped));
    for (int i = 0; i < count; i++)
        PUSH(all,
             LLVMTypeOf(args[i]) == LLVMInt1Type() ? LLVMBuildZExt(B, args[i], I64, "") : args[i]);
    Value callee = ir_function(lowering.module, stub ? stub : function, untyped);
    ir_add_string_attribute(callee, "thunk", ""); // each call has a signature of its own
    Value call = ir_call(B, result, callee, all.at, all.count);
    ir_add_flag(call, "nounwind");
    ir_add_flag(call, "nobuiltin");
    if (stub)
        ir_add_attribute(call, 1, "nest", 0); // r10
    return call;
}

Value call_memcmp(Value p, Value q, Value size) {
    return ir_call_named(B, LLVMInt32Type(), "memcmp", ARGS(p, q, size));
}

static Value atomic(Value instruction, int64_t size) {
    LLVMSetOrdering(instruction, LLVMAtomicOrderingSequentiallyConsistent);
    LLVMSetAlignment(instruction, size);
    return instruction;
}

static Value atomic_instruction(const char *name, Type *t, const Value *args) {
    static const struct {
        const char *name;
        LLVMAtomicRMWBinOp op;
    } updates[] = {{"swap", LLVMAtomicRMWBinOpXchg},
                   {"add", LLVMAtomicRMWBinOpAdd},
                   {"and", LLVMAtomicRMWBinOpAnd},
                   {"or", LLVMAtomicRMWBinOpOr}};
    LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
    for (int i = 0; i < COUNT(updates); i++) {
        if (strcmp(name, updates[i].name) == 0)
            return LLVMBuildAtomicRMW(B, updates[i].op, args[0], args[1], order, false);
    }
    if (strcmp(name, "release") == 0) {
        Value store = atomic(LLVMBuildStore(B, args[1], args[0]), size_of(t));
        LLVMSetOrdering(store, LLVMAtomicOrderingRelease);
        return store;
    }
    if (strcmp(name, "cas") == 0)
        return LLVMBuildExtractValue(
            B, LLVMBuildAtomicCmpXchg(B, args[0], args[1], args[2], order, order, false), 1, "");
    return atomic(strcmp(name, "load") == 0 ? LLVMBuildLoad2(B, scalar_type(t), args[0], "")
                                            : LLVMBuildStore(B, args[1], args[0]),
                  size_of(t));
}

static Value atomic_operation(const char *name, Type *t, const Value *args) {
    check_not_nil(args[0]);
    scheduling_point();
    Value result = atomic_instruction(name, t, args);
    bool reads = LLVMTypeOf(result) != LLVMVoidType();
    instrument_atomic(args[0], t, reads,
                      strcmp(name, "cas") == 0 ? result : ir_bool(strcmp(name, "load") != 0));
    return result;
}

// One bit for each of 16 bytes, set if it compares so with `byte`.
static Value byte_mask(LLVMIntPredicate predicate, Value address, Value byte) {
    LLVMTypeRef vector = LLVMVectorType(LLVMInt8Type(), 16);
    Value bytes = LLVMBuildLoad2(B, vector, address, "");
    LLVMSetAlignment(bytes, 1);
    Value first = LLVMBuildInsertElement(B, LLVMGetPoison(vector), byte, ir_int(0), "");
    Value all = LLVMBuildShuffleVector(B, first, first,
                                       LLVMConstNull(LLVMVectorType(LLVMInt32Type(), 16)), "");
    return LLVMBuildZExt(B,
                         LLVMBuildBitCast(B, compare(predicate, bytes, all), LLVMInt16Type(), ""),
                         LLVMInt32Type(), "");
}

static Value multiply_wide(Value x, Value y, LLVMTypeRef pair) {
    LLVMTypeRef wide = LLVMInt128Type();
    Value product =
        LLVMBuildMul(B, LLVMBuildZExt(B, x, wide, ""), LLVMBuildZExt(B, y, wide, ""), "");
    Value high =
        LLVMBuildTrunc(B, LLVMBuildLShr(B, product, LLVMConstInt(wide, 64, false), ""), I64, "");
    return LLVMBuildInsertValue(B, LLVMBuildInsertValue(B, LLVMGetPoison(pair), high, 0, ""),
                                LLVMBuildTrunc(B, product, I64, ""), 1, "");
}

static Value as_volatile(Value access) {
    LLVMSetVolatile(access, true);
    return access;
}

static Value intrinsic(const char *name, Type *signature, LLVMTypeRef result, Values list) {
    Value *args = list.at;
#define IS(text) (strcmp(name, text) == 0)
    if (IS("owncode"))
        return lowering.function->code;
    if (IS("panicstate"))
        return offset_by(current_g(), offsetof(GHead, panic_state));
    if (strncmp(name, "llvm.", 5) == 0)
        return ir_call_named(B, result, name, args, list.count);
    if (list.count == 0)
        internal_error("unknown intrinsic %s", name);
    if (strncmp(name, "atomic.", 7) == 0)
        return atomic_operation(name + 7, underlying(signature->params.at[0])->elem, args);
    if (IS("volatile.load"))
        return as_volatile(LLVMBuildLoad2(B, result, args[0], ""));
    if (IS("volatile.store"))
        return as_volatile(LLVMBuildStore(B, args[1], args[0]));
    if (IS("keepalive"))
        return ir_call_asm(B, LLVMVoidType(), "", "X", true, &LAST(list), 1);
    if (IS("allocbytes"))
        return allocate_bytes(args[0], args[1]);
    if (IS("bitcast"))
        return LLVMBuildBitCast(B, args[0], result, "");
    if (IS("mul128"))
        return multiply_wide(args[0], args[1], result);
    if (IS("memmove"))
        return LLVMBuildMemMove(B, args[0], 1, args[1], 1, args[2]);
    if (IS("memclear"))
        return LLVMBuildMemSet(B, args[0], LLVMConstNull(LLVMInt8Type()), args[1], 1);
    if (IS("memcmp"))
        return call_memcmp(args[0], args[1], args[2]);
    if (IS("equalmask"))
        return byte_mask(LLVMIntEQ, args[0], args[1]);
    if (IS("signmask"))
        return byte_mask(LLVMIntSLT, args[0], LLVMConstNull(LLVMInt8Type()));
    if (!IS("hash"))
        internal_error("unknown intrinsic %s", name);
    Val key = {signature->params.at[0]};
    memcpy(key.part, args, (list.count - 1) * sizeof *args);
    return hash_of(key, LAST(list));
}

Val *call_foreign(Function *f, Values args) {
    const Func *func = f->object->func;
    Type *signature = f->object->type;
    LLVMTypeRef result = LLVMGetReturnType(signature_of((Types){0}, signature->results).type);
    if (func_directive(func, "checked") && !lowering.is_checked)
        return pair_of(zero_value(signature->results.count ? signature->results.at[0] : any_type()),
                       NULL);
    Name name = func_directive(func, "intrinsic");
    if (name)
        return unpack_results(intrinsic(name, signature, result, args), signature->results);
    const char *stub = (name = func_directive(func, "mcall"))   ? "golet_mcall"
                       : (name = func_directive(func, "ccall")) ? "golet_ccall"
                                                                : NULL;
    Value call =
        call_runtime(stub, stub ? name : func_directive(func, "leaf"), result, args.at, args.count);
    if (func_directive(func, "pure")) {
        ir_add_attribute(call, LLVMAttributeFunctionIndex, "memory", MEMORY_NONE);
        ir_add_flag(call, "willreturn");
    }
    return unpack_results(call, signature->results);
}
