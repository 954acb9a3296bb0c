/* lexer.l: cuts a file into tokens. Spec, "Lexical elements". */
%option reentrant noyywrap nodefault nounput noinput never-interactive 8bit full
%option extra-type="struct Lexer *"

%{
#include "lang/syntax/parser.h"

typedef struct Lexer {
    Tokens tokens;
    Span span;             // of the text just matched
    Directive *directives; // seen since the last token
    bool skims;
} Lexer;

static Token *add(Lexer *lexer, int kind);
static void add_empty_body(Lexer *lexer);
static void end_line(Lexer *lexer);
static void add_directive(Lexer *lexer, const char *text);

#define YY_USER_ACTION yyextra->span = (Span){yyextra->span.end, yyextra->span.end + yyleng};
#define ADD(kind) add(yyextra, kind)
#define UPDATE(operator) ADD(T_UPDATE)->op = (operator)
#define NUMBER(kind) ADD(T_LITERAL)->literal = number_literal(yyextra->span, yytext, kind)
#define ERROR(...) error_at(yyextra->span, __VA_ARGS__)
%}

letter    [A-Za-z_\x80-\xff]
digits    [0-9](_?[0-9])*
hex       [0-9A-Fa-f](_?[0-9A-Fa-f])*
exponent  [eE][+-]?{digits}
integer   0|[1-9](_?{digits})?|0[bB](_?[01])+|0[oO]?(_?[0-7])+|0[xX]_?{hex}
decimal   {digits}\.{digits}?{exponent}?|{digits}{exponent}|\.{digits}{exponent}?
hexfloat  0[xX](_?{hex}\.?|_?{hex}\.{hex}|\.{hex})[pP][+-]?{digits}
malformed ([0-9]|0[bBoO])[0-9_]*(\.[0-9_]*)?([eEpP][+-]?[0-9_]*)?|\.[0-9][0-9_]*([eEpP][+-]?[0-9_]*)?|0[xX][0-9A-Fa-f_]*(\.[0-9A-Fa-f_]*)?([pP][+-]?[0-9_]*)?
comment   "/*"([^*]|\*+[^*/])*

/* On the first line of a function declaration, when skimming. */
%s HEADING

%%

[ \t\r]+                 ;
\n                       end_line(yyextra); BEGIN(INITIAL);
^"//golet:".*            add_directive(yyextra, yytext + strlen("//golet:"));
^"//go:noinline"\r?$     add_directive(yyextra, "noinline");
"//".*                   ;
{comment}\*+"/"          if (memchr(yytext, '\n', yyleng)) end_line(yyextra);
{comment}\**             ERROR("comment not terminated");

^func                    ADD(T_FUNC); BEGIN(yyextra->skims ? HEADING : INITIAL);
<HEADING>"{"(\n+[^}\n].*)+\n"}"$  add_empty_body(yyextra);

break        ADD(T_BREAK);
case         ADD(T_CASE);
chan         ADD(T_CHAN);
const        ADD(T_CONST);
continue     ADD(T_CONTINUE);
default      ADD(T_DEFAULT);
defer        ADD(T_DEFER);
else         ADD(T_ELSE);
fallthrough  ADD(T_FALLTHROUGH);
for          ADD(T_FOR);
func         ADD(T_FUNC);
go           ADD(T_GO);
goto         ADD(T_GOTO);
if           ADD(T_IF);
import       ADD(T_IMPORT);
interface    ADD(T_INTERFACE);
map          ADD(T_MAP);
package      ADD(T_PACKAGE);
range        ADD(T_RANGE);
return       ADD(T_RETURN);
select       ADD(T_SELECT);
struct       ADD(T_STRUCT);
switch       ADD(T_SWITCH);
type         ADD(T_TYPE);
var          ADD(T_VAR);

{letter}({letter}|[0-9])*  ADD(T_NAME)->name = checked_name(yyextra->span, yytext);

