// tree.h: the syntax tree, which the checker annotates in place.
//
// Once checked, every expression has its final type, a constant one has its value, each name has
// its Object, and each conversion of a single value is a node of its own.
#ifndef GOLET_LANG_TREE_H
#define GOLET_LANG_TREE_H

#include <stdio.h>

#include "lang/constant.h"
#include "lang/source.h"
#include "lang/types.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Func Func;
typedef struct Scope Scope;
typedef LIST(Expr *) Exprs;
typedef LIST(Stmt *) Stmts;

// Name, and the least and most arguments. Those from BUILTIN_ADD on belong to package unsafe.
#define BUILTINS(X)                                                                                \
    X(BUILTIN_APPEND, "append", 1, -1)                                                             \
    X(BUILTIN_CAP, "cap", 1, 1)                                                                    \
    X(BUILTIN_CLEAR, "clear", 1, 1)                                                                \
    X(BUILTIN_CLOSE, "close", 1, 1)                                                                \
    X(BUILTIN_COPY, "copy", 2, 2)                                                                  \
    X(BUILTIN_DELETE, "delete", 2, 2)                                                              \
    X(BUILTIN_LEN, "len", 1, 1)                                                                    \
    X(BUILTIN_MAKE, "make", 1, 3)                                                                  \
    X(BUILTIN_MAX, "max", 1, -1)                                                                   \
    X(BUILTIN_MIN, "min", 1, -1)                                                                   \
    X(BUILTIN_NEW, "new", 1, 1)                                                                    \
    X(BUILTIN_PANIC, "panic", 1, 1)                                                                \
    X(BUILTIN_PRINT, "print", 0, -1)                                                               \
    X(BUILTIN_PRINTLN, "println", 0, -1)                                                           \
    X(BUILTIN_RECOVER, "recover", 0, 0)                                                            \
    X(BUILTIN_ADD, "Add", 2, 2)                                                                    \
    X(BUILTIN_OFFSETOF, "Offsetof", 1, 1)                                                          \
    X(BUILTIN_SIZEOF, "Sizeof", 1, 1)                                                              \
    X(BUILTIN_SLICE, "Slice", 2, 2)                                                                \
    X(BUILTIN_SLICE_DATA, "SliceData", 1, 1)                                                       \
    X(BUILTIN_STRING, "String", 2, 2)                                                              \
    X(BUILTIN_STRING_DATA, "StringData", 1, 1)
typedef enum { BUILTINS(AS_ENUM) BUILTIN_COUNT } Builtin;

// Each kind, with what its children x, y and list are.
#define EXPR_KINDS(X)                                                                              \
    X(EXPR_NAME, "name") /* also pkg.Name and f[T], once checked */                                \
    X(EXPR_LITERAL, "literal")                                                                     \
    X(EXPR_NIL, "nil")                                                                             \
    X(EXPR_FUNC, "func")                                                                           \
    X(EXPR_COMPOSITE, "composite") /* x{list}; once checked, each element is a pair */             \
    X(EXPR_PAIR, "pair")           /* x: y; once checked, only a map's has an x */                 \
    X(EXPR_SELECTOR, "selector")   /* x.name */                                                    \
    X(EXPR_INDEX, "index")         /* x[list] */                                                   \
    X(EXPR_SLICE, "slice")         /* x[list], with 2 or 3 bounds that may be NULL */              \
    X(EXPR_ASSERT, "assert")       /* x.(y); y is NULL in x.(type) */                              \
    X(EXPR_CALL, "call")           /* x(list) */                                                   \
    X(EXPR_BUILTIN, "builtin")     /* builtin(list) */                                             \
    X(EXPR_CONVERT, "convert")     /* type(x), written or implied */                               \
    X(EXPR_RESULT, "result")       /* one value of the tuple x, which its fellows share */         \
    X(EXPR_LOCAL, "local")         /* this and the next three: see compiler/simplify */            \
    X(EXPR_METHOD, "method")                                                                       \
    X(EXPR_UNBOX, "unbox")                   /* the value for which x is the data word */          \
    X(EXPR_NOT_NIL, "not-nil")               /* the interface x, or a panic */                     \
    X(EXPR_DEREF, "deref")                   /* *x */                                              \
    X(EXPR_ADDRESS, "address")               /* &x */                                              \
    X(EXPR_RECEIVE, "receive")               /* <-x */                                             \
    X(EXPR_UNARY, "unary")                   /* op x */                                            \
    X(EXPR_BINARY, "binary")                 /* x op y */                                          \
    X(EXPR_ARRAY_TYPE, "array-type")         /* [x]y; x is NULL for a slice */                     \
    X(EXPR_MAP_TYPE, "map-type")             /* map[x]y */                                         \
    X(EXPR_CHAN_TYPE, "chan-type")           /* chan x */                                          \
    X(EXPR_FUNC_TYPE, "func-type")           /* func x y, which are both fields */                 \
    X(EXPR_STRUCT_TYPE, "struct-type")       /* struct { list } */                                 \
    X(EXPR_INTERFACE_TYPE, "interface-type") /* interface { list } */                              \
    X(EXPR_FIELDS, "fields")                 /* (list) */                                          \
    X(EXPR_FIELD, "field")                   /* names in list, the type x, the tag y */            \
    X(EXPR_DOTS, "dots")                     /* ...x, or the ... of [...]T */
