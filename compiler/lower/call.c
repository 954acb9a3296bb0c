// call.c: the calling convention, and calls.
//
// The arguments are: where to put the results, unless they fit in registers; the leaves of each
// parameter, or the address of a copy that the callee may change; and the closure.
#include "compiler/lower/lower.h"
#include "compiler/target.h"

typedef LIST(LLVMTypeRef) LLVMTypes;

static void add_leaf_types(LLVMTypes *list, Type *t) {
    const Shape *shape = shape_of(t);
    for (int i = 0; i < (shape->is_flat ? shape->count : 1); i++)
        PUSH(*list, shape->is_flat ? shape->leaf[i].type : PTR);
}

Signature signature_of(Types params, Types results) {
    LLVMTypes in = {0}, out = {0};
    Fields fields = {0};
    bool all_flat = true;
    FOR_EACH(t, results) {
        add_leaf_types(&out, t);
        all_flat = all_flat && is_flat(t);
        PUSH(fields, ((Field){intern("result"), .type = t}));
    }
    int floats = 0;
    FOR_EACH(t, out)
        floats += t == LLVMFloatType() || t == LLVMDoubleType();
    bool in_memory = !all_flat || floats > TARGET_RESULT_REGISTERS ||
                     out.count - floats > TARGET_RESULT_REGISTERS;
    if (in_memory)
        PUSH(in, PTR);
    FOR_EACH(t, params)
        add_leaf_types(&in, t);
    PUSH(in, PTR);
    LLVMTypeRef result = in_memory || out.count == 0 ? LLVMVoidType()
                         : out.count == 1            ? out.at[0]
                                                     : LLVMStructType(out.at, out.count, false);
    return (Signature){LLVMFunctionType(result, in.at, in.count, false),
                       in_memory ? struct_of(fields) : NULL};
}

void add_argument(Values *args, Val v) {
    v = owned(v);
    for (int i = 0; i < (is_flat(v.type) ? shape_of(v.type)->count : 1); i++)
        PUSH(*args, v.part[i]);
}

Val *unpack_results(Value packed, Types results) {
    Val *values = arena_alloc((results.count + 1) * sizeof *values);
    bool is_struct = LLVMGetTypeKind(LLVMTypeOf(packed)) == LLVMStructTypeKind;
    unsigned next = 0;
    FOR_EACH(t, results) {
        values[t_index].type = t;
        for (int i = 0; i < shape_of(t)->count; i++)
            values[t_index].part[i] =
                is_struct ? LLVMBuildExtractValue(B, packed, next++, "") : packed;
    }
    return values;
}

Value build_call(LLVMTypeRef result, Value code, Value *args, unsigned count) {
    Value call = ir_call(B, result, code, args, count);
    LLVMSetInstructionCallConv(call, LLVMSwiftCallConv);
    ir_add_attribute(call, count, "swiftself", 0);
    return call;
}

Val *call_code(Value code, Value closure, Types results, Values args) {
    Signature signature = signature_of((Types){0}, results);
    Slot out = {0};
    Values all = {0};
    if (signature.in_memory) {
        out = temporary(signature.in_memory);
        PUSH(all, out.address);
    }
    FOR_EACH(arg, args)
        PUSH(all, arg);
    PUSH(all, closure ? closure : LLVMGetUndef(PTR));
    Value call = build_call(LLVMGetReturnType(signature.type), code, all.at, all.count);
    if (!signature.in_memory)
        return unpack_results(call, results);
    Val *values = arena_alloc(results.count * sizeof *values);
    for (int i = 0; i < results.count; i++) {
        values[i] = load(member_slot(out, i));
        values[i].is_borrowed = false; // nothing else knows of `out`
    }
    return values;
}

Val *call_function(Function *f, Values args) {
    if (f->object && !f->object->func->body)
        return call_foreign(f, args);
    return call_code(code_of(f), NULL, f->object ? f->object->type->results : (Types){0}, args);
}

Val *call_rt(const char *name, Value *args, int count) {
    return call_function(function_of(support(name)), (Values){args, count, count});
}

