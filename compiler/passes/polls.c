// polls.c: safe points. Invariant 4: every cycle and every recursion passes one.
//
// One word a thread, the stack guard, serves both growth and preemption. A function's prologue
// compares the stack pointer with it, and a loop's poll compares it with the poison value.
#include "compiler/passes/passes.h"

enum { MAX_UNCHECKED_INSTRUCTIONS = 24 }; // so few cannot spill more than the stack's slack holds

static bool needs_prologue_check(Value function) {
    int count = 0;
    FOR_BLOCKS(block, function) {
        FOR_INSTRUCTIONS(i, block) {
            // Even an intrinsic may become a call, and an alloca will call moredatastack.
            if (++count > MAX_UNCHECKED_INSTRUCTIONS || LLVMIsACallInst(i) ||
                LLVMIsAAllocaInst(i) || LLVMGetTypeKind(LLVMTypeOf(i)) == LLVMVectorTypeKind)
                return true;
        }
    }
    return LLVMCountParams(function) > MAX_UNCHECKED_INSTRUCTIONS;
}

bool has_prologue_check(Value function) {
    return ir_string_attribute(function, "split-stack");
}

void insert_prologue_check(LLVMBuilderRef b, Value function) {
    (void)b;
    if (needs_prologue_check(function))
        ir_add_string_attribute(function, "split-stack", "");
}

static bool calls_checking_function(Block block) {
    FOR_INSTRUCTIONS(i, block) {
        Value callee = LLVMIsACallInst(i) ? LLVMIsAFunction(LLVMGetCalledValue(i)) : NULL;
        if (callee && has_prologue_check(callee))
            return true;
    }
    return false;
}

// The poll goes before the comparison that the branch tests, so that the two stay together.
static void insert_poll_before(LLVMBuilderRef b, Value branch) {
    Value previous = LLVMGetPreviousInstruction(branch);
    ir_position_before(b, previous && LLVMIsACmpInst(previous) ? previous : branch);
    ir_call_named(b, LLVMVoidType(), HELPER_POLL, NULL, 0);
    // A stop pushes registers, for which the function must have made sure of room.
    ir_add_string_attribute(LLVMGetBasicBlockParent(LLVMGetInstructionParent(branch)),
                            "split-stack", "");
}

typedef struct {
    Block block;
    unsigned next_successor;
} Step;

static char on_path, finished; // their addresses mark blocks

// A depth-first search that leaves out the blocks which already check. Each cycle among the rest
// has a back edge, and gets a poll at the end of the block where that edge starts.
static void search_from(LLVMBuilderRef b, Block start, Map *marks) {
    LIST(Step) path = {0};
    PUSH(path, ((Step){start, 0}));
    map_put(marks, start, &on_path);
    for (Block polled = NULL; path.count > 0;) {
        Step *step = &LAST(path);
        Value branch = LLVMGetBasicBlockTerminator(step->block);
        if (step->next_successor == LLVMGetNumSuccessors(branch)) {
            map_put(marks, step->block, &finished);
            path.count--;
            continue;
        }
        Block next = LLVMGetSuccessor(branch, step->next_successor++);
        if (!map_get(marks, next)) {
            map_put(marks, next, &on_path);
            PUSH(path, ((Step){next, 0}));
        } else if (map_get(marks, next) == &on_path && polled != step->block) {
            polled = step->block;
            insert_poll_before(b, branch);
        }
    }
}

void insert_polls(LLVMBuilderRef b, Value function) {
    Map marks = {0};
    FOR_BLOCKS(block, function) {
        if (calls_checking_function(block))
            map_put(&marks, block, &finished);
    }
    FOR_BLOCKS(block, function) {
        if (!map_get(&marks, block))
            search_from(b, block, &marks);
    }
}
