// flow.c: where each jump goes, and whether a function can fall off its end.
// Spec, "Labeled statements" to "Fallthrough statements", and "Terminating statements".
#include "lang/check/checker.h"

// A statement list that is being walked, with those around it.
typedef struct Nest {
    const struct Nest *outer;
    Stmt *owner; // whose body it is
    Name label;  // the owner's
    int at;
} Nest;

typedef struct {
    Stmt *stmt, *owner;
    int at;
    bool is_used;
} Label;

typedef struct {
    Map by_name;
    LIST(Label *) all;
} Labels;

static void collect_labels(Labels *labels, Stmt *owner) {
    FOR_EACH(s, owner->body) {
        for (; s && s->kind == STMT_LABEL; s = s->next) {
            Label *other = map_get(&labels->by_name, s->label->name);
            if (other) {
                error_at(s->span, "label %s already defined at %s", s->label->name,
                         place_string(other->stmt->span.start));
            } else if (!is_blank(s->label)) {
                PUSH(labels->all, NEW(Label, s, owner, s_index, false));
                map_put(&labels->by_name, s->label->name, LAST(labels->all));
            }
        }
        for (; s; s = s->kind == STMT_IF ? s->next : NULL)
            collect_labels(labels, s);
    }
}

static const Stmt *variable_declaration(const Stmt *s) {
    while (s && s->kind == STMT_LABEL)
        s = s->next;
    if (s && s->kind == STMT_GROUP && s->body.count > 0)
        s = s->body.at[0];
    return s && s->kind == STMT_ASSIGN && s->defines ? s : NULL;
}

static void check_goto(Stmt *s, const Label *label, const Nest *nest) {
    if (!label)
        return error_at(s->label->span, "label %s not defined", s->label->name);
    s->target = label->stmt;
    s->target->is_goto_target = true;
    while (nest && nest->owner != label->owner)
        nest = nest->outer;
    if (!nest)
        return error_at(s->label->span, "goto %s jumps into block starting at %s", s->label->name,
                        place_string(label->owner->span.start));
    for (int i = nest->at + 1; i < label->at; i++) {
        const Stmt *declaration = variable_declaration(label->owner->body.at[i]);
        if (declaration)
            return error_at(s->label->span, "goto %s jumps over declaration of %s at %s",
                            s->label->name, span_text(declaration->lhs.at[0]->span),
                            place_string(declaration->span.start));
    }
}

static void check_break_or_continue(Stmt *s, const Label *label, const Nest *nest) {
    const char *keyword = s->kind == STMT_BREAK ? "break" : "continue";
    for (; nest; nest = nest->outer) {
        StmtKind kind = nest->owner->kind;
        bool can_be_left = kind == STMT_FOR || kind == STMT_RANGE ||
                           (s->kind == STMT_BREAK && kind >= STMT_SWITCH && kind <= STMT_SELECT);
        if (can_be_left && (!s->label || nest->label == s->label->name)) {
            s->target = nest->owner;
            s->target->is_left |= s->kind == STMT_BREAK;
            return;
        }
    }
    if (!s->label)
        error_at(s->span, "%s is not in a loop%s", keyword,
                 s->kind == STMT_BREAK ? ", switch, or select" : "");
    else
        error_at(s->label->span, label ? "invalid %s label %s" : "%s label not defined: %s",
                 keyword, s->label->name);
}

static void check_fallthrough(const Stmt *s, const Nest *nest) {
    const Nest *clauses = nest->outer;
    if (nest->owner->kind != STMT_CASE || nest->at < nest->owner->body.count - 1 ||
        clauses->owner->kind == STMT_SELECT)
        error_at(s->span, "fallthrough statement out of place");
    else if (clauses->owner->kind == STMT_TYPE_SWITCH)
        error_at(s->span, "cannot fallthrough in type switch");
    else if (clauses->at == clauses->owner->body.count - 1)
        error_at(s->span, "cannot fallthrough final case in switch");
}

static void check_jump(Labels *labels, Stmt *s, const Nest *nest) {
    Label *label = s->label ? map_get(&labels->by_name, s->label->name) : NULL;
    if (label)
        label->is_used = true;
    if (s->kind == STMT_FALLTHROUGH)
        check_fallthrough(s, nest);
    else if (s->kind == STMT_GOTO)
        check_goto(s, label, nest);
    else
        check_break_or_continue(s, label, nest);
}

static void check_jumps_in(Labels *labels, Nest nest) {
    FOR_EACH(s, nest.owner->body) {
        Name label = NULL;
        nest.at = s_index;
        for (; s && s->kind == STMT_LABEL; s = s->next)
            label = s->label->name;
        if (s && s->kind >= STMT_BREAK && s->kind <= STMT_FALLTHROUGH)
            check_jump(labels, s, &nest);
        for (; s; s = s->kind == STMT_IF ? s->next : NULL)
            check_jumps_in(labels, (Nest){&nest, s, label, 0});
    }
}

void check_jumps(Func *func) {
    Labels labels = {0};
    collect_labels(&labels, func->body);
    check_jumps_in(&labels, (Nest){.owner = func->body});
    FOR_EACH(label, labels.all) {
        if (!label->is_used)
            error_at(label->stmt->span, "label %s defined and not used", label->stmt->label->name);
    }
}

static bool ends_terminating(Stmts body) {
    return body.count > 0 && is_terminating(LAST(body));
}

static bool all_clauses_terminate(const Stmt *s) {
    bool is_exhaustive = s->kind == STMT_SELECT;
    FOR_EACH(clause, s->body) {
        if (!ends_terminating(clause->body))
            return false;
        is_exhaustive |= clause->rhs.count == 0;
    }
    return is_exhaustive;
}

bool is_terminating(const Stmt *s) {
    switch (s ? s->kind : STMT_EMPTY) {
    case STMT_RETURN:
    case STMT_GOTO:
    case STMT_FALLTHROUGH:
        return true;
    case STMT_EXPR:
        return s->x->kind == EXPR_BUILTIN && s->x->builtin == BUILTIN_PANIC;
    case STMT_LABEL:
        return is_terminating(s->next);
    case STMT_BLOCK:
        return ends_terminating(s->body);
    case STMT_IF:
        return ends_terminating(s->body) && is_terminating(s->next);
    case STMT_FOR:
        return !s->x && !s->is_left;
    case STMT_SWITCH:
    case STMT_TYPE_SWITCH:
    case STMT_SELECT:
        return !s->is_left && all_clauses_terminate(s);
    default:
        return false;
    }
}
