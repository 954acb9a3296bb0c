// builtin.c: Spec, "Built-in functions". Each rule gets a call with the right number of arguments.
#include "lang/check/checker.h"

#define INT basic_type(TYPE_INT)
#define ARG(i) (e->list.at[i])

static void no_value(Expr *e) {
    yields(e, MODE_NO_VALUE, tuple_of((Types){0}));
}

static void bad_argument(const Expr *arg, const char *complaint) {
    error_at(arg->span, "invalid argument: %s %s", operand_string(arg), complaint);
}

static void yield_int(Expr *e, Type *t, int64_t n) {
    e->value = const_int(n);
    yields(e, MODE_CONSTANT, t);
}

// Whether each type that t may have is of one of the kinds, which are bits.
static bool has_kind(Type *t, uint64_t kinds) {
    Types types = possible_types(t);
    FOR_EACH(each, types) {
        bool is_array_pointer = each->kind == TYPE_POINTER && kind_of(each->elem) == TYPE_ARRAY;
        if (!(kinds >> (is_array_pointer ? TYPE_ARRAY : each->kind) & 1))
            return false;
    }
    return types.count > 0;
}
#define KIND(name) (1ULL << TYPE_##name)

static bool is_byte_slice(Type *t) {
    return core_type(t) == slice_of(basic_type(TYPE_UINT8));
}

static void check_append(Checker *c, Expr *e) {
    Type *t = core_type(ARG(0)->type);
    if (t->kind != TYPE_SLICE)
        return error_at(ARG(0)->span, "invalid append: argument must be a slice; have %s",
                        operand_string(ARG(0)));
    if (e->has_dots && e->list.count != 2)
        return error_at(e->span, "%s arguments in call to append",
                        e->list.count < 2 ? "not enough" : "too many");
    if (e->has_dots && is_byte_slice(t) && is_bytes(ARG(1)->type)) {
        settle(ARG(1));
    } else {
        for (int i = 1; i < e->list.count; i++)
            assign_to(c, ARG(i), e->has_dots ? slice_of(t->elem) : t->elem, "argument to append");
    }
    yields(e, MODE_VALUE, ARG(0)->type);
}

static void check_len(Checker *c, Expr *e) {
    uint64_t kinds = KIND(ARRAY) | KIND(SLICE) | KIND(CHAN);
    if (e->builtin == BUILTIN_LEN)
        kinds |= KIND(STRING) | KIND(UNTYPED_STRING) | KIND(MAP);
    if (!has_kind(ARG(0)->type, kinds))
        return bad_argument(ARG(0), arena_printf("for built-in %s", e->name));
    Type *t = underlying(ARG(0)->type);
    t = t->kind == TYPE_POINTER ? underlying(t->elem) : t;
    if (is_constant(ARG(0)))
        yield_int(e, INT, (int64_t)ARG(0)->value->length);
    else if (t->kind == TYPE_ARRAY && !c->saw_call)
        yield_int(e, INT, t->length);
    else
        yields(e, MODE_VALUE, INT);
}

static void check_clear(Expr *e) {
    if (!has_kind(ARG(0)->type, KIND(MAP) | KIND(SLICE)))
        return bad_argument(ARG(0), "must be a map or slice");
    no_value(e);
}

static void check_close(Expr *e) {
    bool is_channel = has_kind(ARG(0)->type, KIND(CHAN));
    Types types = possible_types(ARG(0)->type);
    bool can_send = is_channel;
    FOR_EACH(t, types)
        can_send = can_send && t->dir != CHAN_RECV_ONLY;
    if (!can_send)
        return error_at(ARG(0)->span, "invalid operation: cannot close %s %s",
                        is_channel ? "receive-only channel" : "non-channel",
                        operand_string(ARG(0)));
    no_value(e);
}

