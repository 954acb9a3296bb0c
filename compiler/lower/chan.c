// chan.c: send, receive and select, as calls of the runtime. See runtime/abi.h.
#include "compiler/lower/lower.h"

// A small element travels in the G, so that the function needs no frame on the data stack.
static Slot element_buffer(Type *elem) {
    if (size_of(elem) > G_SCRATCH_SIZE || !is_flat(elem))
        return temporary(elem);
    return (Slot){elem, offset_by(current_g(), offsetof(GHead, scratch)), .is_volatile = true};
}

static Value has_status(Value status, ChanStatus wanted) {
    return compare(LLVMIntEQ, status, ir_int(wanted));
}

static Value start_send(Val channel, Val value, bool block) {
    Slot buffer = element_buffer(value.type);
    store(buffer, value);
    scheduling_point();
    return call_runtime("golet_mcall", "chansend", I64,
                        ARGS(channel.part[0], buffer.address, ir_bool(block)));
}

static Val *received(Slot buffer, Value status) {
    return pair_of(load(buffer), has_status(status, CHAN_OK));
}

static Value start_receive(Val channel, Slot buffer, bool block) {
    scheduling_point();
    return call_runtime("golet_mcall", "chanrecv", I64,
                        ARGS(channel.part[0], buffer.address, ir_bool(block)));
}

Val *receive(Val channel) {
    Slot buffer = element_buffer(underlying(channel.type)->elem);
    return received(buffer, start_receive(channel, buffer, true));
}

void lower_send(Stmt *s) {
    hoist(s->x);
    hoist(s->rhs.at[0]);
    Val channel = lower_expr(s->x), value = lower_expr(s->rhs.at[0]);
    set_position(s->span.start);
    panic_if(has_status(start_send(channel, value, true), CHAN_CLOSED), "panicSendClosed", NULL, 0);
}

// ---- select

typedef struct {
    Stmt *clause;
    Expr *receive; // NULL for a send
    Val channel;
    Slot buffer;
} Case;
typedef LIST(Case) Cases;

static Case evaluate_case(Stmt *clause) {
    Stmt *s = clause->init;
    if (s->kind == STMT_SEND) {
        Case send = {clause, NULL, evaluate(s->x), temporary(s->rhs.at[0]->type)};
        store(send.buffer, evaluate(s->rhs.at[0]));
        return send;
    }
    Expr *e = s->kind == STMT_EXPR ? s->x : s->rhs.at[0];
    while (e->kind != EXPR_RECEIVE)
        e = e->x; // past a conversion, or to the tuple
    return (Case){clause, e, evaluate(e->x), temporary(underlying(e->x->type)->elem)};
}

// Yields what selectgo does. One case needs only a plain operation.
static Value choose_case(Cases cases, bool block) {
    if (cases.count == 1) {
        Case *only = cases.at;
        if (only->receive)
            only->buffer = element_buffer(only->buffer.type);
        Value status = only->receive ? start_receive(only->channel, only->buffer, block)
                                     : start_send(only->channel, load(only->buffer), block);
        return LLVMBuildSelect(B, has_status(status, CHAN_WOULD_BLOCK), ir_int(SELECT_STRIDE),
                               status, "");
    }
    Value array =
        temporary(array_of(basic_type(TYPE_UINT8), cases.count * (int64_t)sizeof(SelectCase)))
            .address;
    FOR_EACH(each, cases) {
        Value record = offset_by(array, each_index * (int64_t)sizeof(SelectCase));
        LLVMBuildStore(B, each.channel.part[0], offset_by(record, offsetof(SelectCase, chan)));
        LLVMBuildStore(B, each.buffer.address, offset_by(record, offsetof(SelectCase, elem)));
        LLVMBuildStore(B, ir_int(!each.receive), offset_by(record, offsetof(SelectCase, is_send)));
    }
    scheduling_point();
    return call_runtime("golet_mcall", "selectgo", I64,
                        ARGS(array, ir_int(cases.count), ir_bool(block)));
}

void lower_select(Stmt *s) {
    Cases cases = {0};
    Stmt *fallback = NULL;
    FOR_EACH(clause, s->body) {
        if (clause->init)
            PUSH(cases, evaluate_case(clause));
        else
            fallback = clause;
    }
    set_position(s->span.start);
    Value outcome = choose_case(cases, !fallback);
    Value index = LLVMBuildUDiv(B, outcome, ir_int(SELECT_STRIDE), "");
    Value status = LLVMBuildURem(B, outcome, ir_int(SELECT_STRIDE), "");
    FOR_EACH(each, cases) {
        Block next = begin_if(compare(LLVMIntEQ, index, ir_int(each_index)));
        if (each.receive) {
            each.receive->back_end = received(each.buffer, status);
            lower_stmt(each.clause->init);
        } else {
            panic_if(has_status(status, CHAN_CLOSED), "panicSendClosed", NULL, 0);
        }
        lower_body(each.clause->body);
        LLVMBuildBr(B, targets_of(s)->leave);
        end_if(next);
    }
    if (fallback)
        lower_body(fallback->body);
    continue_in(targets_of(s)->leave);
}
