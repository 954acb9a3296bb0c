// universe.c: the predeclared names, and package unsafe, which only the library may import.
#include "lang/check/checker.h"

static Object *predeclare(Scope *scope, ObjectKind kind, const char *name, Type *type) {
    Object *object = NEW(Object, .kind = kind, .name = intern(name), .type = type);
    declare(scope, object);
    return object;
}

static void predeclare_builtins(Scope *scope, Builtin from, Builtin to) {
    static const char *const names[] = {BUILTINS(AS_TEXT)};
    for (Builtin b = from; b < to; b++)
        predeclare(scope, OBJECT_BUILTIN, names[b], INVALID)->builtin = b;
}

static void predeclare_interface(Scope *scope, const char *name, Fields methods, bool comparable) {
    Type *t = new_named_type(TYPE_NAMED, predeclare(scope, OBJECT_TYPE, name, NULL));
    t->underlying = interface_of(methods, (Terms){0}, false, comparable);
}

Scope *universe(void) {
    static Scope *scope;
    if (scope)
        return scope;
    scope = new_scope(NULL);
    for (TypeKind kind = TYPE_BOOL; kind <= TYPE_STRING; kind++)
        predeclare(scope, OBJECT_TYPE, type_string(basic_type(kind)), basic_type(kind));
    predeclare(scope, OBJECT_TYPE, "byte", basic_type(TYPE_UINT8));
    predeclare(scope, OBJECT_TYPE, "rune", basic_type(TYPE_INT32));
    predeclare(scope, OBJECT_TYPE, "any", any_type());

    Fields methods = {0};
    predeclare_interface(scope, "comparable", methods, true);
    Type *describe = func_type((Types){0}, types_of(basic_type(TYPE_STRING)), false);
    PUSH(methods, ((Field){.name = intern("Error"), .type = describe}));
    predeclare_interface(scope, "error", methods, false);

    predeclare(scope, OBJECT_CONST, "true", basic_type(TYPE_UNTYPED_BOOL))->value =
        const_bool(true);
    predeclare(scope, OBJECT_CONST, "false", basic_type(TYPE_UNTYPED_BOOL))->value =
        const_bool(false);
    predeclare(scope, OBJECT_CONST, "iota", basic_type(TYPE_UNTYPED_INT)); // the one with no value
    predeclare(scope, OBJECT_NIL, "nil", basic_type(TYPE_UNTYPED_NIL));
    predeclare_builtins(scope, 0, BUILTIN_ADD);
    return scope;
}

Type *error_type(void) {
    return scope_find(universe(), intern("error"))->type;
}

Package *unsafe_package(void) {
    static Package *package;
    if (!package) {
        package = NEW(Package, .path = intern("unsafe"), .name = intern("unsafe"),
                      .is_library = true, .scope = new_scope(NULL));
        predeclare(package->scope, OBJECT_TYPE, "Pointer", basic_type(TYPE_UNSAFE_POINTER));
        predeclare_builtins(package->scope, BUILTIN_ADD, BUILTIN_COUNT);
    }
    return package;
}
