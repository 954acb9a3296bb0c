// value.c: how values of each type are held in IR.
#include "compiler/lower/lower.h"

LLVMTypeRef scalar_type(Type *t) {
    if (type_is(t, IS_FLOAT))
        return size_of(t) == 4 ? LLVMFloatType() : LLVMDoubleType();
    if (type_is(t, IS_BOOLEAN))
        return LLVMInt1Type();
    return type_is(t, IS_INTEGER) ? LLVMIntType(8 * size_of(t)) : PTR;
}

static void add_leaf(Shape *shape, Leaf leaf) {
    shape->is_flat = shape->is_flat && shape->count < MAX_LEAVES;
    if (shape->is_flat)
        shape->leaf[shape->count++] = leaf;
}

static int64_t member_count(Type *t) {
    return t->kind == TYPE_ARRAY ? t->length : t->fields.count;
}

static void add_members(Shape *shape, Type *t) {
    for (int64_t i = 0; size_of(t) > 0 && shape->is_flat && i < member_count(t); i++) {
        const Shape *inner = shape_of(t->kind == TYPE_ARRAY ? t->elem : t->fields.at[i].type);
        shape->is_flat = inner->is_flat;
        for (int j = 0; j < inner->count; j++) {
            Leaf leaf = inner->leaf[j];
            leaf.offset += t->kind == TYPE_ARRAY ? i * size_of(t->elem) : offset_of(t, (int)i);
            leaf.container = leaf.container ? leaf.container : member_container(t, i);
            add_leaf(shape, leaf);
        }
    }
}

Shape *shape_of(Type *t) {
    t = underlying(t);
    if (t->back_end)
        return t->back_end;
    Shape *shape = t->back_end = NEW(Shape, .is_flat = true);
    if (t->kind == TYPE_STRUCT || t->kind == TYPE_ARRAY) {
        add_members(shape, t);
    } else if (t->kind == TYPE_INTERFACE) {
        add_leaf(shape, (Leaf){0, PTR, "itab"});
        add_leaf(shape, (Leaf){WORD_SIZE, PTR, "data word"});
    } else if (t->kind == TYPE_STRING || t->kind == TYPE_SLICE) {
        add_leaf(shape, (Leaf){0, PTR, "data"});
        add_leaf(shape, (Leaf){WORD_SIZE, I64, "len"});
        if (t->kind == TYPE_SLICE)
            add_leaf(shape, (Leaf){2L * WORD_SIZE, I64, "cap"});
    } else if (t->kind != TYPE_TUPLE) {
        add_leaf(shape,
                 (Leaf){0, scalar_type(t), t->kind < TYPE_STRING ? type_string(t) : "pointer"});
    }
    return shape;
}

bool is_flat(Type *t) {
    return shape_of(t)->is_flat;
}

// The type of static data. LLVM aligns fields as Go does, but does not pad an empty last one.
static LLVMTypeRef make_memory_type(Type *t) {
    LIST(LLVMTypeRef) parts = {0};
    const Shape *shape = shape_of(t);
    if (t->kind == TYPE_ARRAY)
        return LLVMArrayType2(memory_type(t->elem), t->length);
    if (t->kind == TYPE_STRUCT) {
        FOR_EACH(field, t->fields)
            PUSH(parts, memory_type(field.type));
        if (size_of(t) > 0 && size_of(LAST(t->fields).type) == 0)
            PUSH(parts, LLVMInt8Type());
    } else if (shape->count == 1) {
        return t->kind == TYPE_BOOL ? LLVMInt8Type() : shape->leaf[0].type;
    } else {
        for (int i = 0; i < shape->count; i++)
            PUSH(parts, shape->leaf[i].type);
    }
    return LLVMStructType(parts.at, parts.count, false);
}

LLVMTypeRef memory_type(Type *t) {
    Shape *shape = shape_of(t);
    if (!shape->memory_type)
        shape->memory_type = make_memory_type(underlying(t));
    return shape->memory_type;
}

Val scalar(Type *t, Value v) {
    return (Val){t, {v}};
}

Val zero_value(Type *t) {
    const Shape *shape = shape_of(t);
    if (!shape->is_flat)
        return scalar(t, allocate(t, false).address);
    Val v = {t};
    for (int i = 0; i < shape->count; i++)
        v.part[i] = LLVMConstNull(shape->leaf[i].type);
    return v;
}

Val member_of(Val whole, int64_t index) {
    Type *t = underlying(whole.type);
    if (!is_flat(t))
        return load(member_slot(slot_at(t, whole.part[0]), index));
    Val v = {t->kind == TYPE_ARRAY ? t->elem : t->fields.at[index].type};
    int count = shape_of(v.type)->count;
    int64_t first = t->kind == TYPE_ARRAY ? index * count : 0;
    for (int i = 0; t->kind == TYPE_STRUCT && i < index; i++)
        first += shape_of(t->fields.at[i].type)->count;
    for (int i = 0; i < count; i++)
        v.part[i] = whole.part[first + i];
    return v;
}

Val owned(Val v) {
    if (!v.is_borrowed)
        return v;
    Slot copy = temporary(v.type);
    store(copy, v);
    return scalar(v.type, copy.address);
}

Value as_int64(Val integer) {
    bool is_signed = type_is(integer.type, IS_INTEGER) && !type_is(integer.type, IS_UNSIGNED);
    return LLVMBuildIntCast2(B, integer.part[0], I64, is_signed, "");
}
