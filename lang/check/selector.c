// selector.c: Spec, "Qualified identifiers", "Selectors", "Method expressions" and "Method values".
#include "lang/check/checker.h"

static void check_qualified(Checker *c, Expr *e, Object *import) {
    import->is_used = e->x->is_checked = true;
    if (!import->imported)
        return;
    Span at = {e->pos, e->span.end};
    Object *member = package_member(import->imported, e->name);
    if (!member || (!is_exported(e->name) && import->imported->is_library)) {
        operand_error(e, at, "undefined: %s.%s", import->name, e->name);
        hint_missing_export(import->imported, e->name);
    } else if (!is_exported(e->name)) {
        operand_error(e, at, "name %s not exported by package %s", e->name, import->imported->name);
    } else {
        e->kind = EXPR_NAME;
        e->x = NULL;
        check_object_use(c, e, member);
    }
}

static void report_missing(Expr *e, Span at) {
    Type *t = e->x->type;
    const char *text = span_text(e->span);
    if (e->selection->kind == SELECT_AMBIGUOUS)
        return error_at(at, "ambiguous selector %s", text);
    if (t->kind == TYPE_POINTER && is_interface(t->elem))
        return error_at(at, "%s undefined (type %s is pointer to interface, not interface)", text,
                        type_string(t));
    if (t->kind == TYPE_POINTER && t->elem->kind == TYPE_PARAM)
        return error_at(at,
                        "%s undefined (type %s is pointer to type parameter, not type parameter)",
                        text, type_string(t));
    Type *base = t->kind == TYPE_POINTER ? t->elem : t;
    SelectionKind hidden = base->kind == TYPE_NAMED
                               ? lookup_member(t, e->name, base->object->package)->kind
                               : SELECT_NONE;
    if (hidden >= SELECT_FIELD)
        return error_at(at, "%s undefined (cannot refer to unexported %s %s)", text,
                        hidden == SELECT_FIELD ? "field" : "method", e->name);
    error_at(at, "%s undefined (type %s has no field or method %s)", text, type_string(t), e->name);
    hint_missing_member(t, e->name);
}

static void check_method_expression(Checker *c, Expr *e, Span at) {
    Selection *s = e->selection;
    Type *t = check_type(c, e->x);
    if (s->kind != SELECT_METHOD)
        return error_at(at, "%s undefined (type %s has no method %s)", span_text(e->span),
                        type_string(t), e->name);
    if (s->needs_address)
        return error_at(at, "invalid method expression %s (needs pointer receiver (*%s).%s)",
                        span_text(e->span), type_string(t), e->name);
    Types params = types_of(t);
    FOR_EACH(param, s->type->params)
        PUSH(params, param);
    if (t != INVALID)
        yields(e, MODE_VALUE, func_type(params, s->type->results, s->type->variadic));
}

void check_selector(Checker *c, Expr *e) {
    c->package->starts_goroutines |= e->name == intern("Go") || e->name == intern("AfterFunc");
    Expr *x = e->x;
    Object *named =
        x->kind == EXPR_NAME && !x->parenthesized ? scope_find(c->scope, x->name) : NULL;
    if (named && named->kind == OBJECT_PACKAGE)
        return check_qualified(c, e, named);
    check_any(c, x, NULL);
    if (x->mode != MODE_TYPE && !must_be_value(x))
        return;
    Selection *s = e->selection = lookup_member(x->type, e->name, c->package);
    Span at = {e->pos, e->span.end};
    Type *base = x->type->kind == TYPE_POINTER ? x->type->elem : x->type;
    if (kind_of(base) == TYPE_INVALID || s->type == INVALID)
        return;
    if (s->kind < SELECT_FIELD)
        return report_missing(e, at);
    if (s->method && s->method->package == c->package && c->declaration)
        PUSH(c->declaration->references, s->method->func->object);

    if (x->mode == MODE_TYPE)
        check_method_expression(c, e, at);
    else if (s->kind == SELECT_FIELD)
        yields(e, x->mode == MODE_VARIABLE || s->indirect ? MODE_VARIABLE : MODE_VALUE, s->type);
    else if (s->needs_address && x->mode != MODE_VARIABLE)
        error_at(at, "cannot call pointer method %s on %s", e->name, type_string(x->type));
    else
        yields(e, MODE_VALUE, s->type);
}
