// checker.h: the type checker's parts, as they see each other.
//
// A checked Expr is its own operand: its mode, type and value say what it turned out to be. After
// an error its mode is MODE_INVALID, and whatever meets an invalid operand or type keeps quiet.
#ifndef GOLET_LANG_CHECKER_H
#define GOLET_LANG_CHECKER_H

#include "lang/check.h"
#include "lang/syntax/syntax.h"

// Where the checker is. A declaration that is checked on demand gets a Checker of its own.
typedef struct {
    Package *package;
    Scope *scope;
    Object *declaration; // the global being checked, which collects references
    Func *func;
    Types type_params; // of the function around us
    Const *iota;
    bool saw_call; // or a receive: either keeps len from being constant
} Checker;

#define INVALID basic_type(TYPE_INVALID)

// ---- Names (scope.c, universe.c, hints.c)

Scope *universe(void);
Package *unsafe_package(void);
Scope *new_scope(Scope *outer);
Object *scope_find(const Scope *scope, Name name); // there, or further out
Object *new_object(const Checker *c, ObjectKind kind, Expr *name, Type *type);
void declare(Scope *scope, Object *object);
void report_unused_variables(const Scope *scope);
void use_names(Checker *c, Expr *e); // in a part that an error left unchecked
Expr *new_temporary(const Checker *c, Span span, Type *type);
Expr *use_of(Object *variable, Span span);

void hint_undefined(const Checker *c, Name name);
void hint_missing_member(Type *t, Name name);
void hint_missing_export(const Package *package, Name name);
void hint_mismatch(Type *have, Type *want);

// ---- Declarations (collect.c, declaration.c, cycles.c, init_order.c)

Package *import_package(Package *importer, const char *path, Span span); // NULL after an error
void collect_declarations(Package *package, FileSyntax *files, int count);
Checker checker_for(Object *object);
Expr *copy_syntax(const Expr *e);
void check_const_spec(Checker *c, Object *constant, Stmt *spec, int index);
void check_init_counts(const Stmt *spec);
void check_local_type(Checker *c, Stmt *spec);
void check_signature(Checker *c, Func *func);
void order_initialisation(Package *package);

void enter_declaration(Object *object);
void leave_declaration(void);
bool is_needed_by_value(const Object *type); // since it was entered
void report_cycle_from(const Object *entered);
void report_cycle(Objects cycle, int first);

// ---- Types (type_expr.c, interface.c, later.c)

Type *check_type(Checker *c, Expr *e); // one that a variable can have
Type *check_type_or_constraint(Checker *c, Expr *e);
Type *check_type_literal(Checker *c, Expr *e);
Type *check_func_type(Checker *c, Expr *e, Func *func); // func, if any, gets the variables
Type *check_interface(Checker *c, Expr *e);
Type *check_constraint(Checker *c, Expr *e);
Types declare_type_params(Checker *c, Exprs names);
void constrain(Type *param, Type *bound);
void check_type_params(Checker *c, Object *generic, Exprs fields);
void instantiate_type(Checker *c, Expr *e);

// Rules that look into types, and so must wait until no type is half made.
typedef void Rule(Span span, Type *t);
void check_later(const Checker *c, Rule *rule, Span span, Type *t);
void check_type_args_later(const Checker *c, Span span, Types params, Types args, Exprs written);
void run_later_checks(void);
void check_instantiation_cycles(void);
Rule must_be_map_key, must_be_value_type, must_be_embeddable, must_be_finite, must_fit_in_memory;

// ---- Expressions (expr.c, selector.c, index.c, operator.c, composite.c, call.c, builtin.c)

void check_any(Checker *c, Expr *e, Type *hint); // also a type, a tuple or a generic function
bool check_value(Checker *c, Expr *e);
bool must_be_value(Expr *e);                // one value, which may be a generic function
bool must_be_instance(Checker *c, Expr *e); // and not a generic function
bool invalid(Expr *e);
bool operand_error(Expr *e, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void yields(Expr *e, Mode mode, Type *type);
const char *operand_string(const Expr *e);
void check_object_use(Checker *c, Expr *e, Object *object);
bool is_generic_func(const Expr *e);
bool is_constant(const Expr *e);
const char *why_impossible(Type *interface, Type *t); // NULL if an interface value may be a t
Type *channel_for(Expr *channel, ChanDir use);        // NULL after an error

void check_selector(Checker *c, Expr *e);
void check_index(Checker *c, Expr *e);
void check_slice(Checker *c, Expr *e);
int64_t check_index_value(Checker *c, Expr *e, int64_t limit); // -1 unless a valid constant
bool is_bytes(Type *t);
void check_unary(Checker *c, Expr *e);
void check_binary(Checker *c, Expr *e);
void apply_binary(Expr *e); // to operands that are checked
bool match_operands(Expr *x, Expr *y);
void check_composite(Checker *c, Expr *e, Type *hint);
bool is_repeated_constant(Map *seen, const Expr *e);
void check_call(Checker *c, Expr *e);
Exprs check_values(Checker *c, Exprs list); // spreads a lone tuple
void check_builtin(Checker *c, Expr *e);

// ---- Assignability and conversions (assignable.c, convert.c, infer.c)

bool set_type(Expr *e, Type *t); // of an untyped value; false, in silence, if it cannot be a t
bool settle(Expr *e);            // gives an untyped value its default type
bool is_assignable(Type *from, Type *to);
bool assign_to(Checker *c, Expr *e, Type *t, const char *context); // t NULL: its default type
bool report_shifted_operand(Expr *e, Type *t); // true if that is why e cannot be a t
void wrap_conversion(Expr *e, Type *t);
void check_conversion(Checker *c, Expr *e);

// Instantiates `function`, if generic, and each generic function among the arguments.
bool infer_call(Checker *c, Expr *function, Types params, Exprs args, Span span);

// ---- Statements (stmt.c, assignment.c, switch.c, range.c, flow.c)

void check_body(Checker *c, Func *func);
void check_stmt(Checker *c, Stmt *s);
void check_block(Checker *c, Stmts body);
void open_scope(Checker *c);
void close_scope(Checker *c);
void check_condition(Checker *c, Expr *e, const char *where);
void check_assignment(Checker *c, Stmt *s);
void check_update(Checker *c, Stmt *s);
void check_var_spec(Checker *c, Stmt *spec); // each name already has its Object
void check_return(Checker *c, Stmt *s);
void check_switch(Checker *c, Stmt *s);
void check_type_switch(Checker *c, Stmt *s);
void check_select(Checker *c, Stmt *s);
void check_range(Checker *c, Stmt *s);
void check_jumps(Func *func);
bool is_terminating(const Stmt *s);

#endif
