// module.h: from checked packages to an LLVM module. Only what is reached gets lowered.
#ifndef GOLET_COMPILER_MODULE_H
#define GOLET_COMPILER_MODULE_H

#include <llvm-c/TargetMachine.h>

#include "lang/check.h"

LLVMModuleRef lower_program(Package *main, LLVMTargetMachineRef machine, bool optimise,
                            bool checked);
const char *debug_path(const Source *source); // as the line tables have it
void embed_source(bool wanted);               // in the module just lowered, for traces to carry
LLVMModuleRef lower_library(Package *package, LLVMTargetMachineRef machine, bool checked);

#endif
