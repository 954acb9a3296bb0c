// declaration.c: finds the type of each declared name, when it is first needed.
#include <string.h>

#include "lang/check/checker.h"

Checker checker_for(Object *object) {
    Types outer = object->type_params;
    outer.count = object->outer_params;
    return (Checker){object->package, object->scope, .declaration = object, .type_params = outer};
}

// ---- Spec, "Constant declarations"

// A constant's expression may serve several lines, each with its own iota.
Expr *copy_syntax(const Expr *e) {
    if (!e)
        return NULL;
    Expr *copy = arena_copy(e, sizeof *e);
    copy->x = copy_syntax(e->x);
    copy->y = copy_syntax(e->y);
    copy->list = (Exprs){0};
    FOR_EACH(child, e->list)
        PUSH(copy->list, copy_syntax(child));
    return copy;
}

void check_init_counts(const Stmt *spec) {
    if (spec->lhs.count > spec->rhs.count) {
        error_at(spec->lhs.at[spec->rhs.count]->span, "missing init expr for %s",
                 spec->lhs.at[spec->rhs.count]->name);
    } else if (spec->lhs.count < spec->rhs.count) {
        const Expr *extra = spec->rhs.at[spec->lhs.count]; // perhaps inherited from a line above
        error_at(extra->span.start > spec->span.start ? extra->span : spec->span,
                 "extra init expr %s", span_text(extra->span));
    }
}

void check_const_spec(Checker *outer, Object *constant, Stmt *spec, int index) {
    Checker c = *outer;
    c.iota = const_int(spec->iota);
    int errors_before = error_count();
    Type *type = spec->x ? check_type(&c, copy_syntax(spec->x)) : NULL;
    Expr *value = index < spec->rhs.count ? copy_syntax(spec->rhs.at[index]) : NULL;
    bool is_valid = value && check_value(&c, value) && !(type && kind_of(type) == TYPE_INVALID);
    if (is_valid && type && (!type_is(type, IS_CONSTANT) || type->kind == TYPE_PARAM))
        is_valid =
            operand_error(value, spec->x->span, "invalid constant type %s", type_string(type));
    if (is_valid && !is_constant(value))
        is_valid = operand_error(value, value->span, "%s is not constant", operand_string(value));
    is_valid = is_valid && (!type || assign_to(&c, value, type, "constant declaration"));
    if (value && value->span.start < spec->span.start) // inherited from a line above
        move_errors(errors_before, value->span, constant->span);
    constant->type = is_valid && is_constant(value) ? value->type : INVALID;
    constant->value = is_valid ? value->value : const_int(0);
}

// ---- Spec, "Type declarations"

static void resolve_type_name(Checker *c, Object *object) {
    Stmt *spec = object->declaration;
    Type *t = spec->is_alias ? NULL : new_named_type(TYPE_NAMED, object);
    object->scope = c->scope = new_scope(c->scope);
    check_type_params(c, object, spec->rhs);
    if (t)
        check_later(c, must_be_finite, object->span, t);
    else
        object->type = check_type_or_constraint(c, spec->x);
    if (!t && spec->rhs.count > 0 && object->type->kind == TYPE_PARAM)
        error_at(spec->x->span, "cannot use type parameter %s as RHS in alias declaration",
                 span_text(spec->x->span));
}

void resolve_underlying(Type *named) {
    Object *object = named->object;
    if (named->visiting) {
        report_cycle_from(object);
        named->underlying = INVALID;
        return;
    }
    Checker c = checker_for(object);
    enter_declaration(object);
    named->visiting = true;
    Type *t = underlying(check_type_or_constraint(&c, object->declaration->x));
    named->visiting = false;
    leave_declaration();
    if (t->kind == TYPE_PARAM) {
        error_at(object->declaration->x->span,
                 "cannot use a type parameter as RHS in type declaration");
        t = INVALID;
    }
    if (!named->underlying)
        named->underlying = t;
}

void check_local_type(Checker *c, Stmt *spec) {
    Object *object = new_object(c, OBJECT_TYPE, spec->lhs.at[0], NULL);
    object->declaration = arena_copy(spec, sizeof *spec);
    FOR_EACH(param, c->type_params)
        PUSH(object->type_params, param);
    object->outer_params = c->type_params.count;
    object->local_number = spec->is_alias ? 0 : ++c->package->local_types;
    declare(c->scope, object);
    underlying(object_type(object)); // now, before the scope gains more names
}

// ---- Spec, "Function declarations" and "Method declarations"

