// composite.c: Spec, "Composite literals". Each element ends up as a pair that knows its place.
#include "lang/check/checker.h"

static Expr *as_pair(Expr *literal, int i) {
    Expr **element = &literal->list.at[i];
    if ((*element)->kind != EXPR_PAIR)
        *element = new_expr(EXPR_PAIR, (*element)->span, NULL, *element);
    (*element)->is_checked = true;
    return *element;
}

// Within an array, slice or map, an inner literal may leave out its type, and &T.
static void check_element(Checker *c, Expr *e, Type *t, bool may_elide, const char *context) {
    Type *core = core_type(t);
    bool is_pointer = may_elide && e->kind == EXPR_COMPOSITE && !e->x && core->kind == TYPE_POINTER;
    check_any(c, e, !may_elide ? NULL : is_pointer ? core->elem : t);
    if (!must_be_value(e) || !must_be_instance(c, e))
        return;
    if (is_pointer) {
        wrap_conversion(e, pointer_to(e->type));
        e->kind = EXPR_ADDRESS;
    }
    assign_to(c, e, t, context);
}

static int keyed_field(Checker *c, Expr *e, Expr *key, bool *is_set) {
    bool is_name = key->kind == EXPR_NAME && !key->parenthesized;
    int index = is_name && !is_blank(key) ? field_index(core_type(e->type), key->name,
                                                        name_package(key->name, c->package))
                                          : -1;
    if (!is_name) {
        error_at(key->span, "invalid field name %s in struct literal", span_text(key->span));
    } else if (index < 0) {
        error_at(key->span, "unknown field %s in struct literal of type %s", key->name,
                 type_string(e->type));
        hint_missing_member(e->type, key->name);
    } else if (is_set[index]) {
        error_at(key->span, "duplicate field name %s in struct literal", key->name);
    }
    return index;
}

static bool check_struct_literal(Checker *c, Expr *e, Fields fields) {
    bool is_keyed = e->list.count > 0 && e->list.at[0]->kind == EXPR_PAIR;
    bool *is_set = arena_alloc(fields.count);
    for (int i = 0; i < e->list.count; i++) {
        Expr *pair = e->list.at[i];
        if ((pair->kind == EXPR_PAIR) != is_keyed)
            return operand_error(e, pair->span,
                                 "mixture of field:value and value elements in struct literal");
        int index = is_keyed ? keyed_field(c, e, pair->x, is_set) : i;
        if (index < 0)
            return false;
        if (index >= fields.count)
            return operand_error(e, pair->span, "too many values in struct literal of type %s",
                                 type_string(e->type));
        Field field = fields.at[index];
        if (field.package && field.package != c->package)
            return operand_error(
                e, pair->span,
                "implicit assignment to unexported field %s in struct literal of type %s",
                field.name, type_string(e->type));
        pair = as_pair(e, i);
        pair->x = NULL;
        pair->index = index;
        is_set[index] = true;
        check_element(c, pair->y, field.type, false, "struct literal");
    }
    return is_keyed || e->list.count == 0 || e->list.count == fields.count ||
           operand_error(e, (Span){e->span.end - 1, e->span.end},
                         "too few values in struct literal of type %s", type_string(e->type));
}

// Returns the length that the elements need.
static int64_t check_indexed_literal(Checker *c, Expr *e, Type *elem, int64_t limit) {
    Map seen = {0};
    int64_t index = 0, length = 0;
    for (int i = 0; i < e->list.count; i++, index++) {
        Expr *pair = as_pair(e, i);
        bool is_placed = true;
        if (pair->x) {
            int64_t key = check_index_value(c, pair->x, limit);
            if (key < 0 && pair->x->mode != MODE_INVALID)
                error_at(pair->x->span, "index %s must be integer constant",
                         span_text(pair->x->span));
            is_placed = key >= 0;
            index = is_placed ? key : index;
        } else if (index == limit) {
            error_at(pair->span, "index %ld is out of bounds (>= %ld)", index, limit);
        }
        if (index == INT64_MAX) {
            error_at(pair->span, "index %ld is too large", index);
            index = 0;
        }
        if (is_placed && map_get(&seen, (void *)(index + 1)))
            error_at(pair->span, "duplicate index %ld in array or slice literal", index);
        map_put(&seen, (void *)(index + 1), is_placed ? pair : NULL);
        pair->x = NULL;
        pair->index = index;
        length = index >= length ? index + 1 : length;
        check_element(c, pair->y, elem, true, "array or slice literal");
    }
    return length;
}

bool is_repeated_constant(Map *seen, const Expr *e) {
    if (e->kind == EXPR_CONVERT && e->span.start == e->x->span.start) // an implied conversion
        e = e->x;
    if (!e->value)
        return false;
    const void *key = intern_key((const void *[]){const_key(e->value), e->type}, 2 * sizeof key);
    bool is_repeated = map_get(seen, key);
    map_put(seen, key, seen);
    return is_repeated;
}

static bool check_map_literal(Checker *c, Expr *e, Type *t) {
    Map seen = {0};
    FOR_EACH(pair, e->list) {
        if (pair->kind != EXPR_PAIR)
            return operand_error(e, pair->span, "missing key in map literal");
        check_element(c, pair->x, t->key, true, "map literal");
        if (is_repeated_constant(&seen, pair->x))
            error_at(pair->x->span, "duplicate key %s in map literal", span_text(pair->x->span));
        check_element(c, pair->y, t->elem, true, "map literal");
    }
    return true;
}

void check_composite(Checker *c, Expr *e, Type *hint) {
    Expr *syntax = e->x;
    if (syntax && syntax->kind == EXPR_ARRAY_TYPE && syntax->x && syntax->x->kind == EXPR_DOTS) {
        Type *elem = check_type(c, syntax->y);
        e->x = NULL;
        return yields(e, MODE_VALUE, array_of(elem, check_indexed_literal(c, e, elem, -1)));
    }
    if (!syntax && !hint)
        return error_at(e->span, "missing type in composite literal");
    yields(e, MODE_VALUE, syntax ? check_type(c, syntax) : hint);
    e->x = NULL;
    Type *t = core_type(e->type);
    bool is_valid = true;
    if (t->kind == TYPE_STRUCT)
        is_valid = check_struct_literal(c, e, t->fields);
    else if (t->kind == TYPE_ARRAY || t->kind == TYPE_SLICE)
        e->index = check_indexed_literal(c, e, t->elem, t->kind == TYPE_ARRAY ? t->length : -1);
    else if (t->kind == TYPE_MAP)
        is_valid = check_map_literal(c, e, t);
    else if (e->mode != MODE_INVALID)
        operand_error(e, e->span, "invalid composite literal type %s", type_string(e->type));
    if (t->kind == TYPE_SLICE)
        check_later(c, must_fit_in_memory, e->span, array_of(t->elem, e->index));
    if (!is_valid)
        invalid(e);
}
