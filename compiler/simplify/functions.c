// functions.c: copies declarations and literals, and sets up what defer and recover need.
//
// A function that defers links a frame to its goroutine. If a deferred call may recover, the body
// also moves into a literal, so that a recovery has somewhere to return to:
//
//     func f(p P) (r R) {
//         var frame deferFrame
//         pushFrame(&frame)
//         try(&frame, func() { ...the body, and its deferred calls... })
//     }
#include <string.h>

#include "compiler/simplify/simplify.h"

static const char *qualified_name(const Object *f, bool for_linker) {
    const char *args = for_linker  ? styled_type_args(f->type_args, FOR_LINKER)
                       : f->origin ? "[...]"
                                   : "";
    const char *path = f->package->path;
    if (!f->receiver)
        return arena_printf("%s.%s%s", path, f->name, args);
    bool is_pointer = f->receiver->kind == TYPE_POINTER;
    return arena_printf(is_pointer ? "%s.(*%s%s).%s" : "%s.%s%s.%s", path,
                        (is_pointer ? f->receiver->elem : f->receiver)->object->name, args,
                        f->name);
}

static void add_variables(Context *c, Variables *list, Types types) {
    FOR_EACH(t, types)
        PUSH(*list, new_variable(c, NULL, t));
}

void declare_signature(Context *c, Type *receiver, Type *type) {
    if (receiver)
        add_variables(c, &c->function->params, types_of(receiver));
    add_variables(c, &c->function->params, underlying(type)->params);
    add_variables(c, &c->function->results, underlying(type)->results);
}

Function *new_function(Object *object) {
    object_type(object);
    Function *f = NEW(Function, qualified_name(object, true), qualified_name(object, false), object,
                      object->package, .span = object->func->span);
    FOR_EACH(init, object->package->inits) {
        if (init == object)
            f->symbol = f->name = arena_printf("%s.%d", f->name, init_index);
    }
    declare_signature(&(Context){.function = f}, object->receiver, object->type);
    return f;
}

Function *function_of(Object *object) {
    if (!object->back_end)
        object->back_end = new_function(object);
    return object->back_end;
}

bool may_recover(Object *function) {
    return checked_func(function)->uses_recover;
}

static bool deferred_call_may_recover(const Expr *call) {
    const Expr *callee = call->x;
    if (call->kind == EXPR_BUILTIN)
        return false;
    if (callee->kind == EXPR_FUNC)
        return callee->func->uses_recover;
    if (callee->kind == EXPR_NAME && callee->object->kind == OBJECT_FUNC)
        return may_recover(callee->object);
    if (callee->kind == EXPR_SELECTOR && callee->selection->method)
        return may_recover(callee->selection->method);
    return true;
}

static void stand_for(Context *c, Object *object, Variable *variable) {
    variable->name = object->name;
    variable->pos = strcmp(object->name, "_") == 0 ? 0 : object->span.start;
    map_put(&c->instance->copies, object, variable);
}

// `inputs` are the variables for the receiver and the parameters.
static Stmt *simplify_statements(Context *c, Func *source, Variables inputs) {
    if (source->receiver)
        stand_for(c, source->receiver, inputs.at[0]);
    FOR_EACH(param, source->params)
        stand_for(c, param, inputs.at[param_index + (source->receiver != NULL)]);
    FOR_EACH(result, source->results)
        stand_for(c, result, c->frame->results.at[result_index]);
    if (c->frame->defer_frame) {
        c->frame->runs_defers = c->function;
        c->function->defer_frame = local(c, c->frame->defer_frame, source->span)->variable;
    }
    return new_block(STMT_BLOCK, source->body->span, simplify_stmts(c, source->body->body));
}

static Stmt *simplify_within_try(Context *c, Func *source, Variables inputs) {
    Context inner = open_literal(c, source->span, NULL);
    Variables copies = {0};
    FOR_EACH(input, inputs)
        PUSH(copies, bind(&inner, local(c, input, source->span)));
    inner.function->body = simplify_statements(&inner, source, copies);
    c->function->is_wrapper = true;
    Exprs args = exprs_of(address_of(local(c, c->frame->defer_frame, source->span)));
    PUSH(args, close_literal(&inner, func_type((Types){0}, (Types){0}, false)));
    return do_call(call_support(source->span, "try", args));
}

