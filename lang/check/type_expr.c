// type_expr.c: Spec, "Types": from a type's syntax to the type.
#include <string.h>

#include "lang/check/checker.h"

static bool is_uninstantiated(const Expr *e) {
    return e->kind == EXPR_NAME && e->object->kind == OBJECT_TYPE &&
           e->object->type_params.count > e->object->outer_params;
}

Type *check_type_or_constraint(Checker *c, Expr *e) {
    static const char *const kinds[] = {"constant",     "variable",          "function", NULL,
                                        "package name", "built-in function", "value"};
    Object *named = e->kind == EXPR_NAME && !e->is_checked ? scope_find(c->scope, e->name) : NULL;
    if (named && named->kind != OBJECT_TYPE) { // its own type may be what we are looking for
        named->is_used = e->is_checked = true;
        operand_error(e, e->span, "%s (%s%s) is not a type", e->name,
                      named->kind != OBJECT_VAR ? ""
                      : named->is_global        ? "package-level "
                                                : "local ",
                      kinds[named->kind]);
    }
    if (!e->is_checked) // `var a, b T` shares one T
        check_any(c, e, NULL);
    if (e->mode == MODE_TYPE && is_uninstantiated(e))
        operand_error(e, e->span, "cannot use generic type %s without instantiation",
                      span_text(e->span));
    else if (e->mode != MODE_TYPE && e->mode != MODE_INVALID)
        operand_error(e, e->span, "%s is not a type", span_text(e->span));
    return e->type;
}

Type *check_type(Checker *c, Expr *e) {
    Type *t = check_type_or_constraint(c, e);
    if (t->kind == TYPE_NAMED || t->kind == TYPE_INTERFACE)
        check_later(c, must_be_value_type, e->span, t);
    return t;
}

static int64_t check_array_length(Checker *c, Expr *e) {
    if (e->kind == EXPR_DOTS)
        operand_error(e, e->span, "invalid use of [...] array (outside a composite literal)");
    else if (!check_value(c, e))
        return -1;
    else if (!is_constant(e) && e->kind == EXPR_NAME)
        operand_error(e, e->span, "invalid array length %s", span_text(e->span));
    else if (!is_constant(e))
        operand_error(e, e->span, "array length %s must be constant", operand_string(e));
    else if (!type_is(e->type, IS_INTEGER | IS_UNTYPED) || !const_is_integer(e->value))
        operand_error(e, e->span, "array length %s must be integer", operand_string(e));
    else if (!const_fits(e->value, 64, true) || const_sign(e->value) < 0)
        operand_error(e, e->span, "invalid array length %s", operand_string(e));
    else
        return (int64_t)const_bits(e->value);
    return -1;
}

static Type *check_array_type(Checker *c, Expr *e) {
    int64_t length = e->x ? check_array_length(c, e->x) : 0;
    Type *elem = check_type(c, e->y);
    return !e->x ? slice_of(elem) : length < 0 ? INVALID : array_of(elem, length);
}

static Types check_params(Checker *c, Exprs fields, Objects *variables, bool *variadic) {
    Types types = {0};
    FOR_EACH(field, fields) {
        bool has_dots = field->x->kind == EXPR_DOTS;
        Type *t = has_dots ? slice_of(check_type(c, field->x->x)) : check_type(c, field->x);
        if (has_dots && (!variadic || field_index < fields.count - 1 || field->list.count > 1))
            error_at(field->x->span,
                     variadic ? "can only use ... with final parameter" : "invalid use of ...");
        else if (has_dots)
            *variadic = t != INVALID;
        Exprs names =
            field->list.count ? field->list : exprs_of(new_name(field->span, intern("_")));
        FOR_EACH(name, names) {
            PUSH(types, t);
            PUSH(*variables, new_object(c, OBJECT_VAR, name, t));
        }
    }
    return types;
}

static void declare_params(Scope *scope, Objects variables) {
    FOR_EACH(variable, variables) {
        variable->is_used = true;
        declare(scope, variable);
    }
}

Type *check_func_type(Checker *c, Expr *e, Func *func) {
    if (!func)
        func = NEW(Func, .scope = new_scope(NULL));
    bool variadic = false;
    Types params = check_params(c, e->x->list, &func->params, &variadic);
    Types results = check_params(c, e->y->list, &func->results, NULL);
    if (func->receiver)
        declare_params(func->scope, (Objects){&func->receiver, 1, 1});
    declare_params(func->scope, func->params);
    declare_params(func->scope, func->results);
    return func_type(params, results, variadic);
}