// In `func (l *List[E])`, the receiver declares E.
static Type *check_generic_receiver(Checker *c, Object *method, Expr *e) {
    FOR_EACH(name, e->list) {
        if (name->kind != EXPR_NAME)
            return operand_error(e, name->span, "receiver type parameter %s must be an identifier",
                                 span_text(name->span)),
                   INVALID;
    }
    check_any(c, e->x, NULL);
    Types params = method->type_params = declare_type_params(c, e->list);
    Type *base = e->x->type;
    if (e->x->mode == MODE_INVALID)
        return INVALID;
    if (e->x->mode != MODE_TYPE || base->kind != TYPE_NAMED || e->x->kind != EXPR_NAME ||
        base->object != e->x->object || base->args.count != params.count)
        return operand_error(
                   e, e->span,
                   "receiver declares %d type parameters, but %s is no generic type with as many",
                   params.count, span_text(e->x->span)),
               INVALID;
    FOR_EACH(param, params) {
        Type *bound = base->args.at[param_index]->underlying;
        param->object->origin = base->args.at[param_index]->object;
        constrain(param, bound ? substitute(bound, base->args, params) : NULL);
    }
    check_type_args_later(c, e->span, params, base->args, (Exprs){0});
    check_type_args_later(c, e->span, base->args, params, (Exprs){0});
    return instance_of(base, params);
}

static void must_be_receiver_base(Span span, Type *t) {
    if (kind_of(t) == TYPE_POINTER || is_interface(t))
        error_at(span, "invalid receiver type %s (pointer or interface type)", type_string(t));
}

static Type *check_receiver_type(Checker *c, Object *method, Expr *e) {
    Expr *base_syntax = e->kind == EXPR_DEREF ? e->x : e;
    Type *t = base_syntax->kind == EXPR_INDEX ? check_generic_receiver(c, method, base_syntax)
                                              : check_type(c, base_syntax);
    t = e->kind == EXPR_DEREF ? pointer_to(t) : t;
    Type *base = t->kind == TYPE_POINTER ? t->elem : t;
    if (base == INVALID)
        return t;
    if (base->kind != TYPE_NAMED && base->kind >= TYPE_POINTER)
        error_at(e->span, "invalid receiver type %s", type_string(t));
    else if (base->kind != TYPE_NAMED || base->object->package != c->package)
        error_at(e->span, "cannot define new methods on non-local type %s", type_string(base));
    else if (base->args.count != method->type_params.count)
        error_at(e->span, "cannot define new methods on instantiated type %s", type_string(base));
    else
        check_later(c, must_be_receiver_base, e->span, base);
    return t;
}

static void check_receiver(Checker *c, Func *func) {
    Exprs fields = func->receiver_syntax->list;
    if (fields.count != 1 || fields.at[0]->list.count > 1)
        error_at(func->receiver_syntax->span, "method has %s",
                 fields.count ? "multiple receivers" : "no receiver");
    if (fields.count == 0)
        return;
    Expr *field = fields.at[0];
    Expr *name = field->list.count ? field->list.at[0] : new_name(field->span, intern("_"));
    func->object->receiver = check_receiver_type(c, func->object, field->x);
    func->receiver = new_object(c, OBJECT_VAR, name, func->object->receiver);
}

void check_signature(Checker *outer, Func *func) {
    Checker c = *outer;
    func->scope = c.scope = new_scope(c.scope);
    if (func->receiver_syntax)
        check_receiver(&c, func);
    if (func->type_params_syntax)
        check_type_params(&c, func->object, func->type_params_syntax->list);
    func->type = check_func_type(&c, func->signature, func);
}

// ---- On demand

static void resolve(Object *object) {
    Checker c = checker_for(object);
    Stmt *spec = object->declaration;
    if (object->kind == OBJECT_CONST) {
        FOR_EACH(name, spec->lhs) {
            if (name->object == object)
                check_const_spec(&c, object, spec, name_index);
        }
    } else if (object->kind == OBJECT_TYPE) {
        resolve_type_name(&c, object);
    } else if (object->kind == OBJECT_FUNC) {
        check_signature(&c, object->func);
        object->type = object->func->type;
    } else if (spec->kind == STMT_VAR) {
        spec->kind = STMT_ASSIGN;
        c.declaration = spec->lhs.at[0]->object;
        check_var_spec(&c, spec);
    }
}

