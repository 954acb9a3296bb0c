#include "lang/constant.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *op_text(Op op) {
    static const char *const texts[] = {OPERATORS(AS_TEXT)};
    return texts[op];
}

bool op_is_comparison(Op op) {
    return op >= OP_EQ;
}

bool op_is_shift(Op op) {
    return op == OP_SHL || op == OP_SHR;
}

Const *const_bool(bool truth) {
    return NEW(Const, .kind = CONST_BOOL, .truth = truth);
}

Const *const_int(int64_t n) {
    Const *c = NEW(Const, .kind = CONST_NUMBER);
    mpq_init(c->number);
    mpq_set_si(c->number, n, 1);
    return c;
}

Const *const_string(const char *bytes, size_t length) {
    return NEW(Const, .kind = CONST_STRING, .bytes = bytes, .length = length);
}

enum { MAX_EXACT_BITS = 4096, ROUNDED_BITS = 576 };

static void scale_by_two(mpf_t f, long exponent) {
    (exponent < 0 ? mpf_div_2exp : mpf_mul_2exp)(f, f, labs(exponent));
}

static void init_rounded(mpf_t f, const Const *c) {
    mpf_init2(f, ROUNDED_BITS);
    mpf_set_q(f, c->number);
    scale_by_two(f, c->exponent);
}

// Also frees f.
static Const *from_rounded(mpf_t f) {
    Const *c = const_int(0);
    long bits;
    mpf_get_d_2exp(&bits, f);
    if (bits > -(long)CONST_MAX_FLOAT_BITS) {
        if (labs(bits) > MAX_EXACT_BITS)
            c->exponent = bits > 0 ? bits - MAX_EXACT_BITS : bits + MAX_EXACT_BITS;
        scale_by_two(f, -c->exponent);
        mpq_set_f(c->number, f);
    }
    mpf_clear(f);
    return c;
}

static Const *power(int base, long exponent) {
    if (exponent > MAX_EXACT_BITS) {
        mpf_t f;
        init_rounded(f, const_int(base));
        mpf_pow_ui(f, f, exponent);
        return from_rounded(f);
    }
    Const *c = const_int(0);
    mpz_ui_pow_ui(mpq_numref(c->number), base, exponent);
    return c;
}

static Const *scale(Const *c, int base, long exponent) {
    return exponent
               ? const_binary(exponent < 0 ? OP_DIV : OP_MUL, c, power(base, labs(exponent)), false)
               : c;
}

// The lexer has checked the literal's form.
Const *const_parse_number(const char *literal) {
    Text clean = {0};
    for (const char *p = literal; *p; p++) {
        if (*p != '_')
            text_add(&clean, &(char){(char)tolower(*p)}, 1);
    }
    char *digits = clean.at;
    int base = 10;
    if (digits[0] == '0' && digits[1] && strchr("xbo", digits[1])) {
        base = digits[1] == 'x' ? 16 : digits[1] == 'b' ? 2 : 8;
        digits += 2;
    } else if (digits[0] == '0' && !strpbrk(digits, ".e")) {
        base = 8;
    }

    long exponent = 0, fraction_digits = 0;
    char *mark = strchr(digits, base == 16 ? 'p' : 'e');
    if (mark) {
        exponent = strtol(mark + 1, NULL, 10);
        *mark = '\0';
    }
    char *point = strchr(digits, '.');
    if (point) {
        fraction_digits = (long)strlen(point + 1);
        memmove(point, point + 1, fraction_digits + 1);
    }
    Const *c = const_int(0);
    mpz_set_str(mpq_numref(c->number), digits, base);
    if (const_sign(c) == 0 || exponent < -(long)CONST_MAX_FLOAT_BITS)
        return const_int(0);
    if (exponent > CONST_MAX_FLOAT_BITS)
        return NULL;
    c = scale(scale(c, base, -fraction_digits), base == 16 ? 2 : 10, exponent);
    return const_bit_length(c) > CONST_MAX_FLOAT_BITS ? NULL : c;
}

bool const_is_integer(const Const *c) {
    return c->kind == CONST_NUMBER && mpz_cmp_ui(mpq_denref(c->number), 1) == 0;
}

