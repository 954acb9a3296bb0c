// lower.h: the parts of the lowering, which writes LLVM IR for one simplified function at a time.
//
// It is deliberately plain. Every variable starts in memory, every check is written out, and
// LLVM's optimiser removes what it can. Nothing here may rely on undefined behaviour.
#ifndef GOLET_COMPILER_LOWER_H
#define GOLET_COMPILER_LOWER_H

#include "compiler/fail.h"
#include "compiler/function.h"
#include "compiler/ir.h"
#include "runtime/abi.h"

typedef struct {
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    Package *library; // the one being compiled, or NULL for a program
    bool optimise;
    bool is_checked;            // for `golet check`
    bool is_concurrent;         // the program starts goroutines
    LIST(Function *) functions; // to be lowered
    Types descriptors;          // to be filled in

    Function *function;
    Block exit, fallthrough;
} Lowering;

extern Lowering lowering;
#define B lowering.builder

#define I64 LLVMInt64Type()
#define PTR ir_pointer_type()

// ---- Values (value.c)

// A value of a small type is "flat": it is handled as its scalars, the leaves. A string is a
// pointer and a length, and a struct has the leaves of its fields. Any other is handled by address.
enum { MAX_LEAVES = 8 };
enum { DATA, LEN, CAP }; // the parts of a string or a slice
enum { TAB, WORD }; // and of an interface, where TAB is an itab, or the type if it has no methods

typedef struct {
    Type *type;
    Value part[MAX_LEAVES];
    bool is_borrowed; // the address is that of a variable, which may yet change
} Val;

// Somewhere in memory.
typedef struct {
    Type *type;
    Value address;
    const char *container; // for alias analysis: a field, an element or a variable; NULL if unknown
    bool is_volatile;
    Span span;          // what the program calls it, if anything
    bool is_unchanging; // part of a closure
} Slot;

typedef struct {
    int64_t offset;
    LLVMTypeRef type;
    const char *kind, *container; // for alias analysis
} Leaf;

typedef struct {
    bool is_flat;
    int count;
    Leaf leaf[MAX_LEAVES];
    LLVMTypeRef memory_type;
} Shape;

Shape *shape_of(Type *t);
bool is_flat(Type *t);
LLVMTypeRef scalar_type(Type *t);
LLVMTypeRef memory_type(Type *t);
Val scalar(Type *t, Value v);
Val zero_value(Type *t);
Val member_of(Val whole, int64_t index); // of a struct or an array
Val owned(Val v);                        // no longer borrowed
Value as_int64(Val integer);

// ---- Memory (memory.c)

Value offset_by(Value address, int64_t bytes);
Value element_address(Value base, Type *elem, Value index);
Slot slot_at(Type *t, Value address);
Slot member_slot(Slot whole, int64_t index);
Slot element_slot(Type *elem, Value base, Value index);
const char *member_container(Type *whole, int64_t index);
bool is_length(const Leaf *leaf); // so never negative
Val load(Slot from);
void store(Slot to, Val v);
void store_zero(Slot to);
Slot temporary(Type *t);       // not zeroed
Slot fresh_temporary(Type *t); // to the optimiser, new memory each time
Slot spill(Val v);
Slot allocate(Type *t, bool on_heap);           // zeroed
Value load_word(Value address);                 // one that never changes
Value allocate_bytes(Value size, Value zeroed); // on the heap; size is not 0
Value array_layout(Type *elem);                 // for newArray in package rt
Value current_g(void);

// ---- For `golet check` (instrument.c). In any other build, these do nothing.

void instrument_access(Slot slot, bool is_write);
void instrument_atomic(Value address, Type *t, bool reads, Value writes);
void scheduling_point(void);

// ---- Control flow (flow.c)

Block new_block_named(const char *name);
void continue_in(Block block);   // falls into it
void jump_to(Block block);       // what follows is dead
Block begin_if(Value condition); // returns the block for begin_else or end_if
Block begin_unlikely_if(Value condition);
Block begin_else(Block otherwise);
void panic_if(Value condition, const char *function, Value *args, int count);
void check_not_nil(Value pointer);
Value compare(LLVMIntPredicate predicate, Value x, Value y);
#define end_if continue_in

// ---- Line tables (debug.c, debug_types.c)

void begin_debug_info(void);
void begin_debug_function(Value code, const char *name, Pos pos);
void set_position(Pos pos);
const char *position_text(void);                             // the same, as "file:line"
void describe_variable(const Variable *v, bool is_indirect); // opens a scope for it
LLVMMetadataRef debug_scope(void);
void leave_debug_scopes(LLVMMetadataRef outer);
LLVMMetadataRef debug_type(LLVMDIBuilderRef debug, Type *t);
void end_debug_info(void);

