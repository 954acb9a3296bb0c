// sizes.c: how large types are, and where their fields lie.
#include "lang/types.h"

struct Sizes {
    int64_t size, align;
    int64_t *offsets;
    bool has_pointers;
};

static int64_t round_up(int64_t n, int64_t align) {
    return n >= MAX_TYPE_SIZE ? MAX_TYPE_SIZE : (n + align - 1) / align * align;
}

static void measure_struct(Type *t, struct Sizes *s) {
    s->offsets = arena_alloc(t->fields.count * sizeof *s->offsets);
    FOR_EACH(field, t->fields) {
        int64_t align = align_of(field.type);
        s->offsets[field_index] = round_up(s->size, align);
        s->size = s->offsets[field_index] + size_of(field.type);
        s->align = align > s->align ? align : s->align;
        s->has_pointers |= has_pointers(field.type);
    }
    // The address of an empty last field must not be that of the next object (invariant 5).
    if (s->size > 0 && size_of(LAST(t->fields).type) == 0)
        s->size++;
    s->size = round_up(s->size, s->align);
}

static const struct Sizes *sizes_of(Type *t) {
#define AS_SIZE(kind, name, size, traits) size,
    static const int fixed[TYPE_PARAM + 1] = {BASIC_TYPES(AS_SIZE)[TYPE_POINTER] = 8,
                                              [TYPE_SLICE] = 24,
                                              [TYPE_MAP] = 8,
                                              [TYPE_CHAN] = 8,
                                              [TYPE_FUNC] = 8,
                                              [TYPE_INTERFACE] = 16};
    t = underlying(t);
    if (t->sizes)
        return t->sizes;
    struct Sizes *s = t->sizes = NEW(struct Sizes, .align = 1);
    if (t->kind == TYPE_STRUCT) {
        measure_struct(t, s);
    } else if (t->kind == TYPE_ARRAY) {
        if (__builtin_mul_overflow(t->length, size_of(t->elem), &s->size) ||
            s->size > MAX_TYPE_SIZE)
            s->size = MAX_TYPE_SIZE;
        s->align = align_of(t->elem);
        s->has_pointers = t->length > 0 && has_pointers(t->elem);
    } else if (fixed[t->kind] > 0) {
        s->size = fixed[t->kind];
        s->align = s->size < 8 ? s->size : 8;
        s->has_pointers = t->kind >= TYPE_STRING;
    }
    return s;
}

int64_t size_of(Type *t) {
    return sizes_of(t)->size;
}

int64_t align_of(Type *t) {
    return sizes_of(t)->align;
}

int64_t offset_of(Type *t, int field) {
    return sizes_of(t)->offsets[field];
}

bool has_pointers(Type *t) {
    return sizes_of(t)->has_pointers;
}
