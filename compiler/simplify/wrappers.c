// wrappers.c: the small functions that stand between a function value and the call that it means.
#include <string.h>

#include "compiler/simplify/simplify.h"

static Context open_wrapper(Context *outer, Span span, const char *kind) {
    Context inner = open_literal(outer, span, kind);
    inner.function->is_wrapper = true;
    return inner;
}

// The body: results = receiver.method(the parameters from `first` on).
static void forward(Context *c, Expr *receiver, Selection *method, int first) {
    Function *f = c->function;
    Exprs args = {0}, results = {0};
    for (int i = first; i < f->params.count; i++)
        PUSH(args, local(c, f->params.at[i], f->span));
    FOR_EACH(result, f->results)
        PUSH(results, local(c, result, f->span));
    Expr *call = call_method(f->span, receiver, method, args);
    f->body = block_of(f->span, f->body,
                       results.count == 0 ? do_call(call)
                                          : assignment(results, results.count == 1 ? exprs_of(call)
                                                                                   : spread(call)));
}

// x.m of a nil interface panics at once, and not when it is called.
static Expr *checked_for_nil(Expr *receiver) {
    return typed(EXPR_NOT_NIL, receiver->span, receiver->type, receiver);
}

Expr *method_value(Context *c, Expr *receiver, Selection *method, Span span) {
    Context inner = open_wrapper(c, span, "method");
    declare_signature(&inner, NULL, method->type);
    Variable *bound = bind(&inner, method->method ? receiver : checked_for_nil(receiver));
    forward(&inner, local(&inner, bound, span), method, 0);
    return close_literal(&inner, method->type);
}

// Starts the body with a check, if x points to the receiver of a value's method.
static Expr *checked_receiver(Context *c, Expr *x, Selection *method) {
    Span span = c->function->span;
    if (method->method && method->path.count == 0 && x->type != method->method->receiver) {
        Type *string = basic_type(TYPE_STRING);
        Name name = function_of(method->method)->name, type = x->type->elem->object->name;
        Exprs args = exprs_of(constant(span, string, const_string(name, strlen(name))));
        PUSH(args, constant(span, string, const_string(type, strlen(type))));
        Expr *is_nil = new_operation(span, span, OP_EQ, arena_copy(x, sizeof *x),
                                     typed(EXPR_NIL, span, x->type, NULL));
        is_nil->type = basic_type(TYPE_BOOL);
        c->function->body =
            block_of(span, do_call(call_support(span, "panicNilReceiver", args)), NULL);
        c->function->body->kind = STMT_IF;
        c->function->body->x = is_nil;
    }
    return receiver_for(x, method);
}

// As an interface does, a type parameter's value is kept whole: only the call follows its pointers
// and embedded fields to the receiver.
Expr *late_method_value(Context *c, Expr *x, Selection *method, Span span) {
    Context inner = open_wrapper(c, span, "method");
    declare_signature(&inner, NULL, method->type);
    x = local(&inner, bind(&inner, x), span);
    forward(&inner, checked_receiver(&inner, x, method), method, 0);
    return close_literal(&inner, method->type);
}

static void forward_from(Context *c, Expr *x, Selection *method) {
    forward(c, checked_receiver(c, x, method), method, 1);
}

Expr *method_expression(Context *c, Type *t, Selection *method, Type *type, Span span) {
    if (method->method && method->method->receiver == t) {
        Expr *name = function_name(span, method->method);
        name->type = type;
        return name;
    }
    Context inner = open_wrapper(c, span, "method");
    declare_signature(&inner, t, method->type);
    forward_from(&inner, local(&inner, inner.function->params.at[0], span), method);
    return close_literal(&inner, type);
}

Function *interface_wrapper(Type *t, Selection *method) {
    const char *name = arena_printf("%s.%s.itab", styled_type(t, FOR_LINKER), method->name);
    Object *owner = method->method ? method->method : support("Type");
    Context c = {.function = NEW(Function, name, name, NULL, owner->package, .span = owner->span,
                                 .is_wrapper = true)};
    declare_signature(&c, basic_type(TYPE_UNSAFE_POINTER), method->type);
    forward_from(
        &c, typed(EXPR_UNBOX, owner->span, t, local(&c, c.function->params.at[0], owner->span)),
        method);
    return c.function;
}

static bool is_fixed(const Expr *e) {
    return e->value || e->kind == EXPR_NIL ||
           (e->kind == EXPR_NAME && e->object->kind == OBJECT_FUNC);
}

static Expr *bind_operand(Context *inner, Expr *e) {
    return is_fixed(e) ? e : local(inner, bind(inner, e), e->span);
}

static bool calls_plain_func_value(const Expr *call) {
    if (call->kind != EXPR_CALL || call->x->kind == EXPR_METHOD || is_fixed(call->x))
        return false;
    const Type *t = underlying(call->x->type);
    return t->params.count == 0 && t->results.count == 0;
}

// Like late_method_value, with the arguments too.
static Expr *late_method_call(Context *c, Expr *call, const char *kind) {
    Selection *method = selection_of(c, call->x);
    Expr *x = simplify_expr(c, call->x->x);
    Exprs args = simplify_exprs(c, call->list);
    Context inner = open_wrapper(c, call->span, kind);
    x = checked_receiver(&inner, bind_operand(&inner, x), method);
    FOR_EACH(arg, args)
        args.at[arg_index] = bind_operand(&inner, arg);
    inner.function->body = block_of(call->span, inner.function->body,
                                    do_call(call_method(call->span, x, method, args)));
    return close_literal(&inner, func_type((Types){0}, (Types){0}, false));
}

// The operand of go or defer, as a literal that has evaluated the function and its arguments. A
// func() value needs none to be started, and so the runtime can see whether it is nil, as Go's
// does.
Expr *postponed_call(Context *c, Expr *call, bool is_go) {
    const char *kind = is_go ? "gowrap" : "deferwrap";
    if (call->kind == EXPR_CALL && call->x->kind == EXPR_FUNC && call->x->type->results.count == 0)
        return simplify_literal(c, call->x, simplify_exprs(c, call->list));
    if (is_method_call(call) && call->x->x->type->kind == TYPE_PARAM)
        return late_method_call(c, call, kind);
    call = simplify_expr(c, call);
    if (is_go && calls_plain_func_value(call))
        return call->x;
    if (call->kind == EXPR_BUILTIN && call->builtin == BUILTIN_RECOVER && c->loop)
        call->list = exprs_of(local(c, c->frame->panic, call->span)); // it runs after the loop
    Context inner = open_wrapper(c, call->span, kind);
    if (call->kind == EXPR_CALL && call->x->kind == EXPR_METHOD)
        call->x->x = bind_operand(&inner, checked_for_nil(call->x->x));
    else if (call->kind == EXPR_CALL)
        call->x = bind_operand(&inner, call->x);
    FOR_EACH(arg, call->list)
        call->list.at[arg_index] = bind_operand(&inner, arg);
    inner.function->body = do_call(call);
    return close_literal(&inner, func_type((Types){0}, (Types){0}, false));
}