typedef enum { EXPR_KINDS(AS_ENUM) } ExprKind;

// What a checked expression is.
typedef enum {
    MODE_INVALID, // an error has been reported
    MODE_NO_VALUE,
    MODE_BUILTIN,
    MODE_TYPE,
    MODE_CONSTANT,
    MODE_VARIABLE, // addressable
    MODE_MAP_ELEMENT,
    MODE_VALUE,
} Mode;

struct Expr {
    ExprKind kind;
    Mode mode;
    Span span;
    Pos pos; // the operator or bracket, which gives a run-time error its line
    int depth;
    Expr *x, *y;
    Exprs list;
    Name name;
    union {
        Object *object;       // name
        Func *func;           // func
        Selection *selection; // selector
        Op op;                // unary, binary
        struct Variable *variable;
        struct Function *function;
        Builtin builtin;
        ChanDir dir;
        int64_t index; // which field, element or result; a slice literal's length
    };
    bool parenthesized, is_checked;
    bool has_dots;       // f(x...)
    bool declares;       // a name that this occurrence declares
    const char *on_heap; // why, if what it allocates is on the heap
    Type *type;          // a tuple only under EXPR_RESULT, or as a statement
    Const *value;
    void *back_end;
};

#define STMT_KINDS(X)                                                                              \
    X(STMT_EMPTY, "empty")                                                                         \
    X(STMT_EXPR, "expr")     /* x */                                                               \
    X(STMT_SEND, "send")     /* x <- rhs */                                                        \
    X(STMT_ASSIGN, "assign") /* lhs = rhs; also := and, once checked, var (rhs may be empty) */    \
    X(STMT_UPDATE, "update") /* lhs op= rhs; also ++ and -- */                                     \
    X(STMT_GO, "go")         /* go x */                                                            \
    X(STMT_DEFER, "defer")   /* defer x */                                                         \
    X(STMT_RETURN, "return") /* return rhs */                                                      \
    X(STMT_BREAK, "break")                                                                         \
    X(STMT_CONTINUE, "continue")                                                                   \
    X(STMT_GOTO, "goto")                                                                           \
    X(STMT_FALLTHROUGH, "fallthrough")                                                             \
    X(STMT_LABEL, "label")             /* name: next */                                            \
    X(STMT_BLOCK, "block")             /* { body } */                                              \
    X(STMT_IF, "if")                   /* if init; x { body } else next */                         \
    X(STMT_FOR, "for")                 /* for init; x; next { body } */                            \
    X(STMT_RANGE, "range")             /* for lhs = range x { body } */                            \
    X(STMT_SWITCH, "switch")           /* switch init; x { body }; once checked, each case is a */ \
                                       /* condition, and next has put the tag in a variable */     \
    X(STMT_TYPE_SWITCH, "type-switch") /* switch init; x.(type) { body } */                        \
    X(STMT_SELECT, "select")           /* select { body } */                                       \
    X(STMT_CASE, "case")               /* case rhs: body; in a select, case init: body */          \
    X(STMT_GROUP, "group")             /* the declarations in body */                              \
    X(STMT_IMPORT, "import")           /* import lhs x */                                          \
    X(STMT_CONST, "const")             /* const lhs x = rhs */                                     \
    X(STMT_VAR, "var")                 /* var lhs x = rhs */                                       \
    X(STMT_TYPE, "type")               /* type lhs[rhs] x */                                       \
    X(STMT_FUNC, "func")               /* x, a func expression with a name */
