// later.c: rules that look into types. They wait until the types that they need are complete,
// and are not run on the library, which `make` has checked.
#include "lang/check/checker.h"

typedef struct {
    Rule *rule; // NULL for a list of type arguments
    Span span;
    Type *type;
    Types params, args;
    Exprs written; // those of the arguments that are not inferred
} Pending;

static LIST(Pending) pending;

// A type parameter is given a type that mentions another.
typedef struct {
    Type *from, *to;
    bool grows; // the argument is more than just that parameter
    Span span;
} Flow;

static LIST(Flow) flows;

void check_later(const Checker *c, Rule *rule, Span span, Type *t) {
    if (!c->package->is_library)
        PUSH(pending, ((Pending){rule, span, .type = t}));
}

static void note_flows(const Scope *scope, Span span, Type *param, Type *arg) {
    for (; scope && arg->is_open; scope = scope->outer) {
        if (!scope->outer || !scope->outer->outer)
            break; // the package's scope has no type parameters
        FOR_EACH(object, scope->objects) {
            if (object->kind == OBJECT_TYPE && object->type && object->type->kind == TYPE_PARAM &&
                mentions(arg, object->type))
                PUSH(flows, ((Flow){object->type, param, arg != object->type, span}));
        }
    }
    if (arg->kind == TYPE_PARAM)
        PUSH(flows, ((Flow){arg, param, false, span}));
}

void check_type_args_later(const Checker *c, Span span, Types params, Types args, Exprs written) {
    if (c->package->is_library)
        return;
    PUSH(pending, ((Pending){NULL, span, .params = params, .args = args, .written = written}));
    FOR_EACH(arg, args)
        note_flows(c->scope, span, params.at[arg_index], arg);
}

// Spec, "Instantiations": each type argument must satisfy its constraint.
static void check_type_args(Span span, Types params, Types args, Exprs written) {
    FOR_EACH(param, params) {
        Type *arg = args.at[param_index];
        const char *why = why_not_satisfies(arg, substitute(constraint_of(param), params, args));
        FOR_EACH(e, written)
            span = why && e->type == arg ? e->span : span;
        if (why)
            return error_at(span, "%s does not satisfy %s%s", type_string(arg),
                            type_string(substitute(param->underlying, params, args)),
                            *why ? arena_printf(" (%s)", why) : "");
    }
}

void run_later_checks(void) {
    FOR_EACH(p, pending) {
        if (p.rule == must_be_finite) // first, since it repairs what would trap the others
            p.rule(p.span, p.type);
    }
    FOR_EACH(p, pending) {
        if (!p.rule)
            check_type_args(p.span, p.params, p.args, p.written);
        else if (p.rule != must_be_finite)
            p.rule(p.span, p.type);
    }
    pending.count = 0;
}

static bool flows_to(Type *from, Type *goal, Map *seen) {
    if (from == goal)
        return true;
    map_put(seen, from, from);
    FOR_EACH(flow, flows) {
        if (flow.from == from && !map_get(seen, flow.to) && flows_to(flow.to, goal, seen))
            return true;
    }
    return false;
}

// Each instance gets its own code, so generic code must not ask for ever larger types.
void check_instantiation_cycles(void) {
    FOR_EACH(flow, flows) {
        if (flow.grows && error_count() == 0 && flows_to(flow.to, flow.from, &(Map){0})) {
            const Object *param = flow.from->object;
            error_at((param->origin ? param->origin : param)->span, "instantiation cycle");
            error_hint("%s is given an ever larger type at %s", type_string(flow.to),
                       place_string(flow.span.start));
            break;
        }
    }
    flows.count = 0;
}

void must_be_map_key(Span span, Type *t) {
    if (!is_comparable(t))
        error_at(span, "invalid map key type %s%s", type_string(t),
                 t->kind == TYPE_PARAM ? " (missing comparable constraint)" : "");
}

void must_be_value_type(Span span, Type *t) {
    Type *u = underlying(t);
    if (u->kind == TYPE_INTERFACE && (u->restricted || u->comparable))
        error_at(span, "cannot use type %s outside a type constraint: interface %s", type_string(t),
                 u->restricted ? "contains type constraints" : "is (or embeds) comparable");
}

void must_be_embeddable(Span span, Type *t) {
    Type *base = t->kind == TYPE_POINTER ? t->elem : t;
    if (kind_of(base) == TYPE_POINTER)
        error_at(span, "embedded field type cannot be a pointer");
    else if (base->kind == TYPE_PARAM)
        error_at(span, "embedded field type cannot be a (pointer to a) type parameter");
    else if (base != t && is_interface(base))
        error_at(span, "embedded field type cannot be a pointer to an interface");
}

void must_fit_in_memory(Span span, Type *t) {
    enum { MAX_ELEMENT_SIZE = 1 << 16 };
    if (t->is_open || error_count() > 0)
        return;
    if (size_of(t) >= MAX_TYPE_SIZE)
        error_at(span, "type %s larger than address space", type_string(t));
    else if (t->kind == TYPE_CHAN && size_of(t->elem) >= MAX_ELEMENT_SIZE)
        error_at(span, "channel element type too large (>64kB)");
}
