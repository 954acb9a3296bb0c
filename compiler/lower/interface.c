// interface.c: into and out of interfaces. See Eface and iface in stdlib/internal/rt.
#include "compiler/lower/lower.h"

static bool has_methods(Type *interface) {
    return underlying(interface)->fields.count > 0;
}

static bool is_one_pointer(Type *t) {
    return size_of(t) == WORD_SIZE && has_pointers(t);
}

static Value constant_box(Val v) {
    const Shape *shape = shape_of(v.type);
    if (kind_of(v.type) != TYPE_STRING || !LLVMIsConstant(v.part[DATA]) ||
        !LLVMIsConstant(v.part[LEN]))
        return NULL;
    return static_data(LLVMConstStruct(v.part, shape->count, false), true);
}

static Value to_word(Val v, bool on_heap) {
    if (is_one_pointer(v.type))
        return v.part[0];
    Value box = constant_box(v);
    if (box)
        return box;
    if (is_boxed(v.type)) {
        box = allocate(v.type, on_heap).address;
    } else {
        box = temporary(basic_type(TYPE_UNSAFE_POINTER)).address;
        LLVMBuildStore(B, ir_int(0), box);
    }
    store(slot_at(v.type, box), v);
    return is_boxed(v.type) ? box : LLVMBuildLoad2(B, PTR, box, "");
}

Val from_word(Type *t, Value word) {
    if (is_one_pointer(t))
        return scalar(t, word);
    if (is_boxed(t))
        return load(slot_at(t, word));
    Slot bytes = temporary(basic_type(TYPE_UNSAFE_POINTER));
    LLVMBuildStore(B, word, bytes.address);
    return load(slot_at(t, bytes.address));
}

Value dynamic_type(Val interface) {
    if (!has_methods(interface.type))
        return interface.part[TAB];
    return call_rt("typeOfItab", ARGS(interface.part[TAB]))->part[0];
}

// The first word of v as a value of the interface type `to`; nil if it does not implement that.
static Value tab_for(Val v, Type *to) {
    if (underlying(v.type) == underlying(to))
        return v.part[TAB];
    return has_methods(to) ? call_rt("findItab", ARGS(descriptor_of(to), dynamic_type(v)))->part[0]
                           : dynamic_type(v);
}

Val to_interface(Val v, Type *interface, bool on_heap) {
    if (is_interface(v.type))
        return (Val){interface, {tab_for(v, interface), v.part[WORD]}};
    return (Val){interface, {itab_of(v.type, interface), to_word(v, on_heap)}};
}

static Val unpack(Val interface, Type *t, Value tab) {
    return is_interface(t) ? (Val){t, {tab, interface.part[WORD]}}
                           : from_word(t, interface.part[WORD]);
}

static Value holds(Val interface, Type *t, Value *tab) {
    if (!is_interface(t))
        return compare(LLVMIntEQ, dynamic_type(interface), descriptor_of(t));
    *tab = tab_for(interface, t);
    return LLVMBuildIsNotNull(B, *tab, "");
}

Val *try_assertion(Val interface, Type *t) {
    Value tab = NULL, ok = holds(interface, t, &tab);
    Slot result = allocate(t, false);
    Block next = begin_if(ok);
    store(result, unpack(interface, t, tab));
    end_if(next);
    return pair_of(load(result), ok);
}

Val *lower_assertion(Expr *e) {
    Val interface = lower_expr(e->x);
    set_position(e->span.end - 1);
    if (e->type->kind == TYPE_TUPLE)
        return try_assertion(interface, e->type->results.at[0]);
    Value tab = NULL;
    Block next = begin_if(LLVMBuildNot(B, holds(interface, e->type, &tab), ""));
    call_rt("panicAssertion",
            ARGS(descriptor_of(interface.type), dynamic_type(interface), descriptor_of(e->type)));
    LLVMBuildUnreachable(B);
    end_if(next);
    return pair_of(unpack(interface, e->type, tab), NULL);
}
