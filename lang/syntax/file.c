// file.c: parses a file, one declaration at a time. After a syntax error it starts again at the
// next declaration, so that one mistake does not set off others.
#include "lang/syntax/parser.h"

static bool is_newline(const Token *t) {
    return t->kind == ';' && t->span.start == t->span.end;
}

static const char *describe(const Token *t) {
    if (t->kind == 0 || is_newline(t))
        return t->kind && t[1].kind ? "newline" : "EOF";
    const char *text = span_text(t->span);
    if (t->kind == T_NAME || t->kind == T_LITERAL)
        return arena_printf("%s %s", t->kind == T_NAME ? "name" : "literal", text);
    if (t->kind == T_FUNC || (t->kind >= T_BREAK && t->kind <= T_VAR))
        return arena_printf("keyword %s", text);
    return t->kind == ',' ? "comma" : t->kind == ';' ? "semicolon" : text;
}

const char *end_of_statement(const Parser *parser) {
    const Token *t = parser->tokens.at;
    int at = parser->next - 1, open = at - 1;
    while (open > 0 && t[open].partner < at)
        open--;
    int keyword = open > 0 ? t[open - 1].kind : 0;
    if (keyword == T_STRUCT || keyword == T_INTERFACE)
        return arena_printf(" in %s type; possibly missing semicolon or newline or }",
                            keyword == T_STRUCT ? "struct" : "interface");
    if (t[open].kind == '(')
        return " in grouped declaration; possibly missing semicolon or newline or )";
    return open > 0 ? " at end of statement" : " after top level declaration";
}

void report_unexpected(Parser *parser, const char *expected) {
    const Token *t = &parser->tokens.at[parser->next - 1];
    bool is_brace = t->kind == '{' || t->kind == T_BODY;
    if (is_brace && is_newline(t - 1)) {
        error_at(t->span, "syntax error: unexpected semicolon or newline before {");
        error_hint("the { belongs at the end of the line above");
        return;
    }
    if (!expected) {
        error_at(t->span, "syntax error: non-declaration statement outside function body");
        if (t->kind && t[1].kind == T_DEFINE)
            error_hint("outside a function, declare a variable with var, not :=");
        return;
    }
    if (t[-1].kind == T_ELSE)
        error_at(t->span, "syntax error: else must be followed by if or statement block");
    else
        error_at(t->span, "syntax error: unexpected %s%s", describe(t), expected);
    if (is_newline(t) && (t[1].kind == '{' || t[1].kind == T_BODY))
        error_hint("the { on the next line belongs at the end of this one");
    else if (t->kind == T_ELSE && is_newline(t - 1))
        error_hint("else belongs on the line of the } before it");
    else if (t->kind == T_DEFINE && t[-1].kind == T_NAME && t[-2].kind == T_VAR)
        error_hint("write either var x = ... or x := ...");
    else if (t[-1].kind == T_NAME && t[-1].name == intern("while"))
        error_hint("Go has no while; write for");
    else if (t->kind == 0 || (t[-1].kind == T_FUNC && place_of(t[-1].span.start).column == 1))
        error_hint("a } may be missing above");
}

static bool starts_declaration(const Token *t) {
    return (t->kind == T_FUNC || t->kind == T_TYPE || t->kind == T_VAR || t->kind == T_CONST) &&
           place_of(t->span.start).column == 1;
}

// What is within brackets is no top-level declaration, unless a bracket is missing somewhere.
static void skip_to_declaration(Parser *parser, int failed, bool is_balanced) {
    const Token *t = parser->tokens.at;
    int error = parser->next - 1, i = failed;
    while (t[i].kind && (i == failed || i < error || !starts_declaration(&t[i])))
        i = is_balanced && t[i].partner ? t[i].partner : i + 1;
    parser->next = i;
}

static Span whole(const Source *source) {
    return (Span){source->base, source->base + (Pos)source->size};
}

FileSyntax parse_file(Source *source, bool skims) {
    int errors_before = error_count();
    Parser parser = {.tokens = lex(whole(source), skims), .next = 3};
    FileSyntax file = {0};
    const Token *t = parser.tokens.at;
    if (error_count() > errors_before)
        return file; // the tokens are not the ones that were meant
    if (t[0].kind != T_PACKAGE) {
        error_at(t->span, "syntax error: package statement must be first");
        error_hint("start the file with: package main");
        return file;
    }
    if (t[1].kind != T_NAME || t[2].kind != ';') {
        parser.next = t[1].kind != T_NAME ? 2 : 3;
        report_unexpected(&parser, t[1].kind != T_NAME ? ", expected name"
                                                       : ", expected semicolon or newline");
        return file;
    }
    file.package_name = new_name(t[1].span, t[1].name);
    bool is_balanced = classify_brackets(parser.tokens);

    for (bool past_imports = false; t[parser.next].kind;) {
        int start = parser.next;
        if (grammar_parse(&parser) != 0) {
            skip_to_declaration(&parser, start, is_balanced);
            continue;
        }
        if (past_imports && t[start].kind == T_IMPORT)
            error_at(t[start].span, "syntax error: imports must appear before other declarations");
        past_imports |= t[start].kind != T_IMPORT;
        PUSH(file.declarations, parser.declaration);
    }
    return file;
}

Stmt *parse_body(Span declaration) {
    Parser parser = {.tokens = lex(declaration, false)};
    classify_brackets(parser.tokens);
    if (grammar_parse(&parser) != 0)
        exit_if_errors();
    return parser.declaration->x->func->body;
}

void dump_tokens(FILE *out, Source *source) {
    Tokens tokens = lex(whole(source), false);
    for (const Token *t = tokens.at; t->kind; t++)
        fprintf(out, "%s\t%s\n", place_string(t->span.start),
                is_newline(t) ? "; (inserted)" : describe(t));
}
