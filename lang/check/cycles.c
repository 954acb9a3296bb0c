// cycles.c: declarations that need themselves. As in Go, a cycle is reported once, at its first
// declaration in the source.
#include "lang/check/checker.h"

static Objects path; // the declarations being worked on, each for the sake of the one before

void enter_declaration(Object *object) {
    enum { MAX_DEPTH = 100000 };
    if (path.count == MAX_DEPTH) {
        error_at(object->span, "declarations depend on each other more than %d deep", MAX_DEPTH);
        exit_if_errors();
    }
    PUSH(path, object);
}

void leave_declaration(void) {
    path.count--;
}

// The declarations from `start` to the end of the path.
static Objects path_from(const Object *start) {
    int i = path.count - 1;
    while (i > 0 && path.at[i] != start)
        i--;
    return (Objects){path.at + i, path.count - i, 0};
}

bool is_needed_by_value(const Object *type) {
    Objects cycle = path_from(type);
    FOR_EACH(object, cycle) {
        if (object->kind == OBJECT_VAR || object->kind == OBJECT_CONST)
            return true;
    }
    return false;
}

void report_cycle(Objects cycle, int first) {
    enum { MAX_STEPS_SHOWN = 8 };
    const Object *start = cycle.at[first];
    bool is_type = start->kind == OBJECT_TYPE;
    if (cycle.count == 1)
        return error_at(start->span, "%s: %s refers to itself",
                        is_type ? "invalid recursive type" : "initialization cycle", start->name);
    error_at(start->span, "%s %s", is_type ? "invalid recursive type" : "initialization cycle for",
             start->name);
    Text steps = {0};
    for (int i = 0; i < cycle.count && i < MAX_STEPS_SHOWN; i++)
        text_printf(&steps, "%s refers to ", cycle.at[(first + i) % cycle.count]->name);
    error_hint("%s%s", steps.at, cycle.count > MAX_STEPS_SHOWN ? "…" : start->name);
}

// Where the type expression e holds an instance of `generic` by value; NULL if nowhere.
static const Expr *find_instance(const Expr *e, const Object *generic) {
    if (e->kind == EXPR_INDEX)
        return e->x->kind == EXPR_NAME && e->x->object == generic ? e : NULL;
    if (e->kind == EXPR_FIELD || (e->kind == EXPR_ARRAY_TYPE && e->x))
        return find_instance(e->kind == EXPR_FIELD ? e->x : e->y, generic);
    const Expr *found = NULL;
    for (int i = 0; e->kind >= EXPR_STRUCT_TYPE && !found && i < e->list.count; i++)
        found = find_instance(e->list.at[i], generic);
    return found;
}

// A cycle of fields or of embedded interfaces is the exception. It is reported where it was
// entered, or in a generic type where it is instantiated.
static void report_containment(Objects cycle) {
    const Object *start = cycle.at[0];
    report_cycle(cycle, 0);
    const Expr *instance = find_instance(start->declaration->x, cycle.at[1 % cycle.count]);
    if (instance && start->type_params.count > 0)
        move_errors(error_count() - 1, start->span, instance->span);
}

void report_cycle_from(const Object *entered) {
    Objects cycle = path_from(entered);
    const Stmt *spec = entered->declaration;
    if (entered->kind == OBJECT_TYPE && !spec->is_alias &&
        (spec->x->kind == EXPR_INTERFACE_TYPE || entered->type->underlying))
        return report_containment(cycle);
    int first = 0;
    FOR_EACH(object, cycle) {
        if (object->span.start < cycle.at[first]->span.start)
            first = object_index;
    }
    report_cycle(cycle, first);
}

// Spec, "Struct types" and "Array types": a value may not contain itself. Nor may a generic type
// contain an instance of itself, so an instance's origin is looked at first.
void must_be_finite(Span span, Type *t) {
    if (t->is_finite)
        return;
    if (t->kind == TYPE_ARRAY) {
        must_be_finite(span, t->elem);
    } else if (t->kind == TYPE_STRUCT) {
        FOR_EACH(field, t->fields)
            must_be_finite(span, field.type);
    } else if (t->kind == TYPE_NAMED && t->visiting) {
        report_cycle_from(t->object);
        if (LAST(path) == t->object)
            error_hint("a value cannot contain itself, but it can hold a pointer: *%s",
                       t->object->name);
        t->underlying = INVALID;
    } else if (t->kind == TYPE_NAMED && t->origin != t) {
        must_be_finite(span, t->origin);
        t->underlying = underlying(t->origin) == INVALID ? INVALID : underlying(t);
        must_be_finite(span, t->underlying);
    } else if (t->kind == TYPE_NAMED) {
        Type *contents = underlying(t);
        if (contents != INVALID && t->object->declaration)
            contents = t->object->declaration->x->type; // in `type A B`, go by way of B
        enter_declaration(t->object);
        t->visiting = true;
        must_be_finite(span, contents);
        t->visiting = false;
        if (underlying(contents) == INVALID)
            t->underlying = INVALID; // or A would keep the endless struct that B has just lost
        leave_declaration();
    }
    t->is_finite = t->kind == TYPE_NAMED;
}
