// module.c: decides which functions a module holds, and how each is linked.
#include "compiler/lower/module.h"

#include <string.h>

#include <llvm-c/Target.h>

#include "compiler/lower/lower.h"

Lowering lowering;

enum { MAX_INLINED_SIZE = 120 }; // in nodes; a larger library function is only called

static bool has_directive(const Function *f, const char *name) {
    return f->object && func_directive(f->object->func, name);
}

static bool never_returns(const Function *f) {
    return f->object && f->package == support("Type")->package &&
           strncmp(f->object->name, "panic", 5) == 0;
}

// A function that is given code to call gains most, since that call may then be inlined too.
static int size_limit(const Function *f) {
    FOR_EACH(param, f->params) {
        Type *t = underlying(param->type);
        if (t->kind == TYPE_FUNC || (t->kind == TYPE_INTERFACE && t->fields.count > 1))
            return 4 * MAX_INLINED_SIZE;
    }
    return MAX_INLINED_SIZE;
}

static bool is_worth_inlining(Function *f);

static int inlined_size(Function *f) {
    if (f->inlined_size)
        return f->inlined_size;
    simplify_body(f);
    if (has_directive(f, "checked"))
        return 0;
    int size = f->size + 1;
    f->inlined_size = size_limit(f) + 1; // what a recursion finds
    for (int i = 0; i < f->callees.count && size <= size_limit(f); i++) {
        Function *callee = function_of(f->callees.at[i]);
        if (callee->object->origin || is_worth_inlining(callee))
            size += inlined_size(callee);
    }
    return f->inlined_size = size;
}

// Most of the time that a small program takes to build could go on the library, so this is strict.
static bool is_worth_inlining(Function *f) {
    if (!lowering.optimise || never_returns(f) || has_directive(f, "noinline"))
        return false;
    return has_directive(f, "inline") || inlined_size(f) <= size_limit(f);
}

Value declare_function(const char *symbol, Signature signature) {
    Value code = LLVMAddFunction(lowering.module, symbol, signature.type);
    LLVMSetFunctionCallConv(code, LLVMSwiftCallConv);
    ir_add_attribute(code, LLVMCountParams(code), "swiftself", 0);
    ir_add_flag(code, "nounwind");
    return code;
}

static Types types_of_variables(Variables variables) {
    Types types = {0};
    FOR_EACH(v, variables)
        PUSH(types, v->type);
    return types;
}

Value code_of(Function *f) {
    if (f->code)
        return f->code;
    f->signature = signature_of(types_of_variables(f->params), types_of_variables(f->results));
    f->code = declare_function(f->symbol, f->signature);
    bool is_exported =
        f->object && f->package->is_library && !f->object->origin && f->object->func->body;
    bool is_elsewhere = is_exported && f->package != lowering.library;
    if (is_elsewhere && size_limit(f) > MAX_INLINED_SIZE && is_worth_inlining(f)) {
        is_exported = is_elsewhere = false; // a copy of our own is specialised even if not inlined
        LLVMSetValueName(f->code, arena_printf("%s.copy", f->symbol));
    }
    if (!is_elsewhere || is_worth_inlining(f)) {
        LLVMSetLinkage(f->code, is_elsewhere  ? LLVMAvailableExternallyLinkage
                                : is_exported ? LLVMExternalLinkage
                                              : LLVMInternalLinkage);
        PUSH(lowering.functions, f);
    }
    if (is_exported)
        LLVMSetVisibility(f->code, LLVMHiddenVisibility);
    if (never_returns(f)) {
        ir_add_flag(f->code, "noreturn");
        ir_add_flag(f->code, "cold");
        ir_add_flag(f->code, "nomerge"); // each call keeps its own line
    }
    if (never_returns(f) || has_directive(f, "noinline"))
        ir_add_flag(f->code, "noinline");
    else if (lowering.optimise &&
             (has_directive(f, "inline") || (f->is_loop_body && f->size <= 2 * MAX_INLINED_SIZE)))
        ir_add_flag(f->code, "alwaysinline");
    else if (f->outer)
        ir_add_flag(f->code, "inlinehint");
    return f->code;
}

static void begin_module(LLVMTargetMachineRef machine, Package *library, bool optimise) {
    lowering = (Lowering){LLVMModuleCreateWithName(library ? library->path : "main"),
                          LLVMCreateBuilder(), library, optimise};
    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMSetTarget(lowering.module, triple);
    LLVMDisposeMessage(triple);
    LLVMSetModuleDataLayout(lowering.module, LLVMCreateTargetDataLayout(machine));
    begin_debug_info();
}

