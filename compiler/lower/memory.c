// memory.c: addresses, loads, stores and allocation. Every store of a pointer passes store_leaf.
#include <string.h>

#include <llvm-c/DebugInfo.h>

#include "compiler/lower/lower.h"
#include "compiler/passes/passes.h"
#include "compiler/target.h"

// ---- Alias tags. They form a tree: each kind of scalar, and under it each thing that can hold
// one. Two accesses can overlap only if one's tag is the other's, or its parent. So a store to
// s[i] cannot change p.count, though a store to *q can.

static LLVMMetadataRef tag_node(const char *name, LLVMMetadataRef parent) {
    LLVMContextRef context = LLVMGetGlobalContext();
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, name, strlen(name)), parent,
                               LLVMValueAsMetadata(ir_int(0))};
    return LLVMMDNodeInContext2(context, parts, parent ? 3 : 1);
}

static void tag_access(Value access, const Slot *slot, const Leaf *leaf) {
    LLVMSetVolatile(access, slot->is_volatile);
    if (slot->is_unchanging && lowering.optimise)
        ir_mark_unchanging(access);
    if (lowering.function->package->uses_unsafe && !slot->container)
        LLVMSetAlignment(access, 1); // it may be a word in the middle of a string
    if (lowering.function->package->uses_unsafe || !lowering.optimise)
        return;
    const char *container = leaf->container ? leaf->container : slot->container;
    LLVMMetadataRef node = tag_node(leaf->kind, tag_node("Golet", NULL));
    node = container ? tag_node(container, node) : node;
    LLVMMetadataRef tag[] = {node, node, LLVMValueAsMetadata(ir_int(0))};
    ir_set_metadata(access, "tbaa", LLVMMDNodeInContext2(LLVMGetGlobalContext(), tag, 3));
}

// A pointer may be converted between structs that differ only in their names and tags.
const char *member_container(Type *whole, int64_t index) {
    static Map numbers;
    if (kind_of(whole) == TYPE_ARRAY)
        return "element";
    whole = underlying(whole);
    const char **names = map_get(&numbers, whole);
    if (!names) {
        Type *bare = without_tags(whole);
        names = map_get(&numbers, bare);
        names = names ? names : arena_alloc(whole->fields.count * sizeof *names);
        map_put(&numbers, bare, names);
        map_put(&numbers, whole, names);
    }
    static int serial;
    if (!names[index])
        names[index] = arena_printf("field %s %d", whole->fields.at[index].name, ++serial);
    return names[index];
}

// ---- Addresses

Value offset_by(Value address, int64_t bytes) {
    return bytes ? LLVMBuildInBoundsGEP2(B, LLVMInt8Type(), address, ARGS(ir_int(bytes)), "")
                 : address;
}

Value element_address(Value base, Type *elem, Value index) {
    return LLVMBuildInBoundsGEP2(B, LLVMArrayType2(LLVMInt8Type(), size_of(elem)), base, &index, 1,
                                 "");
}

Slot slot_at(Type *t, Value address) {
    return (Slot){t, address};
}

Slot element_slot(Type *elem, Value base, Value index) {
    return (Slot){elem, element_address(base, elem, index), "element"};
}

Slot member_slot(Slot whole, int64_t index) {
    Type *t = underlying(whole.type);
    if (t->kind == TYPE_ARRAY)
        return element_slot(t->elem, whole.address, ir_int(index));
    return (Slot){t->fields.at[index].type, offset_by(whole.address, offset_of(t, (int)index)),
                  member_container(t, index), .is_unchanging = whole.is_unchanging};
}

// ---- Loads and stores

static void set_range(Value load, LLVMTypeRef type, uint64_t end) {
    LLVMMetadataRef bounds[] = {LLVMValueAsMetadata(LLVMConstNull(type)),
                                LLVMValueAsMetadata(LLVMConstInt(type, end, false))};
    ir_set_metadata(load, "range", LLVMMDNodeInContext2(LLVMGetGlobalContext(), bounds, 2));
}

bool is_length(const Leaf *leaf) {
    return strcmp(leaf->kind, "len") == 0 || strcmp(leaf->kind, "cap") == 0;
}

static Value load_leaf(const Slot *from, const Leaf *leaf) {
    bool is_bool = leaf->type == LLVMInt1Type();
    Value v = LLVMBuildLoad2(B, is_bool ? LLVMInt8Type() : leaf->type,
                             offset_by(from->address, leaf->offset), "");
    tag_access(v, from, leaf);
    if (is_bool)
        set_range(v, LLVMInt8Type(), 2);
    else if (is_length(leaf))
        set_range(v, I64, 1ULL << 63);
    return is_bool ? LLVMBuildTrunc(B, v, leaf->type, "") : v;
}

static void store_leaf(const Slot *to, const Leaf *leaf, Value v) {
    if (leaf->type == LLVMInt1Type())
        v = LLVMBuildZExt(B, v, LLVMInt8Type(), "");
    tag_access(LLVMBuildStore(B, v, offset_by(to->address, leaf->offset)), to, leaf);
}

Val load(Slot from) {
    instrument_access(from, false);
    const Shape *shape = shape_of(from.type);
    Val v = {from.type, {from.address}, .is_borrowed = !shape->is_flat};
    for (int i = 0; shape->is_flat && i < shape->count; i++)
        v.part[i] = load_leaf(&from, &shape->leaf[i]);
    return v;
}

static bool is_bulk(Type *t) {
    return size_of(t) > (int64_t)const_bits(support("bulkChunk")->value);
}

