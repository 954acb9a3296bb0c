// expr.c: Spec, "Expressions": operands, and the way to each other kind of expression.
#include <string.h>

#include "lang/check/checker.h"

void yields(Expr *e, Mode mode, Type *type) {
    bool is_valid =
        mode != MODE_INVALID && (mode == MODE_TYPE ? type : underlying(type)) != INVALID;
    e->mode = is_valid ? mode : MODE_INVALID;
    e->type = is_valid ? type : INVALID;
}

bool invalid(Expr *e) {
    yields(e, MODE_INVALID, INVALID);
    return false;
}

bool operand_error(Expr *e, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    error_at(span, "%s", arena_vprintf(format, args));
    va_end(args);
    return invalid(e);
}

bool is_constant(const Expr *e) {
    return e->mode == MODE_CONSTANT;
}

bool is_generic_func(const Expr *e) {
    return e->mode == MODE_VALUE && e->kind == EXPR_NAME && e->object->kind == OBJECT_FUNC &&
           e->object->type_params.count > 0;
}

static const char *described_type(Type *t) {
    if (t->kind == TYPE_PARAM && t->underlying)
        return arena_printf("type %s constrained by %s", type_string(t),
                            type_string(t->underlying));
    if (t->kind == TYPE_NAMED)
        return arena_printf("%s type %s", kind_name(t), type_string(t));
    return arena_printf("%stype %s", t == any_type() ? "interface " : "", type_string(t));
}

const char *operand_string(const Expr *e) {
    static const char *const modes[] = {
        "invalid", "no value", "built-in", "type", "constant", "variable", "map index expression",
        "value"};
    const char *text = span_text(e->span), *mode = modes[e->mode];
    if (e->kind == EXPR_NIL)
        return "nil";
    if (e->mode < MODE_CONSTANT)
        return arena_printf("%s (%s)", text, mode);
    if (is_constant(e) && strcmp(const_text(e->value), text) != 0)
        mode = arena_printf("constant %s", const_text(e->value));
    return type_is(e->type, IS_UNTYPED)
               ? arena_printf("%s (%s %s)", text, type_string(e->type), mode)
               : arena_printf("%s (%s of %s)", text, mode, described_type(e->type));
}

void check_object_use(Checker *c, Expr *e, Object *object) {
    static const Mode modes[] = {MODE_CONSTANT, MODE_VARIABLE, MODE_VALUE, MODE_TYPE,
                                 MODE_INVALID,  MODE_BUILTIN,  MODE_VALUE};
    e->object = object;
    object->is_used = true;
    if (object->is_global && object->package == c->package && c->declaration &&
        (object->kind == OBJECT_VAR || object->kind == OBJECT_FUNC))
        PUSH(c->declaration->references, object);
    yields(e, modes[object->kind], object_type(object));
    if (object->kind == OBJECT_BUILTIN) {
        e->mode = MODE_BUILTIN;
    } else if (object->kind == OBJECT_NIL) {
        e->kind = EXPR_NIL;
    } else if (object->kind == OBJECT_PACKAGE && object->imported) {
        operand_error(e, e->span, "use of package %s not in selector", object->name);
    } else if (object->kind == OBJECT_TYPE && e->type->kind == TYPE_NAMED && e->type->visiting &&
               !c->func && is_needed_by_value(e->type->object)) {
        report_cycle_from(e->type->object);
        invalid(e);
    } else if (object->kind == OBJECT_CONST && e->mode != MODE_INVALID) {
        e->value = object->value ? object->value : c->iota;
        if (!e->value)
            operand_error(e, e->span, "cannot use iota outside constant declaration");
    }
}

static void use_dot_import(const Scope *scope, const Package *package) {
    for (; scope; scope = scope->outer) {
        FOR_EACH(object, scope->objects) {
            if (object->kind == OBJECT_PACKAGE && object->imported == package &&
                *object->name == '.')
                object->is_used = true;
        }
    }
}

static void check_name(Checker *c, Expr *e) {
    Object *object = scope_find(c->scope, e->name);
    if (is_blank(e)) {
        operand_error(e, e->span, "cannot use _ as value or type");
    } else if (!object) {
        operand_error(e, e->span, "undefined: %s", e->name);
        hint_undefined(c, e->name);
    } else {
        if (object->package && object->package != c->package)
            use_dot_import(c->scope, object->package);
        check_object_use(c, e, object);
    }
}

static void check_func_literal(Checker *c, Expr *e) {
    if (!e->func->is_checked) { // the lines of a constant group may share it
        check_signature(c, e->func);
        check_body(c, e->func);
    }
    yields(e, MODE_VALUE, e->func->type);
}

const char *why_impossible(Type *interface, Type *t) {
    return is_interface(t) || t->kind == TYPE_PARAM ? NULL : why_not_implements(t, interface);
}

// Spec, "Type assertions".
static void check_assertion(Checker *c, Expr *e) {
    if (!check_value(c, e->x))
        return;
    if (!e->y)
        return (void)operand_error(e, e->span,
                                   "invalid syntax tree: use of .(type) outside type switch");
    if (!is_interface(e->x->type))
        return (void)operand_error(e, e->x->span, "invalid operation: %s is not an interface",
                                   operand_string(e->x));
    Type *t = check_type(c, e->y);
    const char *why = why_impossible(e->x->type, t);
    if (why)
        return (void)operand_error(
            e, e->span, "impossible type assertion: %s: %s does not implement %s (%s)",
            span_text(e->span), type_string(t), type_string(e->x->type), why);
    yields(e, MODE_VALUE, t);
}

