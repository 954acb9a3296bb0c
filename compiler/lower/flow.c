// flow.c: blocks, branches and run-time checks.
#include <llvm-c/DebugInfo.h>

#include "compiler/lower/lower.h"

Block new_block_named(const char *name) {
    return LLVMAppendBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(B)), name);
}

static void start_block(Block block) {
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(B)); // so that the IR reads in order
    LLVMPositionBuilderAtEnd(B, block);
}

void continue_in(Block block) {
    if (!LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(B)))
        LLVMBuildBr(B, block);
    start_block(block);
}

void jump_to(Block block) {
    LLVMBuildBr(B, block);
    start_block(new_block_named("dead"));
}

Block begin_if(Value condition) {
    Block then = new_block_named("then"), otherwise = new_block_named("next");
    LLVMBuildCondBr(B, condition, then, otherwise);
    start_block(then);
    return otherwise;
}

Block begin_unlikely_if(Value condition) {
    return begin_if(
        ir_call_named(B, LLVMInt1Type(), "llvm.expect.i1", ARGS(condition, ir_bool(false))));
}

Block begin_else(Block otherwise) {
    Block join = new_block_named("join");
    LLVMBuildBr(B, join);
    start_block(otherwise);
    return join;
}

Value compare(LLVMIntPredicate predicate, Value x, Value y) {
    return LLVMBuildICmp(B, predicate, x, y, "");
}

void panic_if(Value condition, const char *function, Value *args, int count) {
    if (condition == ir_bool(false))
        return;
    Block next = begin_if(condition);
    call_rt(function, args, count);
    LLVMBuildUnreachable(B);
    end_if(next);
}

void check_not_nil(Value pointer) {
    if (!LLVMIsAAllocaInst(pointer))
        panic_if(LLVMBuildIsNull(B, pointer, ""), "panicNil", NULL, 0);
}
