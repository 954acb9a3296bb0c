// build.h: the stages of a build, in order.
#ifndef GOLET_COMPILER_BUILD_H
#define GOLET_COMPILER_BUILD_H

#include "lang/tree.h"

#define EMITS(X)                                                                                   \
    X(EMIT_EXECUTABLE, "")                                                                         \
    X(EMIT_TOKENS, "tokens")                                                                       \
    X(EMIT_AST, "ast")                                                                             \
    X(EMIT_IR, "ir")                                                                               \
    X(EMIT_OPT_IR, "opt-ir")                                                                       \
    X(EMIT_ASM, "asm")
typedef enum { EMITS(AS_ENUM) } Emit;

typedef struct {
    const char *path, *output; // output may be NULL
    Emit emit;
    bool optimise, native, no_polls, embed_source, as_json;
    bool checked; // for `golet check`
} BuildOptions;

void explain(BuildOptions options);
void build(BuildOptions options);
int compile_and_link(BuildOptions options); // returns the executable as an open file
int compile_and_link_package(Package *main, BuildOptions options); // likewise, once loaded

// Exits with a message if the output is a folder or a source file.
void refuse_to_overwrite(const char *output);

// Also prints, for make, the files that the object depends on.
void compile_library(const char *import_path, const char *output, bool checked);

#endif
