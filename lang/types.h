// types.h: Go's types.
//
// Identical types are one object, so they compare with ==. Aliases are gone.
// A named type finds its underlying type on demand, which lets types refer to each other in any
// order, and lets a program import a package without paying for the types that it does not use.
#ifndef GOLET_LANG_TYPES_H
#define GOLET_LANG_TYPES_H

#include "lang/source.h"

typedef struct Type Type;
typedef struct Object Object;
typedef struct Package Package;
typedef LIST(Type *) Types;
typedef LIST(Object *) Objects;

enum {
    IS_BOOLEAN = 1,
    IS_INTEGER = 2,
    IS_UNSIGNED = 4,
    IS_FLOAT = 8,
    IS_STRING = 16,
    IS_UNTYPED = 32,
    IS_NUMERIC = IS_INTEGER | IS_FLOAT,
    IS_ORDERED = IS_NUMERIC | IS_STRING,
    IS_CONSTANT = IS_ORDERED | IS_BOOLEAN,
};

// Kind, name, size and traits. The untyped numbers are in the order in which they widen.
#define BASIC_TYPES(X)                                                                             \
    X(TYPE_INVALID, "invalid type", 0, 0)                                                          \
    X(TYPE_BOOL, "bool", 1, IS_BOOLEAN)                                                            \
    X(TYPE_INT, "int", 8, IS_INTEGER)                                                              \
    X(TYPE_INT8, "int8", 1, IS_INTEGER)                                                            \
    X(TYPE_INT16, "int16", 2, IS_INTEGER)                                                          \
    X(TYPE_INT32, "int32", 4, IS_INTEGER)                                                          \
    X(TYPE_INT64, "int64", 8, IS_INTEGER)                                                          \
    X(TYPE_UINT, "uint", 8, IS_INTEGER | IS_UNSIGNED)                                              \
    X(TYPE_UINT8, "uint8", 1, IS_INTEGER | IS_UNSIGNED)                                            \
    X(TYPE_UINT16, "uint16", 2, IS_INTEGER | IS_UNSIGNED)                                          \
    X(TYPE_UINT32, "uint32", 4, IS_INTEGER | IS_UNSIGNED)                                          \
    X(TYPE_UINT64, "uint64", 8, IS_INTEGER | IS_UNSIGNED)                                          \
    X(TYPE_UINTPTR, "uintptr", 8, IS_INTEGER | IS_UNSIGNED)                                        \
    X(TYPE_FLOAT32, "float32", 4, IS_FLOAT)                                                        \
    X(TYPE_FLOAT64, "float64", 8, IS_FLOAT)                                                        \
    X(TYPE_STRING, "string", 16, IS_STRING)                                                        \
    X(TYPE_UNSAFE_POINTER, "unsafe.Pointer", 8, 0)                                                 \
    X(TYPE_UNTYPED_BOOL, "untyped bool", 0, IS_UNTYPED | IS_BOOLEAN)                               \
    X(TYPE_UNTYPED_INT, "untyped int", 0, IS_UNTYPED | IS_INTEGER)                                 \
    X(TYPE_UNTYPED_RUNE, "untyped rune", 0, IS_UNTYPED | IS_INTEGER)                               \
    X(TYPE_UNTYPED_FLOAT, "untyped float", 0, IS_UNTYPED | IS_FLOAT)                               \
    X(TYPE_UNTYPED_STRING, "untyped string", 0, IS_UNTYPED | IS_STRING)                            \
    X(TYPE_UNTYPED_NIL, "untyped nil", 0, IS_UNTYPED)

#define AS_KIND(kind, ...) kind,
typedef enum {
    BASIC_TYPES(AS_KIND) TYPE_POINTER,
    TYPE_SLICE,
    TYPE_ARRAY,
    TYPE_MAP,
    TYPE_CHAN,
    TYPE_FUNC,
    TYPE_STRUCT,
    TYPE_INTERFACE,
    TYPE_TUPLE,
    TYPE_NAMED,
    TYPE_PARAM,
} TypeKind;

typedef enum { CHAN_BOTH, CHAN_SEND_ONLY, CHAN_RECV_ONLY } ChanDir;

// A struct's field, or an interface's method.
typedef struct {
    Name name;
    Package *package; // NULL if the name is exported
    Type *type;
    Name tag; // in quotes
    bool embedded;
} Field;
typedef LIST(Field) Fields;

// T or ~T, in a constraint.
typedef struct {
    Type *type;
    bool tilde;
} Term;
typedef LIST(Term) Terms;

