// Each part is made by a fork of this process, which keeps its share of the functions and only
// declares the rest. The first part also has all the globals.
#include "compiler/driver/codegen.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "compiler/driver/files.h"
#include "compiler/fail.h"
#include "compiler/passes/passes.h"

Output generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type) {
    char *error;
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &error, &buffer))
        internal_error("%s", error);
    return (Output){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

static int64_t instruction_count(Value function) {
    int64_t count = 0;
    FOR_BLOCKS(block, function) {
        FOR_INSTRUCTIONS(instruction, block)
            count++;
    }
    return count;
}

// The number of cores plays no part, so that a program is the same wherever it is built.
static int part_count(int64_t instructions) {
    return instructions < 300 ? 1 : instructions < 20000 ? 2 : 4;
}

static void share_between_parts(Value definition, bool is_ours) {
    LLVMLinkage linkage = LLVMGetLinkage(definition);
    if (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage) {
        LLVMSetLinkage(definition, LLVMExternalLinkage);
        LLVMSetVisibility(definition, LLVMHiddenVisibility);
    }
    if (!is_ours)
        LLVMSetLinkage(definition, LLVMAvailableExternallyLinkage);
}

// A function belongs to the part that its middle falls in.
static void keep_only_part(LLVMModuleRef module, int part, int64_t part_size) {
    int64_t passed = 0;
    FOR_FUNCTIONS(function, module) {
        int64_t size = instruction_count(function);
        int64_t offset = passed + size / 2 - part * part_size;
        if (size > 0)
            share_between_parts(function, offset >= 0 && offset < part_size);
        passed += size;
    }
    for (Value global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global)) {
        if (!LLVMIsDeclaration(global))
            share_between_parts(global, part == 0);
    }
    run_llvm(module, NULL, "elim-avail-extern");
}

ObjectFiles generate_objects(LLVMModuleRef module, LLVMTargetMachineRef machine, bool may_split) {
    int64_t instructions = 0;
    FOR_FUNCTIONS(function, module)
        instructions += instruction_count(function);
    int parts = may_split ? part_count(instructions) : 1;
    ObjectFiles objects = {0};
    LIST(pid_t) children = {0};
    for (int part = parts - 1; part >= 0; part--) {
        int object = PUSH(objects, memory_file("object"));
        pid_t child = part > 0 ? PUSH(children, fork()) : 0;
        if (child < 0)
            fail("cannot start a process to generate code: %s", strerror(errno));
        if (child > 0)
            continue;
        if (part > 0)
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (parts > 1)
            keep_only_part(module, part, instructions / parts + 1);
        Output code = generate_code(module, machine, LLVMObjectFile);
        fill_file(object, code.bytes, code.size);
        if (part > 0)
            _exit(0);
    }
    FOR_EACH(child, children)
        wait_for_step(child, "generating code");
    return objects;
}