int const_sign(const Const *c) {
    return mpq_sgn(c->number);
}

size_t const_bit_length(const Const *c) {
    long bits = (long)mpz_sizeinbase(mpq_numref(c->number), 2) -
                (long)mpz_sizeinbase(mpq_denref(c->number), 2) + 1 + c->exponent;
    return bits > 0 ? bits : 0;
}

bool const_fits(const Const *c, int bits, bool is_signed) {
    if (!const_is_integer(c))
        return false;
    mpz_srcptr n = mpq_numref(c->number);
    if (!is_signed)
        return mpz_fits_ulong_p(n) && (bits == 64 || mpz_get_ui(n) >> bits == 0);
    long top = mpz_get_si(n) >> (bits - 1);
    return mpz_fits_slong_p(n) && (top == 0 || top == -1);
}

uint64_t const_bits(const Const *c) {
    uint64_t magnitude = mpz_get_ui(mpq_numref(c->number));
    return const_sign(c) < 0 ? -magnitude : magnitude;
}

// GMP's own conversion truncates, where Go rounds to the nearest, and ties to even.
double const_to_float(const Const *c, int bits) {
    int precision = bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    long least_unit = (bits == 32 ? FLT_MIN_EXP : DBL_MIN_EXP) - precision;
    mpz_t above, below, whole, rest;
    mpz_inits(above, below, whole, rest, NULL);

    // Find the power of two, `unit`, of which the value is a number with `precision` bits.
    long unit = (long)mpz_sizeinbase(mpq_numref(c->number), 2) -
                (long)mpz_sizeinbase(mpq_denref(c->number), 2) - precision;
    for (unit = unit < least_unit ? least_unit : unit;; unit++) {
        mpz_abs(above, mpq_numref(c->number));
        mpz_mul_2exp(above, above, unit < 0 ? -unit : 0);
        mpz_mul_2exp(below, mpq_denref(c->number), unit > 0 ? unit : 0);
        mpz_tdiv_qr(whole, rest, above, below);
        if (mpz_sizeinbase(whole, 2) <= (size_t)precision)
            break;
    }
    mpz_mul_2exp(rest, rest, 1);
    int past_half = mpz_cmp(rest, below);
    bool round_up = past_half > 0 || (past_half == 0 && mpz_odd_p(whole));
    double x = scalbln((double)(mpz_get_ui(whole) + round_up), unit);
    mpz_clears(above, below, whole, rest, NULL);
    if (bits == 32 && x > FLT_MAX)
        x = INFINITY;
    return const_sign(c) < 0 && x != 0 ? -x : x;
}

Const *const_rounded(const Const *c, int bits) {
    double x = const_to_float(c, bits);
    if (isinf(x))
        return NULL;
    Const *rounded = const_int(0);
    mpq_set_d(rounded->number, x);
    return rounded;
}

const char *quoted(const char *bytes, size_t length) {
    static const char special[] = "\a\b\f\n\r\t\v\\\"", letters[] = "abfnrtv\\\"";
    Text text = {0};
    text_add(&text, "\"", 1);
    for (const char *p = bytes; p < bytes + length; p++) {
        const char *known = *p ? strchr(special, *p) : NULL;
        if (known)
            text_printf(&text, "\\%c", letters[known - special]);
        else
            text_printf(&text, iscntrl((unsigned char)*p) ? "\\x%02x" : "%c", *p);
    }
    text_add(&text, "\"", 1);
    return text.at;
}

const char *const_text(const Const *c) {
    enum { MAX_SHOWN = 70 };
    if (c->kind == CONST_BOOL)
        return c->truth ? "true" : "false";
    if (c->kind == CONST_STRING)
        return c->length > MAX_SHOWN ? "\"…\"" : quoted(c->bytes, c->length);
    if (const_is_integer(c) && const_bit_length(c) <= CONST_MAX_INTEGER_BITS)
        return mpq_get_str(NULL, 10, c->number);
    char text[MAX_SHOWN];
    mpf_t f;
    init_rounded(f, c);
    gmp_snprintf(text, sizeof text, "%.6Fg", f);
    mpf_clear(f);
    return intern(text);
}

