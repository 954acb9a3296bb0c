// codegen.h: from a finished module to machine code.
#ifndef GOLET_COMPILER_CODEGEN_H
#define GOLET_COMPILER_CODEGEN_H

#include <llvm-c/TargetMachine.h>

#include "compiler/driver/link.h"

typedef struct {
    const char *bytes;
    size_t size;
} Output;

Output generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type);

// Generating optimised code is over half of a build, so several processes may share the module.
ObjectFiles generate_objects(LLVMModuleRef module, LLVMTargetMachineRef machine, bool may_split);

#endif
