#include "compiler/driver/build.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compiler/driver/codegen.h"
#include "compiler/driver/files.h"
#include "compiler/explain/explain.h"
#include "compiler/fail.h"
#include "compiler/lower/module.h"
#include "compiler/passes/passes.h"
#include "compiler/target.h"
#include "lang/folder.h"
#include "lang/syntax/syntax.h"

static Output dump_syntax(BuildOptions options) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    Sources sources = read_file_or_folder(options.path, false);
    FOR_EACH(source, sources) {
        if (options.emit == EMIT_TOKENS) {
            dump_tokens(out, source);
            continue;
        }
        FileSyntax file = parse_file(source, false);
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

static LLVMTargetMachineRef machine_for(BuildOptions options) {
    return target_machine(options.native && !options.checked, options.optimise);
}

static Output dump_code(Package *main, BuildOptions options) {
    LLVMTargetMachineRef machine = machine_for(options);
    LLVMModuleRef module = make_module(main, machine, options);
    if (options.emit == EMIT_ASM)
        return generate_code(module, machine, LLVMAssemblyFile);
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
    LLVMTargetMachineRef machine = machine_for(options);
    LLVMModuleRef module = make_module(main, machine, options);
    return link_program(generate_objects(module, machine, options.optimise), options.checked);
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
    bool is_source = has_source_suffix(output);
    FOR_EACH(file, all_sources)
        is_source |= stat(file->path, &source) == 0 && source.st_dev == target.st_dev &&
                     source.st_ino == target.st_ino;
    if (is_source)
        fail("the output %s would overwrite a source file", output);
}

static void deliver(Output text, const char *output) {
    if (!output) {
        fwrite(text.bytes, 1, text.size, stdout);
        return;
    }
    refuse_to_overwrite(output);
    store_file(output, text.bytes, text.size, 0666);
}

void build(BuildOptions options) {
    if (options.emit == EMIT_TOKENS || options.emit == EMIT_AST)
        return deliver(dump_syntax(options), options.output);
    Package *package = load_program(options.path);
    if (!is_program(package))
        return; // as in Go, it has only been checked
    if (options.emit != EMIT_EXECUTABLE)
        return deliver(dump_code(package, options), options.output);
    const char *output = options.output ? options.output : default_output(options.path);
    refuse_to_overwrite(output);
    store_program(compile_and_link_package(package, options), output);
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
