// sections.c: gives each global and each library function a section of its own, so that the linker
// can drop the unused ones. A collection scans .data and .bss, so plain tables go elsewhere.
//
// This comes last because the optimiser splits globals and invents new ones.
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#include "compiler/passes/passes.h"
#include "lang/arena.h"
#include "runtime/abi.h"

// A piece that the optimiser split off may hold a pointer in an integer or a vector of them.
// No such piece is larger than this, so a larger global's type can be trusted.
enum { LARGEST_PIECE = 64 };

static bool has_pointer(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMArrayTypeKind:
        return has_pointer(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
            if (has_pointer(LLVMStructGetTypeAtIndex(type, i)))
                return true;
        }
        return false;
    default:
        return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    }
}

static const char *section_of(LLVMModuleRef module, Value global, int serial) {
    if (LLVMIsGlobalConstant(global))
        return arena_printf(".rodata.%d", serial);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    bool is_zero = LLVMIsNull(LLVMGetInitializer(global));
    if (LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type) <= LARGEST_PIECE ||
        has_pointer(type))
        return arena_printf("%s.%d", is_zero ? ".bss" : ".data", serial);
    return is_zero ? ".sbss" : ".sdata"; // LLVM knows by this name that .sbss takes no room on disk
}

// The line tables give the program's files whole paths, and the library's relative ones.
static bool is_programs_own(Value function) {
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    unsigned length;
    return scope && *LLVMDIFileGetFilename(LLVMDIScopeGetFile(scope), &length) == '/';
}

void assign_sections(LLVMModuleRef module) {
    int serial = 0;
    for (Value g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g)) {
        const char *section = LLVMGetSection(g);
        if (!LLVMIsDeclaration(g) && !(section && *section))
            LLVMSetSection(g, section_of(module, g, serial++));
    }
    FOR_FUNCTIONS(function, module) {
        if (!LLVMIsDeclaration(function))
            LLVMSetSection(function, is_programs_own(function)
                                         ? OWN_TEXT_SECTION
                                         : arena_printf(".text.%d", serial++));
    }
}