static Expr *embedded_name(Expr *e) {
    while (e->kind == EXPR_DEREF || e->kind == EXPR_INDEX)
        e = e->x;
    return new_name(e->span, e->name);
}

static Type *check_struct_type(Checker *c, Expr *e) {
    Fields fields = {0};
    Map seen = {0};
    FOR_EACH(line, e->list) {
        bool embedded = line->list.count == 0;
        Exprs names = embedded ? exprs_of(embedded_name(line->x)) : line->list;
        Type *t = check_type(c, line->x);
        const Const *text = line->y ? line->y->value : NULL;
        Name tag = text && text->length ? intern(quoted(text->bytes, text->length)) : NULL;
        if (embedded)
            check_later(c, must_be_embeddable, line->x->span, t);
        FOR_EACH(name, names) {
            if (map_get(&seen, name->name) && !is_blank(name))
                error_at(name->span, "%s redeclared", name->name);
            map_put(&seen, name->name, name);
            PUSH(fields,
                 ((Field){name->name, name_package(name->name, c->package), t, tag, embedded}));
        }
    }
    return struct_of(fields);
}

Type *check_type_literal(Checker *c, Expr *e) {
    Type *t;
    if (e->kind == EXPR_ARRAY_TYPE) {
        t = check_array_type(c, e);
    } else if (e->kind == EXPR_MAP_TYPE) {
        Type *key = check_type(c, e->x);
        check_later(c, must_be_map_key, e->x->span, key);
        t = map_of(key, check_type(c, e->y));
    } else if (e->kind == EXPR_CHAN_TYPE) {
        t = chan_of(check_type(c, e->x), e->dir);
    } else if (e->kind == EXPR_FUNC_TYPE) {
        t = check_func_type(c, e, NULL);
    } else {
        t = e->kind == EXPR_STRUCT_TYPE ? check_struct_type(c, e) : check_interface(c, e);
    }
    check_later(c, must_fit_in_memory, e->span, t);
    return t;
}

// ---- Spec, "Type parameter declarations" and "Instantiations"

Types declare_type_params(Checker *c, Exprs names) {
    Types params = {0};
    FOR_EACH(name, names) {
        Object *object = new_object(c, OBJECT_TYPE, name, NULL);
        PUSH(params, new_named_type(TYPE_PARAM, object));
        declare(c->scope, object);
    }
    return params;
}

void constrain(Type *param, Type *bound) {
    param->underlying = bound;
    if (bound == INVALID)
        param->object->type = INVALID; // nothing can be said of its uses
}

void check_type_params(Checker *c, Object *generic, Exprs fields) {
    FOR_EACH(field, fields) {
        Types params = declare_type_params(c, field->list);
        FOR_EACH(param, params)
            PUSH(generic->type_params, param);
    }
    if (generic->kind == OBJECT_TYPE && generic->type) { // a constraint may mention the type
        generic->type->args = generic->type_params;
        generic->type->is_open = generic->type_params.count > 0;
    }
    FOR_EACH(field, fields) {
        Type *bound = check_constraint(c, field->x);
        FOR_EACH(name, field->list)
            constrain(name->object->type, bound);
    }
}

void instantiate_type(Checker *c, Expr *e) {
    Object *generic = e->x->object;
    if (!is_uninstantiated(e->x))
        return (void)operand_error(e, e->x->span, "%s is not a generic type",
                                   span_text(e->x->span));
    Types params = generic->type_params, args = {0};
    for (int i = 0; i < generic->outer_params; i++)
        PUSH(args, params.at[i]);
    FOR_EACH(arg, e->list) {
        PUSH(args, check_type(c, arg));
        if (LAST(args) == INVALID)
            return;
    }
    if (args.count != params.count)
        return (void)operand_error(e, e->span, "%s type arguments for type %s: have %d, want %d",
                                   args.count < params.count ? "not enough" : "too many",
                                   generic->name, e->list.count,
                                   params.count - generic->outer_params);
    check_type_args_later(c, e->span, params, args, e->list);
    yields(e, MODE_TYPE, substitute(generic->type, params, args));
}
