// descriptor.c: what a running program knows of its types: descriptors and itabs for package rt,
// and layouts for the collector. The linker keeps one of each, by its name.
#include <string.h>

#include <llvm-c/Comdat.h>

#include "compiler/lower/lower.h"

static Value add_merged(const char *name, LLVMTypeRef type, bool is_constant) {
    Value global = add_global(name, type, LLVMLinkOnceODRLinkage, is_constant);
    LLVMSetComdat(global, LLVMGetOrInsertComdat(lowering.module, name));
    return global;
}

// ---- Layouts

#define MAX_SIZE_WITH_POINTERS ((int64_t)1 << 32) // since a layout has a bit for each word

static void mark_pointers(Type *t, int64_t offset, uint8_t *mask, int64_t *words) {
    t = underlying(t);
    if (!has_pointers(t))
        return;
    if (t->kind == TYPE_STRUCT) {
        FOR_EACH(field, t->fields)
            mark_pointers(field.type, offset + offset_of(t, field_index), mask, words);
    } else if (t->kind == TYPE_ARRAY) {
        for (int64_t i = 0; i < t->length; i++)
            mark_pointers(t->elem, offset + i * size_of(t->elem), mask, words);
    } else if (t->kind == TYPE_INTERFACE) { // an itab that is made at run time is never freed
        mark_pointers(basic_type(TYPE_UNSAFE_POINTER), offset + WORD_SIZE, mask, words);
    } else {
        int64_t word = offset / WORD_SIZE;
        mask[word / 8] |= 1 << word % 8;
        *words = word + 1;
    }
}

static Value layout_made_at(Type *t, const char *position) {
    int64_t size = size_of(t), words = 0;
    if (size == 0)
        return ir_null();
    if (has_pointers(t) && size > MAX_SIZE_WITH_POINTERS)
        fail("type %s is too large: a struct with pointers may take up to 4 GiB", type_string(t));
    uint8_t *mask = arena_alloc(has_pointers(t) ? size / WORD_SIZE / 8 + 1 : 0);
    mark_pointers(t, 0, mask, &words);
    Text name = {0};
    text_printf(&name, "layout:%ld:%s", size, words > 64 ? styled_type(t, FOR_LINKER) : "");
    for (int i = 0; words <= 64 && i * 8L < words; i++)
        text_printf(&name, "%02x", mask[i]);
    Value layout = position ? NULL : LLVMGetNamedGlobal(lowering.module, name.at);
    if (layout)
        return layout;
    Value bits = string_bytes(const_string((char *)mask, (words + 7) / 8));
    Value made_at =
        position ? string_bytes(const_string(position, strlen(position) + 1)) : ir_null();
    Value contents =
        LLVMConstStruct(ARGS(ir_int(size), ir_int(words), bits, ir_int(0), made_at), false);
    layout = position ? add_global("lock.layout", LLVMTypeOf(contents), LLVMPrivateLinkage, false)
                      : add_merged(name.at, LLVMTypeOf(contents), false);
    LLVMSetInitializer(layout, contents);
    LLVMSetSection(layout, "golet_layouts");
    LLVMSetAlignment(layout, _Alignof(Layout)); // the section is an array, with no gaps
    return layout;
}

Value layout_of(Type *t) {
    return layout_made_at(t, NULL);
}

// Any type of package sync counts as a lock, since a goroutine can wait on it.
static bool holds_lock(Type *t) {
    static Map without_lock;
    const Package *package = t->kind == TYPE_NAMED ? t->object->package : NULL;
    Type *u = underlying(t);
    if (u->kind == TYPE_ARRAY)
        return holds_lock(u->elem);
    if (u->kind != TYPE_STRUCT || map_get(&without_lock, t))
        return false;
    if (package && package->is_library && strcmp(package->path, "sync") == 0)
        return true;
    FOR_EACH(field, u->fields) {
        if (holds_lock(field.type))
            return true;
    }
    map_put(&without_lock, t, t);
    return false;
}

Value lock_layout(Type *t) {
    bool is_own = !lowering.function->package->is_library;
    return is_own && size_of(t) > 0 && holds_lock(t) ? layout_made_at(t, position_text()) : NULL;
}

// ---- Methods

// Code that takes an interface's data word as its receiver.
static Value method_code(Type *t, Selection *method) {
    static Map wrappers;
    if (method->method && method->method->receiver == t && t->kind == TYPE_POINTER)
        return code_of(function_of(method->method));
    const void *key =
        intern_key((const void *[]){t, method->name, method->package}, 3 * sizeof key);
    if (!map_get(&wrappers, key))
        map_put(&wrappers, key, code_of(interface_wrapper(t, method)));
    return map_get(&wrappers, key);
}

static Value method_id(const Selection *method) {
    const char *name = arena_printf("method:%s.%s:%s", method->package ? method->package->path : "",
                                    method->name, styled_type(method->type, FOR_LINKER));
    Value id = LLVMGetNamedGlobal(lowering.module, name);
    if (!id) {
        id = add_merged(name, memory_type(basic_type(TYPE_STRING)), true);
        LLVMSetInitializer(id, static_string(method->name));
    }
    return id;
}