const void *const_key(const Const *c) {
    if (c->kind == CONST_STRING)
        return intern_key(c->bytes, c->length);
    if (c->kind == CONST_BOOL)
        return intern(const_text(c));
    return intern(arena_printf("%sp%ld", mpq_get_str(NULL, 16, c->number), c->exponent));
}

// A long sum keeps adding to the last result, whose bytes it shares.
static Const *concatenate(const Const *x, const Const *y) {
    static char *bytes;
    static size_t length, capacity;
    if (!bytes || x->bytes != bytes || x->length != length || length + y->length > capacity) {
        capacity = (x->length + y->length) * 5 / 4;
        bytes = memcpy(arena_alloc(capacity + 1), x->bytes, x->length);
    }
    memcpy(bytes + x->length, y->bytes, y->length);
    length = x->length + y->length;
    return const_string(bytes, length);
}

static bool is_too_long(const Const *c) {
    size_t bits =
        mpz_sizeinbase(mpq_numref(c->number), 2) + mpz_sizeinbase(mpq_denref(c->number), 2);
    return c->exponent != 0 || bits > MAX_EXACT_BITS;
}

static Const *rounded_binary(Op op, const Const *x, const Const *y) {
    static void (*const on_floats[])(mpf_ptr, mpf_srcptr, mpf_srcptr) = {
        [OP_ADD] = mpf_add, [OP_SUB] = mpf_sub, [OP_MUL] = mpf_mul, [OP_DIV] = mpf_div};
    mpf_t a, b;
    init_rounded(a, x);
    init_rounded(b, y);
    on_floats[op](a, a, b);
    mpf_clear(b);
    return from_rounded(a);
}

Const *const_binary(Op op, const Const *x, const Const *y, bool integers) {
    if (x->kind == CONST_STRING)
        return concatenate(x, y);
    if (x->kind == CONST_BOOL)
        return const_bool(op == OP_AND_AND ? x->truth && y->truth : x->truth || y->truth);

    static void (*const on_fractions[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {
        [OP_ADD] = mpq_add, [OP_SUB] = mpq_sub, [OP_MUL] = mpq_mul, [OP_DIV] = mpq_div};
    static void (*const on_integers[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {[OP_DIV] = mpz_tdiv_q,
                                                                           [OP_REM] = mpz_tdiv_r,
                                                                           [OP_AND] = mpz_and,
                                                                           [OP_OR] = mpz_ior,
                                                                           [OP_XOR] = mpz_xor};
    Const *result = const_int(0);
    mpz_ptr z = mpq_numref(result->number);
    mpz_srcptr a = mpq_numref(x->number), b = mpq_numref(y->number);
    if (op < OP_DIV || (op == OP_DIV && !integers)) {
        if (is_too_long(x) || is_too_long(y))
            return rounded_binary(op, x, y);
        on_fractions[op](result->number, x->number, y->number);
    } else if (op_is_shift(op)) {
        (op == OP_SHL ? mpz_mul_2exp : mpz_fdiv_q_2exp)(z, a, mpz_get_ui(b));
    } else if (op == OP_AND_NOT) {
        mpz_com(z, b);
        mpz_and(z, a, z);
    } else {
        on_integers[op](z, a, b);
    }
    return result;
}

static int order_of(const Const *x, const Const *y) {
    if (x->kind == CONST_BOOL)
        return x->truth - y->truth;
    if (x->kind == CONST_NUMBER)
        return x->exponent == y->exponent ? mpq_cmp(x->number, y->number)
                                          : const_sign(rounded_binary(OP_SUB, x, y));
    int order = memcmp(x->bytes, y->bytes, x->length < y->length ? x->length : y->length);
    return order ? order : (x->length > y->length) - (x->length < y->length);
}

bool const_compare(Op op, const Const *x, const Const *y) {
    int order = order_of(x, y);
    if (order == 0)
        return op == OP_EQ || op == OP_LE || op == OP_GE;
    return op == OP_NE || (order < 0 ? op == OP_LT || op == OP_LE : op == OP_GT || op == OP_GE);
}
