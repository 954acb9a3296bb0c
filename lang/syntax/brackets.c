// brackets.c: Go's grammar is LALR once three kinds of bracket have tokens of their own.
//
//   T_BODY     the { of `if x == T {`, which opens the body and not a composite literal
//   T_ARGS     the [ of `func(T[int])`, as against the array in `func(a [2]int)`
//   T_PARAMS   the [ of `type A[T any] ...`, as against the array in `type A [N]int`
//
// Each is told by looking ahead, which is cheap because every bracket knows its partner.
#include "lang/syntax/parser.h"

static bool is_opening(int kind) {
    return kind == '(' || kind == '[' || kind == '{' || kind == T_ARGS || kind == T_PARAMS ||
           kind == T_BODY;
}

static bool is_closing(int kind) {
    return kind == ')' || kind == ']' || kind == '}';
}

static bool starts_type_literal(int kind) {
    return kind == '[' || kind == T_FUNC || kind == T_MAP || kind == T_CHAN || kind == T_STRUCT ||
           kind == T_INTERFACE;
}

static bool starts_type(int kind) {
    return starts_type_literal(kind) || kind == T_NAME || kind == '*' || kind == T_ARROW;
}

// The index after token i, and after all that it encloses.
static int after(const Token *t, int i) {
    if (is_opening(t[i].kind))
        i = t[i].partner;
    return t[i].kind ? i + 1 : i;
}

static int after_type(const Token *t, int i) {
    for (;;) {
        switch (t[i].kind) {
        case T_NAME:
            i += t[i + 1].kind == '.' && t[i + 2].kind == T_NAME ? 3 : 1;
            return t[i].kind == '[' ? after(t, i) : i;
        case T_STRUCT:
        case T_INTERFACE:
            return after(t, i + 1);
        case '(':
            return after(t, i);
        case T_FUNC:
            i = after(t, i + 1);
            break;
        default:
            if (!starts_type(t[i].kind))
                return i;
            i = after(t, i);
        }
    }
}

// Finds the body of the if, for or switch at i. In a header, a brace outside brackets belongs
// to a literal only if it follows a type that is more than a name.
static void mark_body(Token *t, int i) {
    for (bool after_operand = false; t[i].kind && !is_closing(t[i].kind);) {
        int kind = t[i].kind;
        if (kind == '{') {
            t[i].kind = T_BODY;
            return;
        }
        if (starts_type_literal(kind) && !after_operand) {
            i = after_type(t, i);
            if (t[i].kind == '{' && kind != T_CHAN && kind != T_INTERFACE)
                i = after(t, i);
        } else {
            i = after(t, i);
        }
        after_operand =
            t[i - 1].kind == T_NAME || t[i - 1].kind == T_LITERAL || is_closing(t[i - 1].kind);
        if (t[i].kind == T_IF || t[i].kind == T_FOR || t[i].kind == T_SWITCH)
            return;
    }
}

// Spec, "Type parameter declarations": [P *C] is an array's length unless something rules that out.
static bool opens_type_params(const Token *t, int i) {
    if (t[i + 1].kind != T_NAME)
        return false;
    int second = t[i + 2].kind;
    if (second != '*' && second != '(')
        return starts_type(second) || second == ',' || second == '~';
    for (int j = i + 2; j < t[i].partner; j = after(t, j)) {
        if (starts_type_literal(t[j].kind) && t[after_type(t, j)].kind == '{')
            return false; // a composite literal
        if (t[j].kind == ',' || t[j].kind == '~' ||
            (starts_type_literal(t[j].kind) && (t[j - 1].kind == '*' || t[j - 1].kind == '|')) ||
            (t[j].kind == '(' && starts_type_literal(t[j + 1].kind) &&
             after_type(t, j + 1) == t[j].partner))
            return true;
    }
    return false;
}

static void mark_type_spec(Token *t, int i) {
    if (t[i].kind == T_NAME && t[i + 1].kind == '[' && opens_type_params(t, i + 1))
        t[i + 1].kind = T_PARAMS;
}

// An array's brackets are followed by a type. A parenthesis may start a type, as in `a [2](int)`,
// or a conversion's operand, as in `[]T[int](x)`, where the name is itself part of a type.
static bool opens_arguments(const Token *t, int i) {
    if (i < 2 || t[i - 1].kind != T_NAME || t[i].partner == i + 1)
        return false;
    int next = t[after(t, i)].kind, before = t[i - 2].kind;
    if (next == '(')
        return before == ']' || before == '.' || before == '*' || before == T_CHAN || before == ')';
    return !starts_type(next);
}

bool classify_brackets(Tokens tokens) {
    Token *t = tokens.at;
    LIST(int) open = {0};
    int depth = 0;
    for (int i = 0; t[i].kind; i++) {
        depth += is_opening(t[i].kind) - is_closing(t[i].kind);
        if (is_opening(t[i].kind)) {
            t[i].partner = tokens.count - 1;
            PUSH(open, i);
        } else if (is_closing(t[i].kind) && open.count > 0) {
            t[open.at[--open.count]].partner = i;
        }
    }
    for (int i = 0; t[i].kind; i++) {
        int kind = t[i].kind;
        if (kind == T_IF || kind == T_FOR || kind == T_SWITCH) {
            mark_body(t, i + 1);
        } else if (kind == T_TYPE && t[i + 1].kind == '(') {
            for (int j = i + 2; j < t[i + 1].partner; j = after(t, j)) {
                if (j == i + 2 || t[j - 1].kind == ';')
                    mark_type_spec(t, j);
            }
        } else if (kind == T_TYPE) {
            mark_type_spec(t, i + 1);
        } else if (kind == '[' && opens_arguments(t, i)) {
            t[i].kind = T_ARGS;
        }
    }
    return depth == 0;
}
