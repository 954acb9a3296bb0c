// function.c: a function's way in and way out, its variables, and its closure.
#include "compiler/lower/lower.h"

// ---- Variables

// Then `address` is that of a cell, which holds the variable's own.
static bool is_indirect(const Variable *v) {
    return v->original == v ? v->on_heap != NULL : is_by_reference(v);
}

Slot variable_slot(Variable *v) {
    Value address = is_indirect(v) ? LLVMBuildLoad2(B, PTR, v->address, "") : v->address;
    bool is_racy =
        v->original->is_shared && lowering.is_concurrent && !v->owner->package->is_library;
    return (Slot){v->type, address, "variable",
                  is_racy && type_is(v->type, IS_NUMERIC | IS_BOOLEAN)};
}

const char *local_name(const Variable *v) {
    return v->pos ? arena_printf("%s.%d", v->name, place_of(v->pos).line) : v->name;
}

static void place_variable(Variable *v, Value address) {
    if (!is_indirect(v)) {
        v->address = address;
    } else {
        v->address = v->address ? v->address : temporary(basic_type(TYPE_UNSAFE_POINTER)).address;
        LLVMBuildStore(B, address, v->address);
    }
    if (v->name && LLVMIsAAllocaInst(v->address) && !*ir_name(v->address))
        LLVMSetValueName(v->address, local_name(v));
    if (v->original->pos && !lowering.optimise)
        describe_variable(v, is_indirect(v));
}

void declare_variable(Variable *v) {
    place_variable(v, allocate(v->type, is_indirect(v)).address);
}

static void initialise_variable(Variable *v, Val value) {
    if (!is_flat(v->type) && !is_indirect(v) && !value.is_borrowed)
        return place_variable(v, value.part[0]);
    place_variable(v, (is_indirect(v) ? allocate(v->type, true) : temporary(v->type)).address);
    store(variable_slot(v), value);
}

// ---- Closures

static int first_capture(const Function *f) {
    return f->is_deferred ? 2 : 1; // after the code, and the next deferred call
}

static Type *closure_type(const Function *f) {
    Fields fields = {0};
    for (int i = 0; i < first_capture(f); i++)
        PUSH(fields, ((Field){intern("closure"),
                              .type = basic_type(i ? TYPE_UNSAFE_POINTER : TYPE_UINTPTR)}));
    FOR_EACH(v, f->captures)
        PUSH(fields, ((Field){intern("captured"),
                              .type = is_by_reference(v) ? pointer_to(v->type) : v->type}));
    return struct_of(fields);
}

Value function_value(Function *f) {
    static Map closures;
    if (!map_get(&closures, f))
        map_put(&closures, f, static_data(code_of(f), true));
    return map_get(&closures, f);
}

Val lower_closure(Expr *literal) {
    Function *f = literal->function;
    if (f->captures.count == 0 && !f->is_deferred)
        return scalar(literal->type, function_value(f));
    LIST(Val) values = {0};
    FOR_EACH(e, literal->list)
        PUSH(values, is_by_reference(f->captures.at[e_index]) ? scalar(NULL, lower_slot(e).address)
                                                              : lower_expr(e));
    Slot closure = literal->on_heap ? allocate(closure_type(f), true)
                   : f->is_deferred ? temporary(closure_type(f))
                                    : fresh_temporary(closure_type(f));
    closure.is_unchanging = !f->is_deferred;
    Value code = LLVMBuildStore(B, code_of(f), closure.address);
    if (closure.is_unchanging)
        ir_mark_unchanging(code);
    FOR_EACH(value, values)
        store(member_slot(closure, first_capture(f) + value_index), value);
    return scalar(literal->type, closure.address);
}

static void unpack_closure(Function *f, Value closure) {
    Slot record = slot_at(closure_type(f), closure);
    record.is_unchanging = !f->is_deferred;
    FOR_EACH(v, f->captures) {
        Val value = load(member_slot(record, first_capture(f) + v_index));
        if (is_by_reference(v))
            place_variable(v, value.part[0]);
        else
            initialise_variable(v, value);
    }
}

// ---- The way in

