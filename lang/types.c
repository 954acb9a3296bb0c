// types.c: makes types, one object for each distinct type, and substitutes in them.
#include <limits.h>
#include <string.h>

#include "lang/tree.h"

// The words that tell one type from all others.
typedef LIST(uintptr_t) Key;

static void add_part(Type *t, const Type *part) {
    t->is_open |= part->is_open;
    t->has_invalid_part |= part->kind == TYPE_INVALID;
    t->depth = part->depth >= t->depth ? part->depth + 1 : t->depth;
    if (__builtin_add_overflow(t->parts, part->parts + 1L, &t->parts))
        t->parts = INT_MAX;
}

void limit_type(Type *t, Span span) {
    enum { MAX_DEPTH = 1000, MAX_PARTS = 100000 };
    if (t->depth <= MAX_DEPTH && t->parts <= MAX_PARTS)
        return;
    error_at(span, "type is too complex: the limits are %d levels and %d parts", MAX_DEPTH,
             MAX_PARTS);
    exit_if_errors();
}

static void key_types(Key *key, Type *t, Types list) {
    PUSH(*key, list.count);
    FOR_EACH(member, list) {
        PUSH(*key, (uintptr_t)member);
        add_part(t, member);
    }
}

static void key_members(Key *key, Type *t) {
    PUSH(*key, t->fields.count * 4 + t->restricted * 2 + t->comparable);
    FOR_EACH(field, t->fields) {
        PUSH(*key, (uintptr_t)field.name);
        PUSH(*key, (uintptr_t)field.package + field.embedded);
        PUSH(*key, (uintptr_t)field.type);
        PUSH(*key, (uintptr_t)field.tag);
        add_part(t, field.type);
    }
    FOR_EACH(term, t->terms) {
        PUSH(*key, (uintptr_t)term.type + term.tilde);
        add_part(t, term.type);
    }
}

static Type *unique(Type t) {
    static Map known;
    static Key key;
    key.count = 0;
    PUSH(key, t.kind);
    if (t.kind == TYPE_FUNC || t.kind == TYPE_TUPLE) {
        key_types(&key, &t, t.params);
        key_types(&key, &t, t.results);
        PUSH(key, t.variadic);
    } else if (t.kind == TYPE_STRUCT || t.kind == TYPE_INTERFACE) {
        key_members(&key, &t);
    } else if (t.kind == TYPE_NAMED) {
        PUSH(key, (uintptr_t)t.origin);
        key_types(&key, &t, t.args);
        limit_type(&t, t.object->span);
    } else {
        PUSH(key, (uintptr_t)t.elem + t.dir);
        PUSH(key, t.key ? (uintptr_t)t.key : (uintptr_t)t.length);
        add_part(&t, t.elem);
        if (t.key)
            add_part(&t, t.key);
    }
    if (t.has_invalid_part && t.kind != TYPE_TUPLE)
        return basic_type(TYPE_INVALID); // so that one mistake gives one error
    const void *id = intern_key(key.at, key.count * sizeof *key.at);
    Type *found = map_get(&known, id);
    if (!found)
        map_put(&known, id, found = arena_copy(&t, sizeof t));
    return found;
}

Type *basic_type(TypeKind kind) {
#define AS_TYPE(id, ...) {.kind = (id)},
    static Type basics[] = {BASIC_TYPES(AS_TYPE)};
    return &basics[kind];
}

Type *pointer_to(Type *elem) {
    return unique((Type){TYPE_POINTER, .elem = elem});
}

Type *slice_of(Type *elem) {
    return unique((Type){TYPE_SLICE, .elem = elem});
}

Type *array_of(Type *elem, int64_t length) {
    return unique((Type){TYPE_ARRAY, .elem = elem, .length = length});
}

Type *map_of(Type *key, Type *elem) {
    return unique((Type){TYPE_MAP, .elem = elem, .key = key});
}

Type *chan_of(Type *elem, ChanDir dir) {
    return unique((Type){TYPE_CHAN, .elem = elem, .dir = dir});
}

Type *func_type(Types params, Types results, bool variadic) {
    return unique((Type){TYPE_FUNC, .params = params, .results = results, .variadic = variadic});
}