static LLVMModuleRef finish_module(void) {
    for (int filled = 0, lowered = 0;
         filled < lowering.descriptors.count || lowered < lowering.functions.count;) {
        if (filled < lowering.descriptors.count)
            fill_descriptor(lowering.descriptors.at[filled++]);
        else
            lower_function(lowering.functions.at[lowered++]);
    }
    define_dispatchers();
    end_debug_info();
    return lowering.module;
}

static void set_static(Object *variable, const Expr *value) {
    LLVMSetInitializer(global_address(variable), static_value(value));
    if (!variable->package->is_library && !variable->is_assigned) // it may prove to be a constant
        LLVMSetLinkage(global_address(variable), LLVMInternalLinkage);
}

// Makes static data of what needs no code. Returns the function for the rest, if any is left.
static Function *initialise(Package *package) {
    Function *f = initialiser_of(package);
    analyse_escapes(f);
    Stmt *assignments = f->body->body.at[0];
    Stmts dynamic = {0};
    FOR_EACH(s, assignments->body) {
        if (s->lhs.count > 1 || !is_static(s->rhs.at[0]))
            PUSH(dynamic, s);
        else if (!is_blank(s->lhs.at[0]) && size_of(s->lhs.at[0]->type) > 0)
            set_static(s->lhs.at[0]->object, s->rhs.at[0]);
    }
    assignments->body = dynamic;
    return dynamic.count + package->inits.count > 0 ? f : NULL;
}

// A library package that nothing else links in needs no initialising, so the reference is weak.
static void call_library_initialiser(const Package *package, Signature signature) {
    Value code = declare_function(arena_printf("%s.init", package->path), signature);
    LLVMSetLinkage(code, LLVMExternalWeakLinkage);
    call_rt("initialise", ARGS(code));
}

LLVMModuleRef lower_program(Package *main, LLVMTargetMachineRef machine, bool optimise,
                            bool checked) {
    begin_module(machine, NULL, optimise);
    lowering.is_checked = checked;
    LLVMSetInitializer(add_global("golet_is_checked", LLVMInt8Type(), LLVMExternalLinkage, true),
                       LLVMConstInt(LLVMInt8Type(), checked, false));
    Object *entry = package_member(main, "main");
    Package *support_package = support("Type")->package;
    Signature signature = signature_of((Types){0}, (Types){0});
    Value start = declare_function("runtime.main", signature);
    LLVMSetLinkage(start, LLVMInternalLinkage);
    LLVMSetInitializer(add_global("golet_main", PTR, LLVMExternalLinkage, true), start);
    lowering.function = function_of(entry);
    begin_function(start, "runtime.main" WRAPPER_SUFFIX, entry->span.start);
    call_library_initialiser(support_package, signature);
    FOR_EACH(package, all_packages) {
        lowering.is_concurrent |= !package->is_library && package->starts_goroutines;
        Function *initialiser = package->is_library ? NULL : initialise(package);
        if (initialiser)
            call_function(initialiser, (Values){0});
        else if (package->is_library && package != support_package)
            call_library_initialiser(package, signature);
    }
    ir_add_flag(code_of(function_of(entry)), "noinline"); // for debuggers and profilers
    call_function(function_of(entry), (Values){0});
    scheduling_point();
    LLVMBuildRetVoid(B);
    return finish_module();
}

LLVMModuleRef lower_library(Package *package, LLVMTargetMachineRef machine, bool checked) {
    begin_module(machine, package, true);
    lowering.is_checked = checked;
    Function *initialiser = initialise(package);
    if (initialiser)
        LLVMSetLinkage(code_of(initialiser), LLVMExternalLinkage);
    FOR_EACH(object, package->objects) {
        if (object->type_params.count > 0 || strcmp(object->name, "_") == 0)
            continue;
        if (object->kind == OBJECT_VAR) {
            global_address(object);
        } else if (object->kind == OBJECT_FUNC && object->func->body) {
            code_of(function_of(object));
        } else if (object->kind == OBJECT_TYPE && !object->declaration->is_alias) {
            descriptor_of(object->type);
            descriptor_of(pointer_to(object->type));
        }
    }
    return finish_module();
}
