// static.c: constants, globals, and the values that can be laid out before the program runs.
#include <string.h>

#include "compiler/lower/lower.h"
#include "compiler/lower/module.h"

Value add_global(const char *name, LLVMTypeRef type, LLVMLinkage linkage, bool is_constant) {
    Value global = LLVMAddGlobal(lowering.module, type, name);
    LLVMSetLinkage(global, linkage);
    LLVMSetGlobalConstant(global, is_constant);
    LLVMSetAlignment(global, WORD_SIZE);
    if (linkage != LLVMPrivateLinkage && linkage != LLVMInternalLinkage)
        LLVMSetVisibility(global, LLVMHiddenVisibility);
    return global;
}

Value static_data(Value contents, bool is_constant) {
    Value global = add_global("data", LLVMTypeOf(contents), LLVMPrivateLinkage, is_constant);
    LLVMSetInitializer(global, contents);
    if (is_constant)
        LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

Value global_address(Object *variable) {
    if (variable->back_end)
        return variable->back_end;
    if (size_of(variable->type) == 0) // as in Go, all that has no size has one address
        return global_address(support("zeroBase"));
    Package *package = variable->package;
    LLVMTypeRef type = memory_type(variable->type);
    // Were a pointer private to the module, the optimiser would drop a store that nothing reads.
    // But `sink = make(...)` is written to keep memory alive.
    Value global =
        add_global(arena_printf("%s.%s", package->path, variable->name), type,
                   package->is_library || has_pointers(variable->type) ? LLVMExternalLinkage
                                                                       : LLVMInternalLinkage,
                   false);
    if (!package->is_library || package == lowering.library)
        LLVMSetInitializer(global, LLVMConstNull(type));
    return variable->back_end = global;
}

Value string_bytes(const Const *text) {
    static Map known;
    const void *key = const_key(text);
    Value bytes = text->length ? map_get(&known, key) : ir_null();
    if (!bytes) {
        bytes = static_data(
            LLVMConstStringInContext2(LLVMGetGlobalContext(), text->bytes, text->length, true),
            true);
        LLVMSetAlignment(bytes, 1);
        map_put(&known, key, bytes);
    }
    return bytes;
}

Val constant_value(Type *t, const Const *value) {
    if (value->kind == CONST_STRING)
        return (Val){t, {string_bytes(value), ir_int((int64_t)value->length)}};
    if (value->kind == CONST_BOOL)
        return scalar(t, ir_bool(value->truth));
    if (type_is(t, IS_FLOAT))
        return scalar(t, LLVMConstReal(scalar_type(t), const_to_float(value, 8 * (int)size_of(t))));
    return scalar(t, LLVMConstInt(scalar_type(t), const_bits(value), false));
}

static Value static_constant(Type *t, const Const *value) {
    if (value->kind == CONST_BOOL)
        return LLVMConstInt(LLVMInt8Type(), value->truth, false);
    Val v = constant_value(t, value);
    return value->kind == CONST_STRING ? LLVMConstStruct(v.part, 2, false) : v.part[0];
}

Value static_string(const char *text) {
    return static_constant(basic_type(TYPE_STRING), const_string(text, strlen(text)));
}

static bool is_static_composite(const Expr *e) {
    enum { MAX_ZEROS = 256 }; // for each element that is written
    Type *t = underlying(e->type);
    int64_t length = t->kind == TYPE_ARRAY ? t->length : t->kind == TYPE_SLICE ? e->index : 0;
    bool all =
        t->kind != TYPE_MAP && (e->list.count == 0 || length <= (int64_t)e->list.count * MAX_ZEROS);
    FOR_EACH(pair, e->list)
        all = all && is_static(pair->y);
    return all;
}

bool is_static(const Expr *e) {
    switch (e->kind) {
    case EXPR_LITERAL:
    case EXPR_NIL:
    case EXPR_FUNC: // at the top level it has nothing to capture
        return e->kind != EXPR_FUNC || e->list.count == 0;
    case EXPR_NAME:
        return e->object->kind == OBJECT_FUNC;
    case EXPR_COMPOSITE:
        return is_static_composite(e);
    case EXPR_ADDRESS:
        return e->x->kind == EXPR_NAME || (e->x->kind == EXPR_COMPOSITE && is_static(e->x));
    case EXPR_CONVERT:
        if (is_interface(e->type) && !is_interface(e->x->type))
            return is_static(e->x) && (is_boxed(e->x->type) || size_of(e->x->type) == 0 ||
                                       type_is(e->x->type, IS_INTEGER) || has_nil(e->x->type));
        return underlying(e->type) == underlying(e->x->type) && is_static(e->x);
    default:
        return false;
    }
}

static Value static_members(const Expr *e, Type *t) {
    LLVMTypeRef type = memory_type(t);
    if (e->list.count == 0)
        return LLVMConstNull(type);
    int64_t count = t->kind == TYPE_ARRAY ? t->length : LLVMCountStructElementTypes(type);
    Value *members = arena_alloc(count * sizeof *members);
    FOR_EACH(pair, e->list)
        members[pair->index] = is_blank_member(t, pair->index) ? NULL : static_value(pair->y);
    for (int64_t i = 0; i < count; i++) {
        if (!members[i])
            members[i] = LLVMConstNull(t->kind == TYPE_ARRAY ? memory_type(t->elem)
                                                             : LLVMStructGetTypeAtIndex(type, i));
    }
    return t->kind == TYPE_ARRAY ? LLVMConstArray2(memory_type(t->elem), members, count)
                                 : LLVMConstStruct(members, count, false);
}

static Value static_interface(const Expr *e) {
    Type *t = e->x->type;
    Value word = size_of(t) > 0 ? static_value(e->x) : ir_null();
    if (is_boxed(t))
        word = static_data(word, true);
    else if (type_is(t, IS_INTEGER))
        word = LLVMConstIntToPtr(ir_int((int64_t)LLVMConstIntGetZExtValue(word)), PTR);
    return LLVMConstStruct(ARGS(itab_of(t, e->type), word), false);
}

Value static_value(const Expr *e) {
    Type *t = underlying(e->type);
    switch (e->kind) {
    case EXPR_LITERAL:
        return static_constant(t, e->value);
    case EXPR_FUNC:
    case EXPR_NAME:
        return function_value(e->kind == EXPR_FUNC ? e->function : function_of(e->object));
    case EXPR_COMPOSITE:
        if (t->kind != TYPE_SLICE)
            return static_members(e, t);
        return LLVMConstStruct(
            ARGS(static_data(static_members(e, array_of(t->elem, e->index)), false),
                 ir_int(e->index), ir_int(e->index)),
            false);
    case EXPR_ADDRESS:
        return e->x->kind == EXPR_NAME    ? global_address(e->x->object)
               : size_of(e->x->type) == 0 ? temporary(e->x->type).address
                                          : static_data(static_value(e->x), false);
    case EXPR_CONVERT:
        return underlying(e->x->type) == t ? static_value(e->x) : static_interface(e);
    default:
        return LLVMConstNull(memory_type(t));
    }
}

void embed_source(bool wanted) {
    FOR_EACH(package, all_packages)
        wanted |= strcmp(package->path, "runtime/trace") == 0;
    Values files = {0};
    FOR_EACH(source, all_sources) {
        const char *path = debug_path(source);
        if (wanted && *path == '/')
            PUSH(files, LLVMConstStruct(ARGS(string_bytes(const_string(path, strlen(path) + 1)),
                                             string_bytes(const_string(source->text, source->size)),
                                             ir_int((int64_t)source->size)),
                                        false));
    }
    PUSH(files, LLVMConstStruct(ARGS(ir_null(), ir_null(), ir_int(0)), false));
    Value list = LLVMConstArray2(LLVMTypeOf(LAST(files)), files.at, files.count);
    LLVMSetInitializer(add_global("golet_sources", LLVMTypeOf(list), LLVMExternalLinkage, true),
                       list);
}
