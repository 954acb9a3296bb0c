// infer.c: Spec, "Type inference" and "Type unification".
//
// Each generic function in a call gets fresh copies of its type parameters as unknowns, so that
// a recursive call cannot confuse them with the caller's own.
#include "lang/check/checker.h"

typedef struct {
    Types params, found; // found is NULL where nothing is known yet
    int *group;          // unknowns that must be equal share a number
    int depth;
    const char *context; // how an error starts
} Unknowns;

typedef enum { EXACTLY, AS_ASSIGNED /* loosely, at the top only */, LOOSELY } Strictness;

static int unknown_index(const Unknowns *u, const Type *t) {
    FOR_EACH(param, u->params) {
        if (param == t)
            return param_index;
    }
    return -1;
}

static void solve(Unknowns *u, int i, Type *t) {
    for (int j = 0; j < u->params.count; j++) {
        if (u->group[j] == u->group[i])
            u->found.at[j] = t;
    }
}

static bool unify(Unknowns *u, Type *x, Type *y, Strictness how);

static bool unify_unknown(Unknowns *u, int i, Type *y, Strictness how) {
    int j = unknown_index(u, y);
    Type *known = u->found.at[i];
    if (j >= 0 && (!known || !u->found.at[j] || u->group[i] == u->group[j])) {
        for (int k = 0, merged = u->group[j]; k < u->params.count; k++)
            u->group[k] = u->group[k] == merged ? u->group[i] : u->group[k];
        solve(u, i, known ? known : u->found.at[j]);
        return true;
    }
    y = j >= 0 ? u->found.at[j] : y;
    if (known && (!unify(u, known, y, how) || is_interface(known) != is_interface(y)))
        return false;
    if (known && known != y && is_interface(y) && // neither may be just a part of the other
        ((known->kind == TYPE_NAMED && y->kind == TYPE_NAMED && known->origin != y->origin) ||
         underlying(known)->fields.count != underlying(y)->fields.count))
        return false;
    // Of two types that fit, the answer is the named one, or the channel with a direction.
    if (!known || (how != EXACTLY && known->kind != TYPE_NAMED &&
                   (y->kind == TYPE_NAMED || (y->kind == TYPE_CHAN && y->dir != CHAN_BOTH))))
        solve(u, i, y);
    return true;
}

static bool unify_lists(Unknowns *u, Types xs, Types ys, Strictness how) {
    bool same = xs.count == ys.count;
    FOR_EACH(x, xs)
        same = same && unify(u, x, ys.at[x_index], how);
    return same;
}

static bool unify_methods(Unknowns *u, Type *interface, Type *t) {
    FOR_EACH(method, interface->fields) {
        Selection *found = lookup_member(t, method.name, method.package);
        if (found->kind != SELECT_METHOD || !unify(u, method.type, found->type, EXACTLY))
            return false;
    }
    return true;
}

static bool unify_structure(Unknowns *u, Type *x, Type *y, Strictness how) {
    Strictness inner = how == LOOSELY ? LOOSELY : EXACTLY;
    if (x->kind != y->kind || x->kind < TYPE_POINTER || x->kind == TYPE_PARAM)
        return false;
    if (x->kind == TYPE_NAMED)
        return x->origin == y->origin && unify_lists(u, x->args, y->args, EXACTLY);
    if (x->kind <= TYPE_CHAN)
        return x->length == y->length && (x->dir == y->dir || how != EXACTLY) &&
               (!x->key || unify(u, x->key, y->key, inner)) && unify(u, x->elem, y->elem, inner);
    if (x->kind == TYPE_FUNC)
        return x->variadic == y->variadic && unify_lists(u, x->params, y->params, inner) &&
               unify_lists(u, x->results, y->results, inner);
    bool same = x->fields.count == y->fields.count;
    FOR_EACH(field, x->fields) {
        same = same && field.name == y->fields.at[field_index].name &&
               unify(u, field.type, y->fields.at[field_index].type, inner);
    }
    return same;
}

static bool unify_known(Unknowns *u, Type *x, Type *y, Strictness how) {
    if (how == EXACTLY ||
        (x->kind == TYPE_NAMED && y->kind == TYPE_NAMED && x->origin == y->origin))
        return unify_structure(u, x, y, how);
    if (is_interface(y) &&
        (!is_interface(x) || underlying(y)->fields.count < underlying(x)->fields.count))
        return unify_methods(u, underlying(y), x);
    if (is_interface(x))
        return unify_methods(u, underlying(x), y);
    if (x->kind == TYPE_PARAM || y->kind == TYPE_PARAM) // one of the caller's
        return x->kind == TYPE_PARAM ? unify(u, core_type(x), y, AS_ASSIGNED)
                                     : unify(u, x, core_type(y), AS_ASSIGNED);
    if (has_name(x) != has_name(y) && (x->kind == TYPE_NAMED || y->kind == TYPE_NAMED))
        return unify(u, underlying(x), underlying(y), how);
    return unify_structure(u, x, y, how);
}

static bool unify(Unknowns *u, Type *x, Type *y, Strictness how) {
    enum { MAX_DEPTH = 100 }; // met only by an unknown that would have to contain itself
    if (x == y || u->depth == MAX_DEPTH)
        return x == y;
    int i = unknown_index(u, x), j = unknown_index(u, y);
    u->depth++;
    bool same = i >= 0   ? unify_unknown(u, i, y, how)
                : j >= 0 ? unify_unknown(u, j, x, how)
                         : unify_known(u, x, y, how);
    u->depth--;
    return same;
}

