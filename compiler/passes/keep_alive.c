// keep_alive.c: invariant 5. At a safe point, each object that the code can still reach has a
// pointer into it, on a stack or in a saved register.
//
// LLVM does not know that. For s[i-k] it may keep only s-8k, and its code generator may turn
// s[i] into a pointer that runs off the end. So wherever a pointer that is computed from a base
// is live across a safe point, an empty asm after that point uses the base.
#include <string.h>

#include "compiler/passes/passes.h"

typedef struct {
    LIST(Block) predecessors;
    Value last_safe_point;
    Value kept;        // the base most recently kept here
    Value live_in_for; // the pointer most recently found live on entry
} BlockInfo;

typedef struct {
    LLVMBuilderRef b;
    Map blocks, bases, order;
    Map previous; // from a safe point to the one before it in its block
} Pass;

static bool is_pointer(Value v) {
    return LLVMTypeOf(v) == ir_pointer_type();
}

static bool is_safe_point(Value i) {
    if (!ir_is_real_call(i))
        return false;
    const char *callee = ir_name(LLVMGetCalledValue(i));
    return LLVMGetInstructionCallConv(i) != LLVMCCallConv || strcmp(callee, "golet_mcall") == 0 ||
           strcmp(callee, "golet_try") == 0;
}

static bool is_merge(Value v) {
    return LLVMIsAPHINode(v) || LLVMIsASelectInst(v);
}

static bool has_computed_input(Value v, Map *seen) {
    if (!is_merge(v) || map_get(seen, v))
        return LLVMIsAGetElementPtrInst(v);
    map_put(seen, v, v);
    for (int i = LLVMIsASelectInst(v) != NULL; i < LLVMGetNumOperands(v); i++) {
        if (has_computed_input(LLVMGetOperand(v, i), seen))
            return true;
    }
    return false;
}

static Value base_of(Pass *pass, Value v);

// A phi or select of computed pointers gets a twin that merges their bases.
static Value merge_bases(Pass *pass, Value merge) {
    LLVMPositionBuilderBefore(pass->b, merge);
    Value twin = LLVMIsAPHINode(merge) ? LLVMBuildPhi(pass->b, ir_pointer_type(), "base")
                                       : LLVMInstructionClone(merge);
    map_put(&pass->bases, merge, twin);
    map_put(&pass->bases, twin, twin);
    if (!LLVMIsAPHINode(merge)) {
        LLVMInsertIntoBuilder(pass->b, twin);
        LLVMSetOperand(twin, 1, base_of(pass, LLVMGetOperand(merge, 1)));
        LLVMSetOperand(twin, 2, base_of(pass, LLVMGetOperand(merge, 2)));
    }
    for (unsigned i = 0; LLVMIsAPHINode(merge) && i < LLVMCountIncoming(merge); i++) {
        Value base = base_of(pass, LLVMGetIncomingValue(merge, i));
        LLVMAddIncoming(twin, &base, (Block[]){LLVMGetIncomingBlock(merge, i)}, 1);
    }
    return twin;
}

static Value base_of(Pass *pass, Value v) {
    while (LLVMIsAGetElementPtrInst(v))
        v = LLVMGetOperand(v, 0);
    Value known = map_get(&pass->bases, v);
    if (known)
        return known;
    return is_merge(v) && has_computed_input(v, &(Map){0}) ? merge_bases(pass, v) : v;
}

static bool comes_before(Pass *pass, Value a, Value b) {
    return (uintptr_t)map_get(&pass->order, a) < (uintptr_t)map_get(&pass->order, b);
}

// The pointer is live in this block from its start, or its definition, up to `end`.
static void keep_up_to(Pass *pass, Value pointer, Value end) {
    Block block = LLVMGetInstructionParent(end);
    BlockInfo *info = map_get(&pass->blocks, block);
    bool is_defined_here =
        LLVMIsAInstruction(pointer) && LLVMGetInstructionParent(pointer) == block;
    Value point = info->last_safe_point;
    while (point && !comes_before(pass, point, end))
        point = map_get(&pass->previous, point);
    Value base = point && !(is_defined_here && !comes_before(pass, pointer, point))
                     ? base_of(pass, pointer)
                     : NULL;
    if (base && !LLVMIsConstant(base) && !(point == info->last_safe_point && info->kept == base)) {
        info->kept = point == info->last_safe_point ? base : info->kept;
        ir_position_before(pass->b, LLVMGetNextInstruction(point));
        ir_call_asm(pass->b, LLVMVoidType(), "", "X", true, &base, 1);
    }
    if (is_defined_here || info->live_in_for == pointer)
        return;
    info->live_in_for = pointer;
    FOR_EACH(predecessor, info->predecessors)
        keep_up_to(pass, pointer, LLVMGetBasicBlockTerminator(predecessor));
}

static void keep_while_live(Pass *pass, Value pointer) {
    Values users = {0};
    FOR_USES(use, pointer) {
        if (map_get(&pass->order, LLVMGetUser(use))) // not one of this pass's own
            PUSH(users, LLVMGetUser(use));
    }
    FOR_EACH(user, users) {
        if (!LLVMIsAPHINode(user))
            keep_up_to(pass, pointer, user);
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++) {
            if (LLVMGetIncomingValue(user, i) == pointer)
                keep_up_to(pass, pointer,
                           LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i)));
        }
    }
}

// A constant, forward step that stays in bounds is a field's address, which keeps its object alive.
static bool may_leave_object(Value gep) {
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        Value index = LLVMGetOperand(gep, i);
        if (!LLVMIsAConstantInt(index) || LLVMConstIntGetSExtValue(index) < 0)
            return true;
    }
    FOR_USES(use, gep) {
        if (LLVMIsAPHINode(LLVMGetUser(use)) || LLVMIsACmpInst(LLVMGetUser(use)))
            return true;
    }
    return !LLVMIsInBounds(gep);
}

// Whether v is, or is a step on the way to, a pointer that may lie outside its object.
static bool is_at_risk(Value v) {
    if (!is_pointer(v))
        return false;
    FOR_USES(use, v) {
        Value user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) && (may_leave_object(user) || is_at_risk(user)))
            return true;
    }
    for (; LLVMIsAGetElementPtrInst(v); v = LLVMGetOperand(v, 0)) {
        if (may_leave_object(v))
            return true;
    }
    return is_merge(v) && has_computed_input(v, &(Map){0});
}

void insert_keep_alives(LLVMBuilderRef b, Value function) {
    Pass pass = {b};
    Values pointers = {0};
    uintptr_t count = 0;
    FOR_BLOCKS(block, function)
        map_put(&pass.blocks, block, NEW(BlockInfo, .last_safe_point = NULL));
    for (Value param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param)) {
        if (is_at_risk(param))
            PUSH(pointers, param);
    }
    FOR_BLOCKS(block, function) {
        BlockInfo *info = map_get(&pass.blocks, block);
        FOR_INSTRUCTIONS(i, block) {
            map_put(&pass.order, i, (void *)++count);
            if (is_at_risk(i))
                PUSH(pointers, i);
            if (is_safe_point(i)) {
                map_put(&pass.previous, i, info->last_safe_point);
                info->last_safe_point = i;
            }
        }
        Value branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            PUSH(((BlockInfo *)map_get(&pass.blocks, LLVMGetSuccessor(branch, i)))->predecessors,
                 block);
    }
    FOR_EACH(pointer, pointers)
        keep_while_live(&pass, pointer);
}
