// constraints.c: a file may say by its name, or by a //go:build line, which systems it is for.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lang/folder.h"

enum { LANGUAGE_VERSION = 26, MAX_CONSTRAINT_LENGTH = 4096 };

static const char TRUE_TAGS[] = " linux unix amd64 amd64.v1 gc ";
static const char SYSTEMS[] = " aix android darwin dragonfly freebsd hurd illumos ios js linux nacl"
                              " netbsd openbsd plan9 solaris wasip1 windows zos ";
static const char MACHINES[] = " 386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle"
                               " mips64 mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv"
                               " riscv64 s390 s390x sparc sparc64 wasm ";

static bool is_among(const char *word, const char *words) {
    return !strchr(word, ' ') && strstr(words, arena_printf(" %s ", word));
}

static bool is_true(const char *tag) {
    char *end;
    long version = strncmp(tag, "go1.", 4) == 0 ? strtol(tag + 4, &end, 10) : 0;
    return (version > 0 && version <= LANGUAGE_VERSION && !*end) || is_among(tag, TRUE_TAGS);
}

// Cuts off the name's last _word, and returns that word.
static const char *take_word(char *name) {
    char *underscore = strrchr(name, '_');
    if (!underscore)
        return "";
    *underscore = '\0';
    return underscore + 1;
}

// NAME_SYSTEM_MACHINE_test.gl, where each of the three may be missing.
bool name_allows_file(const char *name) {
    char *stem = arena_copy(name, strcspn(name, "."));
    const char *word = take_word(stem);
    if (strcmp(word, "test") == 0)
        word = take_word(stem);
    if (is_among(word, MACHINES)) {
        if (!is_true(word))
            return false;
        word = take_word(stem);
    }
    return !is_among(word, SYSTEMS) || is_true(word);
}

// ---- The expression after //go:build: tags with !, && and ||, in order of precedence.

typedef struct {
    const char *rest;
    bool is_malformed;
} Constraint;

static bool accept(Constraint *c, const char *token) {
    c->rest += strspn(c->rest, " \t\r");
    bool is_next = strncmp(c->rest, token, strlen(token)) == 0;
    c->rest += is_next ? strlen(token) : 0;
    return is_next;
}

static bool any_holds(Constraint *c);

static bool operand_holds(Constraint *c) {
    if (accept(c, "!"))
        return !operand_holds(c);
    if (accept(c, "(")) {
        bool holds = any_holds(c);
        c->is_malformed |= !accept(c, ")");
        return holds;
    }
    const char *tag = c->rest;
    while (isalnum((unsigned char)*c->rest) || *c->rest == '_' || *c->rest == '.')
        c->rest++;
    c->is_malformed |= c->rest == tag;
    return is_true(arena_copy(tag, c->rest - tag));
}

static bool all_hold(Constraint *c) {
    bool holds = operand_holds(c);
    while (accept(c, "&&"))
        holds &= operand_holds(c);
    return holds;
}

static bool any_holds(Constraint *c) {
    bool holds = all_hold(c);
    while (accept(c, "||"))
        holds |= all_hold(c);
    return holds;
}

static bool constraint_holds(const Source *source, const char *text) {
    size_t length = strcspn(text, "\n");
    Constraint c = {arena_copy(text, length), .is_malformed = length > MAX_CONSTRAINT_LENGTH};
    bool holds = !c.is_malformed && any_holds(&c);
    Pos start = source->base + (Pos)(text - source->text);
    if (c.is_malformed || *c.rest)
        error_at((Span){start, start + (Pos)length}, "malformed //go:build line");
    return holds;
}

// The line counts only among the comments before the package clause.
bool header_allows_file(const Source *source) {
    static const char directive[] = "//go:build";
    for (const char *p = source->text; p;) {
        p += strspn(p, " \t\r\n");
        if (strncmp(p, directive, strlen(directive)) == 0 &&
            isspace((unsigned char)p[strlen(directive)]))
            return constraint_holds(source, p + strlen(directive));
        if (strncmp(p, "//", 2) == 0)
            p = strchr(p, '\n');
        else if (strncmp(p, "/*", 2) == 0 && strstr(p + 2, "*/"))
            p = strstr(p + 2, "*/") + 2;
        else
            break;
    }
    return true;
}
