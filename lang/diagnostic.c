// diagnostic.c: collects errors, and prints each with its source line and a hint.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unistr.h>
#include <uniwidth.h>

#include "lang/source.h"

enum { MAX_SHOWN = 10, MAX_COLLECTED = 1000, MAX_LINE_SHOWN = 400 };

typedef struct {
    Span span;
    int order;
    const char *message, *hint;
} Diagnostic;

static LIST(Diagnostic) errors;
int failure_status = 1;

void error_at(Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    PUSH(errors, ((Diagnostic){span, errors.count, arena_vprintf(format, args), NULL}));
    va_end(args);
    if (errors.count == MAX_COLLECTED)
        exit_if_errors();
}

void error_hint(const char *format, ...) {
    va_list args;
    va_start(args, format);
    LAST(errors).hint = arena_vprintf(format, args);
    va_end(args);
}

int error_count(void) {
    return errors.count;
}

void move_errors(int first, Span within, Span to) {
    for (int i = first; i < errors.count; i++) {
        Diagnostic *d = &errors.at[i];
        if (d->span.start >= within.start && d->span.start < within.end)
            d->span = to;
    }
}

static const char *colour(const char *code) {
    const char *refused = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && !(refused && *refused) ? arena_printf("\033[%sm", code) : "";
}

// Prints the line, and under it a mark as wide on the screen as the span is.
static void print_snippet(Span span) {
    Place place = place_of(span.start);
    const char *start = place.source->text + (span.start - place.source->base);
    const char *line = start - (place.column - 1);
    const char *line_end = line + strcspn(line, "\r\n");
    if (line_end - line > MAX_LINE_SHOWN || start > line_end ||
        u8_check((const uint8_t *)line, line_end - line))
        return;
    fprintf(stderr, "%5d | %.*s\n      | %s", place.line, (int)(line_end - line), line,
            colour("1;31"));
    int marks = 0;
    for (const char *p = line; p < line_end && p < start + (span.end - span.start);) {
        ucs4_t c;
        bool inside = p >= start;
        p += u8_mbtouc(&c, (const uint8_t *)p, line_end - p);
        if (c == '\t')
            fputc('\t', stderr);
        for (int width = uc_width(c, "UTF-8"); width > 0; width--)
            fputc(!inside ? ' ' : marks++ ? '~' : '^', stderr);
    }
    fprintf(stderr, "%s%s\n", marks ? "" : "^", colour("0"));
}

static const char *find_word(const char *text, const char *word) {
    for (const char *p = text; (p = strstr(p, word)); p++) {
        if ((p == text || !isalnum((unsigned char)p[-1])) &&
            !isalnum((unsigned char)p[strlen(word)]))
            return p;
    }
    return NULL;
}

// Types forget their aliases. But in a file that never says uint8, that type came as byte.
static const char *in_words_of(const Source *source, const char *message) {
    static const struct {
        const char *name, *alias;
    } aliases[] = {{"uint8", "byte"}, {"int32", "rune"}};
    for (int i = 0; message && i < COUNT(aliases); i++) {
        const char *name = aliases[i].name, *p;
        if (strcasestr(source->text, name))
            continue;
        while ((p = find_word(message, name)))
            message = arena_printf("%.*s%s%s", (int)(p - message), message, aliases[i].alias,
                                   p + strlen(name));
    }
    return message;
}

static void print_diagnostic(Diagnostic d) {
    if (d.span.start) {
        d.message = in_words_of(place_of(d.span.start).source, d.message);
        d.hint = in_words_of(place_of(d.span.start).source, d.hint);
    }
    fprintf(stderr, "%s%s: %s%s\n", colour("1"),
            d.span.start ? place_string(d.span.start) : "golet", d.message, colour("0"));
    if (d.span.start)
        print_snippet(d.span);
    if (d.hint)
        fprintf(stderr, "      %shint:%s %s\n", colour("1;36"), colour("0"), d.hint);
}

static int by_position(const void *left, const void *right) {
    const Diagnostic *a = left, *b = right;
    Pos x = a->span.start - 1, y = b->span.start - 1; // "nowhere" wraps round to the end
    return x != y ? (x > y) - (x < y) : a->order - b->order;
}

void exit_if_errors(void) {
    if (errors.count == 0)
        return;
    qsort(errors.at, errors.count, sizeof *errors.at, by_position);
    int shown = 0;
    FOR_EACH(d, errors) {
        if (d_index > 0 && d.span.start && d.span.start == errors.at[d_index - 1].span.start)
            continue; // one mistake, seen twice
        if (shown++ == MAX_SHOWN) {
            fputs("too many errors\n", stderr);
            break;
        }
        print_diagnostic(d);
    }
    exit(failure_status);
}

void out_of_memory(void) {
    fprintf(stderr, "golet: out of memory%s%s\n", all_sources.count ? " while compiling " : "",
            all_sources.count ? all_sources.at[0]->path : "");
    _Exit(failure_status);
}
