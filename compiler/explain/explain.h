// explain.h: `golet explain` notes, for each line of a program, what the compiler has made of it.
// The notes come from the finished IR and the code generator, so they say what was really emitted.
#ifndef GOLET_COMPILER_EXPLAIN_H
#define GOLET_COMPILER_EXPLAIN_H

#include "compiler/function.h"
#include "compiler/ir.h"
#include "lang/constant.h"

#define NOTE_KINDS(X)                                                                              \
    X(NOTE_FUNCTION, "function")                                                                   \
    X(NOTE_SAFE_POINT, "safepoint")                                                                \
    X(NOTE_NO_SAFE_POINT, "no-safepoint")                                                          \
    X(NOTE_HEAP, "heap")                                                                           \
    X(NOTE_DATA_STACK, "data-stack")                                                               \
    X(NOTE_RUNTIME_CALL, "runtime-call")
typedef enum { NOTE_KINDS(AS_ENUM) } NoteKind;

typedef struct {
    NoteKind kind;
    Source *source;
    int line;
    const char *symbol;  // of the machine function that it ended up in, if any
    const char *subject; // a variable, an entry point of the runtime, or a kind of safe point
    const char *text;
    int64_t call_frame, data_frame; // of a function, in bytes
} Note;
typedef LIST(Note) Notes;

void ask_for_frame_sizes(LLVMModuleRef module); // before its code is generated
Notes take_notes(LLVMModuleRef module);         // and after
void print_annotated(Notes notes);
void print_notes_as_json(Notes notes);

#endif
