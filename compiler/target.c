#include "compiler/target.h"

#include <stddef.h>

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>

#include "compiler/fail.h"
#include "lang/source.h"

static const char TRIPLE[] = "x86_64-pc-linux-gnu";

static void set_llvm_options(void) {
    const char *const options[] = {
        "golet",
        // Arguments that are pushed would not count towards the frame size that the prologue
        // checks.
        "-no-x86-call-frame-opt",
        // This would end a loop whose results are unused after one round: see passes/busy_loops.c.
        "-indvars-predicate-loops=false",
        // This would rewrite bounds checks into a form that irce does not know.
        "-disable-lftr",
        // Two calls that share one instruction would share one line, and one chain of inlined
        // callers, in a traceback.
        "-enable-tail-merge=false",
        // Optimised code has no variables to track, and the older tracker sees that sooner.
        "-experimental-debug-variable-locations=false",
        // A second round of scheduling, which some CPUs' models ask for, costs more than it gains.
        "-disable-post-ra",
    };
    LLVMParseCommandLineOptions(sizeof options / sizeof *options, options, NULL);
}

// LLVM aborts when memory runs out, and LLVM-C offers no handler. These are C++'s and LLVM's own.
void set_new_handler(void (*handler)(void)) __asm__("_ZSt15set_new_handlerPFvvE");
void set_malloc_handler(void (*handler)(void *, const char *, bool), void *data) __asm__(
    "_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_");

static void on_failed_malloc(void *data, const char *reason, bool wants_diagnostics) {
    (void)data, (void)reason, (void)wants_diagnostics;
    out_of_memory();
}

LLVMTargetMachineRef target_machine(bool native, bool optimise) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    set_llvm_options();
    set_new_handler(out_of_memory);
    set_malloc_handler(on_failed_malloc, NULL);

    LLVMTargetRef target;
    char *error;
    if (LLVMGetTargetFromTriple(TRIPLE, &target, &error))
        internal_error("%s", error);
    const char *cpu = native ? LLVMGetHostCPUName() : "x86-64-v2";
    // Trying a 32-bit division first is a branch that mispredicts, and only old CPUs gain by it.
    const char *features = native ? LLVMGetHostCPUFeatures() : "-idivq-to-divl";
    return LLVMCreateTargetMachine(target, TRIPLE, cpu, features,
                                   optimise ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                   LLVMRelocStatic, LLVMCodeModelSmall);
}
