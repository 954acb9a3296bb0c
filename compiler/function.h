// function.h: functions as the back end sees them.
//
// simplify/ copies a checked function, once for each instance, into a smaller language:
//   - It has no type parameters.
//   - A local is an EXPR_LOCAL with a Variable; an EXPR_NAME is a global or a function.
//   - A selector picks one field (`index`), and each implied * or & is written out.
//   - A method is a function whose first argument is the receiver. Only an interface's method is
//     still special: an EXPR_METHOD, which is always called.
//   - `return` has no operands: they are assigned to the results first.
//   - Method values, the operands of go and defer, and the body of a loop over a function are all
//     function literals. A literal's `list` has what it captures.
// escape/ then decides what must live on the heap, and lower/ writes LLVM IR.
#ifndef GOLET_COMPILER_FUNCTION_H
#define GOLET_COMPILER_FUNCTION_H

#include <llvm-c/Types.h>

#include "lang/check.h"

typedef struct Function Function;
typedef struct Variable Variable;
typedef LIST(Variable *) Variables;

struct Variable {
    Name name;
    Type *type;
    Function *owner;
    Pos pos;            // of its name; 0 if it is the compiler's own
    Variable *original; // itself, unless this is how a closure sees an outer variable

    // These describe an original.
    int loop_depth;
    bool is_captured, changes_once_captured, is_addressed;
    int assignments;        // after its declaration; one that may run again counts twice
    Function *last_literal; // that was assigned to it
    const char *on_heap;    // if it escapes, what it can be reached from; or TOO_LARGE
    bool is_shared;         // a closure that may run on another goroutine refers to it
    struct Location *location;

    LLVMValueRef address;
};

typedef struct {
    LLVMTypeRef type;
    Type *in_memory; // the results as a struct, if they go through a pointer in the first argument
} Signature;

struct Function {
    const char *symbol, *name; // for the linker, and for tracebacks
    Object *object;            // NULL for a literal or a wrapper
    Package *package;
    Function *outer;
    Span span;
    Variables params, results, captures;
    Stmt *body;
    int size;          // in nodes, with its literals
    int literal_count; // for naming them
    Objects callees;   // that it and its literals name, once for each mention
    int inlined_size;  // with what would be inlined into it, or compiled for it; 0 until known
    int copy_level;    // above 0, it is there to be inlined into the level below
    Function *copy;
    bool is_wrapper; // made by the compiler: tracebacks and recover look through it
    bool is_loop_body;
    bool is_deferred;      // its closure is a deferredCall
    Variable *defer_frame; // if this function runs deferred calls on its way out
    Stmts defers;

    struct Summary *summary;
    Signature signature;
    LLVMValueRef code;
};

// ---- simplify/

Function *function_of(Object *function);  // its body is NULL until simplify_body
Function *new_function(Object *function); // another copy of it
void simplify_body(Function *function);
Function *initialiser_of(Package *package);
Function *interface_wrapper(Type *t, Selection *method); // its receiver is a data word
Object *support(const char *name);                       // from package internal/rt
bool is_by_reference(const Variable *capture);
bool is_own_name(const Expr *callee, const Function *literal);
bool may_recover(Object *function);

// An interface keeps a value of up to this size in its data word, and points to a larger one.
enum { WORD_SIZE = 8 };
bool is_boxed(Type *t);

// ---- escape/

#define TOO_LARGE "its size"

// Sets on_heap in the function's variables and expressions, and in those of its literals.
void analyse_escapes(Function *function);

#endif
