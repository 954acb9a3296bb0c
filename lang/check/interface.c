// interface.c: Spec, "Interface types". An interface is flattened as it is made: it lists all its
// methods, and the terms that its embedded elements have in common.
#include <stdlib.h>

#include "lang/check/checker.h"

static bool term_covers(Term outer, Term inner) {
    return term_includes(outer, inner.type) && (outer.tilde || !inner.tilde);
}

static Terms intersection(Terms left, Terms right) {
    Terms both = {0};
    FOR_EACH(a, left) {
        FOR_EACH(b, right) {
            if (term_covers(a, b) || term_covers(b, a))
                PUSH(both, term_covers(a, b) ? b : a);
        }
    }
    return both;
}

static void list_terms(Expr *e, Exprs *terms) {
    if (e->kind != EXPR_BINARY)
        return (void)PUSH(*terms, e);
    list_terms(e->x, terms);
    list_terms(e->y, terms);
}

static bool check_term(Checker *c, Expr *e, Term *term) {
    term->tilde = e->kind == EXPR_UNARY;
    Type *t = term->type = check_type_or_constraint(c, term->tilde ? e->x : e);
    if (t->kind == TYPE_PARAM)
        return operand_error(e, e->span, "term cannot be a type parameter");
    if (term->tilde && (t->kind == TYPE_NAMED || t->kind == TYPE_INTERFACE))
        return operand_error(
            e, e->span,
            "invalid use of ~ (underlying type of %s is not itself, or is an interface)",
            type_string(t));
    return kind_of(t) != TYPE_INVALID;
}

// An element, as the interface that has only that element.
static Type *check_element(Checker *c, Expr *e) {
    Exprs syntax = {0};
    list_terms(e, &syntax);
    Terms terms = {0}, written = {0};
    bool restricted = true;
    FOR_EACH(part, syntax) {
        Term term;
        if (!check_term(c, part, &term))
            return INVALID;
        Type *u = underlying(term.type);
        if (u->kind != TYPE_INTERFACE) {
            if (intersection(written, (Terms){&term, 1, 1}).count > 0)
                error_at(part->span, "overlapping terms %s and %s", span_text(part->span),
                         type_string(interface_of((Fields){0}, written, true, false)));
            PUSH(written, term);
            PUSH(terms, term);
        } else if (syntax.count == 1) {
            return u;
        } else if (u->fields.count > 0 || u->comparable) {
            error_at(part->span, "cannot use %s in union (it %s)", type_string(term.type),
                     u->comparable ? "is or embeds comparable" : "contains methods");
        } else {
            restricted = restricted && u->restricted;
            FOR_EACH(inner, u->terms)
                PUSH(terms, inner);
        }
    }
    return restricted ? interface_of((Fields){0}, terms, true, false) : any_type();
}

Type *check_constraint(Checker *c, Expr *e) {
    if (e->kind == EXPR_BINARY || e->kind == EXPR_UNARY)
        return check_element(c, e);
    Type *t = check_type_or_constraint(c, e);
    if (t->kind == TYPE_PARAM)
        operand_error(e, e->span, "cannot use a type parameter as constraint");
    return e->type;
}

static void add_method(Fields *methods, Field method, Span span) {
    FOR_EACH(other, *methods) {
        if (other.name != method.name || other.package != method.package)
            continue;
        if (other.type != method.type)
            error_at(span, "duplicate method %s", method.name);
        return;
    }
    PUSH(*methods, method);
}

static int by_name(const void *left, const void *right) {
    const Field *a = left, *b = right;
    return compare_names(a->name, a->package, b->name, b->package);
}

static void embed(Type *whole, Type *part, Span span) {
    FOR_EACH(method, part->fields)
        add_method(&whole->fields, method, span);
    if (part->restricted)
        whole->terms = whole->restricted ? intersection(whole->terms, part->terms) : part->terms;
    whole->restricted |= part->restricted;
    whole->comparable |= part->comparable;
}

Type *check_interface(Checker *c, Expr *e) {
    Type whole = {TYPE_INTERFACE, .fields = {0}};
    Map written = {0};
    bool is_valid = true;
    FOR_EACH(line, e->list) {
        if (line->list.count == 0)
            continue;
        Expr *name = line->list.at[0];
        if (is_blank(name))
            error_at(name->span, "methods must have a unique non-blank name");
        else if (map_get(&written, name->name))
            error_at(name->span, "duplicate method %s", name->name);
        map_put(&written, name->name, name);
        Field method = {name->name, name_package(name->name, c->package),
                        .type = check_func_type(c, line->x, NULL)};
        add_method(&whole.fields, method, name->span);
    }
    FOR_EACH(line, e->list) {
        if (line->list.count > 0)
            continue;
        Type *part = check_element(c, line->x);
        is_valid = is_valid && part != INVALID;
        if (part != INVALID)
            embed(&whole, part, line->span);
    }
    if (whole.fields.count > 1)
        qsort(whole.fields.at, whole.fields.count, sizeof *whole.fields.at, by_name);
    Terms terms = {0};
    FOR_EACH(term, whole.terms) {
        if (!whole.comparable || is_strictly_comparable(term.type))
            PUSH(terms, term);
    }
    return is_valid ? interface_of(whole.fields, terms, whole.restricted, whole.comparable)
                    : INVALID;
}