struct Type {
    TypeKind kind;
    union {
        struct { // pointer, slice, array, map, chan
            Type *elem, *key;
            int64_t length;
            ChanDir dir;
        };
        struct { // func; a tuple has only results
            Types params, results;
            bool variadic; // the last parameter is then a slice
        };
        struct {           // struct, interface
            Fields fields; // an interface's methods, embedded ones too, sorted
            Terms terms;   // if restricted, the only types in the interface's set
            bool restricted, comparable;
        };
        struct { // named type, type parameter
            Object *object;
            Type *underlying; // of a type parameter, its constraint
            Type *origin;     // itself, unless this is an instance of a generic type
            Types args;       // an origin's are its own type parameters
        };
    };
    bool is_open;          // it mentions a type parameter
    bool has_invalid_part; // only a tuple may; any other such type is itself the invalid type
    bool visiting;         // for walks that must notice a cycle
    bool is_finite, is_known_comparable; // what such walks have found
    int depth, parts;                    // of the type as it is written out
    struct Sizes *sizes;
    void *back_end;
};

// ---- Making types (types.c)

// Aliases and generics can double a type again and again. Ends the process if t has gone too far.
void limit_type(Type *t, Span span);

Type *basic_type(TypeKind kind);
Type *pointer_to(Type *elem);
Type *slice_of(Type *elem);
Type *array_of(Type *elem, int64_t length);
Type *map_of(Type *key, Type *elem);
Type *chan_of(Type *elem, ChanDir dir);
Type *func_type(Types params, Types results, bool variadic);
Type *tuple_of(Types members);
Type *struct_of(Fields fields);
Type *interface_of(Fields methods, Terms terms, bool restricted, bool comparable);
Type *any_type(void);
Type *new_named_type(TypeKind kind, Object *object); // or type parameter
Types types_of(Type *first);
Type *instance_of(Type *origin, Types args);
Type *substitute(Type *t, Types params, Types args);
Types substitute_all(Types list, Types params, Types args);
Type *without_tags(Type *t);
bool mentions(Type *t, Type *param);
int compare_names(Name a, const Package *in_a, Name b, const Package *in_b); // the order of methods

// ---- Asking about types (predicates.c)

Type *underlying(Type *t);        // a type parameter's is itself
TypeKind kind_of(Type *t);        // of the underlying type
Type *constraint_of(Type *param); // an interface

// Whether t, or each type that the type parameter t stands for, has one of the traits.
bool type_is(Type *t, int traits);
bool is_interface(Type *t);
bool is_comparable(Type *t);
bool is_strictly_comparable(Type *t);
bool has_nil(Type *t);
bool has_name(Type *t);
Type *default_type(Type *t);

// The underlying types that t may have: one, or those of a type parameter's terms, if it has any.
Types possible_types(Type *t);
Type *core_type(Type *t); // the one such type; the invalid type if there is no one
bool term_includes(Term term, Type *t);

// Each returns NULL if so, and otherwise the reason why not, or "" if that is plain.
const char *why_not_implements(Type *t, Type *interface);
const char *why_not_satisfies(Type *t, Type *constraint);

// ---- Fields and methods (lookup.c)

typedef enum { SELECT_NONE, SELECT_AMBIGUOUS, SELECT_FIELD, SELECT_METHOD } SelectionKind;

typedef struct {
    SelectionKind kind;
    Name name;
    Package *package;   // NULL if the name is exported
    LIST(int) path;     // the fields passed on the way, and the selected one
    Type *type;         // the field's, or the method's without its receiver
    Object *method;     // NULL for an interface's method
    bool indirect;      // a pointer is followed on the way
    bool needs_address; // the method has a pointer receiver, and no pointer is followed
} Selection;
typedef LIST(Selection *) Selections;

bool is_exported(Name name);
Package *name_package(Name name, Package *declared_in); // NULL if exported
Selection *lookup_member(Type *t, Name name, Package *from);
Selections method_set(Type *t);                              // sorted as an interface's methods are
int field_index(Type *t, Name name, const Package *package); // -1 if absent

// ---- Sizes, as Go has them on a 64-bit machine (sizes.c)

#define MAX_TYPE_SIZE ((int64_t)1 << 50) // a larger size is reported as this one
int64_t size_of(Type *t);
int64_t align_of(Type *t);
int64_t offset_of(Type *t, int field);
bool has_pointers(Type *t);

// ---- Names (type_string.c)

typedef enum {
    FOR_MESSAGE, // as the compiler's errors have it
    FOR_REFLECT, // as %T has it
    FOR_LINKER,  // different for different types
} TypeStyle;
const char *styled_type(Type *t, TypeStyle style);
const char *styled_type_args(Types args, TypeStyle style); // "[int,string]", or ""
const char *type_string(Type *t);                          // FOR_MESSAGE
const char *kind_name(Type *t); // "slice", "struct" and so on, or the underlying basic type

#endif