Value begin_function(Value code, const char *name, Pos pos) {
    ir_add_string_attribute(code, "frame-pointer", "all");       // for copystack and tracebacks
    ir_add_string_attribute(code, "no-realign-stack", "");       // invariant 1
    ir_add_string_attribute(code, "disable-tail-calls", "true"); // recursion stays recursion
    LLVMPositionBuilderAtEnd(B, LLVMAppendBasicBlock(code, "allocas"));
    begin_debug_function(code, name, pos);
    continue_in(new_block_named("start"));
    return LLVMGetLastParam(code);
}

static LLVMAttributeRef not_negative(void) {
    return LLVMCreateConstantRangeAttribute(LLVMGetGlobalContext(),
                                            LLVMGetEnumAttributeKindForName("range", 5), 64,
                                            &(uint64_t){0}, &(uint64_t){1ULL << 63});
}

static Values receive_arguments(Function *f) {
    Values all = {0};
    unsigned next = f->signature.in_memory != NULL;
    FOR_EACH(param, f->params) {
        Val value = {param->type};
        for (int i = 0; i < (is_flat(param->type) ? shape_of(param->type)->count : 1); i++)
            value.part[i] = PUSH(all, LLVMGetParam(f->code, next++));
        for (int i = 0; is_flat(param->type) && i < shape_of(param->type)->count; i++) {
            if (is_length(&shape_of(param->type)->leaf[i]))
                LLVMAddAttributeAtIndex(f->code, next - shape_of(param->type)->count + i + 1,
                                        not_negative());
        }
        initialise_variable(param, value);
    }
    return all;
}

// ---- The way out

// Where each defer statement runs at most once, its closure and its code are known here.
static void run_deferred_calls(Function *f) {
    Value frame = variable_slot(f->defer_frame).address;
    bool all_known = true;
    FOR_EACH(s, f->defers)
        all_known = all_known && !s->x->on_heap;
    if (!all_known)
        call_rt("runDeferred", ARGS(frame));
    for (int i = f->defers.count - 1; all_known && i >= 0; i--) {
        Value closure = f->defers.at[i]->back_end;
        Block next = begin_if(call_rt("popCall", ARGS(frame, closure))->part[0]);
        call_code(code_of(f->defers.at[i]->x->function), closure, (Types){0}, (Values){0});
        end_if(next);
    }
    call_rt("popFrame", ARGS(frame));
}

static void return_results(Function *f) {
    Values parts = {0};
    FOR_EACH(result, f->results) {
        Val value = load(variable_slot(result));
        if (f->signature.in_memory)
            store(member_slot(slot_at(f->signature.in_memory, LLVMGetFirstParam(f->code)),
                              result_index),
                  value);
        else
            add_argument(&parts, value);
    }
    if (parts.count == 0)
        LLVMBuildRetVoid(B);
    else if (parts.count == 1)
        LLVMBuildRet(B, parts.at[0]);
    else
        LLVMBuildAggregateRet(B, parts.at, parts.count);
}

// A function without a body gets one when it is used as a value.
static void lower_foreign_body(Function *f, Values args) {
    Val *values = call_foreign(f, args);
    FOR_EACH(result, f->results)
        store(variable_slot(result), values[result_index]);
}

// The optimiser's time grows much faster than a function does, so a huge one is left as it is.
static void spare_the_optimiser(Value code) {
    enum { MAX_CALLS_AND_VARIABLES = 10000 };
    int count = 0;
    FOR_BLOCKS(block, code) {
        FOR_INSTRUCTIONS(v, block)
            count += LLVMIsACallInst(v) || LLVMIsAAllocaInst(v);
    }
    if (count > MAX_CALLS_AND_VARIABLES) {
        ir_add_flag(code, "optnone");
        ir_add_flag(code, "noinline");
    }
}

void lower_function(Function *f) {
    if (!f->outer)
        analyse_escapes(f);
    lowering.function = f;
    Value closure = begin_function(
        f->code, arena_printf("%s%s", f->name, f->is_wrapper ? WRAPPER_SUFFIX : ""), f->span.start);
    lowering.exit = new_block_named("exit");
    Values args = receive_arguments(f);
    unpack_closure(f, closure);
    FOR_EACH(result, f->results)
        declare_variable(result);
    if (f->body)
        lower_stmt(f->body);
    else
        lower_foreign_body(f, args);
    set_position(f->body ? f->body->span.end - 1 : f->span.start);
    continue_in(lowering.exit);
    if (f->defer_frame)
        run_deferred_calls(f);
    return_results(f);
    spare_the_optimiser(f->code);
}
