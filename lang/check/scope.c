// scope.c: blocks and the names declared in them. Spec, "Declarations and scope".
#include <string.h>

#include "lang/check/checker.h"

Scope *new_scope(Scope *outer) {
    return NEW(Scope, .outer = outer);
}

void open_scope(Checker *c) {
    c->scope = new_scope(c->scope);
}

void close_scope(Checker *c) {
    report_unused_variables(c->scope);
    c->scope = c->scope->outer;
}

Object *scope_find(const Scope *scope, Name name) {
    for (; scope; scope = scope->outer) {
        Object *object = map_get(&scope->names, name);
        if (object)
            return object;
    }
    return NULL;
}

Object *package_member(Package *package, const char *name) {
    return map_get(&package->scope->names, intern(name));
}

Object *new_object(const Checker *c, ObjectKind kind, Expr *name, Type *type) {
    name->declares = true;
    name->mode = MODE_VARIABLE;
    name->type = type;
    return name->object = NEW(Object, .kind = kind, .name = name->name, .span = name->span,
                              .package = c->package, .type = type, .scope = c->scope);
}

void declare(Scope *scope, Object *object) {
    if (strcmp(object->name, "_") == 0)
        return;
    Object *other = map_get(&scope->names, object->name);
    if (other) {
        error_at(object->span, "%s redeclared in this block", object->name);
        error_hint("other declaration of %s at %s", object->name, place_string(other->span.start));
        other->is_used = true;
        return;
    }
    map_put(&scope->names, object->name, object);
    PUSH(scope->objects, object);
}

void report_unused_variables(const Scope *scope) {
    FOR_EACH(object, scope->objects) {
        if (object->kind != OBJECT_VAR || object->is_used || object->type == INVALID)
            continue;
        error_at(object->span, "declared and not used: %s", object->name);
        Object *outer = scope_find(scope->outer, object->name);
        if (outer && outer->kind == OBJECT_VAR)
            error_hint(":= declares a new %s here; to assign to the outer one, write =",
                       object->name);
    }
}

static void use_in_stmt(Stmt *s, void *c);

static void use_in_expr(Expr *e, void *c) {
    if (!e->is_checked)
        use_names(c, e);
}

static void use_in_stmt(Stmt *s, void *c) {
    visit_stmt_children(s, &(Visitor){use_in_expr, use_in_stmt, c});
}

void use_names(Checker *c, Expr *e) {
    Object *object = e->kind == EXPR_NAME ? scope_find(c->scope, e->name) : NULL;
    if (object)
        object->is_used = true;
    if (e->kind == EXPR_FUNC) {
        use_in_expr(e->func->signature, c);
        use_in_stmt(e->func->body, c);
    }
    visit_expr_children(e, &(Visitor){use_in_expr, use_in_stmt, c});
}

Expr *new_temporary(const Checker *c, Span span, Type *type) {
    Expr *name = new_name(span, intern("tmp"));
    new_object(c, OBJECT_VAR, name, type);
    return name;
}

Expr *use_of(Object *variable, Span span) {
    Expr *e = new_name(span, variable->name);
    e->object = variable;
    e->is_checked = true;
    yields(e, variable->type == INVALID ? MODE_INVALID : MODE_VARIABLE, variable->type);
    return e;
}
