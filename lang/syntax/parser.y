/* parser.y: the grammar of Go 1.26, for one top-level declaration.
 *
 * A type may stand wherever an expression may, since `a[b]` or `*a` can be either; the checker
 * tells them apart. The grammar has no conflicts, given the tokens of brackets.c and the
 * precedences below.
 */
%define api.pure full
%define api.prefix {grammar_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Parser *parser}
%expect 0

%code requires {
#include "lang/syntax/syntax.h"
}

%code {
#define YYLLOC_DEFAULT(span, rhs, n) \
    ((span) = (Span){(n) ? YYRHSLOC(rhs, 1).start : YYRHSLOC(rhs, 0).end, YYRHSLOC(rhs, n).end})
#define YYMAXDEPTH 20000
#define NONE ((Exprs){0})

static int grammar_lex(GRAMMAR_STYPE *value, Span *span, Parser *parser);

static void grammar_error(const Span *span, Parser *parser, const char *message) {
    (void)parser, (void)message; // only a full stack is reported this way
    error_at(*span, "syntax error: nested too deeply");
}
}

%token <Name> T_NAME "name"
%token <Expr *> T_LITERAL "literal"
%token <Op> T_UPDATE "op=" T_STEP "++"
%token <Directive *> T_FUNC "func"
%token T_BREAK "break" T_CASE "case" T_CHAN "chan" T_CONST "const" T_CONTINUE "continue"
       T_DEFAULT "default" T_DEFER "defer" T_ELSE "else" T_FALLTHROUGH "fallthrough" T_FOR "for"
       T_GO "go" T_GOTO "goto" T_IF "if" T_IMPORT "import" T_INTERFACE "interface" T_MAP "map"
       T_PACKAGE "package" T_RANGE "range" T_RETURN "return" T_SELECT "select" T_STRUCT "struct"
       T_SWITCH "switch" T_TYPE "type" T_VAR "var"
%token T_AND_NOT "&^" T_SHL "<<" T_SHR ">>" T_AND_AND "&&" T_OR_OR "||" T_EQ "==" T_NE "!="
       T_LE "<=" T_GE ">=" T_ARROW "<-" T_DEFINE ":=" T_DOTS "..."
%token T_BODY "{" T_ARGS "[" T_PARAMS "type parameters"

/* A type reaches as far as it can: `func() *T` has a result, and `[]a.B` a qualified name. */
%precedence END_OF_TYPE
%precedence "<-" '.' '(' '[' '{' T_ARGS
%left "||"
%left "&&"
%left "==" "!=" '<' "<=" '>' ">="
%left '+' '-' '|' '^'
%left '*' '/' '%' '&' "&^" "<<" ">>"

%type <Expr *> name opt_name expr opt_expr unary primary literal_start element value type plain_type type_name
               qualified type_literal func_type signature result params param field method
               embedded opt_tag type_union term type_param opt_type_params
%type <Exprs> names exprs elements element_list types param_list fields field_list methods
              method_list type_params
%type <Stmt *> top_level declaration import_spec const_spec var_spec type_spec func_declaration
               opt_body block stmt simple opt_simple if_stmt else_part for_stmt range switch_stmt
               switch_case select_case
%type <Stmts> import_specs const_specs var_specs type_specs stmts body cases select_cases

%%

start: top_level ';' { parser->declaration = $1; YYACCEPT; } ;

/* ---- Declarations */

top_level:
  declaration
| func_declaration
| "import" import_spec                            { $$ = new_block(STMT_GROUP, @$, stmts_with((Stmts){0}, $2)); }
| "import" '(' import_specs ')'                   { $$ = new_block(STMT_GROUP, @$, $3); }
| "import" '(' import_specs import_spec ')'       { $$ = new_block(STMT_GROUP, @$, stmts_with($3, $4)); }
;

declaration:
  "const" const_spec                              { $$ = new_const_group(@$, stmts_with((Stmts){0}, $2)); }
