// debug.c: the DWARF line tables, from which the runtime writes tracebacks.
#include <stdlib.h>
#include <string.h>

#include <llvm-c/DebugInfo.h>

#include "compiler/lower/lower.h"
#include "compiler/lower/module.h"

static LLVMDIBuilderRef debug;
static LLVMMetadataRef scope, scope_file;
static Place current;

static LLVMMetadataRef file_named(const char *path) {
    return LLVMDIBuilderCreateFile(debug, path, strlen(path), "", 0);
}

// The library's files are named the same wherever Golet is installed.
const char *debug_path(const Source *source) {
    size_t prefix = strlen(library_folder);
    if (strncmp(source->path, library_folder, prefix) == 0)
        return arena_printf("stdlib%s", source->path + prefix);
    char *whole = realpath(source->path, NULL);
    const char *path = intern(whole ? whole : source->path);
    free(whole);
    return path;
}

static LLVMMetadataRef file_of(Source *source) {
    if (!source->back_end)
        source->back_end = file_named(debug_path(source));
    return source->back_end;
}

static void add_module_flag(const char *name, int value) {
    LLVMAddModuleFlag(lowering.module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(LLVMConstInt(LLVMInt32Type(), value, false)));
}

void begin_debug_info(void) {
    debug = LLVMCreateDIBuilder(lowering.module);
    add_module_flag("Debug Info Version", (int)LLVMDebugMetadataVersion());
    add_module_flag("Dwarf Version", 4);
    bool names_every_function = true; // LLVM calls this "for profiling"
    LLVMDIBuilderCreateCompileUnit(
        debug, LLVMDWARFSourceLanguageC, file_named("golet"), "golet", 5, lowering.optimise, "", 0,
        0, "", 0, lowering.optimise ? LLVMDWARFEmissionLineTablesOnly : LLVMDWARFEmissionFull, 0,
        false, names_every_function, "", 0, "", 0);
}

void begin_debug_function(Value code, const char *name, Pos pos) {
    Place place = place_of(pos);
    scope_file = file_of(place.source);
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(debug, scope_file, NULL, 0, LLVMDIFlagZero);
    scope = LLVMDIBuilderCreateFunction(debug, scope_file, name, strlen(name), "", 0, scope_file,
                                        place.line, type, false, true, place.line, LLVMDIFlagZero,
                                        lowering.optimise);
    LLVMSetSubprogram(code, scope);
    set_position(pos);
}

void set_position(Pos pos) {
    Place place = current = place_of(pos);
    LLVMMetadataRef file = file_of(place.source); // a package's initialiser spans its files
    LLVMMetadataRef in =
        file == scope_file ? scope : LLVMDIBuilderCreateLexicalBlockFile(debug, scope, file, 0);
    LLVMSetCurrentDebugLocation2(
        B, LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), place.line, 0, in, NULL));
}

const char *position_text(void) {
    return arena_printf("%s:%d", debug_path(current.source), current.line);
}

void describe_variable(const Variable *v, bool is_indirect) {
    enum { DW_OP_DEREF = 6 };
    int line = place_of(v->original->pos).line;
    scope = LLVMDIBuilderCreateLexicalBlock(debug, scope, scope_file, line, 0);
    LLVMMetadataRef variable =
        LLVMDIBuilderCreateAutoVariable(debug, scope, v->name, strlen(v->name), scope_file, line,
                                        debug_type(debug, v->type), true, LLVMDIFlagZero, 0);
    LLVMMetadataRef way =
        LLVMDIBuilderCreateExpression(debug, &(uint64_t){DW_OP_DEREF}, is_indirect);
    LLVMMetadataRef location =
        LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), line, 0, scope, NULL);
    LLVMDIBuilderInsertDeclareRecordAtEnd(debug, v->address, variable, way, location,
                                          LLVMGetInsertBlock(B));
}

LLVMMetadataRef debug_scope(void) {
    return scope;
}

void leave_debug_scopes(LLVMMetadataRef outer) {
    scope = outer;
}

void end_debug_info(void) {
    LLVMDIBuilderFinalize(debug);
    LLVMDisposeDIBuilder(debug);
}