// ---- Functions and calls (module.c, function.c, call.c, dispatch.c, foreign.c)

Signature signature_of(Types params, Types results);
Value declare_function(const char *symbol, Signature signature);
Value code_of(Function *f);
Value begin_function(Value code, const char *name, Pos pos); // returns the closure
void lower_function(Function *f);
const char *local_name(const Variable *v); // in the IR, with its line
Slot variable_slot(Variable *v);
void declare_variable(Variable *v); // zeroed
Val lower_closure(Expr *literal);
Value function_value(Function *f); // with nothing captured

void add_argument(Values *args, Val v);
Val *unpack_results(Value packed, Types results);
Value build_call(LLVMTypeRef result, Value code, Value *args, unsigned count);
Val *call_code(Value code, Value closure, Types results, Values args);
Val *call_function(Function *f, Values args);
Val *call_rt(const char *name, Value *args, int count);
Val *call_rt_generic(const char *name, Type *map, Values args);
Val *lower_call(Expr *e);
Value load_method(Value itab, int64_t index);
Value dispatcher_for(Type *interface, int64_t method); // it takes the itab in place of a closure
void define_dispatchers(void);
void note_itab(Type *interface, Value itab);
Val *call_foreign(Function *f, Values args);
Value call_runtime(const char *stub, const char *function, LLVMTypeRef result, Value *args,
                   int count);
Value call_memcmp(Value p, Value q, Value size);

// ---- Expressions (expr.c, operator.c, compare.c, convert.c, interface.c, index.c, composite.c,
// builtin.c, chan.c)

void hoist(Expr *e);
Val lower_expr(Expr *e); // once hoisted
Val evaluate(Expr *e);   // hoists, then lowers
Val *lower_values(Expr *e);
Slot lower_slot(Expr *e);
Val *pair_of(Val value, Value ok);

Val lower_unary(Expr *e);
Val lower_binary(Expr *e);
Val apply_operator(Op op, Val x, Val y);
Value lower_comparison(Expr *e);
Value compare_values(Op op, Val x, Val y);
Value hash_of(Val key, Value seed);
Val lower_conversion(Expr *e);
Val lower_transient(Expr *e); // for a value that is only looked at: string(bytes) makes no copy

Val to_interface(Val v, Type *interface, bool on_heap);
Val from_word(Type *t, Value word);
Value dynamic_type(Val interface);
Val *try_assertion(Val interface, Type *t); // the value, or its zero, and whether it held
Val *lower_assertion(Expr *e);

Slot index_slot(Expr *e);
Val *lower_map_index(Expr *e);
Slot map_insert(Val map, Val key);
Val lower_slice(Expr *e);
Val lower_composite(Expr *e);
void pin_elements(Expr *e); // evaluates them now, for build_composite to store later
void build_composite(Slot zeroed, Expr *e);
Val make_map(Type *t, Value hint);
Val lower_builtin(Expr *e);
Val lower_print(const Expr *e, const Val *args);

Val *receive(Val channel);
void lower_send(Stmt *s);
void lower_select(Stmt *s);

// ---- Statements (stmt.c, assign.c, range.c)

typedef struct {
    Block leave, again; // for break and continue; a label uses the first
} Targets;

Targets *targets_of(Stmt *s);
void lower_stmt(Stmt *s);
void lower_body(Stmts body);
void assign(Expr *target, Val v);
void lower_assignment(Stmt *s);
void lower_update(Stmt *s);
void lower_range(Stmt *s);

// ---- Static data (descriptor.c, static.c)

Value add_global(const char *name, LLVMTypeRef type, LLVMLinkage linkage, bool is_constant);
Value static_data(Value contents, bool is_constant);
Value descriptor_of(Type *t);
void fill_descriptor(Type *t);
Value itab_of(Type *t, Type *interface); // the descriptor, if the interface has no methods
Value lock_layout(Type *t);              // for this position alone; NULL unless t holds a lock
Value layout_of(Type *t);                // nil for a type of size 0
bool is_blank_member(Type *t, int64_t i);
bool is_plain(Type *t);
Value global_address(Object *variable);
Val constant_value(Type *t, const Const *value);
Value string_bytes(const Const *text);
Value static_string(const char *text);
bool is_static(const Expr *e);
Value static_value(const Expr *e);

#endif