| "const" '(' const_specs ')'                     { $$ = new_const_group(@$, $3); }
| "const" '(' const_specs const_spec ')'          { $$ = new_const_group(@$, stmts_with($3, $4)); }
| "var" var_spec                                  { $$ = $2; }
| "var" '(' var_specs ')'                         { $$ = new_block(STMT_GROUP, @$, $3); }
| "var" '(' var_specs var_spec ')'                { $$ = new_block(STMT_GROUP, @$, stmts_with($3, $4)); }
| "type" type_spec                                { $$ = $2; }
| "type" '(' type_specs ')'                       { $$ = new_block(STMT_GROUP, @$, $3); }
| "type" '(' type_specs type_spec ')'             { $$ = new_block(STMT_GROUP, @$, stmts_with($3, $4)); }
;

import_specs: %empty { $$ = (Stmts){0}; } | import_specs import_spec ';' { $$ = stmts_with($1, $2); } ;
const_specs:  %empty { $$ = (Stmts){0}; } | const_specs const_spec ';'   { $$ = stmts_with($1, $2); } ;
var_specs:    %empty { $$ = (Stmts){0}; } | var_specs var_spec ';'       { $$ = stmts_with($1, $2); } ;
type_specs:   %empty { $$ = (Stmts){0}; } | type_specs type_spec ';'     { $$ = stmts_with($1, $2); } ;

import_spec:
  T_LITERAL                    { $$ = new_assignment(STMT_IMPORT, @$, NONE, $1, NONE); }
| name T_LITERAL               { $$ = new_assignment(STMT_IMPORT, @$, exprs_of($1), $2, NONE); }
| '.' T_LITERAL                { $$ = new_assignment(STMT_IMPORT, @$, exprs_of(new_name(@1, intern("."))), $2, NONE); }
;

const_spec:
  names                        { $$ = new_assignment(STMT_CONST, @$, $1, NULL, NONE); }
| names type                   { $$ = new_assignment(STMT_CONST, @$, $1, $2, NONE); }
| names '=' exprs              { $$ = new_assignment(STMT_CONST, @$, $1, NULL, $3); }
| names type '=' exprs         { $$ = new_assignment(STMT_CONST, @$, $1, $2, $4); }
;

var_spec:
  names type                   { $$ = new_assignment(STMT_VAR, @$, $1, $2, NONE); }
| names '=' exprs              { $$ = new_assignment(STMT_VAR, @$, $1, NULL, $3); }
| names type '=' exprs         { $$ = new_assignment(STMT_VAR, @$, $1, $2, $4); }
;

type_spec:
  name type                    { $$ = new_assignment(STMT_TYPE, @$, exprs_of($1), $2, NONE); }
| name '=' type                { $$ = aliasing(new_assignment(STMT_TYPE, @$, exprs_of($1), $3, NONE)); }
| name T_PARAMS type_params opt_comma ']' type
                               { $$ = new_assignment(STMT_TYPE, @$, exprs_of($1), $6, $3); }
| name T_PARAMS type_params opt_comma ']' '=' type
                               { $$ = aliasing(new_assignment(STMT_TYPE, @$, exprs_of($1), $7, $3)); }
;

func_declaration:
  "func" name opt_type_params signature opt_body        { $$ = new_func_declaration(@$, $1, NULL, $2, $3, $4, $5); }
| "func" params name opt_type_params signature opt_body { $$ = new_func_declaration(@$, $1, $2, $3, $4, $5, $6); }
;

opt_body: %empty { $$ = NULL; } | block ;

opt_type_params:
  %empty                              { $$ = NULL; }
| bracket type_params opt_comma ']'   { $$ = new_list_expr(EXPR_FIELDS, @$, @1, NULL, $2); }
;
type_params: type_param { $$ = exprs_of($1); } | type_params ',' type_param { $$ = exprs_with($1, $3); } ;
type_param: names type_union { $$ = new_field(@$, $1, $2, NULL); } ;

/* ---- Types */

type:
  plain_type