// Spec, "Address operators". *x is also how a pointer type is written.
static void check_deref(Checker *c, Expr *e) {
    check_any(c, e->x, NULL);
    if (e->x->mode == MODE_TYPE)
        return yields(e, MODE_TYPE, pointer_to(check_type(c, e->x)));
    if (!must_be_value(e->x))
        return;
    Type *t = core_type(e->x->type);
    if (t->kind == TYPE_POINTER)
        yields(e, MODE_VARIABLE, t->elem);
    else
        operand_error(e, e->x->span, "invalid operation: cannot indirect %s", operand_string(e->x));
}

static void check_address(Checker *c, Expr *e) {
    if (!check_value(c, e->x))
        return;
    if (e->x->mode == MODE_VARIABLE || e->x->kind == EXPR_COMPOSITE)
        yields(e, MODE_VALUE, pointer_to(e->x->type));
    else
        operand_error(e, e->x->span, "invalid operation: cannot take address of %s",
                      operand_string(e->x));
}

Type *channel_for(Expr *channel, ChanDir use) {
    Type *t = core_type(channel->type);
    bool is_send = use == CHAN_SEND_ONLY;
    if (t->kind == TYPE_CHAN && (t->dir == CHAN_BOTH || t->dir == use))
        return t;
    error_at(channel->span, "invalid operation: cannot %s %s %s",
             is_send ? "send to" : "receive from",
             t->kind != TYPE_CHAN ? "non-channel"
             : is_send            ? "receive-only channel"
                                  : "send-only channel",
             operand_string(channel));
    return NULL;
}

static void check_receive(Checker *c, Expr *e) {
    Type *t = check_value(c, e->x) ? channel_for(e->x, CHAN_RECV_ONLY) : NULL;
    c->saw_call = true;
    if (t)
        yields(e, MODE_VALUE, t->elem);
}

// Each case leaves e invalid unless it finds what e yields.
static void check_kind(Checker *c, Expr *e, Type *hint) {
    switch (e->kind) {
    case EXPR_NAME:
        return check_name(c, e);
    case EXPR_FUNC:
        return check_func_literal(c, e);
    case EXPR_COMPOSITE:
        return check_composite(c, e, hint);
    case EXPR_SELECTOR:
        return check_selector(c, e);
    case EXPR_INDEX:
        return check_index(c, e);
    case EXPR_SLICE:
        return check_slice(c, e);
    case EXPR_ASSERT:
        return check_assertion(c, e);
    case EXPR_CALL:
        return check_call(c, e);
    case EXPR_DEREF:
        return check_deref(c, e);
    case EXPR_ADDRESS:
        return check_address(c, e);
    case EXPR_RECEIVE:
        return check_receive(c, e);
    case EXPR_UNARY:
        return check_unary(c, e);
    case EXPR_BINARY:
        return check_binary(c, e);
    case EXPR_DOTS:
        return error_at(e->span, "invalid use of ...");
    default:
        return yields(e, MODE_TYPE, check_type_literal(c, e));
    }
}

void check_any(Checker *c, Expr *e, Type *hint) {
    enum { MAX_DEPTH = 100000 }; // with the declarations that are checked on demand
    static int depth;
    e->is_checked = true;
    if (e->kind == EXPR_LITERAL)
        return yields(e, MODE_CONSTANT, e->type);
    if (++depth == MAX_DEPTH) {
        error_at(e->span, "expressions depend on each other more than %d deep", MAX_DEPTH);
        exit_if_errors();
    }
    invalid(e);
    check_kind(c, e, hint);
    depth--;
    limit_type(e->type, e->span);
    if (e->parenthesized)
        must_be_instance(c, e);
    if (e->mode == MODE_INVALID) {
        e->value = NULL;
        use_names(c, e);
    }
}

bool must_be_value(Expr *e) {
    if (e->mode == MODE_NO_VALUE)
        return operand_error(e, e->span, "%s used as value", operand_string(e));
    if (e->mode == MODE_BUILTIN)
        return operand_error(e, e->span, "%s must be called", operand_string(e));
    if (e->mode == MODE_TYPE)
        return operand_error(e, e->span, "%s is not an expression", operand_string(e));
    if (e->type->kind == TYPE_TUPLE)
        return operand_error(e, e->span, "multiple-value %s in single-value context",
                             operand_string(e));
    return e->mode != MODE_INVALID;
}

bool must_be_instance(Checker *c, Expr *e) {
    if (!is_generic_func(e))
        return e->mode != MODE_INVALID;
    if (e->list.count == 0)
        return operand_error(e, e->span, "cannot use generic function %s without instantiation",
                             span_text(e->span));
    return infer_call(c, e, (Types){0}, (Exprs){0}, e->span);
}

bool check_value(Checker *c, Expr *e) {
    check_any(c, e, NULL);
    return must_be_value(e) && must_be_instance(c, e);
}
