// dispatch.c: calls through an interface that the program gives only a few types.
//
// The whole program is in view, so in the end we know each itab that it makes. Each call goes
// through a dispatcher, which is written last and always inlined. It compares the itab with those,
// and calls the method directly, so that a small one can be inlined in turn.
#include <llvm-c/DebugInfo.h>

#include "compiler/lower/lower.h"

enum { MAX_GUESSES = 4 };

typedef struct {
    Values itabs;
    Value *dispatchers; // by method
    Type *type;
} Interface;

static LIST(Interface *) interfaces;

static Interface *interface_for(Type *t) {
    static Map known;
    t = underlying(t);
    if (!map_get(&known, t))
        map_put(&known, t,
                PUSH(interfaces,
                     NEW(Interface, .dispatchers = arena_alloc(t->fields.count * sizeof(Value)),
                         .type = t)));
    return map_get(&known, t);
}

void note_itab(Type *interface, Value itab) {
    Interface *known = interface_for(interface);
    PUSH(known->itabs, itab);
}

Value dispatcher_for(Type *interface, int64_t method) {
    Value *code = &interface_for(interface)->dispatchers[method];
    if (!*code) {
        Type *signature = underlying(interface)->fields.at[method].type;
        Types params = types_of(basic_type(TYPE_UNSAFE_POINTER));
        FOR_EACH(param, signature->params)
            PUSH(params, param);
        *code = declare_function("golet.dispatch", signature_of(params, signature->results));
        LLVMSetLinkage(*code, LLVMInternalLinkage);
        ir_add_flag(*code, "alwaysinline");
    }
    return *code;
}

static void forward_to(Value callee, Value dispatcher) {
    unsigned count = LLVMCountParams(dispatcher);
    Value *args = arena_alloc(count * sizeof *args);
    LLVMGetParams(dispatcher, args);
    args[count - 1] = LLVMGetUndef(PTR);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(dispatcher));
    Value call = build_call(result, callee, args, count);
    result == LLVMVoidType() ? LLVMBuildRetVoid(B) : LLVMBuildRet(B, call);
}

static void define_dispatcher(Value code, Values itabs, int method) {
    LLVMPositionBuilderAtEnd(B, LLVMAppendBasicBlock(code, "start"));
    Value itab = LLVMGetLastParam(code);
    for (int i = 0; itabs.count <= MAX_GUESSES && i < itabs.count; i++) {
        Block next = begin_if(compare(LLVMIntEQ, itab, itabs.at[i]));
        forward_to(LLVMGetAggregateElement(LLVMGetInitializer(itabs.at[i]), 1 + method), code);
        end_if(next);
    }
    forward_to(load_method(itab, method), code); // the library, or findItab, has made it
}

void define_dispatchers(void) {
    LLVMSetCurrentDebugLocation2(B, NULL); // once inlined, they have their caller's line
    FOR_EACH(interface, interfaces) {
        for (int i = 0; i < interface->type->fields.count; i++) {
            if (interface->dispatchers[i])
                define_dispatcher(interface->dispatchers[i], interface->itabs, i);
        }
    }
}