| '(' type ')'                 { $$ = in_parentheses(@$, $2); }
;

plain_type:
  type_name
| type_literal
| func_type
| '*' type                     { $$ = new_expr(EXPR_DEREF, @$, $2, NULL); }
| "<-" "chan" type             { $$ = new_chan_type(@$, CHAN_RECV_ONLY, $3); }
;

type_name:
  qualified %prec END_OF_TYPE
| qualified T_ARGS types opt_comma ']'  { $$ = new_list_expr(EXPR_INDEX, @$, @2, $1, $3); }
;

qualified:
  name %prec END_OF_TYPE
| name '.' name                { $$ = new_selector(@$, $1, $3); }
;

type_literal:
  '[' ']' type                 { $$ = new_expr(EXPR_ARRAY_TYPE, @$, NULL, $3); }
| '[' expr ']' type            { $$ = new_expr(EXPR_ARRAY_TYPE, @$, $2, $4); }
| '[' "..." ']' type           { $$ = new_expr(EXPR_ARRAY_TYPE, @$, new_expr(EXPR_DOTS, @2, NULL, NULL), $4); }
| "map" '[' type ']' type      { $$ = new_expr(EXPR_MAP_TYPE, @$, $3, $5); }
| chan_keyword type            { $$ = new_chan_type(@$, CHAN_BOTH, $2); }
| "chan" "<-" type             { $$ = new_chan_type(@$, CHAN_SEND_ONLY, $3); }
| "struct" '{' fields '}'      { $$ = new_list_expr(EXPR_STRUCT_TYPE, @$, @2, NULL, $3); }
| "interface" '{' methods '}'  { $$ = new_list_expr(EXPR_INTERFACE_TYPE, @$, @2, NULL, $3); }
;
chan_keyword: "chan" %prec END_OF_TYPE ; /* an arrow binds to the leftmost chan */

func_type: "func" signature    { $$ = $2; $$->span = @$; } ;
signature: params result       { $$ = new_expr(EXPR_FUNC_TYPE, @$, $1, $2); } ;

result:
  %empty %prec END_OF_TYPE     { $$ = new_params(@$, NONE); }
| params
| plain_type                   { $$ = new_params(@$, exprs_of(new_field(@$, NONE, $1, NULL))); }
;

params:
  '(' ')'                      { $$ = new_params(@$, NONE); }
| '(' param_list opt_comma ')' { $$ = new_params(@$, $2); }
;
param_list: param { $$ = exprs_of($1); } | param_list ',' param { $$ = exprs_with($1, $3); } ;

param:
  type                         { $$ = new_field(@$, NONE, $1, NULL); }
| "..." type                   { $$ = new_field(@$, NONE, new_expr(EXPR_DOTS, @$, $2, NULL), NULL); }
| name type                    { $$ = new_field(@$, exprs_of($1), $2, NULL); }
| name "..." type              { $$ = new_field(@$, exprs_of($1), new_expr(EXPR_DOTS, @2, $3, NULL), NULL); }
;

fields: field_list | field_list field { $$ = exprs_with($1, $2); } ;
field_list: %empty { $$ = NONE; } | field_list field ';' { $$ = exprs_with($1, $2); } ;

field:
  names type opt_tag           { $$ = new_field(@$, $1, $2, $3); }
| embedded opt_tag             { $$ = new_field(@$, NONE, $1, $2); }
;
embedded: type_name | '*' type_name { $$ = new_expr(EXPR_DEREF, @$, $2, NULL); } ;
opt_tag: %empty { $$ = NULL; } | T_LITERAL ;

methods: method_list | method_list method { $$ = exprs_with($1, $2); } ;
method_list: %empty { $$ = NONE; } | method_list method ';' { $$ = exprs_with($1, $2); } ;

method:
  name signature               { $$ = new_field(@$, exprs_of($1), $2, NULL); }
