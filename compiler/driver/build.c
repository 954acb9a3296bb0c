#include "compiler/driver/build.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compiler/driver/link.h"
#include "compiler/explain/explain.h"
#include "compiler/fail.h"
#include "compiler/lower/module.h"
#include "compiler/passes/passes.h"
#include "compiler/target.h"
#include "lang/syntax/syntax.h"

typedef struct {
    const char *bytes;
    size_t size;
} Output;

static Output generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine,
                            LLVMCodeGenFileType type) {
    char *error;
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &error, &buffer))
        internal_error("%s", error);
    return (Output){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

static Output dump_syntax(BuildOptions options) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    Paths paths = source_paths(options.path);
    FOR_EACH(path, paths) {
        Source *source = source_read(path);
        exit_if_errors();
        if (options.emit == EMIT_TOKENS) {
            dump_tokens(out, source);
            continue;
        }
        FileSyntax file = parse_file(source);
        FOR_EACH(declaration, file.declarations)
            dump_stmt(out, declaration, 0);
    }
    exit_if_errors();
    fclose(out);
    return (Output){text, size};
}

static LLVMModuleRef make_module(Package *main, LLVMTargetMachineRef machine,
                                 BuildOptions options) {
    LLVMModuleRef module = lower_program(main, machine, options.optimise, options.checked);
    embed_source(options.embed_source || options.checked);
    if (options.emit != EMIT_IR)
        run_passes(module, machine, (PassOptions){options.optimise, .polls = !options.no_polls});
    return module;
}

static Output compile(Package *main, BuildOptions options) {
    LLVMTargetMachineRef machine =
        target_machine(options.native && !options.checked, options.optimise);
    LLVMModuleRef module = make_module(main, machine, options);
    if (options.emit != EMIT_IR && options.emit != EMIT_OPT_IR)
        return generate_code(module, machine,
                             options.emit == EMIT_ASM ? LLVMAssemblyFile : LLVMObjectFile);
    const char *text = LLVMPrintModuleToString(module);
    return (Output){text, strlen(text)};
}

static bool is_program(const Package *package) {
    return strcmp(package->name, "main") == 0;
}

static Package *load_main(const char *path) {
    Package *package = load_program(path);
    if (!is_program(package))
        fail("package %s is not a program, which starts with `package main`", package->name);
    return package;
}

int compile_and_link_package(Package *main, BuildOptions options) {
    Output object = compile(main, options);
    return link_program(object.bytes, object.size, options.checked);
}

int compile_and_link(BuildOptions options) {
    return compile_and_link_package(load_main(options.path), options);
}

void explain(BuildOptions options) {
    LLVMTargetMachineRef machine = target_machine(false, options.optimise);
    LLVMModuleRef module = make_module(load_main(options.path), machine, options);
    LLVMModuleRef copy = LLVMCloneModule(module); // generating code changes the IR
    ask_for_frame_sizes(copy);
    generate_code(copy, machine, LLVMObjectFile);
    (options.as_json ? print_notes_as_json : print_annotated)(take_notes(module));
}

static const char *default_output(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISDIR(info.st_mode)) {
        const char *name = basename(path);
        return arena_copy(name, strlen(name) - strlen(".gl"));
    }
    char *whole = realpath(path, NULL);
    const char *name = intern(basename(whole ? whole : path));
    free(whole);
    return name;
}

void refuse_to_overwrite(const char *output) {
    struct stat target, source;
    if (stat(output, &target) != 0)
        return;
    if (S_ISDIR(target.st_mode))
        fail("the output %s is a folder; name a file with -o", output);
    const char *suffix = strrchr(output, '.');
    bool is_source = suffix && (strcasecmp(suffix, ".gl") == 0 || strcasecmp(suffix, ".go") == 0);
    FOR_EACH(file, all_sources)
        is_source |= stat(file->path, &source) == 0 && source.st_dev == target.st_dev &&
                     source.st_ino == target.st_ino;
    if (is_source)
        fail("the output %s would overwrite a source file", output);
}

void build(BuildOptions options) {
    Output result;
    if (options.emit == EMIT_TOKENS || options.emit == EMIT_AST) {
        result = dump_syntax(options);
    } else {
        Package *package = load_program(options.path);
        if (!is_program(package))
            return; // as in Go, it has only been checked
        result = compile(package, options);
    }
    if (options.emit != EMIT_EXECUTABLE && !options.output) {
        fwrite(result.bytes, 1, result.size, stdout);
        return;
    }
    const char *output = options.output ? options.output : default_output(options.path);
    refuse_to_overwrite(output);
    if (options.emit == EMIT_EXECUTABLE)
        store_program(link_program(result.bytes, result.size, false), output);
    else
        store_file(output, result.bytes, result.size, 0666);
}

void compile_library(const char *import_path, const char *output, bool checked) {
    Package *package = load_library(import_path);
    if (!package)
        fail("the library has no package %s", import_path);
    check_package(package);
    exit_if_errors();
    LLVMTargetMachineRef machine = target_machine(false, true);
    LLVMModuleRef module = lower_library(package, machine, checked);
    run_passes(module, machine, (PassOptions){true, .polls = true});
    Output object = generate_code(module, machine, LLVMObjectFile);
    store_file(output, object.bytes, object.size, 0666);
    FOR_EACH(source, all_sources) {
        const char *name = source->path + strlen(library_folder);
        printf("%s: $(wildcard $(LIB)/stdlib%s)\n", output, name);
    }
}