Type *object_type(Object *object) {
    if (object->type)
        return object->type;
    if (!object->is_resolving) {
        object->is_resolving = true;
        enter_declaration(object);
        resolve(object);
        leave_declaration();
    }
    if (!object->type) {
        report_cycle_from(object);
        object->type = INVALID;
    }
    return object->type;
}

Object *instance_of_func(Object *generic, Types args) {
    enum { MAX_INSTANCES = 50000 };
    static Map known;
    const void *key = intern_key((void *[]){generic, tuple_of(args)}, 2 * sizeof(void *));
    Object *instance = map_get(&known, key);
    if (instance)
        return instance;
    limit_type(tuple_of(args), generic->span);
    if (known.count == MAX_INSTANCES) {
        error_at(generic->span, "generic functions have more than %d instances", MAX_INSTANCES);
        exit_if_errors();
    }
    instance = NEW(Object, OBJECT_FUNC, generic->name, generic->span, generic->package,
                   substitute(generic->type, generic->type_params, args), .is_global = true,
                   .func = generic->func, .origin = generic, .type_args = args);
    if (generic->receiver)
        instance->receiver = substitute(generic->receiver, generic->type_params, args);
    map_put(&known, key, instance);
    return instance;
}

Func *checked_func(Object *function) {
    Func *func = function->func;
    function = func->object;
    object_type(function);
    if (!func->is_checked && func->body) {
        if (function->package->is_library)
            func->body = parse_body(func->span);
        Checker c = checker_for(function);
        c.type_params = function->type_params;
        check_body(&c, func);
    }
    return func;
}

// ---- A whole package

static void check_func(Package *package, Object *function) {
    Func *func = checked_func(function);
    if (!func->body && !(package->is_library && func->directives))
        error_at(function->span, "missing function body");
    bool is_entry = strcmp(function->name, "init") == 0 ||
                    (strcmp(function->name, "main") == 0 && package->name == function->name);
    if (is_entry && !func->receiver_syntax && function->type_params.count > 0)
        error_at(function->span, "func %s must have no type parameters", function->name);
    else if (is_entry && !func->receiver_syntax && func->params.count + func->results.count > 0)
        error_at(function->span, "func %s must have no arguments and no return values",
                 function->name);
}

static void check_methods_against_fields(Object *object) {
    Type *t = underlying(object->type);
    FOR_EACH(method, object->methods) {
        if (t->kind == TYPE_STRUCT &&
            field_index(t, method->name, name_package(method->name, method->package)) >= 0)
            error_at(method->span, "field and method with the same name %s", method->name);
    }
}

static void report_unused_imports(const Scope *file) {
    FOR_EACH(object, file->objects) {
        if (object->is_used)
            continue;
        bool is_renamed = object->name != object->imported->name && strcmp(object->name, ".") != 0;
        error_at(object->declaration->span, "\"%s\" imported%s%s and not used",
                 object->imported->path, is_renamed ? " as " : "", is_renamed ? object->name : "");
    }
}

// Machine code reaches a global with a 32-bit offset.
static void limit_globals(const Package *package) {
    enum { MAX_TOTAL = 2000000000 };
    static int64_t total;
    FOR_EACH(object, package->objects) {
        if (object->kind != OBJECT_VAR || strcmp(object->name, "_") == 0 || error_count() > 0)
            continue;
        total += size_of(object->type);
        if (total <= MAX_TOTAL)
            continue;
        error_at(object->span, "%s: symbol too large (globals take %ld bytes > %d bytes)",
                 object->name, total, MAX_TOTAL);
        error_hint("allocate it with make or new");
    }
}

void check_package(Package *package) {
    // Defined types go first, so that a cycle is reported at one of them and not at an alias.
    FOR_EACH(object, package->objects) {
        if (object->kind == OBJECT_TYPE && !object->declaration->is_alias)
            underlying(object_type(object));
    }
    FOR_EACH(object, package->objects) {
        object_type(object);
        if (object->kind == OBJECT_TYPE)
            check_methods_against_fields(object);
    }
    run_later_checks();
    FOR_EACH(object, package->objects) {
        if (object->kind == OBJECT_FUNC)
            check_func(package, object);
    }
    run_later_checks();
    check_instantiation_cycles();
    order_initialisation(package);
    limit_globals(package);
    FOR_EACH(file, package->file_scopes)
        report_unused_imports(file);
    if (strcmp(package->name, "main") == 0 && !package_member(package, "main") &&
        !package->is_under_test && error_count() == 0)
        error_at(package->span, "function main is undeclared in the main package");
}
