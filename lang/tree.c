#include "lang/tree.h"

#include <string.h>

static void visit_expr(Expr *e, const Visitor *v) {
    if (e && e->mode != MODE_TYPE && v->expr)
        v->expr(e, v->context);
}

static void visit_stmt(Stmt *s, const Visitor *v) {
    if (s && v->stmt)
        v->stmt(s, v->context);
}

void visit_expr_children(Expr *e, const Visitor *v) {
    if (e->value || (e->kind == EXPR_RESULT && e->index > 0))
        return;
    visit_expr(e->x, v);
    visit_expr(e->y, v);
    FOR_EACH(child, e->list)
        visit_expr(child, v);
}

void visit_stmt_children(Stmt *s, const Visitor *v) {
    visit_stmt(s->init, v);
    visit_expr(s->x, v);
    FOR_EACH(e, s->lhs)
        visit_expr(e, v);
    FOR_EACH(e, s->rhs)
        visit_expr(e, v);
    if (s->kind == STMT_SWITCH)
        visit_stmt(s->next, v);
    FOR_EACH(child, s->body)
        visit_stmt(child, v);
    if (s->kind != STMT_SWITCH)
        visit_stmt(s->next, v);
}

bool is_blank(const Expr *e) {
    return e->kind == EXPR_NAME && strcmp(e->name, "_") == 0;
}

Name func_directive(const Func *func, const char *name) {
    for (const Directive *d = func->directives; d; d = d->next) {
        if (strcmp(d->name, name) == 0)
            return d->argument;
    }
    return NULL;
}

static void dump_expr(FILE *out, Expr *e, int indent) {
    static const char *const kinds[] = {EXPR_KINDS(AS_TEXT)};
    if (!e)
        return;
    fprintf(out, "%*s%s", 2 * indent, "", kinds[e->kind]);
    if (e->name)
        fprintf(out, " %s", e->name);
    if (e->kind == EXPR_UNARY || e->kind == EXPR_BINARY)
        fprintf(out, " %s", op_text(e->op));
    if (e->kind == EXPR_LITERAL)
        fprintf(out, " %s", span_text(e->span));
    fputc('\n', out);
    if (e->kind == EXPR_FUNC) {
        dump_expr(out, e->func->receiver_syntax, indent + 1);
        dump_expr(out, e->func->type_params_syntax, indent + 1);
        dump_expr(out, e->func->signature, indent + 1);
        dump_stmt(out, e->func->body, indent + 1);
    }
    dump_expr(out, e->x, indent + 1);
    dump_expr(out, e->y, indent + 1);
    FOR_EACH(child, e->list)
        dump_expr(out, child, indent + 1);
}

void dump_stmt(FILE *out, Stmt *s, int indent) {
    static const char *const kinds[] = {STMT_KINDS(AS_TEXT)};
    if (!s)
        return;
    fprintf(out, "%*s%s%s%s (line %d)\n", 2 * indent, "", kinds[s->kind], s->defines ? " :=" : "",
            s->kind == STMT_UPDATE ? arena_printf(" %s=", op_text(s->op)) : "",
            place_of(s->span.start).line);
    dump_expr(out, s->label, indent + 1);
    dump_stmt(out, s->init, indent + 1);
    FOR_EACH(e, s->lhs)
        dump_expr(out, e, indent + 1);
    dump_expr(out, s->x, indent + 1);
    FOR_EACH(e, s->rhs)
        dump_expr(out, e, indent + 1);
    FOR_EACH(child, s->body)
        dump_stmt(out, child, indent + 1);
    dump_stmt(out, s->next, indent + 1);
}
