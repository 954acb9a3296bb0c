// range.c: loops over integers, arrays, slices, strings, maps and channels.
#include "compiler/lower/lower.h"

static bool wants(const Stmt *s, int position) {
    return position < s->lhs.count && !is_blank(s->lhs.at[position]);
}

static Block begin_loop(void) {
    Block test = new_block_named("loop");
    continue_in(test);
    return test;
}

static void go_on_if(Stmt *s, Value condition) {
    Block body = new_block_named("body");
    LLVMBuildCondBr(B, condition, body, targets_of(s)->leave);
    continue_in(body);
}

static void lower_round(Stmt *s, Val key, Val value) {
    if (wants(s, 0))
        assign(s->lhs.at[0], key);
    if (wants(s, 1))
        assign(s->lhs.at[1], value);
    lower_body(s->body);
    continue_in(targets_of(s)->again);
    set_position(s->span.start);
}

static void end_loop(Stmt *s, Block test) {
    LLVMBuildBr(B, test);
    continue_in(targets_of(s)->leave);
}

// With an element type, it also reads the elements at `base`.
static void count_up(Stmt *s, Val limit, Type *elem, Value base) {
    Slot counter = allocate(limit.type, false);
    Block test = begin_loop();
    Val i = load(counter);
    go_on_if(s, compare_values(OP_LT, i, limit));
    lower_round(s, i, wants(s, 1) ? load(element_slot(elem, base, i.part[0])) : i);
    Value one =
        LLVMConstInt(scalar_type(i.type), 1, false); // i is below the limit, so this cannot wrap
    store(counter,
          scalar(i.type, (type_is(i.type, IS_UNSIGNED) ? LLVMBuildNUWAdd
                                                       : LLVMBuildNSWAdd)(B, i.part[0], one, "")));
    end_loop(s, test);
}

// An array is copied only if its elements are wanted.
static void range_over_array(Stmt *s, Type *t) {
    Type *array = t->kind == TYPE_POINTER ? underlying(t->elem) : t;
    Val x = lower_expr(s->x);
    Value base = NULL;
    if (wants(s, 1) && t == array) {
        base = spill(owned(x)).address;
    } else if (wants(s, 1)) {
        base = x.part[0];
        if (array->length > 0)
            check_not_nil(base);
    }
    count_up(s, scalar(basic_type(TYPE_INT), ir_int(array->length)), array->elem, base);
}

static void range_over_string(Stmt *s, Val text) {
    Type *index = basic_type(TYPE_INT);
    Slot position = allocate(index, false), rune = temporary(basic_type(TYPE_INT32));
    Block test = begin_loop();
    Val i = load(position);
    go_on_if(s, compare(LLVMIntSLT, i.part[0], text.part[LEN]));
    Value byte = load(element_slot(basic_type(TYPE_UINT8), text.part[DATA], i.part[0])).part[0];
    store(rune, scalar(rune.type, LLVMBuildZExt(B, byte, LLVMInt32Type(), "")));
    store(position, scalar(index, LLVMBuildNSWAdd(B, i.part[0], ir_int(1), "")));
    Block next = begin_unlikely_if(compare(LLVMIntSLT, byte, LLVMConstNull(LLVMInt8Type())));
    Val *decoded = call_rt("decodeRune", ARGS(text.part[DATA], text.part[LEN], i.part[0]));
    store(rune, decoded[0]);
    store(position, decoded[1]);
    end_if(next);
    lower_round(s, i, load(rune));
    end_loop(s, test);
}

static void range_over_map(Stmt *s, Val map) {
    Type *t = underlying(map.type);
    Value iterator = temporary(support("mapIterator")->type).address;
    call_rt("mapStart", ARGS(iterator, map.part[0]));
    Block test = begin_loop();
    Val *entry = call_rt_generic("mapNext", t, (Values){&iterator, 1, 1});
    go_on_if(s, LLVMBuildIsNotNull(B, entry[0].part[0], ""));
    lower_round(s, load(slot_at(t->key, entry[0].part[0])),
                load(slot_at(t->elem, entry[1].part[0])));
    end_loop(s, test);
}

static void range_over_channel(Stmt *s, Val channel) {
    Block test = begin_loop();
    Val *outcome = receive(channel);
    go_on_if(s, outcome[1].part[0]);
    lower_round(s, outcome[0], outcome[0]);
    end_loop(s, test);
}

void lower_range(Stmt *s) {
    Type *t = underlying(s->x->type);
    hoist(s->x);
    if (t->kind == TYPE_ARRAY || t->kind == TYPE_POINTER)
        return range_over_array(s, t);
    Val x = lower_expr(s->x);
    if (t->kind == TYPE_SLICE)
        count_up(s, scalar(basic_type(TYPE_INT), x.part[LEN]), t->elem, x.part[DATA]);
    else if (t->kind == TYPE_STRING)
        range_over_string(s, x);
    else if (t->kind == TYPE_MAP)
        range_over_map(s, x);
    else if (t->kind == TYPE_CHAN)
        range_over_channel(s, x);
    else
        count_up(s, x, NULL, NULL);
}