static void simplify_function(Context *c, Func *source, Variables inputs) {
    Span span = source->span;
    Frame *frame = c->frame = NEW(Frame, .defer_frame = NULL);
    frame->results = c->function->results;
    Stmts body = {0};
    if (source->uses_recover) {
        Expr *taken =
            call_support(span, "takePanic", exprs_of(call_support(span, "ownCode", (Exprs){0})));
        frame->panic = new_variable(c, "panic", taken->type);
        PUSH(body, assignment(exprs_of(declaring(frame->panic, span)), exprs_of(taken)));
    }
    if (source->defers.count > 0) {
        frame->defer_frame = new_variable(c, "frame", support("deferFrame")->type);
        PUSH(body, assignment(exprs_of(declaring(frame->defer_frame, span)), (Exprs){0}));
        PUSH(body, do_call(call_support(span, "pushFrame",
                                        exprs_of(address_of(local(c, frame->defer_frame, span))))));
    }
    bool needs_try = false;
    FOR_EACH(defer, source->defers)
        needs_try |= deferred_call_may_recover(defer->x);
    PUSH(body, (needs_try ? simplify_within_try : simplify_statements)(c, source, inputs));
    c->function->body = new_block(STMT_BLOCK, source->body->span, body);
}

void simplify_body(Function *f) {
    if (f->body || !f->object->func->body)
        return;
    Func *source = checked_func(f->object);
    exit_if_errors();
    Instance instance = {source->object->type_params, f->object->type_args};
    simplify_function(&(Context){.instance = &instance, .function = f}, source, f->params);
}

Function *initialiser_of(Package *package) {
    const char *name = arena_printf("%s.init", package->path);
    Function *f = NEW(Function, name, name, .package = package, .span = package->span);
    simplify_function(&(Context){.instance = &(Instance){.params.count = 0}, .function = f},
                      package->initialiser, f->params);
    FOR_EACH(init, package->inits)
        PUSH(f->body->body,
             do_call(call_of(init->span, function_name(init->span, init), (Exprs){0})));
    return f;
}

// ---- Literals

// With no kind, the literal has its outer function's name.
Context open_literal(Context *outer, Span span, const char *kind) {
    Function *parent = outer->function;
    const char *suffix = kind ? arena_printf(".%s%d", kind, ++parent->literal_count) : "";
    Function *f =
        NEW(Function, arena_printf("%s%s", parent->symbol, kind ? suffix : ".body"),
            arena_printf("%s%s", parent->name, suffix), NULL, parent->package, parent, span);
    return (Context){outer, outer->instance, outer->frame, f};
}

Expr *close_literal(Context *inner, Type *type) {
    Expr *e = typed(EXPR_FUNC, inner->function->span, type, NULL);
    e->function = inner->function;
    e->list = inner->captured;
    inner->outer->function->size += inner->function->size;
    FOR_EACH(callee, inner->function->callees)
        PUSH(inner->outer->function->callees, callee);
    return e;
}

Variable *bind(Context *inner, Expr *value) {
    Variable *variable = new_variable(inner, "operand", value->type);
    PUSH(inner->function->captures, variable);
    PUSH(inner->captured, value);
    return variable;
}

// Given arguments, the literal captures them in place of its parameters.
Expr *simplify_literal(Context *c, Expr *e, Exprs bound_args) {
    Context inner = open_literal(c, e->span, "func");
    Type *type = bound_args.count ? func_type((Types){0}, (Types){0}, false) : concrete(c, e->type);
    declare_signature(&inner, NULL, type);
    Variables inputs = inner.function->params;
    FOR_EACH(arg, bound_args)
        PUSH(inputs, bind(&inner, arg));
    simplify_function(&inner, e->func, inputs);
    return close_literal(&inner, type);
}
