// operator.c: Spec, "Operators", and the folding of constant expressions.
#include "lang/check/checker.h"

static void yield_constant(Expr *e, Type *t, Const *value) {
    bool is_number = value->kind == CONST_NUMBER;
    size_t limit = type_is(t, IS_INTEGER) ? CONST_MAX_INTEGER_BITS : CONST_MAX_FLOAT_BITS;
    e->value = value;
    yields(e, MODE_CONSTANT,
           !is_number || type_is(t, IS_UNTYPED) ? t : basic_type(TYPE_UNTYPED_FLOAT));
    if (is_number && const_bit_length(value) > limit)
        operand_error(e, e->span, "constant %soverflow",
                      !e->y             ? ""
                      : e->op == OP_ADD ? "addition "
                      : e->op == OP_SUB ? "subtraction "
                      : e->op == OP_MUL ? "multiplication "
                      : e->op == OP_SHL ? "shift "
                                        : "");
    else if (e->type != t && !set_type(e, t))
        operand_error(e, e->span, "%s (constant %s of type %s) overflows %s", span_text(e->span),
                      const_text(value), type_string(t), type_string(t));
}

static bool applies(Op op, Expr *e, const Expr *x) {
    int traits = op == OP_ADD && e->y                                 ? IS_NUMERIC | IS_STRING
                 : op <= OP_DIV                                       ? IS_NUMERIC
                 : op == OP_NOT || op == OP_AND_AND || op == OP_OR_OR ? IS_BOOLEAN
                                                                      : IS_INTEGER;
    return type_is(x->type, traits) ||
           operand_error(e, e->y ? e->span : x->span,
                         "invalid operation: operator %s not defined on %s", op_text(op),
                         operand_string(x));
}

void check_unary(Checker *c, Expr *e) {
    Expr *x = e->x;
    if (e->op == OP_TILDE)
        return error_at(
            e->span,
            "cannot use ~ outside of interface or type constraint (use ^ for bitwise complement)");
    if (!check_value(c, x) || !applies(e->op, e, x))
        return;
    if (!is_constant(x))
        return yields(e, MODE_VALUE, x->type);
    if (e->op == OP_NOT)
        return yield_constant(e, x->type, const_bool(!x->value->truth));
    Const *left = const_int(e->op == OP_XOR ? -1 : 0);
    if (e->op == OP_XOR && type_is(x->type, IS_UNSIGNED))
        left = const_binary(
            OP_ADD, left, const_binary(OP_SHL, const_int(1), const_int(8 * size_of(x->type)), true),
            true);
    yield_constant(e, x->type, const_binary(e->op, left, x->value, true));
}

static bool take_type_from(Expr *untyped, Type *t) {
    if (set_type(untyped, t))
        return true;
    if (!report_shifted_operand(untyped, t) && is_constant(untyped) &&
        type_is(untyped->type, IS_NUMERIC) && type_is(t, IS_NUMERIC))
        operand_error(untyped, untyped->span, "%s %s %s", operand_string(untyped),
                      const_is_integer(untyped->value) || type_is(t, IS_FLOAT) ? "overflows"
                                                                               : "truncated to",
                      type_string(t));
    return false;
}

static bool check_shift_count(Expr *e) {
    Expr *y = e->y;
    if (is_constant(y) && y->value->kind == CONST_NUMBER && const_sign(y->value) < 0)
        return operand_error(e, y->span, "invalid operation: negative shift count %s",
                             operand_string(y));
    if (is_constant(y) && const_is_integer(y->value) && is_constant(e->x))
        return true;
    if (type_is(y->type, IS_UNTYPED) ? take_type_from(y, basic_type(TYPE_UINT))
                                     : type_is(y->type, IS_INTEGER))
        return true;
    if (y->mode == MODE_INVALID)
        return false;
    return operand_error(e, y->span, "invalid operation: shift count %s must be integer",
                         operand_string(y));
}

// An untyped left operand of a shift that is not constant takes its type from the context, later.
static void apply_shift(Expr *e) {
    enum { MAX_CONSTANT_SHIFT = 1074 }; // as in Go: enough to write the least float64
    Expr *x = e->x, *y = e->y;
    bool is_untyped_whole =
        is_constant(x) && type_is(x->type, IS_UNTYPED) && const_is_integer(x->value);
    if (!is_untyped_whole && !type_is(x->type, IS_INTEGER))
        return error_at(x->span, "invalid operation: shifted operand %s must be integer",
                        operand_string(x));
    if (!check_shift_count(e))
        return;
    if (!is_constant(x) || !is_constant(y))
        return yields(e, MODE_VALUE, x->type);
    if (const_compare(OP_GT, y->value, const_int(MAX_CONSTANT_SHIFT)))
        return error_at(y->span, "invalid operation: invalid shift count %s", operand_string(y));
    yield_constant(e, type_is(x->type, IS_INTEGER) ? x->type : basic_type(TYPE_UNTYPED_INT),
                   const_binary(e->op, x->value, y->value, true));
}