{integer}                NUMBER(TYPE_UNTYPED_INT);
{decimal}|{hexfloat}     NUMBER(TYPE_UNTYPED_FLOAT);
({integer}|{digits}|{decimal}|{hexfloat})i  {
                           ERROR("Golet leaves out complex numbers");
                           ADD(T_LITERAL)->literal = number_literal(yyextra->span, "0", TYPE_UNTYPED_INT);
                         }
{malformed}              {
                           ERROR("%s", why_not_number(yytext));
                           ADD(T_LITERAL)->literal = number_literal(yyextra->span, "0", TYPE_UNTYPED_INT);
                         }
\"([^"\\\n]|\\.)*\"?|'([^'\\\n]|\\.)*'?|`[^`]*`? {
                           ADD(T_LITERAL)->literal = quoted_literal(yyextra->span, yytext, yyleng);
                         }

"+="   UPDATE(OP_ADD);
"-="   UPDATE(OP_SUB);
"*="   UPDATE(OP_MUL);
"/="   UPDATE(OP_DIV);
"%="   UPDATE(OP_REM);
"&="   UPDATE(OP_AND);
"|="   UPDATE(OP_OR);
"^="   UPDATE(OP_XOR);
"&^="  UPDATE(OP_AND_NOT);
"<<="  UPDATE(OP_SHL);
">>="  UPDATE(OP_SHR);
"++"   ADD(T_STEP)->op = OP_ADD;
"--"   ADD(T_STEP)->op = OP_SUB;
"&^"   ADD(T_AND_NOT);
"<<"   ADD(T_SHL);
">>"   ADD(T_SHR);
"&&"   ADD(T_AND_AND);
"||"   ADD(T_OR_OR);
"=="   ADD(T_EQ);
"!="   ADD(T_NE);
"<="   ADD(T_LE);
">="   ADD(T_GE);
"<-"   ADD(T_ARROW);
":="   ADD(T_DEFINE);
"..."  ADD(T_DOTS);
[-+*/%&|^<>=!~()\[\]{},;.:]  ADD(yytext[0]);

.      ERROR("invalid character U+%04X '%c'", yytext[0], yytext[0] < ' ' ? '?' : yytext[0]);

%%

static Token *add(Lexer *lexer, int kind) {
    PUSH(lexer->tokens, ((Token){.kind = kind, .span = lexer->span, .directives = lexer->directives}));
    lexer->directives = NULL;
    return &LAST(lexer->tokens);
}

static void add_empty_body(Lexer *lexer) {
    add(lexer, '{');
    add(lexer, '}');
}

// Spec, "Semicolons". One that is inserted has an empty span.
static void end_line(Lexer *lexer) {
    switch (lexer->tokens.count ? LAST(lexer->tokens).kind : 0) {
    case T_NAME: case T_LITERAL: case T_BREAK: case T_CONTINUE: case T_FALLTHROUGH: case T_RETURN:
    case T_STEP: case ')': case ']': case '}': {
        Pos end = LAST(lexer->tokens).span.end;
        add(lexer, ';')->span = (Span){end, end};
    }
    }
}

static void add_directive(Lexer *lexer, const char *text) {
    size_t length = strcspn(text, " ");
    lexer->directives = NEW(Directive, intern_key(text, length),
                            intern(text + length + (text[length] != '\0')), lexer->directives);
}

Tokens lex(Span span, bool skims) {
    const Source *source = place_of(span.start).source;
    Lexer lexer = {.span = {span.start, span.start}, .skims = skims};
    yyscan_t scanner;
    yylex_init_extra(&lexer, &scanner);
    yy_scan_bytes(source->text + (span.start - source->base), (int)(span.end - span.start), scanner);
    yylex(scanner);
    yylex_destroy(scanner);
    end_line(&lexer);
    add(&lexer, 0)->span = (Span){span.end, span.end};
    return lexer.tokens;
}
