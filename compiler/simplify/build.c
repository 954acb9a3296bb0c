// build.c: makes pieces of simplified tree.
#include "compiler/fail.h"
#include "compiler/simplify/simplify.h"

Object *support(const char *name) {
    Package *package = load_library("internal/rt");
    if (!package)
        fail("cannot find the library in %s", library_folder);
    Object *object = package_member(package, name);
    if (!object)
        internal_error("package internal/rt has no %s", name);
    object_type(object);
    return object;
}

bool is_boxed(Type *t) {
    return !is_interface(t) && size_of(t) > WORD_SIZE;
}

Expr *typed(ExprKind kind, Span span, Type *type, Expr *x) {
    return NEW(Expr, kind, MODE_VALUE, span, span.start, .x = x, .type = type);
}

Expr *constant(Span span, Type *type, Const *value) {
    Expr *e = typed(EXPR_LITERAL, span, type, NULL);
    e->value = value;
    return e;
}

Expr *function_name(Span span, Object *function) {
    Expr *e = typed(EXPR_NAME, span, function->type, NULL);
    e->object = function;
    return e;
}

Expr *address_of(Expr *e) {
    Variable *root = root_variable(e);
    if (root)
        root->is_addressed = true;
    return typed(EXPR_ADDRESS, e->span, pointer_to(e->type), e);
}

Expr *call_of(Span span, Expr *function, Exprs args) {
    Types results = underlying(function->type)->results;
    Expr *e =
        typed(EXPR_CALL, span, results.count == 1 ? results.at[0] : tuple_of(results), function);
    e->list = args;
    return e;
}

Expr *call_support(Span span, const char *name, Exprs args) {
    return call_of(span, function_name(span, support(name)), args);
}

Stmt *assignment(Exprs lhs, Exprs rhs) {
    return new_assignment(STMT_ASSIGN, lhs.at[0]->span, lhs, NULL, rhs);
}

Stmt *do_call(Expr *call) {
    return new_stmt(STMT_EXPR, call->span, call);
}

Stmt *block_of(Span span, Stmt *first, Stmt *second) {
    return new_block(STMT_BLOCK, span, stmts_with(stmts_with((Stmts){0}, first), second));
}