static void check_copy(Expr *e) {
    Type *to = core_type(ARG(0)->type), *from = core_type(ARG(1)->type);
    if (is_byte_slice(to) && is_bytes(ARG(1)->type))
        settle(ARG(1));
    else if (to->kind != TYPE_SLICE || from->kind != TYPE_SLICE)
        return error_at(ARG(to->kind == TYPE_SLICE)->span,
                        "invalid copy: argument must be a slice; have %s",
                        operand_string(ARG(to->kind == TYPE_SLICE)));
    else if (to != from)
        return error_at(ARG(0)->span,
                        "invalid copy: arguments %s and %s have different element types %s and %s",
                        operand_string(ARG(0)), operand_string(ARG(1)), type_string(to->elem),
                        type_string(from->elem));
    yields(e, MODE_VALUE, INT);
}

static void check_delete(Checker *c, Expr *e) {
    if (!has_kind(ARG(0)->type, KIND(MAP)))
        return bad_argument(ARG(0), "is not a map");
    Types types = possible_types(ARG(0)->type);
    FOR_EACH(t, types) {
        if (t->key != types.at[0]->key)
            return bad_argument(ARG(0), "must have identical key types");
    }
    assign_to(c, ARG(1), types.at[0]->key, "argument to delete");
    no_value(e);
}

static void check_make(Checker *c, Expr *e) {
    Type *t = check_type(c, ARG(0));
    TypeKind kind = core_type(t)->kind;
    if (kind_of(t) == TYPE_INVALID)
        return;
    if (kind != TYPE_SLICE && kind != TYPE_MAP && kind != TYPE_CHAN)
        return error_at(ARG(0)->span,
                        "invalid argument: cannot make %s: type must be slice, map, or channel",
                        span_text(ARG(0)->span));
    int least = kind == TYPE_SLICE ? 2 : 1;
    if (e->list.count < least || e->list.count > least + 1)
        return error_at(e->span, "invalid operation: %s expects %d or %d arguments; found %d",
                        span_text(e->span), least, least + 1, e->list.count);
    int64_t length = e->list.count > 1 ? check_index_value(c, ARG(1), -1) : -1;
    int64_t capacity = e->list.count > 2 ? check_index_value(c, ARG(2), -1) : -1;
    if (capacity >= 0 && length > capacity)
        error_at(ARG(1)->span, "invalid argument: length and capacity swapped");
    yields(e, MODE_VALUE, t);
}

static void check_new(Checker *c, Expr *e) {
    check_any(c, ARG(0), NULL);
    if (ARG(0)->mode == MODE_TYPE)
        yields(e, MODE_VALUE, pointer_to(check_type(c, ARG(0))));
    else if (must_be_value(ARG(0)) && assign_to(c, ARG(0), NULL, "argument to new"))
        yields(e, MODE_VALUE, pointer_to(ARG(0)->type));
}

static void check_min_max(Expr *e) {
    Expr *typed = ARG(0); // the argument whose type the others take
    FOR_EACH(arg, e->list) {
        if (!type_is(arg->type, IS_ORDERED))
            return bad_argument(arg, "cannot be ordered");
        if (type_is(typed->type, IS_UNTYPED) &&
            (!type_is(arg->type, IS_UNTYPED) ||
             (arg->type->kind > typed->type->kind && type_is(arg->type, IS_NUMERIC))))
            typed = arg;
    }
    Const *best = ARG(0)->value;
    FOR_EACH(arg, e->list) {
        if (!match_operands(arg, typed) || arg->type != typed->type)
            return error_at(
                arg->span,
                "invalid argument: mismatched types %s (previous argument) and %s (type of %s)",
                type_string(typed->type), type_string(arg->type), span_text(arg->span));
        if (!is_constant(arg))
            best = NULL;
        else if (best && (arg_index == 0 || const_compare(e->builtin == BUILTIN_MIN ? OP_LT : OP_GT,
                                                          arg->value, best)))
            best = arg->value;
    }
    FOR_EACH(arg, e->list) {
        if (!best && !settle(arg))
            return;
    }
    e->value = best;
    yields(e, best ? MODE_CONSTANT : MODE_VALUE, typed->type);
}

static void check_print(Checker *c, Expr *e) {
    FOR_EACH(arg, e->list) {
        if (is_constant(arg) && arg->type->kind == TYPE_UNTYPED_INT)
            set_type(arg, basic_type(TYPE_INT64));
        if (assign_to(c, arg, NULL, arena_printf("argument to built-in %s", e->name)) &&
            (kind_of(arg->type) == TYPE_STRUCT || kind_of(arg->type) == TYPE_ARRAY))
            error_at(arg->span, "illegal types for operand: print %s", type_string(arg->type));
    }
    no_value(e);
}

