// predicates.c: the spec's "Properties of types and values".
#include "lang/check.h"

Type *underlying(Type *t) {
    if (t->kind != TYPE_NAMED)
        return t;
    if (!t->underlying && t->origin != t)
        t->underlying = substitute(underlying(t->origin), t->origin->args, t->args);
    if (!t->underlying)
        resolve_underlying(t);
    return t->underlying;
}

TypeKind kind_of(Type *t) {
    return underlying(t)->kind;
}

Type *constraint_of(Type *param) {
    Type *bound = param->underlying;
    if (!bound || kind_of(bound) == TYPE_INVALID)
        return any_type();
    if (is_interface(bound))
        return underlying(bound);
    Terms terms = {0};
    PUSH(terms, ((Term){bound, false}));
    return interface_of((Fields){0}, terms, true, false);
}

Types possible_types(Type *t) {
    if (t->kind != TYPE_PARAM)
        return types_of(underlying(t));
    Types types = {0};
    Type *constraint = constraint_of(t);
    FOR_EACH(term, constraint->terms)
        PUSH(types, underlying(term.type));
    return types;
}

bool type_is(Type *t, int traits) {
#define AS_TRAITS(kind, name, size, bits) bits,
    static const int traits_of[TYPE_PARAM + 1] = {BASIC_TYPES(AS_TRAITS)};
    if (t->kind != TYPE_PARAM)
        return traits_of[kind_of(t)] & traits;
    Types types = possible_types(t);
    FOR_EACH(each, types) {
        if (!(traits_of[each->kind] & traits))
            return false;
    }
    return types.count > 0;
}

bool is_interface(Type *t) {
    return kind_of(t) == TYPE_INTERFACE;
}

static bool comparable(Type *t, bool strictly);

static bool has_only_comparable_types(Type *interface) {
    bool all = interface->terms.count > 0;
    FOR_EACH(term, interface->terms)
        all = all && comparable(term.type, true);
    return interface->comparable || all;
}

static bool comparable(Type *t, bool strictly) {
    t = underlying(t);
    if (t->visiting || (t->is_known_comparable && !strictly))
        return true; // the first is an invalid recursive type, which is reported elsewhere
    bool is = t->kind != TYPE_SLICE && t->kind != TYPE_MAP && t->kind != TYPE_FUNC &&
              t->kind != TYPE_UNTYPED_NIL && !(strictly && t->kind == TYPE_INTERFACE);
    t->visiting = true;
    if (t->kind == TYPE_ARRAY) {
        is = comparable(t->elem, strictly);
    } else if (t->kind == TYPE_STRUCT) {
        FOR_EACH(field, t->fields)
            is = is && comparable(field.type, strictly);
    } else if (t->kind == TYPE_PARAM) {
        is = has_only_comparable_types(constraint_of(t));
    }
    t->visiting = false;
    t->is_known_comparable |= is && !t->is_open;
    return is;
}

bool is_comparable(Type *t) {
    return comparable(t, false);
}

bool is_strictly_comparable(Type *t) {
    return comparable(t, true);
}

bool has_nil(Type *t) {
    Types types = possible_types(t);
    FOR_EACH(each, types) {
        if (each->kind != TYPE_UNSAFE_POINTER &&
            (each->kind < TYPE_POINTER || each->kind == TYPE_ARRAY || each->kind == TYPE_STRUCT))
            return false;
    }
    return types.count > 0;
}

bool has_name(Type *t) {
    return t->kind < TYPE_POINTER || t->kind >= TYPE_NAMED;
}

Type *default_type(Type *t) {
    static const TypeKind defaults[] = {TYPE_BOOL, TYPE_INT, TYPE_INT32, TYPE_FLOAT64, TYPE_STRING};
    bool has_default = t->kind >= TYPE_UNTYPED_BOOL && t->kind <= TYPE_UNTYPED_STRING;
    return has_default ? basic_type(defaults[t->kind - TYPE_UNTYPED_BOOL]) : t;
}

Type *core_type(Type *t) {
    if (t->kind != TYPE_PARAM)
        return underlying(t);
    Type *core = NULL;
    Types types = possible_types(t);
    FOR_EACH(each, types) {
        // Channels of one element type share the most restrictive direction.
        bool channels =
            core && core->kind == TYPE_CHAN && each->kind == TYPE_CHAN && core->elem == each->elem;
        if (!core || (channels && core->dir == CHAN_BOTH))
            core = each;
        else if (core != each && !(channels && each->dir == CHAN_BOTH))
            return basic_type(TYPE_INVALID);
    }
    return core ? core : basic_type(TYPE_INVALID);
}

bool term_includes(Term term, Type *t) {
    return term.type == (term.tilde ? underlying(t) : t);
}

static bool terms_include(Terms terms, Term part) {
    FOR_EACH(term, terms) {
        if (term_includes(term, part.type) && (term.tilde || !part.tilde))
            return true;
    }
    return false;
}

static bool is_within_terms(Type *t, Terms terms) {
    if (t->kind != TYPE_PARAM && !is_interface(t))
        return terms_include(terms, (Term){t, false});
    Type *own = t->kind == TYPE_PARAM ? constraint_of(t) : underlying(t);
    FOR_EACH(term, own->terms) {
        if (!terms_include(terms, term))
            return false;
    }
    return own->restricted;
}

const char *why_not_implements(Type *t, Type *interface) {
    if (kind_of(t) == TYPE_INVALID)
        return NULL;
    Type *wanted = underlying(interface);
    FOR_EACH(method, wanted->fields) {
        if (t->kind == TYPE_POINTER && is_interface(t->elem))
            return arena_printf("type %s is pointer to interface, not interface", type_string(t));
        Selection *found = lookup_member(t, method.name, method.package);
        if (found->kind != SELECT_METHOD)
            return arena_printf("missing method %s", method.name);
        if (found->type != method.type && found->type->kind != TYPE_INVALID)
            return arena_printf("wrong type for method %s: have %s, want %s", method.name,
                                type_string(found->type), type_string(method.type));
        if (found->needs_address)
            return arena_printf("method %s has pointer receiver", method.name);
    }
    return NULL;
}

const char *why_not_satisfies(Type *t, Type *constraint) {
    const char *why = why_not_implements(t, constraint);
    if (why || kind_of(t) == TYPE_INVALID)
        return why;
    if (constraint->comparable && !is_comparable(t))
        return "";
    if (constraint->restricted && constraint->terms.count == 0 &&
        !is_within_terms(t, constraint->terms))
        return "empty type set";
    if (constraint->restricted && !is_within_terms(t, constraint->terms))
        return arena_printf("%s missing in %s", type_string(t),
                            type_string(interface_of((Fields){0}, constraint->terms, true, false)));
    return NULL;
}
