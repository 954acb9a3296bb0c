// simplify.h: the parts of the pass that compiler/function.h describes.
#ifndef GOLET_COMPILER_SIMPLIFY_H
#define GOLET_COMPILER_SIMPLIFY_H

#include "compiler/function.h"
#include "lang/syntax/syntax.h"

// One copy of one declaration.
typedef struct {
    Types params, args;
    Map copies; // of variables, jump targets and tuples
} Instance;

// What a source function's body shares with the literals that the compiler cuts out of it.
typedef struct {
    Variables results;
    Variable *defer_frame, *panic; // `panic` is the one that recover may stop
    Function *runs_defers;
} Frame;

typedef struct Context {
    struct Context *outer;
    Instance *instance;
    Frame *frame;
    Function *function;
    Map captures;   // from each original
    Exprs captured; // the value of each of the function's captures, in the outer function
    int loop_depth;

    // In the body of a loop over a function:
    Stmt *loop;
    Variable *state;
    Stmts exits; // the jumps that leave it, to be made once the iterator has returned
} Context;

// ---- Building (build.c)

Expr *typed(ExprKind kind, Span span, Type *type, Expr *x);
Expr *constant(Span span, Type *type, Const *value);
Expr *function_name(Span span, Object *function);
Expr *address_of(Expr *e);
Expr *call_of(Span span, Expr *function, Exprs args);
Expr *call_support(Span span, const char *name, Exprs args);
Stmt *assignment(Exprs lhs, Exprs rhs);
Stmt *do_call(Expr *call);
Stmt *block_of(Span span, Stmt *first, Stmt *second); // either may be NULL

// ---- Variables (variables.c)

Variable *new_variable(Context *c, Name name, Type *type);
Expr *declaring(Variable *variable, Span span);
Expr *local(Context *c, Variable *original, Span span); // captures it if need be
Expr *target(Context *c, Expr *e);                      // notes that e is assigned to
Variable *root_variable(const Expr *e);

// ---- Functions (functions.c, wrappers.c, range_func.c)

void declare_signature(Context *c, Type *receiver, Type *type); // receiver may be NULL
Context open_literal(Context *outer, Span span, const char *kind);
Expr *close_literal(Context *inner, Type *type);
Variable *bind(Context *inner, Expr *value); // a capture that starts as a copy of value
Expr *simplify_literal(Context *c, Expr *e, Exprs bound_args);
Expr *method_value(Context *c, Expr *receiver, Selection *method, Span span);
Expr *late_method_value(Context *c, Expr *x, Selection *method, Span span);
Expr *method_expression(Context *c, Type *t, Selection *method, Type *type, Span span);
Expr *postponed_call(Context *c, Expr *call, bool is_go);
Stmt *simplify_range_func(Context *c, Stmt *s);
Stmt *leave_loop_body(Context *c, Stmt *jump); // NULL if the jump stays within

// ---- The tree (expr.c, stmt.c)

Type *concrete(const Context *c, Type *t);
Expr *simplify_expr(Context *c, Expr *e);
Exprs simplify_exprs(Context *c, Exprs list);
Selection *selection_of(const Context *c, const Expr *e);
bool is_method_call(const Expr *e);
Expr *receiver_for(Expr *x, Selection *method);
Expr *call_method(Span span, Expr *receiver, Selection *method, Exprs args);
Stmt *simplify_stmt(Context *c, Stmt *s);
Stmts simplify_stmts(Context *c, Stmts list);

#endif