Type *tuple_of(Types members) {
    return unique((Type){TYPE_TUPLE, .params = {0}, .results = members});
}

Type *struct_of(Fields fields) {
    return unique((Type){TYPE_STRUCT, .fields = fields});
}

Type *interface_of(Fields methods, Terms terms, bool restricted, bool comparable) {
    return unique((Type){TYPE_INTERFACE, .fields = methods, .terms = terms,
                         .restricted = restricted, .comparable = comparable});
}

Type *any_type(void) {
    return interface_of((Fields){0}, (Terms){0}, false, false);
}

Type *new_named_type(TypeKind kind, Object *object) {
    Type *t = NEW(Type, kind, .object = object, .is_open = kind == TYPE_PARAM);
    t->origin = t;
    return object->type = t;
}

Types types_of(Type *first) {
    Types list = {0};
    PUSH(list, first);
    return list;
}

Type *instance_of(Type *origin, Types args) {
    if (memcmp(args.at, origin->args.at, args.count * sizeof *args.at) == 0)
        return origin;
    return unique((Type){TYPE_NAMED, .object = origin->object, .origin = origin, .args = args});
}

// Makes t again from what `change` makes of each type directly within it.
typedef struct Rewrite {
    Type *(*change)(Type *, const struct Rewrite *);
    Types params, args;
    bool drop_tags;
} Rewrite;

static Types rewrite_all(Types list, const Rewrite *how) {
    Types changed = {0};
    FOR_EACH(t, list)
        PUSH(changed, how->change(t, how));
    return changed;
}

static Type *rewrite_parts(Type *t, const Rewrite *how) {
    if (t->kind < TYPE_POINTER)
        return t;
    if (t->kind <= TYPE_CHAN)
        return unique((Type){t->kind, .elem = how->change(t->elem, how), .length = t->length,
                             .key = t->key ? how->change(t->key, how) : NULL, .dir = t->dir});
    if (t->kind == TYPE_FUNC || t->kind == TYPE_TUPLE)
        return unique((Type){t->kind, .params = rewrite_all(t->params, how),
                             .results = rewrite_all(t->results, how), .variadic = t->variadic});
    Type changed = {t->kind, .restricted = t->restricted, .comparable = t->comparable};
    FOR_EACH(field, t->fields) {
        field.type = how->change(field.type, how);
        field.tag = how->drop_tags ? NULL : field.tag;
        PUSH(changed.fields, field);
    }
    FOR_EACH(term, t->terms)
        PUSH(changed.terms, ((Term){how->change(term.type, how), term.tilde}));
    return unique(changed);
}

static Type *replace_params(Type *t, const Rewrite *how) {
    if (!t->is_open)
        return t;
    if (t->kind == TYPE_NAMED)
        return instance_of(t->origin, rewrite_all(t->args, how));
    if (t->kind != TYPE_PARAM)
        return rewrite_parts(t, how);
    FOR_EACH(param, how->params) {
        if (param == t && how->args.at[param_index])
            return how->args.at[param_index];
    }
    return t;
}

Type *substitute(Type *t, Types params, Types args) {
    return replace_params(t, &(Rewrite){replace_params, params, args, false});
}

Types substitute_all(Types list, Types params, Types args) {
    return rewrite_all(list, &(Rewrite){replace_params, params, args, false});
}

bool mentions(Type *t, Type *param) {
    return t->is_open && substitute(t, types_of(param), types_of(basic_type(TYPE_INT))) != t;
}

static Type *drop_tags(Type *t, const Rewrite *how) {
    return t->kind >= TYPE_NAMED ? t : rewrite_parts(t, how);
}

Type *without_tags(Type *t) {
    return drop_tags(t, &(Rewrite){drop_tags, .drop_tags = true});
}

int compare_names(Name a, const Package *in_a, Name b, const Package *in_b) {
    if (!in_a != !in_b)
        return in_a ? 1 : -1; // exported names go first
    if (a != b)
        return strcmp(a, b);
    return in_a == in_b ? 0 : strcmp(in_a->path, in_b->path);
}