Val *call_rt_generic(const char *name, Type *map, Values args) {
    Types key_and_value = types_of(underlying(map)->key);
    PUSH(key_and_value, underlying(map)->elem);
    return call_function(function_of(instance_of_func(support(name), key_and_value)), args);
}

// If a panic has called this wrapper, its callee may recover.
static void pass_on_recovery(Value callee) {
    if (lowering.function->is_wrapper)
        call_rt("passRecoverer", ARGS(lowering.function->code, callee));
}

static Value load_code(Value closure) {
    Value code = LLVMBuildLoad2(B, PTR, closure, "");
    if (lowering.function->package !=
        support("Type")->package) // that calls deferred closures, whose memory is reused
        ir_mark_unchanging(code);
    return code;
}

Value load_method(Value itab, int64_t index) {
    return load_word(offset_by(itab, (1 + index) * WORD_SIZE));
}

// A small function that calls itself is inlined into itself, a level or two: it calls a copy of
// itself, which is always inlined, and the last copy calls the original.
static Function *unroll_recursion(Function *callee) {
    enum { MAX_LEVELS = 2, MAX_UNROLLED_SIZE = 240 };
    Function *f = lowering.function;
    if (callee->object != f->object || func_directive(f->object->func, "noinline"))
        return callee;
    int size = f->size, self_calls = 0;
    FOR_EACH(other, f->callees)
        self_calls += other == f->object;
    for (int level = 0; level <= f->copy_level && size <= MAX_UNROLLED_SIZE; level++)
        size += size * self_calls;
    if (!lowering.optimise || f->package->is_library || f->literal_count > 0 ||
        may_recover(f->object) || f->copy_level == MAX_LEVELS || size > MAX_UNROLLED_SIZE ||
        ir_has_attribute(code_of(f), LLVMAttributeFunctionIndex, "noinline"))
        return callee;
    // Were the function seen to be pure, the levels would share their calls, and a naive Fibonacci
    // would no longer take the exponential time that it is shown in class for.
    ir_call_named(B, LLVMVoidType(), "llvm.sideeffect", NULL, 0);
    if (!f->copy) {
        f->copy = new_function(f->object);
        f->copy->copy_level = f->copy_level + 1;
        ir_add_flag(code_of(f->copy), "alwaysinline");
    }
    return f->copy;
}

Val *lower_call(Expr *e) {
    Expr *callee = e->x;
    bool is_direct = callee->kind == EXPR_NAME && callee->object->kind == OBJECT_FUNC;
    bool is_self = is_own_name(callee, lowering.function);
    Val function = is_direct || is_self
                       ? (Val){0}
                       : lower_expr(callee->kind == EXPR_METHOD ? callee->x : callee);
    Values args = {0};
    if (callee->kind == EXPR_METHOD)
        PUSH(args, function.part[WORD]);
    FOR_EACH(arg, e->list)
        add_argument(&args, lower_expr(arg));
    set_position(e->pos);
    if (is_direct) {
        if (lowering.function->is_wrapper && may_recover(callee->object))
            pass_on_recovery(code_of(function_of(callee->object)));
        return call_function(unroll_recursion(function_of(callee->object)), args);
    }
    Types results = underlying(callee->type)->results;
    if (is_self)
        return call_code(lowering.function->code, LLVMGetLastParam(lowering.function->code),
                         results, args);
    check_not_nil(function.part[0]);
    if (callee->kind == EXPR_METHOD && lowering.optimise && !lowering.function->is_wrapper &&
        !lowering.library)
        return call_code(dispatcher_for(function.type, callee->index), function.part[TAB], results,
                         args);
    Value code = callee->kind == EXPR_FUNC     ? code_of(callee->function)
                 : callee->kind == EXPR_METHOD ? load_method(function.part[TAB], callee->index)
                                               : load_code(function.part[0]);
    pass_on_recovery(code);
    return call_code(code, callee->kind == EXPR_METHOD ? NULL : function.part[0], results, args);
}
