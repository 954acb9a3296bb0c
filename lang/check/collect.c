// collect.c: gives each top-level declaration its Object, before any of them is checked.
#include <string.h>

#include "lang/check/checker.h"

static bool is_named(const Object *object, const char *name) {
    return strcmp(object->name, name) == 0;
}

static Object *add_global(Checker *c, ObjectKind kind, Expr *name, Stmt *declaration) {
    Object *object = new_object(c, kind, name, NULL);
    object->is_global = true;
    object->declaration = declaration;
    PUSH(c->package->objects, object);
    return object;
}

static void declare_global(Checker *c, ObjectKind kind, Expr *name, Stmt *declaration) {
    Object *object = add_global(c, kind, name, declaration);
    if (is_named(object, "init") || (is_named(object, "main") && c->package->name == object->name))
        error_at(name->span, "cannot declare %s - must be func", object->name);
    else
        declare(c->package->scope, object);
}

static void collect_import(Checker *c, Stmt *spec) {
    const Const *path = spec->x->value;
    bool is_text = path->kind == CONST_STRING && strlen(path->bytes) == path->length;
    Package *imported = import_package(c->package, is_text ? path->bytes : "", spec->x->span);
    Name fallback = intern(is_text && *path->bytes ? basename(path->bytes) : "_");
    Expr *name = spec->lhs.count ? spec->lhs.at[0]
                                 : new_name(spec->x->span, imported ? imported->name : fallback);
    Object *object = new_object(c, OBJECT_PACKAGE, name, INVALID);
    object->imported = imported;
    c->package->uses_unsafe |= imported == unsafe_package();
    object->declaration = spec;
    object->is_used = !imported;
    if (is_named(object, "init")) {
        error_at(name->span, "cannot import package as init - init must be a func");
    } else if (!is_named(object, ".")) {
        declare(c->scope, object);
    } else if (imported) {
        PUSH(c->scope->objects, object);
        FOR_EACH(member, imported->scope->objects) {
            if (is_exported(member->name) && map_get(&c->scope->names, member->name))
                error_at(spec->span, "%s redeclared in this block", member->name);
            else if (is_exported(member->name))
                map_put(&c->scope->names, member->name, member);
        }
    }
}

// In `var a, b = x, y` each variable is initialised on its own.
static void collect_var(Checker *c, Stmt *spec) {
    bool is_paired = spec->lhs.count == spec->rhs.count;
    FOR_EACH(name, spec->lhs) {
        declare_global(c, OBJECT_VAR, name,
                       !is_paired ? spec
                                  : new_assignment(STMT_VAR, spec->span, exprs_of(name), spec->x,
                                                   exprs_of(spec->rhs.at[name_index])));
    }
}

static void collect_func(Checker *c, Stmt *declaration) {
    Func *func = declaration->x->func;
    Object *object = add_global(c, OBJECT_FUNC,
                                new_name(declaration->x->span, declaration->x->name), declaration);
    object->func = func;
    func->object = object;
    if (func->receiver_syntax)
        return;
    if (is_named(object, "init"))
        PUSH(c->package->inits, object);
    else
        declare(c->package->scope, object);
}

static void collect(Checker *c, Stmt *s) {
    FOR_EACH(spec, s->body)
        collect(c, spec);
    if (s->kind == STMT_IMPORT) {
        collect_import(c, s);
    } else if (s->kind == STMT_CONST) {
        check_init_counts(s);
        FOR_EACH(name, s->lhs)
            declare_global(c, OBJECT_CONST, name, s);
    } else if (s->kind == STMT_VAR) {
        collect_var(c, s);
    } else if (s->kind == STMT_TYPE) {
        declare_global(c, OBJECT_TYPE, s->lhs.at[0], s);
    } else if (s->kind == STMT_FUNC) {
        collect_func(c, s);
    }
}

// Follows a receiver's syntax to its type's declaration. No type need be known for that yet.
static Object *receiver_base(Package *package, Expr *e) {
    for (int aliases = 0; aliases <= package->objects.count; aliases++) {
        while (e->kind == EXPR_DEREF || e->kind == EXPR_INDEX)
            e = e->x;
        Object *object = e->kind == EXPR_NAME ? package_member(package, e->name) : NULL;
        if (!object || object->kind != OBJECT_TYPE)
            return NULL;
        if (!object->declaration->is_alias)
            return object;
        e = object->declaration->x;
    }
    return NULL;
}

static void attach_method(Package *package, Object *method) {
    Exprs receivers = method->func->receiver_syntax->list;
    Object *base = receivers.count ? receiver_base(package, receivers.at[0]->x) : NULL;
    if (!base || is_named(method, "_"))
        return;
    enum { MAX_METHODS = 10000 }; // they are searched one by one
    if (base->methods.count == MAX_METHODS) {
        error_at(method->span, "type %s has more than %d methods", base->name, MAX_METHODS);
        exit_if_errors();
    }
    FOR_EACH(other, base->methods) {
        if (other->name == method->name)
            return error_at(method->span, "method %s.%s already declared at %s", base->name,
                            method->name, place_string(other->span.start));
    }
    PUSH(base->methods, method);
}

void collect_declarations(Package *package, FileSyntax *files, int count) {
    package->name = files[0].package_name->name;
    package->span = files[0].package_name->span;
    for (int i = 0; i < count; i++) {
        Expr *name = files[i].package_name;
        if (is_blank(name))
            error_at(name->span, "invalid package name _");
        else if (name->name != package->name)
            error_at(name->span, "package %s; expected package %s", name->name, package->name);
        Checker c = {package, .scope = new_scope(package->scope)};
        PUSH(package->file_scopes, c.scope);
        FOR_EACH(declaration, files[i].declarations)
            collect(&c, declaration);
    }
    FOR_EACH(object, package->objects) {
        if (object->kind == OBJECT_FUNC && object->func->receiver_syntax) {
            attach_method(package, object);
            continue;
        }
        FOR_EACH(file, package->file_scopes) {
            Object *imported = map_get(&file->names, object->name);
            if (imported) {
                error_at(object->span, "%s already declared through %simport of package %s",
                         object->name, imported->kind == OBJECT_PACKAGE ? "" : "dot-",
                         imported->kind == OBJECT_PACKAGE ? imported->name
                                                          : imported->package->name);
                imported->is_used = true;
            }
        }
    }
}