| type_union                      { $$ = new_field(@$, NONE, $1, NULL); }
;
type_union: term | type_union '|' term   { $$ = new_operation(@$, @2, OP_OR, $1, $3); } ;
term: type | '~' type          { $$ = new_operation(@$, @1, OP_TILDE, $2, NULL); } ;

types: type { $$ = exprs_of($1); } | types ',' type { $$ = exprs_with($1, $3); } ;

/* ---- Expressions */

expr:
  unary
| expr "||" expr               { $$ = new_operation(@$, @2, OP_OR_OR, $1, $3); }
| expr "&&" expr               { $$ = new_operation(@$, @2, OP_AND_AND, $1, $3); }
| expr "==" expr               { $$ = new_operation(@$, @2, OP_EQ, $1, $3); }
| expr "!=" expr               { $$ = new_operation(@$, @2, OP_NE, $1, $3); }
| expr '<' expr                { $$ = new_operation(@$, @2, OP_LT, $1, $3); }
| expr "<=" expr               { $$ = new_operation(@$, @2, OP_LE, $1, $3); }
| expr '>' expr                { $$ = new_operation(@$, @2, OP_GT, $1, $3); }
| expr ">=" expr               { $$ = new_operation(@$, @2, OP_GE, $1, $3); }
| expr '+' expr                { $$ = new_operation(@$, @2, OP_ADD, $1, $3); }
| expr '-' expr                { $$ = new_operation(@$, @2, OP_SUB, $1, $3); }
| expr '|' expr                { $$ = new_operation(@$, @2, OP_OR, $1, $3); }
| expr '^' expr                { $$ = new_operation(@$, @2, OP_XOR, $1, $3); }
| expr '*' expr                { $$ = new_operation(@$, @2, OP_MUL, $1, $3); }
| expr '/' expr                { $$ = new_operation(@$, @2, OP_DIV, $1, $3); }
| expr '%' expr                { $$ = new_operation(@$, @2, OP_REM, $1, $3); }
| expr '&' expr                { $$ = new_operation(@$, @2, OP_AND, $1, $3); }
| expr "&^" expr               { $$ = new_operation(@$, @2, OP_AND_NOT, $1, $3); }
| expr "<<" expr               { $$ = new_operation(@$, @2, OP_SHL, $1, $3); }
| expr ">>" expr               { $$ = new_operation(@$, @2, OP_SHR, $1, $3); }
;

unary:
  primary
| '+' unary                    { $$ = new_operation(@$, @1, OP_ADD, $2, NULL); }
| '-' unary                    { $$ = new_operation(@$, @1, OP_SUB, $2, NULL); }
| '!' unary                    { $$ = new_operation(@$, @1, OP_NOT, $2, NULL); }
| '^' unary                    { $$ = new_operation(@$, @1, OP_XOR, $2, NULL); }
| '~' unary                    { $$ = new_operation(@$, @1, OP_TILDE, $2, NULL); }
| '*' unary                    { $$ = new_expr(EXPR_DEREF, @$, $2, NULL); }
| '&' unary                    { $$ = new_expr(EXPR_ADDRESS, @$, $2, NULL); }
| "<-" unary                   { $$ = new_receive(@$, $2); }
;

primary:
  name
| T_LITERAL
| type_literal
| func_type %prec END_OF_TYPE
| func_type block                                   { $$ = new_func(@$, $1, $2); }
| '(' expr ')'                                      { $$ = in_parentheses(@$, $2); }
| literal_start elements '}'                        { $$ = new_list_expr(EXPR_COMPOSITE, @$, (Span){@1.end - 1, @1.end}, $1, $2); }
| primary '.' name                                  { $$ = new_selector(@$, $1, $3); }
| primary '.' '(' type ')'                          { $$ = new_expr(EXPR_ASSERT, @$, $1, $4); }
| primary '.' '(' "type" ')'                        { $$ = new_expr(EXPR_ASSERT, @$, $1, NULL); }
| primary bracket exprs opt_comma ']'               { $$ = new_list_expr(EXPR_INDEX, @$, @2, $1, $3); }
| primary bracket opt_expr ':' opt_expr ']'         { $$ = new_slice(@$, @2, $1, $3, $5, NULL, false); }
| primary bracket opt_expr ':' opt_expr ':' opt_expr ']' { $$ = new_slice(@$, @2, $1, $3, $5, $7, true); }
| primary '(' ')'                                   { $$ = new_call(@$, @2, $1, NONE, false); }
| primary '(' exprs opt_comma ')'                   { $$ = new_call(@$, @2, $1, $3, false); }
| primary '(' exprs "..." opt_comma ')'             { $$ = new_call(@$, @2, $1, $3, true); }
;

