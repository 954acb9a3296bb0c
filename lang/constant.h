// constant.h: the exact values of constant expressions.
//
// Every number is a fraction. Whether it is an integer or a float is a matter of its type.
// As in Go, a fraction that grows too long is rounded, and then only its exponent can be large.
#ifndef GOLET_LANG_CONSTANT_H
#define GOLET_LANG_CONSTANT_H

#include <gmp.h>

#include "lang/arena.h"

// The operators, their spelling, and in `op=` form the same.
#define OPERATORS(X)                                                                               \
    X(OP_ADD, "+")                                                                                 \
    X(OP_SUB, "-")                                                                                 \
    X(OP_MUL, "*")                                                                                 \
    X(OP_DIV, "/")                                                                                 \
    X(OP_REM, "%")                                                                                 \
    X(OP_AND, "&")                                                                                 \
    X(OP_OR, "|")                                                                                  \
    X(OP_XOR, "^")                                                                                 \
    X(OP_AND_NOT, "&^")                                                                            \
    X(OP_SHL, "<<")                                                                                \
    X(OP_SHR, ">>")                                                                                \
    X(OP_AND_AND, "&&")                                                                            \
    X(OP_OR_OR, "||")                                                                              \
    X(OP_NOT, "!")                                                                                 \
    X(OP_TILDE, "~")                                                                               \
    X(OP_EQ, "==")                                                                                 \
    X(OP_NE, "!=")                                                                                 \
    X(OP_LT, "<")                                                                                  \
    X(OP_LE, "<=")                                                                                 \
    X(OP_GT, ">")                                                                                  \
    X(OP_GE, ">=")

#define AS_ENUM(name, ...) name,
#define AS_TEXT(name, text, ...) text,
typedef enum { OPERATORS(AS_ENUM) } Op;

const char *op_text(Op op);
bool op_is_comparison(Op op);
bool op_is_shift(Op op);

typedef enum { CONST_BOOL, CONST_NUMBER, CONST_STRING } ConstKind;

typedef struct {
    ConstKind kind;
    union {
        bool truth;
        struct {
            mpq_t number;
            long exponent; // times 2 to this; 0 unless `number` is far beyond any type's range
        };
        struct {
            const char *bytes;
            size_t length;
        };
    };
} Const;

enum {
    CONST_MAX_INTEGER_BITS = 512, // these two are as in Go
    CONST_MAX_FLOAT_BITS = INT32_MAX,
    CONST_MAX_STRING = 1 << 28,
};

Const *const_bool(bool truth);
Const *const_int(int64_t n);
Const *const_string(const char *bytes, size_t length);
Const *const_parse_number(const char *literal); // NULL if its exponent is past the limit

bool const_is_integer(const Const *c);
int const_sign(const Const *c);
size_t const_bit_length(const Const *c); // of its whole part, roughly if it has a fraction
bool const_fits(const Const *c, int bits, bool is_signed);
uint64_t const_bits(const Const *c);                  // an integer's low 64 bits
double const_to_float(const Const *c, int bits);      // rounded to 32 or 64 bits; may be infinite
Const *const_rounded(const Const *c, int bits);       // NULL if that is infinite
const char *const_text(const Const *c);               // for a message
const void *const_key(const Const *c);                // one pointer for equal values
const char *quoted(const char *bytes, size_t length); // as a Go string literal

// The caller has checked that op applies. A shift's count is y.
Const *const_binary(Op op, const Const *x, const Const *y, bool integers);
bool const_compare(Op op, const Const *x, const Const *y);

#endif
