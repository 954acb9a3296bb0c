// print.c: the built-ins print and println, which build one line and write it whole.
#include "compiler/lower/lower.h"

static Val append_operand(Val line, Val v) {
    Values args = {0};
    add_argument(&args, line);
    TypeKind kind = kind_of(v.type);
    const char *function = kind == TYPE_BOOL        ? "appendBool"
                           : kind == TYPE_STRING    ? "appendString"
                           : kind == TYPE_SLICE     ? "appendSlice"
                           : kind == TYPE_INTERFACE ? "appendInterface"
                                                    : "appendPointer";
    if (type_is(v.type, IS_INTEGER)) {
        function = type_is(v.type, IS_UNSIGNED) ? "appendUint" : "appendInt";
        PUSH(args, as_int64(v));
    } else if (type_is(v.type, IS_FLOAT)) {
        function = "appendFloat";
        PUSH(args, LLVMBuildFPCast(B, v.part[0], LLVMDoubleType(), ""));
        PUSH(args, ir_bool(kind == TYPE_FLOAT32));
    } else {
        add_argument(&args, v);
    }
    return *call_rt(function, args.at, args.count);
}

Val lower_print(const Expr *e, const Val *args) {
    Type *string = basic_type(TYPE_STRING);
    Val line = zero_value(slice_of(basic_type(TYPE_UINT8)));
    for (int i = 0; i < e->list.count; i++) {
        if (i > 0 && e->builtin == BUILTIN_PRINTLN)
            line = append_operand(line, constant_value(string, const_string(" ", 1)));
        line = append_operand(line, args[i]);
    }
    if (e->builtin == BUILTIN_PRINTLN)
        line = append_operand(line, constant_value(string, const_string("\n", 1)));
    return *call_rt("printLine", line.part, 3);
}
