// busy_loops.c: a loop whose results nothing uses is busy work written on purpose, so it must
// take time. By now it is a block that only counts, which LLVM would unroll to next to nothing.
#include "compiler/passes/passes.h"

static bool is_used_outside(Value instruction, Block block) {
    FOR_USES(use, instruction) {
        if (LLVMGetInstructionParent(LLVMGetUser(use)) != block)
            return true;
    }
    return false;
}

static bool is_empty_loop(Block block) {
    Value branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        (LLVMGetSuccessor(branch, 0) != block && LLVMGetSuccessor(branch, 1) != block))
        return false;
    FOR_INSTRUCTIONS(i, block) {
        if (LLVMIsACallInst(i) || LLVMIsAStoreInst(i) || is_used_outside(i, block))
            return false;
    }
    return true;
}

void keep_busy_loops(LLVMBuilderRef b, Value function) {
    FOR_BLOCKS(block, function) {
        if (!is_empty_loop(block))
            continue;
        LLVMPositionBuilderBefore(b, LLVMGetBasicBlockTerminator(block));
        ir_add_flag(ir_call_asm(b, LLVMVoidType(), "", "", true, NULL, 0), "noduplicate");
    }
}