typedef enum { STMT_KINDS(AS_ENUM) } StmtKind;

struct Stmt {
    StmtKind kind;
    Span span;
    Stmt *init, *next;
    Exprs lhs, rhs;
    Expr *x;
    Stmts body;
    Expr *label; // the name in a label, break, continue or goto; the variable of a type switch
    union {
        Op op;          // update
        Stmt *target;   // break, continue, goto
        Object *object; // a type switch's variable, in one case
        int iota;       // const
    };
    bool defines;  // :=
    bool is_alias; // type A = B
    bool is_step;  // ++ or --
    bool is_left;  // some break leaves this statement
    bool is_goto_target;
    void *back_end;
};

// A comment such as "//golet:mcall chansend" above a function.
typedef struct Directive {
    Name name, argument;
    struct Directive *next;
} Directive;

// A function declaration or literal.
struct Func {
    Expr *receiver_syntax, *type_params_syntax, *signature; // fields, fields, a func type
    Stmt *body;                                             // a block, or NULL
    Directive *directives;
    Span span;

    Object *object; // NULL for a literal
    Type *type;
    Object *receiver;
    Objects params, results; // unnamed ones too
    Scope *scope;
    Stmts defers;
    bool is_checked, uses_recover;
};

typedef enum {
    OBJECT_CONST,
    OBJECT_VAR,
    OBJECT_FUNC,
    OBJECT_TYPE,
    OBJECT_PACKAGE,
    OBJECT_BUILTIN,
    OBJECT_NIL,
} ObjectKind;

// What a name stands for.
struct Object {
    ObjectKind kind;
    Name name;
    Span span;
    Package *package;
    Type *type;
    bool is_global, is_used, is_resolving;
    bool is_assigned; // by some function
    union {
        Const *value;
        Package *imported;
        Builtin builtin;
        Func *func; // use checked_func
    };

    // How to find its type on demand.
    Stmt *declaration;
    Scope *scope;
    Objects references; // the globals that its declaration mentions

    Types type_params; // of a generic function, type or alias, or a method's receiver
    int outer_params;  // a type in a generic function starts with that function's
    int local_number;  // which of the package's local types this is, from 1
    Object *origin;    // of an instance of a generic function; of a receiver's type parameter
    Types type_args;
    Type *receiver;  // of a method: T or *T
    Objects methods; // of a named type
    void *back_end;
};

struct Scope {
    Scope *outer;
    Map names;
    Objects objects; // in the order of declaration
};

struct Package {
    Name path, name;
    Span span; // its name in the first file
    bool is_library, is_loading, uses_unsafe, starts_goroutines;
    bool is_under_test; // if it is a main package, it can be imported and needs no func main
    Scope *scope;
    Objects objects;   // all at the top level, with methods and blank ones
    Objects inits;     // its init functions
    Func *initialiser; // assigns the package's variables, in the order that the spec gives
    LIST(Scope *) file_scopes;
    LIST(Package *) imports;
    int local_types; // how many have been met
};

// Calls the visitors, either of which may be NULL, for each child that runs: not for types.
typedef struct {
    void (*expr)(Expr *e, void *context);
    void (*stmt)(Stmt *s, void *context);
    void *context;
} Visitor;
void visit_expr_children(Expr *e, const Visitor *v); // not a function literal's body
void visit_stmt_children(Stmt *s, const Visitor *v);

bool is_blank(const Expr *e);
Name func_directive(const Func *func, const char *name); // its argument, "" if none; NULL if absent
void dump_stmt(FILE *out, Stmt *s, int indent);

#endif
