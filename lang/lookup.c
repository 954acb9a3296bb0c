// lookup.c: finds fields and methods, through embedded fields. Spec, "Selectors".
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

#include "lang/check.h"

bool is_exported(Name name) {
    ucs4_t first;
    u8_mbtouc(&first, (const uint8_t *)name, strlen(name));
    return uc_is_general_category(first, UC_UPPERCASE_LETTER);
}

Package *name_package(Name name, Package *declared_in) {
    return is_exported(name) ? NULL : declared_in;
}

int field_index(Type *t, Name name, const Package *package) {
    t = underlying(t);
    FOR_EACH(field, t->fields) {
        if (field.name == name && field.package == package)
            return field_index;
    }
    return -1;
}

// A type whose members are in reach, and the way to it.
typedef struct {
    Type *type;
    Selection way;
    int depth;
    bool is_repeated; // there are two ways to it, so its members are ambiguous
} Holder;
typedef LIST(Holder) Holders;

static Selection through_field(Selection way, int index) {
    way.path.capacity = 0; // so that PUSH copies the shared path
    PUSH(way.path, index);
    return way;
}

static void add_holder(Holders *holders, Holder fresh) {
    if (fresh.type->kind == TYPE_POINTER) {
        fresh.type = fresh.type->elem;
        fresh.way.indirect = true;
        if (is_interface(fresh.type) || fresh.type->kind == TYPE_PARAM)
            return;
    }
    FOR_EACH(known, *holders) {
        if (known.type == fresh.type) {
            holders->at[known_index].is_repeated |= known.depth == fresh.depth;
            return;
        }
    }
    PUSH(*holders, fresh);
}

// t and all that it embeds, shallowest first.
static Holders holders_of(Type *t) {
    enum { MAX_HOLDERS = 500 }; // met only by a generic type that expands for ever
    Holders holders = {0};
    add_holder(&holders, (Holder){.type = t});
    FOR_EACH(outer, holders) {
        Type *u = underlying(outer.type);
        if (u->kind != TYPE_STRUCT || (holders.count > MAX_HOLDERS && outer.type->depth > 1))
            continue;
        FOR_EACH(field, u->fields) {
            if (field.embedded)
                add_holder(&holders, (Holder){field.type, through_field(outer.way, field_index),
                                              outer.depth + 1, outer.is_repeated});
        }
    }
    return holders;
}

static Type *members_of(Type *t) {
    t = t->kind == TYPE_PARAM ? constraint_of(t) : underlying(t);
    return t->kind == TYPE_STRUCT || t->kind == TYPE_INTERFACE ? t : any_type();
}

static Selection own_member(Holder holder, Name name, Package *package) {
    Selection found = holder.way;
    Type *t = holder.type;
    if (t->kind == TYPE_NAMED) {
        FOR_EACH(method, t->object->methods) {
            if (method->name != name || (package && package != method->package))
                continue;
            object_type(method);
            bool is_instance = t->args.count > 0 && method->type_params.count == t->args.count;
            found.kind = SELECT_METHOD;
            found.method = is_instance ? instance_of_func(method, t->args) : method;
            found.type = found.method->type;
            found.needs_address =
                !found.indirect && method->receiver && method->receiver->kind == TYPE_POINTER;
            return found;
        }
    }
    t = members_of(t);
    int index = field_index(t, name, package);
    if (index < 0)
        return found;
    if (t->kind == TYPE_STRUCT)
        found = through_field(found, index);
    found.kind = t->kind == TYPE_STRUCT ? SELECT_FIELD : SELECT_METHOD;
    found.type = t->fields.at[index].type;
    return found;
}

static Selection *shallowest_member(Holders holders, Name name, Package *package) {
    Selection best = {0};
    int depth = 0;
    FOR_EACH(holder, holders) {
        if (best.kind != SELECT_NONE && holder.depth > depth)
            break;
        Selection found = own_member(holder, name, package);
        if (found.kind == SELECT_NONE)
            continue;
        if (best.kind != SELECT_NONE || holder.is_repeated)
            found.kind = SELECT_AMBIGUOUS;
        best = found;
        depth = holder.depth;
    }
    best.name = name;
    best.package = package;
    return arena_copy(&best, sizeof best);
}

Selection *lookup_member(Type *t, Name name, Package *from) {
    // A named pointer type has the fields of what it points to, but not the methods.
    bool is_named_pointer = t->kind == TYPE_NAMED && kind_of(t) == TYPE_POINTER;
    Holders holders = holders_of(is_named_pointer ? underlying(t) : t);
    Selection *found = shallowest_member(holders, name, name_package(name, from));
    if (strcmp(name, "_") == 0 || (is_named_pointer && found->kind == SELECT_METHOD))
        found->kind = SELECT_NONE;
    return found;
}

static int by_name(const void *left, const void *right) {
    const Selection *a = *(Selection *const *)left, *b = *(Selection *const *)right;
    return compare_names(a->name, a->package, b->name, b->package);
}

static void add_method(Selections *set, Holders holders, Name name, Package *package) {
    FOR_EACH(known, *set) {
        if (known->name == name && known->package == package)
            return;
    }
    Selection *found = shallowest_member(holders, name, package);
    if (found->kind == SELECT_METHOD && !found->needs_address)
        PUSH(*set, found);
}

Selections method_set(Type *t) {
    Selections set = {0};
    Holders holders = holders_of(t);
    FOR_EACH(holder, holders) {
        if (is_interface(holder.type)) {
            FOR_EACH(method, underlying(holder.type)->fields)
                add_method(&set, holders, method.name, method.package);
        } else if (holder.type->kind == TYPE_NAMED) {
            FOR_EACH(method, holder.type->object->methods)
                add_method(&set, holders, method->name,
                           name_package(method->name, method->package));
        }
    }
    if (set.count > 1)
        qsort(set.at, set.count, sizeof *set.at, by_name);
    return set;
}
