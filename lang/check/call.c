// call.c: Spec, "Calls" and "Passing arguments to ... parameters". Once checked, a call has one
// argument for each parameter: a tuple is spread, and extra arguments are packed in a slice.
#include "lang/check/checker.h"

Exprs spread(Expr *tuple) {
    Exprs values = {0};
    FOR_EACH(t, tuple->type->results) {
        PUSH(values, NEW(Expr, EXPR_RESULT, MODE_VALUE, tuple->span, tuple->pos, .x = tuple,
                         .index = t_index, .is_checked = true, .type = t));
    }
    return values;
}

Exprs check_values(Checker *c, Exprs list) {
    FOR_EACH(e, list) {
        check_any(c, e, NULL);
        if (list.count == 1 && e->mode == MODE_VALUE && e->type->kind == TYPE_TUPLE)
            return spread(e);
        must_be_value(e);
    }
    return list;
}

static void report_count(Expr *e, Type *signature, bool too_many) {
    Types have = {0};
    FOR_EACH(arg, e->list)
        PUSH(have, arg->type);
    Span at = too_many            ? e->list.at[signature->params.count]->span
              : e->list.count > 0 ? LAST(e->list)->span
                                  : (Span){e->span.end - 1, e->span.end};
    error_at(at, "%s arguments in call to %s", too_many ? "too many" : "not enough",
             span_text(e->x->span));
    error_hint("have %s, want %s", type_string(tuple_of(have)),
               type_string(tuple_of(signature->params)));
}

// The type of the parameter that each argument goes to.
static Types parameter_types(const Expr *e, Type *signature) {
    Types params = signature->params, types = {0};
    int fixed = params.count - (signature->variadic && !e->has_dots);
    for (int i = 0; i < e->list.count; i++)
        PUSH(types, i < fixed ? params.at[i] : LAST(params)->elem);
    return types;
}

static bool has_right_count(Expr *e, Type *signature) {
    bool packs = signature->variadic && !e->has_dots;
    int fixed = signature->params.count - packs;
    if (e->has_dots && !signature->variadic)
        error_at(e->span, "cannot use ... in call to non-variadic %s", span_text(e->x->span));
    else if (e->has_dots && LAST(e->list)->kind == EXPR_RESULT)
        error_at(e->span, "cannot use ... with %d-valued %s", e->list.count,
                 span_text(LAST(e->list)->span));
    else if (e->list.count < fixed || (e->list.count > fixed && !packs))
        report_count(e, signature, e->list.count > fixed);
    else
        return true;
    return false;
}

static void pack_extra_arguments(Expr *e, Type *signature) {
    int fixed = signature->params.count - 1;
    Expr *slice = new_expr(e->list.count > fixed ? EXPR_COMPOSITE : EXPR_NIL, e->span, NULL, NULL);
    yields(slice, MODE_VALUE, LAST(signature->params));
    for (int i = fixed; i < e->list.count; i++) {
        PUSH(slice->list, new_expr(EXPR_PAIR, e->list.at[i]->span, NULL, e->list.at[i]));
        LAST(slice->list)->index = slice->index++;
    }
    e->list.count = fixed;
    PUSH(e->list, slice);
}

static bool check_arguments(Checker *c, Expr *e, Type *signature) {
    e->list = check_values(c, e->list);
    bool any_generic = is_generic_func(e->x);
    FOR_EACH(arg, e->list) {
        if (arg->mode == MODE_INVALID)
            return false;
        any_generic |= is_generic_func(arg);
    }
    if (!has_right_count(e, signature))
        return false;
    if (any_generic && !infer_call(c, e->x, parameter_types(e, signature), e->list, e->span))
        return false;
    signature = core_type(e->x->type);
    Types types = parameter_types(e, signature);
    const char *context = arena_printf("argument to %s", span_text(e->x->span));
    FOR_EACH(arg, e->list)
        assign_to(c, arg, types.at[arg_index], context);
    if (signature->variadic && !e->has_dots)
        pack_extra_arguments(e, signature);
    return true;
}

void check_call(Checker *c, Expr *e) {
    check_any(c, e->x, NULL);
    if (e->x->mode == MODE_TYPE)
        return check_conversion(c, e);
    if (e->x->mode == MODE_BUILTIN) {
        check_builtin(c, e);
        c->saw_call |= !is_constant(e);
        return;
    }
    c->saw_call = true;
    if (!must_be_value(e->x)) {
        FOR_EACH(arg, e->list)
            check_any(c, arg, NULL); // for its own mistakes
        return;
    }
    if (core_type(e->x->type)->kind != TYPE_FUNC)
        return error_at(e->span, "invalid operation: cannot call %s: %s is not a function",
                        operand_string(e->x), type_string(e->x->type));
    if (!check_arguments(c, e, core_type(e->x->type)))
        return;
    Types results = core_type(e->x->type)->results;
    yields(e, results.count ? MODE_VALUE : MODE_NO_VALUE,
           results.count == 1 ? results.at[0] : tuple_of(results));
}
