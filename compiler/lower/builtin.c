// builtin.c: the built-in functions.
#include "compiler/lower/lower.h"

#define ARG(i) (e->list.at[i])

static Val integer(Value n) {
    return scalar(basic_type(TYPE_INT), n);
}

static Value bytes_of(Type *elem, Value count) {
    return LLVMBuildNUWMul(B, count, ir_int(size_of(elem)), "");
}

// A map's or channel's count lies at `offset`, and is 0 for a nil one.
static Value header_count(Value pointer, int64_t offset, bool is_shared) {
    Slot count = allocate(basic_type(TYPE_INT), false);
    if (is_shared)
        scheduling_point();
    Block next = begin_if(LLVMBuildIsNotNull(B, pointer, ""));
    store(count, load((Slot){count.type, offset_by(pointer, offset), .is_volatile = is_shared}));
    end_if(next);
    return load(count).part[0];
}

static Value length_of(Expr *e) {
    Expr *x = ARG(0);
    Type *t = underlying(x->type);
    bool is_len = e->builtin == BUILTIN_LEN;
    if (is_len && x->kind == EXPR_CONVERT && kind_of(x->x->type) == TYPE_STRING &&
        t->kind == TYPE_SLICE && size_of(t->elem) > 1)
        return call_rt("countRunes", lower_expr(x->x).part, 2)->part[0];
    Val v = lower_transient(x);
    if (t->kind == TYPE_ARRAY || t->kind == TYPE_POINTER)
        return ir_int(t->kind == TYPE_ARRAY ? t->length : underlying(t->elem)->length);
    if (t->kind == TYPE_MAP || t->kind == TYPE_CHAN)
        return header_count(v.part[0],
                            is_len ? offsetof(ChanHead, count) : offsetof(ChanHead, capacity),
                            t->kind == TYPE_CHAN);
    return v.part[is_len ? LEN : CAP];
}

// Returns the slice with `extra` more elements, which are not yet set.
static Val extend(Val slice, Value extra) {
    Type *elem = underlying(slice.type)->elem;
    Value need = LLVMBuildAdd(B, slice.part[LEN], extra, "");
    Slot result = spill((Val){slice.type, {slice.part[DATA], need, slice.part[CAP]}});
    Block next = begin_unlikely_if(compare(LLVMIntUGT, need, slice.part[CAP]));
    Val *grown =
        call_rt("growSlice", ARGS(array_layout(elem), ir_int(size_of(elem)), slice.part[DATA],
                                  slice.part[LEN], slice.part[CAP], need));
    store(result, (Val){slice.type, {grown[0].part[0], need, grown[1].part[0]}});
    end_if(next);
    return load(result);
}

static Val append(const Expr *e, Val *args) {
    Type *elem = underlying(e->type)->elem;
    Value end = args[0].part[LEN];
    for (int i = 1; e->list.count > 2 && i < e->list.count; i++)
        args[i] = owned(args[i]); // an earlier element may overwrite it
    Val result = extend(args[0], e->has_dots ? args[1].part[LEN] : ir_int(e->list.count - 1));
    if (e->has_dots)
        call_rt("moveBytes", ARGS(element_address(result.part[DATA], elem, end), args[1].part[DATA],
                                  bytes_of(elem, args[1].part[LEN])));
    for (int i = 1; !e->has_dots && i < e->list.count; i++)
        store(element_slot(elem, result.part[DATA], LLVMBuildNUWAdd(B, end, ir_int(i - 1), "")),
              args[i]);
    return result;
}

static Val copy(Val to, Val from) {
    Value count = ir_call_named(B, I64, "llvm.umin.i64", ARGS(to.part[LEN], from.part[LEN]));
    call_rt("moveBytes",
            ARGS(to.part[DATA], from.part[DATA], bytes_of(underlying(to.type)->elem, count)));
    return integer(count);
}