// Adds the unknowns of the generic function e, and returns them.
static Types add_unknowns(Unknowns *u, const Expr *e) {
    Types own = e->object->type_params, fresh = {0};
    FOR_EACH(param, own)
        PUSH(fresh, NEW(Type, TYPE_PARAM, .object = param->object, .is_open = true));
    FOR_EACH(param, fresh) {
        param->underlying = substitute(constraint_of(own.at[param_index]), own, fresh);
        PUSH(u->params, param);
        PUSH(u->found, param_index < e->list.count ? e->list.at[param_index]->type : NULL);
    }
    return fresh;
}

static bool has_unknowns(const Unknowns *u, Type *t) {
    FOR_EACH(param, u->params) {
        if (mentions(t, param))
            return true;
    }
    return false;
}

static bool apply_constraint(Unknowns *u, int i, Span span) {
    Type *param = u->params.at[i], *known = u->found.at[i];
    Type *constraint = constraint_of(param), *core = core_type(param);
    bool is_exact = constraint->terms.count == 1 && !constraint->terms.at[0].tilde;
    if (core != INVALID && !known && is_exact)
        solve(u, i, constraint->terms.at[0].type);
    if (core != INVALID && known && has_unknowns(u, core) &&
        !unify(u, core, core_type(known), LOOSELY)) {
        error_at(span, "%s%s (type %s) does not satisfy %s", u->context, type_string(param),
                 type_string(known), type_string(constraint));
        return false;
    }
    if (known) // a mismatch here is reported, in better words, once the arguments are known
        unify_methods(u, constraint, substitute(known, u->params, u->found));
    return true;
}

// An unknown that is given only untyped constants takes the default type of the widest.
static bool apply_constants(Unknowns *u, Types params, Exprs args) {
    Type **widest = arena_alloc(u->params.count * sizeof *widest);
    FOR_EACH(arg, args) {
        int i = unknown_index(u, params.at[arg_index]);
        if (i < 0 || u->found.at[i] || arg->kind == EXPR_NIL)
            continue;
        if (widest[i] && widest[i] != arg->type &&
            !(type_is(widest[i], IS_NUMERIC) && type_is(arg->type, IS_NUMERIC)))
            return operand_error(arg, arg->span, "%smismatched types %s and %s (cannot infer %s)",
                                 u->context, type_string(widest[i]), type_string(arg->type),
                                 type_string(u->params.at[i]));
        if (!widest[i] || arg->type->kind > widest[i]->kind)
            widest[i] = arg->type;
    }
    for (int i = 0; i < u->params.count; i++) {
        if (widest[i])
            solve(u, i, default_type(widest[i]));
    }
    return true;
}

static bool report_mismatch(const Unknowns *u, Expr *arg, Type *t, Type *param) {
    Type *inferred = substitute(param, u->params, u->found);
    return operand_error(
        arg, arg->span, "%stype %s of %s does not match %s%s", u->context, type_string(t),
        span_text(arg->span),
        inferred == param ? "" : arena_printf("inferred type %s for ", type_string(inferred)),
        type_string(param));
}

static bool solve_all(Unknowns *u, Types params, Types given, Exprs args, Span span) {
    u->group = arena_alloc(u->params.count * sizeof *u->group);
    for (int i = 0; i < u->params.count; i++)
        u->group[i] = i;
    Types written = substitute_all(params, u->params, u->found);
    FOR_EACH(arg, args) {
        Type *param = written.at[arg_index], *t = given.at[arg_index];
        if (!type_is(t, IS_UNTYPED) && (has_unknowns(u, param) || has_unknowns(u, t)) &&
            !unify(u, param, t, AS_ASSIGNED))
            return report_mismatch(u, arg, t, param);
    }
    for (int step = 0; step < u->params.count * u->params.count; step++) {
        if (!apply_constraint(u, step % u->params.count, span))
            return false;
    }
    if (!apply_constants(u, params, args))
        return false;
    FOR_EACH(t, u->found) {
        for (int round = 0; t && round < u->params.count; round++)
            t = u->found.at[t_index] = substitute(t, u->params, u->found);
        if (!t || has_unknowns(u, t)) {
            error_at(span, "%scannot infer %s", u->context, type_string(u->params.at[t_index]));
            return false;
        }
    }
    return true;
}

bool infer_call(Checker *c, Expr *function, Types params, Exprs args, Span span) {
    bool is_call = function && function->span.end != span.end;
    Unknowns u = {.context =
                      is_call ? arena_printf("in call to %s, ", span_text(function->span)) : ""};
    Exprs generics = {0};
    if (function && is_generic_func(function)) {
        params = substitute_all(params, function->object->type_params, add_unknowns(&u, function));
        PUSH(generics, function);
    }
    Types given = {0};
    FOR_EACH(arg, args) {
        bool is_generic = is_generic_func(arg);
        PUSH(given, is_generic
                        ? substitute(arg->type, arg->object->type_params, add_unknowns(&u, arg))
                        : arg->type);
        if (is_generic)
            PUSH(generics, arg);
    }
    FOR_EACH(param, u.params) {
        if (param->object->type == INVALID)
            return function && invalid(function); // its constraint has had an error
    }
    if (!solve_all(&u, params, given, args, span))
        return function && invalid(function);
    Type **next = u.found.at;
    FOR_EACH(e, generics) {
        Types own = e->object->type_params, found = {next, own.count, own.count};
        next += own.count;
        check_type_args_later(c, e->span, own, found, e->list);
        e->object = instance_of_func(e->object, found);
        e->type = e->object->type;
        e->list = (Exprs){0};
    }
    return true;
}
