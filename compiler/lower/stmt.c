// stmt.c: statements.
#include "compiler/lower/lower.h"

Targets *targets_of(Stmt *s) {
    if (!s->back_end) {
        bool is_loop = s->kind == STMT_FOR || s->kind == STMT_RANGE;
        s->back_end = NEW(Targets, new_block_named(s->label ? s->label->name : "done"),
                          is_loop ? new_block_named("again") : NULL);
    }
    return s->back_end;
}

void lower_body(Stmts body) {
    FOR_EACH(s, body)
        lower_stmt(s);
}

static void lower_if(Stmt *s) {
    Block next = begin_if(evaluate(s->x).part[0]);
    lower_body(s->body);
    if (s->next) {
        next = begin_else(next);
        lower_stmt(s->next);
    }
    end_if(next);
}

// Each round has its own variables, which can show only if they are on the heap.
static void renew_loop_variables(Stmt *init) {
    FOR_EACH(e, init->lhs) {
        if (e->declares && e->variable->on_heap)
            assign(e, load(variable_slot(e->variable)));
    }
}

static void lower_for(Stmt *s) {
    Targets *targets = targets_of(s);
    Block test = new_block_named("loop"), body = new_block_named("body");
    continue_in(test);
    if (s->x)
        LLVMBuildCondBr(B, evaluate(s->x).part[0], body, targets->leave);
    continue_in(body);
    lower_body(s->body);
    continue_in(targets->again);
    set_position(s->span.start);
    if (s->init)
        renew_loop_variables(s->init);
    lower_stmt(s->next);
    LLVMBuildBr(B, test);
    continue_in(targets->leave);
}

// A case of a type switch tests the subject; any other case is a condition.
static Value case_holds(Expr *test, const Val *subject, Val *matched) {
    if (!subject)
        return evaluate(test).part[0];
    if (test->kind == EXPR_NIL)
        return LLVMBuildIsNull(B, subject->part[TAB], "");
    Val *outcome = try_assertion(*subject, test->type);
    *matched = outcome[0];
    return outcome[1].part[0];
}

static void lower_switch(Stmt *s) {
    lower_stmt(s->next);
    Val subject = s->x ? evaluate(s->x) : (Val){0};
    Block *bodies = arena_alloc((s->body.count + 1) * sizeof *bodies),
          fallback = targets_of(s)->leave;
    Val *matched = arena_alloc(s->body.count * sizeof *matched);
    FOR_EACH(clause, s->body) {
        bodies[clause_index] = new_block_named("case");
        fallback = clause->rhs.count ? fallback : bodies[clause_index];
        FOR_EACH(test, clause->rhs) {
            Block next = new_block_named("test");
            set_position(test->pos);
            LLVMBuildCondBr(B, case_holds(test, s->x ? &subject : NULL, &matched[clause_index]),
                            bodies[clause_index], next);
            continue_in(next);
        }
    }
    LLVMBuildBr(B, fallback);
    Block outer_fallthrough = lowering.fallthrough;
    FOR_EACH(clause, s->body) {
        continue_in(bodies[clause_index]);
        if (clause->lhs.count > 0)
            assign(clause->lhs.at[0], clause->rhs.count == 1 && matched[clause_index].type
                                          ? matched[clause_index]
                                          : subject);
        lowering.fallthrough = bodies[clause_index + 1];
        lower_body(clause->body);
        LLVMBuildBr(B, targets_of(s)->leave);
    }
    lowering.fallthrough = outer_fallthrough;
    continue_in(targets_of(s)->leave);
}

static void lower_go(Stmt *s) {
    Value closure = evaluate(s->x).part[0];
    set_position(s->span.start);
    call_runtime("golet_mcall", "newproc", LLVMVoidType(), ARGS(closure));
    scheduling_point();
}

static void lower_defer(Stmt *s) {
    Value closure = s->back_end = evaluate(s->x).part[0];
    call_rt("pushCall", ARGS(lower_expr(s->rhs.at[0]).part[0], closure));
}

static void lower_kind(Stmt *s) {
    lower_stmt(s->init);
    set_position(s->span.start);
    switch (s->kind) {
    case STMT_EXPR:
        return hoist(s->x);
    case STMT_SEND:
        return lower_send(s);
    case STMT_ASSIGN:
        return lower_assignment(s);
    case STMT_UPDATE:
        return lower_update(s);
    case STMT_GO:
        return lower_go(s);
    case STMT_DEFER:
        return lower_defer(s);
    case STMT_RETURN:
        return jump_to(lowering.exit);
    case STMT_BREAK:
    case STMT_GOTO:
        return jump_to(targets_of(s->target)->leave);
    case STMT_CONTINUE:
        return jump_to(targets_of(s->target)->again);
    case STMT_FALLTHROUGH:
        return jump_to(lowering.fallthrough);
    case STMT_LABEL:
        continue_in(targets_of(s)->leave);
        return lower_stmt(s->next);
    case STMT_IF:
        return lower_if(s);
    case STMT_FOR:
        return lower_for(s);
    case STMT_RANGE:
        return lower_range(s);
    case STMT_SWITCH:
    case STMT_TYPE_SWITCH:
        return lower_switch(s);
    case STMT_SELECT:
        return lower_select(s);
    default:
        return lower_body(s->body);
    }
}

void lower_stmt(Stmt *s) {
    if (!s)
        return;
    LLVMMetadataRef outer = debug_scope();
    lower_kind(s);
    if (s->kind >= STMT_BLOCK && s->kind <= STMT_SELECT)
        leave_debug_scopes(outer);
}