void store(Slot to, Val v) {
    instrument_access(to, true);
    const Shape *shape = shape_of(to.type);
    Value size = ir_int(size_of(to.type));
    unsigned align = align_of(to.type);
    if (is_bulk(to.type))
        call_rt("moveBytes", ARGS(to.address, v.part[0], size));
    else if (!shape->is_flat)
        LLVMBuildMemMove(B, to.address, align, v.part[0], align, size);
    for (int i = 0; shape->is_flat && i < shape->count; i++)
        store_leaf(&to, &shape->leaf[i], v.part[i]);
}

void store_zero(Slot to) {
    Value size = ir_int(size_of(to.type));
    if (is_flat(to.type))
        store(to, zero_value(to.type));
    else if (is_bulk(to.type))
        call_rt("clearBytes", ARGS(to.address, size));
    else
        LLVMBuildMemSet(B, to.address, LLVMConstNull(LLVMInt8Type()), size, align_of(to.type));
}

Value load_word(Value address) {
    Value word = LLVMBuildLoad2(B, PTR, address, "");
    ir_set_metadata(word, "invariant.load", LLVMMDNodeInContext2(LLVMGetGlobalContext(), NULL, 0));
    return word;
}

// ---- Allocation

Slot temporary(Type *t) {
    if (size_of(t) == 0)
        return slot_at(t, global_address(support("zeroBase")));
    static LLVMBuilderRef at_entry;
    if (!at_entry)
        at_entry = LLVMCreateBuilder();
    Block entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(B)));
    LLVMPositionBuilderBefore(at_entry, LLVMGetBasicBlockTerminator(entry));
    LLVMSetCurrentDebugLocation2(at_entry, NULL);
    Value address = LLVMBuildAlloca(at_entry, LLVMArrayType2(LLVMInt8Type(), size_of(t)), "");
    LLVMSetAlignment(address, WORD_SIZE);
    return slot_at(t, address);
}

Slot spill(Val v) {
    if (!is_flat(v.type))
        return slot_at(v.type, v.part[0]);
    Slot slot = temporary(v.type);
    store(slot, v);
    return slot;
}

// The optimiser may drop an allocation that nothing reads, and knows that it starts as zeros.
static Value allocator(const char *name, LLVMTypeRef first) {
    enum { ALLOCATES = 1, ZEROED = 16 };
    Value function = LLVMGetNamedFunction(lowering.module, name);
    if (function)
        return function;
    function = ir_function(lowering.module, name,
                           LLVMFunctionType(PTR, (LLVMTypeRef[]){first, I64}, 2, false));
    ir_add_attribute(function, LLVMAttributeFunctionIndex, "allockind", ALLOCATES | ZEROED);
    ir_add_attribute(function, LLVMAttributeFunctionIndex, "memory", MEMORY_INACCESSIBLE);
    ir_add_string_attribute(function, "alloc-family", "golet");
    ir_add_flag(function, "nounwind");
    ir_add_flag(function, "willreturn");
    ir_add_attribute(function, LLVMAttributeReturnIndex, "noalias", 0);
    ir_add_attribute(function, LLVMAttributeReturnIndex, "nonnull", 0);
    return function;
}

Slot fresh_temporary(Type *t) {
    if (!lowering.optimise)
        return temporary(t);
    return slot_at(t, ir_call(B, PTR, allocator(HELPER_ALLOC_LOCAL, PTR),
                              ARGS(ir_null(), ir_int(size_of(t)))));
}

Value allocate_bytes(Value size, Value zeroed) {
    Value rounded =
        LLVMBuildAnd(B, LLVMBuildAdd(B, size, ir_int(WORD_SIZE - 1), ""), ir_int(-WORD_SIZE), "");
    return ir_call(B, PTR, allocator(HELPER_ALLOC_BYTES, LLVMInt1Type()), ARGS(zeroed, rounded));
}

Value array_layout(Type *elem) {
    Value for_lock = lock_layout(elem);
    return for_lock ? for_lock : has_pointers(elem) ? layout_of(elem) : ir_null();
}

Slot allocate(Type *t, bool on_heap) {
    int64_t size = size_of(t);
    if (!on_heap || size == 0) {
        Slot slot = temporary(t);
        store_zero(slot);
        return slot;
    }
    Type *elem = t;
    while (size > ALLOC_INLINE_MAX && kind_of(elem) == TYPE_ARRAY)
        elem = underlying(elem)->elem; // its layout is much shorter
    Value layout = array_layout(elem);
    if (LLVMIsNull(layout))
        return slot_at(t, allocate_bytes(ir_int(size), ir_bool(true)));
    if (elem != t)
        return slot_at(t, call_rt("newarray", ARGS(layout, ir_int(size / size_of(elem))))->part[0]);
    Value rounded = ir_int((size + WORD_SIZE - 1) / WORD_SIZE * WORD_SIZE);
    return slot_at(t, ir_call(B, PTR, allocator(HELPER_ALLOC, PTR), ARGS(layout, rounded)));
}

// A G never moves, so this is a constant to the optimiser, on whichever thread it is loaded.
Value current_g(void) {
    Value g = ir_call_asm(B, PTR, TARGET_LOAD_THREAD_LOCAL("golet_g"), "=r", false, NULL, 0);
    ir_add_attribute(g, LLVMAttributeFunctionIndex, "memory", MEMORY_NONE);
    ir_add_flag(g, "willreturn");
    return g;
}
