// literal.c: the values of literals, and the letters of names.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

#include "lang/syntax/syntax.h"

static Expr *new_literal(Span span, TypeKind kind, Const *value) {
    Expr *e = new_expr(EXPR_LITERAL, span, NULL, NULL);
    e->type = basic_type(kind);
    e->value = value;
    return e;
}

Expr *number_literal(Span span, const char *text, TypeKind kind) {
    enum { MAX_DIGITS = 10000 };
    Const *value = strlen(text) <= MAX_DIGITS ? const_parse_number(text) : NULL;
    if (!value)
        error_at(span, "excessively large constant: %s", span_text(span));
    else if (kind == TYPE_UNTYPED_INT && const_bit_length(value) > CONST_MAX_INTEGER_BITS)
        error_at(span, "constant overflow");
    return new_literal(span, kind, value ? value : const_int(0));
}

const char *why_not_number(const char *text) {
    int prefix = text[0] == '0' ? tolower(text[1]) : 0;
    bool is_hex = prefix == 'x', has_prefix = is_hex || prefix == 'b' || prefix == 'o';
    const char *base = is_hex ? "hexadecimal" : prefix == 'b' ? "binary" : "octal";
    const char *digits = has_prefix ? text + 2 : text;
    const char *exponent = digits + strcspn(digits, is_hex ? "pP" : "eEpP");
    bool has_point = strchr(digits, '.');
    if (has_point && has_prefix && !is_hex)
        return arena_printf("invalid radix point in %s literal", base);
    if (digits + strspn(digits, "_.") == exponent)
        return arena_printf("%s literal has no digits", base);
    if (*exponent && (tolower(*exponent) == 'p' ? !is_hex : has_prefix))
        return arena_printf("'%c' exponent requires %s mantissa", *exponent,
                            tolower(*exponent) == 'p' ? "hexadecimal" : "decimal");
    if (*exponent && !strpbrk(exponent, "0123456789"))
        return "exponent has no digits";
    if (is_hex && has_point && !*exponent)
        return "hexadecimal mantissa requires a 'p' exponent";
    const char *wrong = strpbrk(digits, prefix == 'b' ? "23456789" : "89");
    if (wrong && text[0] == '0' && !is_hex && !has_point && !*exponent)
        return arena_printf("invalid digit '%c' in %s literal", *wrong, base);
    return "'_' must separate successive digits";
}

typedef struct {
    uint32_t code;
    bool is_byte; // \x and octal escapes give a byte, where the others give a code point
    const char *error;
} Character;

static Character read_digits(const char **p, int count, int base, bool is_byte) {
    Character c = {.is_byte = is_byte};
    for (; count > 0; count--, ++*p) {
        if (!isxdigit((unsigned char)**p) || (base == 8 && **p > '7'))
            return (Character){.error = arena_printf("invalid character '%c' in %s escape",
                                                     isprint((unsigned char)**p) ? **p : '?',
                                                     base == 8 ? "octal" : "hexadecimal")};
        c.code = c.code * base + (**p <= '9' ? **p - '0' : tolower(**p) - 'a' + 10);
    }
    if (is_byte && c.code > 255)
        c.error = arena_printf("octal escape value %u > 255", c.code);
    else if (c.code > 0x10FFFF || (c.code >= 0xD800 && c.code < 0xE000))
        c.error = arena_printf("escape is invalid Unicode code point U+%04X", c.code);
    return c;
}

// Spec, "Rune literals".
static Character read_character(const char **p, char quote) {
    if (**p != '\\') {
        ucs4_t code;
        *p += u8_mbtouc(&code, (const uint8_t *)*p, 4);
        return (Character){.code = code};
    }
    static const char letters[] = "abfnrtv\\", meanings[] = "\a\b\f\n\r\t\v\\";
    char letter = *++*p;
    if (letter >= '0' && letter <= '7')
        return read_digits(p, 3, 8, true);
    ++*p;
    if (letter == 'x' || letter == 'u' || letter == 'U')
        return read_digits(p, letter == 'x' ? 2 : letter == 'u' ? 4 : 8, 16, letter == 'x');
    if (letter == quote)
        return (Character){.code = (uint32_t)quote};
    const char *known = strchr(letters, letter);
    return known ? (Character){.code = (uint32_t)meanings[known - letters]}
                 : (Character){.error = "unknown escape"};
}

static Expr *raw_string(Span span, const char *text, size_t length) {
    if (length < 2 || text[length - 1] != '`')
        error_at(span, "string not terminated");
    char *bytes = arena_alloc(length), *end = bytes;
    for (size_t i = 1; i + 1 < length; i++) {
        if (text[i] != '\r')
            *end++ = text[i];
    }
    return new_literal(span, TYPE_UNTYPED_STRING, const_string(bytes, end - bytes));
}

Expr *quoted_literal(Span span, const char *text, size_t length) {
    char quote = text[0];
    if (quote == '`')
        return raw_string(span, text, length);
    uint8_t *bytes = arena_alloc(length), *end = bytes;
    const char *p = text + 1;
    Character c = {0};
    int count = 0;
    for (; *p && *p != quote && !c.error; count++) {
        c = read_character(&p, quote);
        if (c.is_byte)
            *end++ = (uint8_t)c.code;
        else if (!c.error)
            end += u8_uctomb(end, c.code, 4);
    }
    if (c.error)
        error_at(span, "%s", c.error);
    else if (*p != quote)
        error_at(span, "newline in %s", quote == '"' ? "string" : "rune literal");
    else if (quote == '\'' && count == 0)
        error_at(span, "empty rune literal or unescaped '");
    else if (quote == '\'' && count > 1) {
        error_at(span, "more than one character in rune literal");
        error_hint("a string is written in double quotes");
    }
    if (quote == '\'')
        return new_literal(span, TYPE_UNTYPED_RUNE, const_int(c.code));
    return new_literal(span, TYPE_UNTYPED_STRING, const_string((char *)bytes, end - bytes));
}

// The ASCII character that a slide or a Chinese keyboard has replaced with c, or 0.
static char plain_form(ucs4_t c) {
    if (c >= 0xFF01 && c <= 0xFF5E) // the full-width forms
        return (char)(c - 0xFF01 + '!');
    static const uint32_t fancy[] = U"“”‘’–—−。、\u00A0\u3000";
    for (int i = 0; fancy[i]; i++) {
        if (fancy[i] == c)
            return "\"\"''---.,  "[i];
    }
    return 0;
}

// The lexer takes every byte beyond ASCII for a letter. Spec, "Identifiers".
Name checked_name(Span span, const char *text) {
    static Pos last_line = UINT32_MAX; // with an error, by the position before it
    ucs4_t c;
    for (int i = 0, width; text[i]; i += width) {
        width = u8_mbtouc(&c, (const uint8_t *)text + i, 4);
        if (c < 0x80 || uc_is_general_category(c, UC_LETTER))
            continue;
        Span at = {span.start + i, span.start + i + width};
        if (uc_is_general_category(c, UC_DECIMAL_DIGIT_NUMBER)) {
            if (i > 0)
                continue;
            error_at(at, "identifier cannot begin with digit U+%04X '%.*s'", c, width, text);
        } else if (at.start - place_of(at.start).column == last_line) {
            break; // most likely the quote that closes the one reported
        } else {
            error_at(at, "invalid character U+%04X '%.*s' in identifier", c, width, text + i);
        }
        last_line = at.start - place_of(at.start).column;
        if (plain_form(c))
            error_hint("type a plain '%c' in its place", plain_form(c));
        break;
    }
    return intern(text);
}