literal_start: primary '{'       { if (!can_start_literal($1, @2)) YYABORT; $$ = $1; } ;
elements: %empty { $$ = NONE; } | element_list opt_comma ;
element_list: element { $$ = exprs_of($1); } | element_list ',' element { $$ = exprs_with($1, $3); } ;
element: value | value ':' value { $$ = new_expr(EXPR_PAIR, @$, $1, $3); } ;
value: expr | '{' elements '}'   { $$ = new_list_expr(EXPR_COMPOSITE, @$, @1, NULL, $2); } ;

name: T_NAME { $$ = new_name(@1, $1); } ;
opt_name: %empty { $$ = NULL; } | name ;
names: name { $$ = exprs_of($1); } | names ',' name { $$ = exprs_with($1, $3); } ;
opt_expr: %empty { $$ = NULL; } | expr ;
exprs: expr { $$ = exprs_of($1); } | exprs ',' expr { $$ = exprs_with($1, $3); } ;
bracket: '[' | T_ARGS ;
opt_comma: %empty | ',' ;

/* ---- Statements */

block: '{' stmts '}'           { $$ = new_block(STMT_BLOCK, @$, $2); } ;
body: T_BODY stmts '}'         { $$ = $2; } ;
stmts: stmt { $$ = stmts_with((Stmts){0}, $1); } | stmts ';' stmt { $$ = stmts_with($1, $3); } ;

stmt:
  opt_simple
| declaration
| block
| if_stmt
| for_stmt
| switch_stmt
| "select" '{' select_cases '}' { $$ = new_block(STMT_SELECT, @1, $3); }
| name ':' stmt                { $$ = new_jump(STMT_LABEL, @1, $1, $3); }
| "go" expr                    { $$ = new_stmt(STMT_GO, @$, $2); }
| "defer" expr                 { $$ = new_stmt(STMT_DEFER, @$, $2); }
| "return"                     { $$ = new_stmt(STMT_RETURN, @$, NULL); }
| "return" exprs               { $$ = new_assignment(STMT_RETURN, @$, NONE, NULL, $2); }
| "break" opt_name             { $$ = new_jump(STMT_BREAK, @$, $2, NULL); }
| "continue" opt_name          { $$ = new_jump(STMT_CONTINUE, @$, $2, NULL); }
| "goto" name                  { $$ = new_jump(STMT_GOTO, @$, $2, NULL); }
| "fallthrough"                { $$ = new_stmt(STMT_FALLTHROUGH, @$, NULL); }
;

opt_simple: %empty { $$ = NULL; } | simple ;

simple:
  expr                         { $$ = new_stmt(STMT_EXPR, @$, $1); }
| expr "<-" expr               { $$ = new_assignment(STMT_SEND, @$, NONE, $1, exprs_of($3)); }
| expr T_STEP                  { $$ = new_update(@$, $1, $2, NULL); }
| expr T_UPDATE expr           { $$ = new_update(@$, $1, $2, $3); }
| exprs '=' exprs              { $$ = new_assignment(STMT_ASSIGN, @$, $1, NULL, $3); }
| exprs ":=" exprs             { $$ = defining(new_assignment(STMT_ASSIGN, @$, $1, NULL, $3)); }
;

if_stmt:
  "if" opt_simple body else_part                 { $$ = new_control(STMT_IF, @1, NULL, $2, $4, $3); }