// Gives an untyped operand the other's type. False if it cannot have that.
bool match_operands(Expr *x, Expr *y) {
    bool x_untyped = type_is(x->type, IS_UNTYPED), y_untyped = type_is(y->type, IS_UNTYPED);
    if (x_untyped && y_untyped && type_is(x->type, IS_NUMERIC) && type_is(y->type, IS_NUMERIC))
        x->type = y->type = x->type->kind > y->type->kind ? x->type : y->type;
    else if (x_untyped != y_untyped)
        return x_untyped ? take_type_from(x, y->type) : take_type_from(y, x->type);
    return true;
}

static void report_mismatch(Expr *e) {
    if (e->x->mode == MODE_INVALID || e->y->mode == MODE_INVALID)
        return;
    error_at(op_is_comparison(e->op) ? e->y->span : e->span,
             "invalid operation: %s (mismatched types %s and %s)", span_text(e->span),
             type_string(e->x->type), type_string(e->y->type));
    if (type_is(e->y->type, IS_FLOAT) && type_is(e->x->type, IS_INTEGER))
        hint_mismatch(e->x->type, e->y->type); // the other way would lose the fraction
    else
        hint_mismatch(e->y->type, e->x->type);
}

static const char *why_not_comparable(const Expr *e) {
    Type *x = e->x->type, *y = e->y->type;
    if (e->op != OP_EQ && e->op != OP_NE)
        return type_is(x, IS_ORDERED) && type_is(y, IS_ORDERED)
                   ? NULL
                   : arena_printf("operator %s not defined on %s", op_text(e->op),
                                  kind_name(type_is(x, IS_ORDERED) ? y : x));
    if (e->x->kind == EXPR_NIL || e->y->kind == EXPR_NIL)
        return e->x->kind != e->y->kind
                   ? NULL
                   : arena_printf("operator %s not defined on untyped nil", op_text(e->op));
    Type *t = is_comparable(x) ? y : x;
    if (is_comparable(t))
        return NULL;
    if (t->kind == TYPE_PARAM)
        return "incomparable types in type set";
    for (int i = 0; kind_of(t) == TYPE_STRUCT; i++) {
        Type *field = underlying(t)->fields.at[i].type;
        if (!is_comparable(field))
            return arena_printf("struct containing %s cannot be compared", type_string(field));
    }
    return has_nil(t) ? arena_printf("%s can only be compared to nil", kind_name(t))
                      : arena_printf("%s cannot be compared", type_string(t));
}

// Spec, "Comparison operators".
static void apply_comparison(Expr *e) {
    Expr *x = e->x, *y = e->y;
    bool to_right = is_assignable(x->type, y->type);
    if (!to_right && !is_assignable(y->type, x->type))
        return report_mismatch(e);
    const char *why = why_not_comparable(e);
    bool is_at_fault = e->op > OP_NE ? !type_is(x->type, IS_ORDERED)
                                     : x->kind != EXPR_NIL && !is_comparable(x->type);
    if (why)
        return error_at(is_at_fault ? x->span : y->span, "invalid operation: %s (%s)",
                        span_text(e->span), why);
    if (is_constant(x) && is_constant(y))
        return yield_constant(e, basic_type(TYPE_UNTYPED_BOOL),
                              const_bool(const_compare(e->op, x->value, y->value)));
    if (!settle(x) || !settle(y))
        return;
    wrap_conversion(to_right ? x : y, to_right ? y->type : x->type);
    yields(e, MODE_VALUE, basic_type(TYPE_UNTYPED_BOOL));
}

void apply_binary(Expr *e) {
    Expr *x = e->x, *y = e->y;
    if (op_is_shift(e->op))
        return apply_shift(e);
    if (!match_operands(x, y))
        return report_mismatch(e);
    if (op_is_comparison(e->op))
        return apply_comparison(e);
    if (x->type != y->type)
        return report_mismatch(e);
    if (!applies(e->op, e, x))
        return;
    bool integers = type_is(x->type, IS_INTEGER);
    if ((e->op == OP_DIV || e->op == OP_REM) && (is_constant(x) || integers) && y->value &&
        const_sign(y->value) == 0)
        return error_at(y->span, "invalid operation: division by zero");
    if (!is_constant(x) || !is_constant(y))
        return yields(e, MODE_VALUE, x->type);
    if (x->value->kind == CONST_STRING && x->value->length + y->value->length > CONST_MAX_STRING)
        return error_at(e->span, "constant string is longer than the limit of %d bytes",
                        CONST_MAX_STRING);
    yield_constant(e, x->type, const_binary(e->op, x->value, y->value, integers));
}

void check_binary(Checker *c, Expr *e) {
    bool has_left = check_value(c, e->x);
    if (check_value(c, e->y) && has_left)
        apply_binary(e);
}
