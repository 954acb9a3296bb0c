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
    Value call = ir_call(B, LLVMGetReturnType(signature.type), code, all.at, all.count);
    LLVMSetInstructionCallConv(call, LLVMSwiftCallConv);
    ir_add_attribute(call, all.count, "swiftself", 0);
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

Val *lower_call(Expr *e) {
    Expr *callee = e->x;
    bool is_direct = callee->kind == EXPR_NAME && callee->object->kind == OBJECT_FUNC;
    Val function =
        is_direct ? (Val){0} : lower_expr(callee->kind == EXPR_METHOD ? callee->x : callee);
    Values args = {0};
    if (callee->kind == EXPR_METHOD)
        PUSH(args, function.part[WORD]);
    FOR_EACH(arg, e->list)
        add_argument(&args, lower_expr(arg));
    set_position(e->pos);
    if (is_direct) {
        if (lowering.function->is_wrapper && may_recover(callee->object))
            pass_on_recovery(code_of(function_of(callee->object)));
        return call_function(function_of(callee->object), args);
    }
    Value code, closure = callee->kind == EXPR_METHOD ? NULL : function.part[0];
    check_not_nil(function.part[0]);
    if (callee->kind == EXPR_METHOD)
        code = load_word(offset_by(function.part[TAB], (1 + callee->index) * WORD_SIZE));
    else
        code = callee->kind == EXPR_FUNC ? code_of(callee->function)
                                         : LLVMBuildLoad2(B, PTR, closure, "");
    pass_on_recovery(code);
    return call_code(code, closure, underlying(callee->type)->results, args);
}