// Only the library has these, and it uses them rightly.
static void check_unsafe(Checker *c, Expr *e) {
    settle(ARG(0));
    Type *t = core_type(ARG(0)->type), *uintptr = basic_type(TYPE_UINTPTR);
    if (e->list.count > 1)
        check_index_value(c, ARG(1), -1);
    if (e->builtin == BUILTIN_SIZEOF && !ARG(0)->type->is_open)
        yield_int(e, uintptr, size_of(t));
    else if (e->builtin == BUILTIN_SIZEOF || e->builtin == BUILTIN_OFFSETOF)
        yields(e, MODE_VALUE, uintptr);
    else if (e->builtin == BUILTIN_ADD)
        yields(e, MODE_VALUE, t);
    else if (e->builtin == BUILTIN_STRING)
        yields(e, MODE_VALUE, basic_type(TYPE_STRING));
    else if (e->builtin == BUILTIN_STRING_DATA)
        yields(e, MODE_VALUE, pointer_to(basic_type(TYPE_UINT8)));
    else
        yields(e, MODE_VALUE,
               e->builtin == BUILTIN_SLICE ? slice_of(t->elem) : pointer_to(t->elem));
}

static void apply_builtin(Checker *c, Expr *e) {
    switch (e->builtin) {
    case BUILTIN_APPEND:
        return check_append(c, e);
    case BUILTIN_CAP:
    case BUILTIN_LEN:
        return check_len(c, e);
    case BUILTIN_CLEAR:
        return check_clear(e);
    case BUILTIN_CLOSE:
        return check_close(e);
    case BUILTIN_COPY:
        return check_copy(e);
    case BUILTIN_DELETE:
        return check_delete(c, e);
    case BUILTIN_MAKE:
        return check_make(c, e);
    case BUILTIN_MAX:
    case BUILTIN_MIN:
        return check_min_max(e);
    case BUILTIN_NEW:
        return check_new(c, e);
    case BUILTIN_PANIC:
        assign_to(c, ARG(0), any_type(), "argument to panic");
        return no_value(e);
    case BUILTIN_PRINT:
    case BUILTIN_PRINTLN:
        return check_print(c, e);
    case BUILTIN_RECOVER:
        if (c->func)
            c->func->uses_recover = true;
        return yields(e, MODE_VALUE, any_type());
    default:
        return check_unsafe(c, e);
    }
}

void check_builtin(Checker *outer, Expr *e) {
#define AS_RANGE(id, name, least, most) {least, most},
    static const struct {
        int least, most;
    } counts[] = {BUILTINS(AS_RANGE)};
    Checker c = *outer;
    c.saw_call = false;
    Builtin builtin = e->builtin = e->x->object->builtin;
    e->kind = EXPR_BUILTIN;
    e->name = e->x->name;
    e->x = NULL;
    if (e->has_dots && builtin != BUILTIN_APPEND)
        return error_at(e->span, "invalid operation: invalid use of ... with built-in %s", e->name);
    if (builtin != BUILTIN_MAKE && builtin != BUILTIN_NEW) {
        e->list = check_values(&c, e->list);
        FOR_EACH(arg, e->list) {
            if (!must_be_instance(&c, arg))
                return;
        }
        if (e->has_dots && LAST(e->list)->kind == EXPR_RESULT)
            return error_at(e->span, "cannot use ... with %d-valued %s", e->list.count,
                            span_text(LAST(e->list)->span));
    }
    bool too_few = e->list.count < counts[builtin].least;
    if (too_few || (counts[builtin].most >= 0 && e->list.count > counts[builtin].most))
        return error_at(e->span, "invalid operation: %s arguments for %s (expected %d, found %d)",
                        too_few ? "not enough" : "too many", span_text(e->span),
                        too_few ? counts[builtin].least : counts[builtin].most, e->list.count);
    apply_builtin(&c, e);
}