static Val make(const Expr *e, const Val *args) {
    Type *t = underlying(e->type);
    Value first = e->list.count > 1 ? as_int64(args[1]) : NULL, size = ir_int(size_of(t->elem));
    if (t->kind == TYPE_MAP)
        return make_map(t, first);
    if (t->kind == TYPE_CHAN)
        return *call_rt("makeChan", ARGS(layout_of(t->elem), size, first ? first : ir_int(0)));
    Value capacity = as_int64(args[e->list.count - 1]);
    if (e->on_heap)
        return (Val){
            t,
            {call_rt("makeSlice", ARGS(array_layout(t->elem), size, first, capacity))->part[0],
             first, capacity}};
    panic_if(compare(LLVMIntUGT, first, capacity), "panicMakeSlice", ARGS(size, first));
    return (Val){
        t,
        {allocate(array_of(t->elem, (int64_t)const_bits(LAST(e->list)->value)), false).address,
         first, capacity}};
}

// For floats, a NaN wins, and -0 is less than +0.
static Val extreme(bool is_min, Val x, Val y) {
    if (type_is(x.type, IS_FLOAT)) {
        const char *name =
            arena_printf("llvm.%s.f%ld", is_min ? "minimum" : "maximum", 8 * size_of(x.type));
        return scalar(x.type,
                      ir_call_named(B, scalar_type(x.type), name, ARGS(x.part[0], y.part[0])));
    }
    Value takes_y = compare_values(is_min ? OP_LT : OP_GT, y, x);
    for (int i = 0; i < shape_of(x.type)->count; i++)
        x.part[i] = LLVMBuildSelect(B, takes_y, y.part[i], x.part[i], "");
    return x;
}

static Val apply_unsafe(const Expr *e, const Val *args) {
    if (e->builtin == BUILTIN_ADD)
        return scalar(e->type, LLVMBuildGEP2(B, LLVMInt8Type(), args[0].part[0],
                                             ARGS(as_int64(args[1])), ""));
    Value length = e->list.count > 1 ? as_int64(args[1]) : NULL;
    return (Val){e->type, {args[0].part[DATA], length, length}};
}

static Val apply_builtin(const Expr *e, Val *args) {
    Type *t = e->list.count ? underlying(ARG(0)->type) : e->type;
    Values key = {0};
    switch (e->builtin) {
    case BUILTIN_APPEND:
        return append(e, args);
    case BUILTIN_CLEAR:
        return *(t->kind == TYPE_MAP
                     ? call_rt("mapClear", args[0].part, 1)
                     : call_rt("clearBytes",
                               ARGS(args[0].part[DATA], bytes_of(t->elem, args[0].part[LEN]))));
    case BUILTIN_CLOSE:
        scheduling_point();
        return *call_rt("closeChan", args[0].part, 1);
    case BUILTIN_COPY:
        return copy(args[0], args[1]);
    case BUILTIN_DELETE:
        add_argument(&key, args[0]);
        add_argument(&key, args[1]);
        return *call_rt_generic("mapDelete", t, key);
    case BUILTIN_MAKE:
        return make(e, args);
    case BUILTIN_MAX:
    case BUILTIN_MIN:
        for (int i = 1; i < e->list.count; i++)
            args[0] = extreme(e->builtin == BUILTIN_MIN, args[0], args[i]);
        return args[0];
    case BUILTIN_NEW: {
        Slot slot = allocate(ARG(0)->type, e->on_heap);
        if (ARG(0)->mode != MODE_TYPE)
            store(slot, args[0]);
        return scalar(e->type, slot.address);
    }
    case BUILTIN_PANIC:
        return *call_rt("panicValue", args[0].part, 2);
    case BUILTIN_PRINT:
    case BUILTIN_PRINTLN:
        return lower_print(e, args);
    case BUILTIN_RECOVER:
        return e->list.count ? *call_rt("recoverValue", args[0].part, 1) : zero_value(e->type);
    default:
        return apply_unsafe(e, args);
    }
}

Val lower_builtin(Expr *e) {
    if (e->builtin == BUILTIN_LEN || e->builtin == BUILTIN_CAP)
        return integer(length_of(e));
    if (e->builtin == BUILTIN_SIZEOF || e->builtin == BUILTIN_OFFSETOF)
        return integer(ir_int(e->builtin == BUILTIN_SIZEOF
                                  ? size_of(ARG(0)->type)
                                  : offset_of(ARG(0)->x->type, (int)ARG(0)->index)));
    Val *args = arena_alloc((e->list.count + 1) * sizeof *args);
    FOR_EACH(arg, e->list) {
        if (arg->mode != MODE_TYPE)
            args[arg_index] = lower_expr(arg);
    }
    set_position(e->pos);
    return apply_builtin(e, args);
}
