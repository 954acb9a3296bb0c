// passes.h: from the lowering's IR to IR that is ready for LLVM's code generator.
//
// LLVM's optimiser knows nothing of goroutines, so what they need is added after it has run, by
// the late passes. LLVM-C cannot split a block, so a pass that needs a branch inserts a call to a
// helper (helpers.c), and the helpers are then inlined.
#ifndef GOLET_COMPILER_PASSES_H
#define GOLET_COMPILER_PASSES_H

#include <llvm-c/TargetMachine.h>

#include "compiler/ir.h"

typedef struct {
    bool optimise;
    bool polls; // off only to measure what they cost
} PassOptions;

// Runs a pipeline of LLVM's own, written as for opt -passes.
void run_llvm(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *passes);

// Runs every pass, in order, with LLVM's verifier before and after.
void run_passes(LLVMModuleRef module, LLVMTargetMachineRef machine, PassOptions options);

// The helpers. The lowering calls the allocators, which stay opaque until the optimiser is done.
#define HELPER_POLL "golet.poll"               // void ()
#define HELPER_PUSH_FRAME "golet.push_frame"   // ptr (i64 size)
#define HELPER_POP_FRAME "golet.pop_frame"     // void (ptr base)
#define HELPER_ALLOC "golet.alloc"             // ptr (ptr layout, i64 size)
#define HELPER_ALLOC_LOCAL "golet.alloc_local" // the same, for what promote.c must make a local
#define HELPER_ALLOC_BYTES "golet.alloc_bytes" // ptr (i1 zeroed, i64 size)

// A function with a frame on the data stack has this attribute: the size, then each local's name.
#define DATA_FRAME_ATTRIBUTE "golet-data-frame"

bool has_prologue_check(Value function);
void promote_allocations(LLVMBuilderRef b, Value function);
void keep_busy_loops(LLVMBuilderRef b, Value function);
void insert_prologue_check(LLVMBuilderRef b, Value function);
void insert_polls(LLVMBuilderRef b, Value function);
void move_to_data_stack(LLVMBuilderRef b, Value function);
void link_helpers(LLVMModuleRef module);
void insert_keep_alives(LLVMBuilderRef b, Value function);
void assign_sections(LLVMModuleRef module);

#endif
