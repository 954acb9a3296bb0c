// data_stack.c: moves each local that is still in memory off the call stack, into one frame on the
// goroutine's data stack, which never moves. Invariant 1: nothing points into a call stack.
#include <string.h>

#include <llvm-c/Target.h>

#include "compiler/passes/passes.h"

enum { FRAME_ALIGN = 8 };

static bool is_lifetime_marker(Value instruction) {
    return LLVMIsAIntrinsicInst(instruction) &&
           strncmp(ir_name(LLVMGetCalledValue(instruction)), "llvm.lifetime.", 14) == 0;
}

// The optimiser may have raised an alloca's alignment, and then counts on it.
static Value aligned(LLVMBuilderRef b, Value address, int64_t align) {
    if (align <= FRAME_ALIGN)
        return address;
    Value negated = LLVMBuildNeg(b, LLVMBuildPtrToInt(b, address, LLVMInt64Type(), ""), "");
    return LLVMBuildGEP2(b, LLVMInt8Type(), address,
                         ARGS(LLVMBuildAnd(b, negated, ir_int(align - 1), "")), "");
}

static int64_t room_for(Value alloca, LLVMTargetDataRef layout) {
    int64_t size = (int64_t)LLVMABISizeOfType(layout, LLVMGetAllocatedType(alloca)),
            align = LLVMGetAlignment(alloca);
    return (size + FRAME_ALIGN - 1) / FRAME_ALIGN * FRAME_ALIGN +
           (align > FRAME_ALIGN ? align - FRAME_ALIGN : 0);
}

void move_to_data_stack(LLVMBuilderRef b, Value function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    Values allocas = {0}, returns = {0}, markers = {0};
    int64_t size = 0;
    FOR_BLOCKS(block, function) {
        FOR_INSTRUCTIONS(i, block) {
            if (LLVMIsAAllocaInst(i))
                size += room_for(PUSH(allocas, i), layout);
            else if (LLVMIsAReturnInst(i))
                PUSH(returns, i);
            else if (is_lifetime_marker(i))
                PUSH(markers, i);
        }
    }
    FOR_EACH(marker, markers)
        LLVMInstructionEraseFromParent(marker);
    if (allocas.count == 0)
        return;

    ir_position_before(b, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    Value frame = ir_call_named(b, ir_pointer_type(), HELPER_PUSH_FRAME, ARGS(ir_int(size)));
    Text contents = {0};
    text_printf(&contents, "%ld", size);
    int64_t offset = 0;
    FOR_EACH(alloca, allocas) {
        Value address = LLVMBuildInBoundsGEP2(b, LLVMInt8Type(), frame, ARGS(ir_int(offset)), "");
        LLVMReplaceAllUsesWith(alloca, aligned(b, address, LLVMGetAlignment(alloca)));
        offset += room_for(alloca, layout);
        text_printf(&contents, " %s", ir_name(alloca));
    }
    ir_add_string_attribute(function, DATA_FRAME_ATTRIBUTE, contents.at);
    FOR_EACH(alloca, allocas)
        LLVMInstructionEraseFromParent(alloca);
    FOR_EACH(ret, returns) {
        ir_position_before(b, ret);
        ir_call_named(b, LLVMVoidType(), HELPER_POP_FRAME, &frame, 1);
    }
}
