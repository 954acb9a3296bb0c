// promote.c: a second look at escapes. Escape analysis runs before inlining, so it sends to the
// heap what a constructor returns, and what an iterator's closures capture. Once those calls are
// inlined, an object whose address goes nowhere can be a local after all, and mostly registers.
#include "compiler/passes/passes.h"

#include <string.h>

enum { MAX_PROMOTED_SIZE = 512 };

static bool is_allocator(const char *name) {
    return strcmp(name, HELPER_ALLOC) == 0 || strcmp(name, HELPER_ALLOC_BYTES) == 0 ||
           strcmp(name, HELPER_ALLOC_LOCAL) == 0;
}

static bool is_kept_by(Value call, Value pointer) {
    Value callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (LLVMGetOperand(call, i) == pointer && !(callee && i < LLVMCountParams(callee) &&
                                                    ir_has_attribute(callee, i + 1, "nocapture")))
            return true;
    }
    return LLVMGetCalledValue(call) == pointer;
}

// A phi counts too: through one, an object could outlive the round of a loop that made it.
static bool escapes(Value pointer) {
    FOR_USES(use, pointer) {
        Value user = LLVMGetUser(use);
        bool is_harmless = LLVMIsALoadInst(user) ||
                           (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) ||
                           (LLVMIsAGetElementPtrInst(user) && !escapes(user)) ||
                           (LLVMIsACallInst(user) && !is_kept_by(user, pointer));
        if (!is_harmless)
            return true;
    }
    return false;
}

void promote_allocations(LLVMBuilderRef b, Value function) {
    Values allocations = {0};
    unsigned unchanging = LLVMGetMDKindID("invariant.group", strlen("invariant.group"));
    FOR_BLOCKS(block, function) {
        FOR_INSTRUCTIONS(i, block) {
            LLVMSetMetadata(i, unchanging, NULL); // a local serves one closure after another
            if (LLVMIsACallInst(i) && is_allocator(ir_name(LLVMGetCalledValue(i))))
                PUSH(allocations, i);
        }
    }
    FOR_EACH(call, allocations) {
        Value size = LLVMIsAConstantInt(LLVMGetOperand(call, 1));
        bool is_local = strcmp(ir_name(LLVMGetCalledValue(call)), HELPER_ALLOC_LOCAL) == 0;
        if (!is_local &&
            (!size || LLVMConstIntGetZExtValue(size) > MAX_PROMOTED_SIZE || escapes(call)))
            continue;
        ir_position_before(b, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
        Value local =
            LLVMBuildAlloca(b, LLVMArrayType2(LLVMInt8Type(), LLVMConstIntGetZExtValue(size)), "");
        LLVMSetAlignment(local, sizeof(uintptr_t));
        ir_position_before(b, call);
        LLVMBuildMemSet(b, local, LLVMConstNull(LLVMInt8Type()), size, sizeof(uintptr_t));
        LLVMReplaceAllUsesWith(call, local);
        LLVMInstructionEraseFromParent(call);
    }
}
