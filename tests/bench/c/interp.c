// interp.c: the twin of ../compute/interp.gl. A function pointer stands for each method.
#include "bench.h"

enum { I, N, A, B, T, STEPS, DIVISORS, NUM_VARS };

typedef struct {
    int64_t *vars;
} Env;

typedef struct Expr {
    int64_t (*eval)(const struct Expr *, Env *);
    int64_t value; // a number, a variable or an operator
    const struct Expr *left, *right;
} Expr;

typedef struct Stmt {
    void (*exec)(const struct Stmt *, Env *);
    const Expr *expr;
    int64_t target;
    const struct Stmt *body, *otherwise;
    const struct Stmt *const *list; // ends with NULL
} Stmt;

static int64_t eval_number(const Expr *x, Env *e) {
    return x->value;
}

static int64_t eval_variable(const Expr *x, Env *e) {
    return e->vars[x->value];
}

static int64_t eval_binary(const Expr *x, Env *e) {
    int64_t l = x->left->eval(x->left, e), r = x->right->eval(x->right, e);
    switch (x->value) {
    case '+':
        return l + r;
    case '*':
        return l * r;
    case '/':
        return l / r;
    case '%':
        return l % r;
    case '&':
        return l & r;
    case '<':
        return l < r;
    default:
        abort();
    }
}

static void exec_assign(const Stmt *s, Env *e) {
    e->vars[s->target] = s->expr->eval(s->expr, e);
}

static void exec_branch(const Stmt *s, Env *e) {
    if (s->expr->eval(s->expr, e))
        s->body->exec(s->body, e);
    else
        s->otherwise->exec(s->otherwise, e);
}

static void exec_loop(const Stmt *s, Env *e) {
    while (s->expr->eval(s->expr, e))
        s->body->exec(s->body, e);
}

static void exec_block(const Stmt *s, Env *e) {
    for (const Stmt *const *next = s->list; *next; next++)
        (*next)->exec(*next, e);
}

#define NUM(n) (&(Expr){eval_number, n})
#define VAR(v) (&(Expr){eval_variable, v})
#define OP(left, op, right) (&(Expr){eval_binary, op, left, right})
#define ASSIGN(v, value) (&(Stmt){exec_assign, value, v})
#define BRANCH(cond, then, otherwise) (&(Stmt){exec_branch, cond, 0, then, otherwise})
#define BLOCK(...) (&(Stmt){exec_block, .list = (const Stmt *[]){__VA_ARGS__, NULL}})
#define LOOP(cond, ...) (&(Stmt){exec_loop, cond, 0, BLOCK(__VA_ARGS__)})

int main(int argc, char **argv) {
    const Stmt *collatz =
        LOOP(OP(NUM(1), '<', VAR(N)),
             BRANCH(OP(VAR(N), '&', NUM(1)), ASSIGN(N, OP(OP(VAR(N), '*', NUM(3)), '+', NUM(1))),
                    ASSIGN(N, OP(VAR(N), '/', NUM(2)))),
             ASSIGN(STEPS, OP(VAR(STEPS), '+', NUM(1))));
    const Stmt *gcd =
        LOOP(VAR(B), ASSIGN(T, OP(VAR(A), '%', VAR(B))), ASSIGN(A, VAR(B)), ASSIGN(B, VAR(T)));
    const Stmt *program =
        LOOP(OP(VAR(I), '<', NUM(scaled(110000, argv))), ASSIGN(I, OP(VAR(I), '+', NUM(1))),
             ASSIGN(N, OP(OP(VAR(I), '%', NUM(5000)), '+', NUM(1))), collatz, ASSIGN(A, VAR(STEPS)),
             ASSIGN(B, VAR(I)), gcd, ASSIGN(DIVISORS, OP(VAR(DIVISORS), '+', VAR(A))));
    int64_t vars[NUM_VARS] = {0};
    program->exec(program, &(Env){vars});
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", vars[I], vars[STEPS], vars[DIVISORS]);
}
