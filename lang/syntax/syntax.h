// syntax.h: from text to a tree, in three steps.
//
//   lexer.l      cuts a file into tokens, and inserts the semicolons
//   brackets.c   renames the few brackets whose meaning an LALR parser could not tell in time
//   parser.y     builds one top-level declaration at a time, through the constructors in build.c
#ifndef GOLET_LANG_SYNTAX_H
#define GOLET_LANG_SYNTAX_H

#include "lang/tree.h"

typedef struct {
    int kind; // one of parser.y's
    Span span;
    int partner; // of an opening bracket: the index of the one that closes it
    union {
        Name name;
        Op op; // of op=
        Expr *literal;
        Directive *directives; // above func
    };
} Token;
typedef LIST(Token) Tokens; // ends with a token of kind 0

typedef struct {
    Tokens tokens;
    int next;
    Stmt *declaration; // the one just parsed
} Parser;

typedef struct {
    Expr *package_name;
    Stmts declarations;
} FileSyntax;

// A program uses little of the library that it imports, so a library's file is only skimmed: each
// function gets an empty body, until parse_body is asked for the real one. Skimming relies on
// gofmt's layout, in which a body ends at the first line that starts with }.
FileSyntax parse_file(Source *source, bool skims);
Stmt *parse_body(Span declaration);
void dump_tokens(FILE *out, Source *source);

Tokens lex(Span span, bool skims);
bool classify_brackets(Tokens tokens); // false if as many do not close as open
void report_unexpected(Parser *parser, const char *expected); // NULL between declarations
const char *end_of_statement(const Parser *parser); // what to expect where a semicolon would fit

// ---- Literals (literal.c)

Expr *number_literal(Span span, const char *text, TypeKind kind);
const char *why_not_number(const char *text);
Expr *quoted_literal(Span span, const char *text, size_t length);
Name checked_name(Span span, const char *text);

// ---- Constructors (build.c)

Exprs exprs_of(Expr *first);
Exprs exprs_with(Exprs list, Expr *last);
Stmts stmts_with(Stmts list, Stmt *last); // last may be NULL

Expr *new_expr(ExprKind kind, Span span, Expr *x, Expr *y);
Expr *new_name(Span span, Name name);
Expr *new_list_expr(ExprKind kind, Span span, Span bracket, Expr *x, Exprs list);
bool can_start_literal(const Expr *type, Span brace); // false after an error
Expr *new_operation(Span span, Span at, Op op, Expr *x, Expr *y);
Expr *new_selector(Span span, Expr *x, Expr *name);
Expr *new_call(Span span, Span bracket, Expr *function, Exprs args, bool has_dots);
Expr *new_slice(Span span, Span bracket, Expr *x, Expr *low, Expr *high, Expr *max, bool full);
Expr *new_receive(Span span, Expr *x);
Expr *new_chan_type(Span span, ChanDir dir, Expr *elem);
Expr *new_field(Span span, Exprs names, Expr *type, Expr *tag);
Expr *new_params(Span span, Exprs params);
Expr *new_func(Span span, Expr *signature, Stmt *body);
Expr *in_parentheses(Span span, Expr *e);

Stmt *new_stmt(StmtKind kind, Span span, Expr *x);
Stmt *new_assignment(StmtKind kind, Span span, Exprs lhs, Expr *x, Exprs rhs);
Stmt *new_update(Span span, Expr *target, Op op, Expr *operand);
Stmt *new_jump(StmtKind kind, Span span, Expr *label, Stmt *next);
Stmt *new_block(StmtKind kind, Span span, Stmts body);
Stmt *new_control(StmtKind kind, Span span, Stmt *init, Stmt *condition, Stmt *next, Stmts body);
Stmt *new_switch(Span span, Stmt *init, Stmt *tag, Stmts cases);
Stmt *new_case(Span span, Exprs values, Stmt *communication, Stmts body);
Stmt *new_const_group(Span span, Stmts specs);
Stmt *new_func_declaration(Span span, Directive *directives, Expr *receiver, Expr *name,
                           Expr *type_params, Expr *signature, Stmt *body);
Stmt *defining(Stmt *s);
Stmt *aliasing(Stmt *s);

#endif
