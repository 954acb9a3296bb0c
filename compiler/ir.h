// ir.h: small conveniences over LLVM-C, for the lowering and the passes alike.
// Everything lives in LLVM's global context.
#ifndef GOLET_COMPILER_IR_H
#define GOLET_COMPILER_IR_H

#include <stdbool.h>
#include <stdint.h>

#include <llvm-c/Core.h>

#include "lang/arena.h"

typedef LLVMValueRef Value;
typedef LLVMBasicBlockRef Block;
typedef LIST(Value) Values;

// ARGS(a, b) stands for an array and its length.
#define ARGS(...) (Value[]){__VA_ARGS__}, COUNT(((Value[]){__VA_ARGS__}))

#define FOR_FUNCTIONS(f, module)                                                                   \
    for (Value f = LLVMGetFirstFunction(module); (f); (f) = LLVMGetNextFunction(f))
#define FOR_BLOCKS(b, function)                                                                    \
    for (Block b = LLVMGetFirstBasicBlock(function); (b); (b) = LLVMGetNextBasicBlock(b))
#define FOR_INSTRUCTIONS(i, block)                                                                 \
    for (Value i = LLVMGetFirstInstruction(block); (i); (i) = LLVMGetNextInstruction(i))
#define FOR_USES(u, value) for (LLVMUseRef u = LLVMGetFirstUse(value); (u); (u) = LLVMGetNextUse(u))

LLVMTypeRef ir_pointer_type(void);
Value ir_int(int64_t n); // an i64
Value ir_bool(bool b);
Value ir_null(void);
const char *ir_name(Value v);

// Attributes go on a function or on a call, at LLVMAttributeFunctionIndex,
// LLVMAttributeReturnIndex, or a parameter's number counted from 1.
void ir_add_attribute(Value on, LLVMAttributeIndex index, const char *name, uint64_t value);
void ir_add_flag(Value on, const char *name); // a function attribute with no value
void ir_add_string_attribute(Value function, const char *name, const char *value);
const char *ir_string_attribute(Value function, const char *name); // a copy; NULL if absent
bool ir_has_attribute(Value function, LLVMAttributeIndex index, const char *name);

// Values of the "memory" attribute, which LLVM-C takes as a number: two bits (read, write) for
// each of arguments, memory that the module cannot reach, and the rest.
enum { MEMORY_NONE = 0, MEMORY_INACCESSIBLE = 3 << 2 };

void ir_set_metadata(Value instruction, const char *kind, LLVMMetadataRef node);

// Code that a late pass inserts takes its neighbour's line, or else the function's.
void ir_position_before(LLVMBuilderRef b, Value instruction);

// A closure never changes once it is made. Marking its loads and stores lets the optimiser see
// through it, across calls. That holds only while each closure has memory of its own: see
// promote.c.
void ir_mark_unchanging(Value access);

// Finds the function, or declares it.
Value ir_function(LLVMModuleRef module, const char *name, LLVMTypeRef type);

// Calls callee with a signature made from the arguments' own types.
Value ir_call(LLVMBuilderRef b, LLVMTypeRef result, Value callee, Value *args, unsigned count);
Value ir_call_named(LLVMBuilderRef b, LLVMTypeRef result, const char *name, Value *args,
                    unsigned count);
Value ir_call_asm(LLVMBuilderRef b, LLVMTypeRef result, const char *text, const char *constraints,
                  bool has_effects, Value *args, unsigned count);

// Whether the instruction is a call that runs other code: not an intrinsic or an inline asm.
bool ir_is_real_call(Value instruction);

#endif
