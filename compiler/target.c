#include "compiler/target.h"

#include <stddef.h>

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>

#include "compiler/fail.h"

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
    };
    LLVMParseCommandLineOptions(sizeof options / sizeof *options, options, NULL);
}

LLVMTargetMachineRef target_machine(bool native, bool optimise) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    set_llvm_options();

    LLVMTargetRef target;
    char *error;
    if (LLVMGetTargetFromTriple(TRIPLE, &target, &error))
        internal_error("%s", error);
    const char *cpu = native ? LLVMGetHostCPUName() : "x86-64-v2";
    const char *features = native ? LLVMGetHostCPUFeatures() : "";
    return LLVMCreateTargetMachine(target, TRIPLE, cpu, features,
                                   optimise ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                   LLVMRelocStatic, LLVMCodeModelSmall);
}
