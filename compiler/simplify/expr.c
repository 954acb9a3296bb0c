// expr.c: copies expressions, with type arguments put in and implied steps written out.
#include "compiler/simplify/simplify.h"

Type *concrete(const Context *c, Type *t) {
    return substitute(t, c->instance->params, c->instance->args);
}

Exprs simplify_exprs(Context *c, Exprs list) {
    Exprs copies = {0};
    FOR_EACH(e, list)
        PUSH(copies, simplify_expr(c, e));
    return copies;
}

static Expr *follow_pointer(Expr *e) {
    Type *t = underlying(e->type);
    return t->kind == TYPE_POINTER ? typed(EXPR_DEREF, e->span, t->elem, e) : e;
}

static Expr *follow_path(Expr *e, const Selection *selection, Pos pos) {
    FOR_EACH(index, selection->path) {
        e = follow_pointer(e);
        e->pos = e->kind == EXPR_DEREF ? pos : e->pos;
        e = typed(EXPR_SELECTOR, e->span, underlying(e->type)->fields.at[index].type, e);
        e->index = index;
    }
    return e;
}

Expr *receiver_for(Expr *x, Selection *method) {
    x = follow_path(x, method, x->span.end - 1);
    if (!method->method || x->type == method->method->receiver)
        return x;
    return method->method->receiver->kind == TYPE_POINTER ? address_of(x) : follow_pointer(x);
}

Expr *call_method(Span span, Expr *receiver, Selection *method, Exprs args) {
    if (!method->method) {
        Expr *function = typed(EXPR_METHOD, span, method->type, receiver);
        function->index = field_index(receiver->type, method->name, method->package);
        return call_of(span, function, args);
    }
    Exprs all = exprs_of(receiver);
    FOR_EACH(arg, args)
        PUSH(all, arg);
    return call_of(span, function_name(span, method->method), all);
}

// A type parameter's method is known only now.
Selection *selection_of(const Context *c, const Expr *e) {
    if (!e->x->type->is_open)
        return e->selection;
    return lookup_member(concrete(c, e->x->type), e->name, e->selection->package);
}

static Expr *simplify_selector(Context *c, Expr *e) {
    Selection *s = selection_of(c, e);
    if (e->x->mode == MODE_TYPE)
        return method_expression(c, concrete(c, e->x->type), s, concrete(c, e->type), e->span);
    Expr *x = simplify_expr(c, e->x);
    if (e->x->type->kind == TYPE_PARAM && !is_interface(x->type))
        return late_method_value(c, x, s, e->span);
    if (s->kind != SELECT_FIELD)
        return method_value(c, receiver_for(x, s), s, e->span);
    x = follow_path(x, s, e->pos);
    x->span = e->span;
    return x;
}

bool is_method_call(const Expr *e) {
    return e->kind == EXPR_CALL && e->x->kind == EXPR_SELECTOR &&
           e->x->selection->kind == SELECT_METHOD && e->x->x->mode != MODE_TYPE;
}

static Expr *simplify_method_call(Context *c, Expr *e) {
    Selection *s = selection_of(c, e->x);
    Expr *receiver = receiver_for(simplify_expr(c, e->x->x), s);
    Expr *call = call_method(e->span, receiver, s, simplify_exprs(c, e->list));
    call->pos = e->pos;
    if (s->method)
        PUSH(c->function->callees, s->method);
    return call;
}

static Expr *simplify_name(Context *c, Expr *e) {
    Object *object = e->object;
    if (!object)
        return e; // the blank identifier
    if (object->kind == OBJECT_FUNC && object->origin) {
        Types args = substitute_all(object->type_args, c->instance->params, c->instance->args);
        return function_name(e->span, instance_of_func(object->origin, args));
    }
    if (object->is_global) {
        Expr *copy = arena_copy(e, sizeof *e);
        copy->declares = false;
        return copy;
    }
    if (!e->declares)
        return local(c, map_get(&c->instance->copies, object), e->span);
    Variable *variable = new_variable(c, object->name, concrete(c, object->type));
    variable->pos = object->span.start;
    map_put(&c->instance->copies, object, variable);
    return declaring(variable, e->span);
}

static Expr *copy_with_children(Context *c, Expr *e) {
    Expr *copy = arena_copy(e, sizeof *e);
    copy->type = e->type ? concrete(c, e->type) : NULL;
    if (e->kind == EXPR_RESULT && e->index > 0) {
        copy->x = map_get(&c->instance->copies, e->x);
        return copy;
    }
    copy->x = simplify_expr(c, e->x);
    copy->y = simplify_expr(c, e->y);
    copy->list = simplify_exprs(c, e->list);
    if (e->kind == EXPR_RESULT)
        map_put(&c->instance->copies, e->x, copy->x);
    return copy;
}

Expr *simplify_expr(Context *c, Expr *e) {
    if (!e)
        return NULL;
    c->function->size++;
    if (e->mode == MODE_TYPE) {
        Expr *type = typed(EXPR_NAME, e->span, concrete(c, e->type), NULL);
        type->mode = MODE_TYPE;
        return type;
    }
    if (e->value)
        return constant(e->span, concrete(c, e->type), e->value);
    if (e->kind == EXPR_NAME)
        return simplify_name(c, e);
    if (e->kind == EXPR_FUNC)
        return simplify_literal(c, e, (Exprs){0});
    if (e->kind == EXPR_SELECTOR)
        return simplify_selector(c, e);
    if (is_method_call(e))
        return simplify_method_call(c, e);

    e = copy_with_children(c, e);
    if (e->kind == EXPR_CALL && e->x->kind == EXPR_NAME && e->x->object->kind == OBJECT_FUNC)
        PUSH(c->function->callees, e->x->object);
    else if (e->kind == EXPR_ADDRESS)
        address_of(e->x);
    else if (e->kind == EXPR_INDEX)
        e->x = follow_pointer(e->x);
    else if (e->kind == EXPR_SLICE && kind_of(follow_pointer(e->x)->type) == TYPE_ARRAY)
        e->x = address_of(follow_pointer(e->x));
    else if (e->kind == EXPR_BUILTIN && e->builtin == BUILTIN_RECOVER && c->frame->panic &&
             !c->loop) // the body of a loop over a function is not the deferred function
        e->list = exprs_of(local(c, c->frame->panic, e->span));
    return e;
}