Value itab_of(Type *t, Type *interface) {
    static Map itabs;
    interface = underlying(interface);
    if (interface->fields.count == 0)
        return descriptor_of(t);
    const void *key = map_of(t, interface); // any one pointer for the pair
    if (!map_get(&itabs, key)) {
        Values words = {0};
        PUSH(words, descriptor_of(t));
        FOR_EACH(method, interface->fields)
            PUSH(words, method_code(t, lookup_member(t, method.name, method.package)));
        map_put(&itabs, key, static_data(LLVMConstArray2(PTR, words.at, words.count), true));
        note_itab(interface, map_get(&itabs, key));
    }
    return map_get(&itabs, key);
}

// ---- Descriptors

bool is_plain(Type *t) {
    t = underlying(t);
    if (size_of(t) == 0)
        return is_comparable(t);
    if (t->kind == TYPE_ARRAY)
        return is_plain(t->elem);
    if (t->kind != TYPE_STRUCT)
        return is_comparable(t) && !type_is(t, IS_FLOAT | IS_STRING) && t->kind != TYPE_INTERFACE;
    int64_t size = 0;
    FOR_EACH(field, t->fields) {
        if (!is_plain(field.type) || strcmp(field.name, "_") == 0)
            return false;
        size += size_of(field.type);
    }
    return size == size_of(t); // no padding
}

// The library package whose object holds t's descriptor, if one does.
static Package *home_of(Type *t) {
    t = t->kind == TYPE_POINTER ? t->elem : t;
    bool has_home = t->kind == TYPE_NAMED && t->args.count == 0 && t->object->is_global &&
                    t->object->package->is_library;
    return has_home ? t->object->package : NULL;
}

Value descriptor_of(Type *t) {
    static Map known;
    Value descriptor = map_get(&known, t);
    if (descriptor)
        return descriptor;
    const char *name = arena_printf("type:%s", styled_type(t, FOR_LINKER));
    LLVMTypeRef type = memory_type(support("Type")->type);
    descriptor = home_of(t) ? add_global(name, type, LLVMExternalLinkage, true)
                            : add_merged(name, type, true);
    if (!home_of(t) || home_of(t) == lowering.library)
        PUSH(lowering.descriptors, t);
    map_put(&known, t, descriptor);
    return descriptor;
}

typedef struct {
    const char *field;
    Value value; // NULL for zero
} Setting;

// A constant of one of package rt's structs.
static Value record(const char *name, const Setting *settings, int count) {
    Type *t = underlying(support(name)->type);
    Values fields = {0};
    FOR_EACH(field, t->fields)
        PUSH(fields, LLVMConstNull(memory_type(field.type)));
    for (int i = 0; i < count; i++) {
        if (settings[i].value)
            fields.at[field_index(t, intern(settings[i].field), NULL)] = settings[i].value;
    }
    return LLVMConstStruct(fields.at, fields.count, false);
}
#define RECORD(name, ...) record(name, (Setting[]){__VA_ARGS__}, COUNT(((Setting[]){__VA_ARGS__})))

static Value static_slice(Values elements) {
    if (elements.count == 0)
        return NULL;
    Value array =
        static_data(LLVMConstArray2(LLVMTypeOf(elements.at[0]), elements.at, elements.count), true);
    return LLVMConstStruct(ARGS(array, ir_int(elements.count), ir_int(elements.count)), false);
}

static Value byte(int n) {
    return LLVMConstInt(LLVMInt8Type(), n, false);
}

void fill_descriptor(Type *t) {
    Type *u = underlying(t);
    Values fields = {0}, methods = {0};
    for (int i = 0; u->kind == TYPE_STRUCT && i < u->fields.count; i++) {
        Field field = u->fields.at[i];
        PUSH(fields,
             RECORD("Field", {"Name", static_string(field.name)},
                    {"Type", descriptor_of(field.type)}, {"Offset", ir_int(offset_of(u, i))},
                    {"Exported", byte(!field.package)}, {"Embedded", byte(field.embedded)}));
    }
    Selections set = method_set(t);
    FOR_EACH(method, set)
        PUSH(methods, RECORD("Method", {"ID", method_id(method)},
                             {"Code", is_interface(t) ? NULL : method_code(t, method)}));
    bool has_elem = u->kind >= TYPE_POINTER && u->kind <= TYPE_CHAN;
    // rt's kinds are in the order of ours, less the untyped ones.
    int kind = (int)u->kind;
    if (kind >= TYPE_POINTER)
        kind += (int)const_bits(support("Pointer")->value) - TYPE_POINTER;
    LLVMSetInitializer(descriptor_of(t),
                       RECORD("Type", {"Name", static_string(styled_type(t, FOR_REFLECT))},
                              {"Size", ir_int(size_of(t))}, {"Kind", byte(kind)},
                              {"Comparable", byte(is_comparable(t))}, {"Plain", byte(is_plain(t))},
                              {"Layout", u->kind == TYPE_ARRAY ? NULL : layout_of(t)},
                              {"Elem", has_elem ? descriptor_of(u->elem) : NULL},
                              {"Key", u->kind == TYPE_MAP ? descriptor_of(u->key) : NULL},
                              {"Len", u->kind == TYPE_ARRAY ? ir_int(u->length) : NULL},
                              {"Fields", static_slice(fields)},
                              {"Methods", static_slice(methods)}));
}