| "if" opt_simple ';' opt_simple body else_part  { $$ = new_control(STMT_IF, @1, $2, $4, $6, $5); }
;
else_part: %empty { $$ = NULL; } | "else" if_stmt { $$ = $2; } | "else" block { $$ = $2; } ;

for_stmt:
  "for" opt_simple body                                { $$ = new_control(STMT_FOR, @1, NULL, $2, NULL, $3); }
| "for" opt_simple ';' opt_simple ';' opt_simple body  { $$ = new_control(STMT_FOR, @1, $2, $4, $6, $7); }
| "for" range body                                     { $$ = $2; $$->body = $3; }
;

range:
  "range" expr                 { $$ = new_assignment(STMT_RANGE, @$, NONE, $2, NONE); }
| exprs '=' "range" expr       { $$ = new_assignment(STMT_RANGE, @$, $1, $4, NONE); }
| exprs ":=" "range" expr      { $$ = defining(new_assignment(STMT_RANGE, @$, $1, $4, NONE)); }
;

switch_stmt:
  "switch" opt_simple T_BODY cases '}'                 { $$ = new_switch(@1, NULL, $2, $4); }
| "switch" opt_simple ';' opt_simple T_BODY cases '}'  { $$ = new_switch(@1, $2, $4, $6); }
;
cases: %empty { $$ = (Stmts){0}; } | cases switch_case { $$ = stmts_with($1, $2); } ;

switch_case:
  "case" exprs ':' stmts       { $$ = new_case(@1, $2, NULL, $4); }
| "default" ':' stmts          { $$ = new_case(@1, NONE, NULL, $3); }
;

select_cases: %empty { $$ = (Stmts){0}; } | select_cases select_case { $$ = stmts_with($1, $2); } ;

select_case:
  "case" simple ':' stmts      { $$ = new_case(@1, NONE, $2, $4); }
| "default" ':' stmts          { $$ = new_case(@1, NONE, NULL, $3); }
;

%%

static int grammar_lex(GRAMMAR_STYPE *value, Span *span, Parser *parser) {
    const Token *token = &parser->tokens.at[parser->next++];
    *span = token->span;
    if (token->kind == T_NAME)
        value->T_NAME = token->name;
    else if (token->kind == T_LITERAL)
        value->T_LITERAL = token->literal;
    else if (token->kind == T_FUNC)
        value->T_FUNC = token->directives;
    else
        value->T_UPDATE = token->op;
    return token->kind;
}

// Says what would have fitted, in the words that Go uses, from the tokens that the parser accepts.
static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t symbols[YYNTOKENS];
    bool fits[YYNTOKENS] = {0};
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    for (int i = 0; i < count; i++)
        fits[symbols[i]] = true;
#define FITS(token) fits[YYTRANSLATE(token)]
    report_unexpected(
        parser, FITS(T_IMPORT)                 ? NULL
                : FITS(T_RETURN)               ? ", expected }"
                : FITS('!')                    ? ", expected expression"
                : FITS(T_BODY)                 ? ", expected {"
                : FITS(T_MAP) && !FITS(';') && !FITS(')') ? ", expected type"
                : FITS(',') && FITS(')') && !FITS(';') ? (FITS('+') ? " in argument list; possibly missing comma or )"
                                                                      : " in parameter list; possibly missing comma or )")
                : FITS(',') && FITS('}') && !FITS(';') ? " in composite literal; possibly missing comma or }"
                : FITS(']')                    ? ", expected ]"
                : FITS(';')                    ? end_of_statement(parser)
                : FITS(T_CASE)                 ? ", expected case or default or }"
                : FITS(T_NAME)                 ? ", expected name"
                : FITS(')')                    ? ", expected )"
                : FITS(':')                    ? ", expected :"
                : FITS(T_DEFINE)               ? ", expected := or = or comma"
                : FITS('{')                    ? ", expected {"
                : FITS('(')                    ? ", expected ("
                                               : "");
    return 0;
}
