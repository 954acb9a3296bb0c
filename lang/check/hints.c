// hints.c: guesses at what a student meant. Each adds a hint to the last error, or does nothing.
#include <ctype.h>
#include <glob.h>
#include <string.h>

#include "lang/check/checker.h"

enum { MAX_COMPARED = 40, MAX_GUESSES = 50, EDIT = 2, CASE_CHANGE = 1 };

static int least(int a, int b) {
    return a < b ? a : b;
}

// The cost of the insertions, deletions, changes and swaps that turn a into b.
static int distance(const char *a, const char *b) {
    int m = (int)strlen(a), n = (int)strlen(b), cost[MAX_COMPARED + 1][MAX_COMPARED + 1];
    if (m > MAX_COMPARED || n > MAX_COMPARED)
        return MAX_COMPARED * EDIT;
    int last = 0;
    for (int i = 0; i <= m; i++) {
        for (int j = 0; j <= n; j++) {
            last = (i + j) * EDIT;
            if (i > 0 && j > 0) {
                int change = a[i - 1] == b[j - 1]                     ? 0
                             : tolower(a[i - 1]) == tolower(b[j - 1]) ? CASE_CHANGE
                                                                      : EDIT;
                last = least(cost[i - 1][j - 1] + change,
                             least(cost[i - 1][j], cost[i][j - 1]) + EDIT);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                last = least(last, cost[i - 2][j - 2] + EDIT);
            cost[i][j] = last;
        }
    }
    return last;
}

typedef struct {
    Name written, best;
    int limit;
} Guess;

static Guess guess_for(Name written) {
    return (Guess){written, NULL, least((int)strlen(written) * EDIT / 3, 2 * EDIT) + 1};
}

static void consider(Guess *guess, Name name) {
    int cost = distance(guess->written, name);
    if (cost > 0 && cost < guess->limit)
        *guess = (Guess){guess->written, name, cost};
}

static bool offer(Guess guess) {
    if (guess.best)
        error_hint("did you mean %s?", guess.best);
    return guess.best;
}

static const char *library_path_for(Name name) {
    glob_t found;
    const char *path = NULL;
    if (glob(arena_printf("%s/{,[a-h]*/,io/,[j-z]*/}%s", library_folder, name), GLOB_BRACE, NULL,
             &found) == 0)
        path = intern(found.gl_pathv[0] + strlen(library_folder) + 1);
    globfree(&found);
    return path;
}

void hint_undefined(const Checker *c, Name name) {
    if (error_count() > MAX_GUESSES)
        return;
    if (strstr(" complex complex64 complex128 real imag ", arena_printf(" %s ", name)))
        return error_hint("Golet leaves out complex numbers");
    const char *path = library_path_for(name);
    if (path && strcmp(path, "internal") != 0)
        return error_hint("add import \"%s\"", path);
    Guess guess = guess_for(name);
    for (const Scope *scope = c->scope; scope; scope = scope->outer) {
        FOR_EACH(object, scope->objects)
            consider(&guess, object->name);
    }
    offer(guess);
}

static void hint_left_out(const Package *package) {
    if (package && package->is_library)
        error_hint("if Go has it, Golet leaves it out: docs/library.md lists what is there");
}

void hint_missing_member(Type *t, Name name) {
    t = t->kind == TYPE_POINTER ? t->elem : t;
    Guess guess = guess_for(name);
    if (kind_of(t) == TYPE_STRUCT) {
        FOR_EACH(field, underlying(t)->fields)
            consider(&guess, field.name);
    }
    Selections methods = method_set(is_interface(t) ? t : pointer_to(t));
    FOR_EACH(method, methods)
        consider(&guess, method->name);
    if (!offer(guess) && t->kind == TYPE_NAMED)
        hint_left_out(t->object->package);
}

void hint_missing_export(const Package *package, Name name) {
    Guess guess = guess_for(name);
    FOR_EACH(object, package->scope->objects) {
        if (is_exported(object->name))
            consider(&guess, object->name);
    }
    if (!offer(guess))
        hint_left_out(package);
}

void hint_mismatch(Type *have, Type *want) {
    if (type_is(have, IS_NUMERIC) && type_is(want, IS_NUMERIC) && !type_is(want, IS_UNTYPED))
        error_hint("Go never converts numbers by itself; write %s(...)", type_string(want));
    else if (want == pointer_to(have) || (is_interface(want) && !is_interface(have) &&
                                          !why_not_implements(pointer_to(have), want)))
        error_hint("a *%s would do; take the address with &", type_string(have));
}
