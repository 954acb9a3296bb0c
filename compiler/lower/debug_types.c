// debug_types.c: describes types to a debugger, so that it can print the locals of a -O0 build.
#include <string.h>

#include <llvm-c/DebugInfo.h>

#include "compiler/lower/lower.h"

enum {
    DW_BOOLEAN = 2,
    DW_FLOAT = 4,
    DW_SIGNED = 5,
    DW_UNSIGNED = 7,
    DW_UNSIGNED_CHAR = 8,
    DW_STRUCTURE = 0x13
};

static Fields fields_of(Type *t) {
    Fields fields = {0};
    Type *word = basic_type(TYPE_UNSAFE_POINTER), *length = basic_type(TYPE_INT);
    if (t->kind == TYPE_STRUCT)
        return t->fields;
    if (t->kind == TYPE_INTERFACE) {
        PUSH(fields, ((Field){"tab", .type = word}));
        PUSH(fields, ((Field){"data", .type = word}));
        return fields;
    }
    PUSH(fields, ((Field){"data", .type = pointer_to(
                                      t->kind == TYPE_SLICE ? t->elem : basic_type(TYPE_UINT8))}));
    PUSH(fields, ((Field){"len", .type = length}));
    if (t->kind == TYPE_SLICE)
        PUSH(fields, ((Field){"cap", .type = length}));
    return fields;
}

static Map known;

static LLVMMetadataRef describe_record(LLVMDIBuilderRef debug, Type *t, const char *name) {
    // It stands in for the type while the fields, which may lead back to it, are described.
    LLVMMetadataRef early = LLVMDIBuilderCreateReplaceableCompositeType(
        debug, DW_STRUCTURE, name, strlen(name), NULL, NULL, 0, 0, 0, 0, LLVMDIFlagZero, "", 0);
    map_put(&known, t, LLVMMetadataAsValue(LLVMGetGlobalContext(), early));
    Fields fields = fields_of(underlying(t));
    LIST(LLVMMetadataRef) members = {0};
    FOR_EACH(field, fields) {
        int64_t offset = kind_of(t) == TYPE_STRUCT ? offset_of(t, field_index)
                                                   : (int64_t)field_index * WORD_SIZE;
        PUSH(members, LLVMDIBuilderCreateMemberType(debug, NULL, field.name, strlen(field.name),
                                                    NULL, 0, 8 * size_of(field.type), 0, 8 * offset,
                                                    LLVMDIFlagZero, debug_type(debug, field.type)));
    }
    LLVMMetadataRef whole = LLVMDIBuilderCreateStructType(
        debug, NULL, name, strlen(name), NULL, 0, 8 * size_of(t), 0, LLVMDIFlagZero, NULL,
        members.at, members.count, 0, NULL, "", 0);
    LLVMMetadataReplaceAllUsesWith(early, whole);
    return whole;
}

LLVMMetadataRef debug_type(LLVMDIBuilderRef debug, Type *t) {
    if (map_get(&known, t))
        return LLVMValueAsMetadata(map_get(&known, t));
    Type *u = underlying(t);
    const char *name = styled_type(t, FOR_REFLECT);
    if (type_is(t, IS_NUMERIC | IS_BOOLEAN))
        return LLVMDIBuilderCreateBasicType(debug, name, strlen(name), 8 * size_of(t),
                                            u->kind == TYPE_BOOL      ? DW_BOOLEAN
                                            : u->kind == TYPE_UINT8   ? DW_UNSIGNED_CHAR
                                            : type_is(t, IS_FLOAT)    ? DW_FLOAT
                                            : type_is(t, IS_UNSIGNED) ? DW_UNSIGNED
                                                                      : DW_SIGNED,
                                            LLVMDIFlagZero);
    if (u->kind == TYPE_ARRAY)
        return LLVMDIBuilderCreateArrayType(
            debug, 8 * size_of(t), 0, debug_type(debug, u->elem),
            (LLVMMetadataRef[]){LLVMDIBuilderGetOrCreateSubrange(debug, 0, u->length)}, 1);
    if (u->kind != TYPE_STRUCT && size_of(t) == WORD_SIZE) // a named pointer may point to itself
        return LLVMDIBuilderCreatePointerType(
            debug, t->kind == TYPE_POINTER ? debug_type(debug, t->elem) : NULL, 64, 0, 0, "", 0);
    LLVMMetadataRef record = describe_record(debug, t, name);
    map_put(&known, t, LLVMMetadataAsValue(LLVMGetGlobalContext(), record));
    return record;
}
