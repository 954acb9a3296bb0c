// notes.c: reads the finished IR, and then the program's functions, for what is worth a note.
#include <stdlib.h>
#include <string.h>

#include <llvm-c/DebugInfo.h>

#include "compiler/explain/explain.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/module.h"
#include "compiler/passes/passes.h"

static Notes notes;
static Map frame_sizes; // by symbol

// What the finished code does at one line of the program.
typedef struct {
    bool has_poll, allocates;
    const char *checking_callee;
} LineFacts;

// ---- Frame sizes. LLVM tells them only in a warning that a frame is over its limit.

static void on_diagnostic(LLVMDiagnosticInfoRef info, void *unused) {
    (void)unused;
    char *text = LLVMGetDiagInfoDescription(info);
    const char *size = strstr(text, "stack frame size ("), *name = strstr(text, "in function '");
    if (size && name) {
        name += strlen("in function '");
        map_put(&frame_sizes, intern_key(name, strrchr(name, '\'') - name),
                (void *)strtol(strchr(size, '(') + 1, NULL, 10));
    }
    LLVMDisposeMessage(text);
}

void ask_for_frame_sizes(LLVMModuleRef module) {
    LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), on_diagnostic, NULL);
    FOR_FUNCTIONS(function, module)
        ir_add_string_attribute(function, "warn-stack-size", "0");
}

// ---- Places

static Source *source_named(LLVMMetadataRef scope) {
    unsigned length;
    const char *path = LLVMDIFileGetFilename(LLVMDIScopeGetFile(scope), &length);
    FOR_EACH(source, all_sources) {
        if (source->back_end == LLVMDIScopeGetFile(scope) && length > 0 && *path == '/')
            return source;
    }
    return NULL;
}

// Code that was inlined from the library counts as the line that called it.
static LLVMMetadataRef own_location(LLVMMetadataRef location) {
    while (location && !source_named(LLVMDILocationGetScope(location)))
        location = LLVMDILocationGetInlinedAt(location);
    return location;
}

static Place place_at(LLVMMetadataRef location) {
    return (Place){source_named(LLVMDILocationGetScope(location)),
                   (int)LLVMDILocationGetLine(location)};
}

static LineFacts *facts_at(Place place) {
    static Map facts;
    const void *key = &place.source->line_starts.at[place.line - 1];
    if (!map_get(&facts, key))
        map_put(&facts, key, arena_alloc(sizeof(LineFacts)));
    return map_get(&facts, key);
}

static Note *add_note(NoteKind kind, Place place, Value function, const char *subject,
                      const char *text) {
    PUSH(notes, ((Note){kind, place.source, place.line, function ? ir_name(function) : NULL,
                        subject, text}));
    return &LAST(notes);
}

// ---- The finished IR

static const char *describe_entry(const char *name) {
    static const char *const entries[][2] = {
        {"newproc", "go"},          {"chansend", "the send"},  {"chanrecv", "the receive"},
        {"selectgo", "the select"}, {"closechan", "close"},    {"makechan", "make"},
        {"gosched", "Gosched"},     {"timesleep", "the sleep"}};
    for (int i = 0; i < COUNT(entries); i++) {
        if (strcmp(name, entries[i][0]) == 0)
            return entries[i][1];
    }
    return NULL;
}

static void note_call(Value function, Value call) {
    LLVMMetadataRef location = own_location(LLVMInstructionGetDebugLoc(call));
    Value callee = LLVMGetCalledValue(call);
    if (!location || LLVMDILocationGetLine(location) == 0) // merged from several lines
        location = NULL;
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    Place place = location ? place_at(location)
                           : (Place){source_named(scope), (int)LLVMDISubprogramGetLine(scope)};
    if (!place.source)
        return;
    bool is_inlined = location && location != LLVMInstructionGetDebugLoc(call);
    if (strcmp(ir_name(callee), "golet_preempt") == 0) {
        facts_at(place)->has_poll = true;
        add_note(NOTE_SAFE_POINT, place, function, "loop",
                 is_inlined ? "safe point: a poll, in a loop of the library that is inlined here"
                            : "safe point: a poll, each time round the loop");
    } else if (strcmp(ir_name(callee), "golet_mcall") == 0) {
        const char *entry = ir_name(LLVMGetOperand(call, 0)), *what = describe_entry(entry);
        facts_at(place)->allocates |= !what && strncmp(entry, "new", 3) == 0;
        if (what && is_inlined)
            what = "the library's code, inlined here,";
        if (what)
            add_note(
                NOTE_RUNTIME_CALL, place, function, entry,
                arena_printf("%s calls %s in the runtime, which is a safe point", what, entry));
    } else if (LLVMIsAFunction(callee) && has_prologue_check(callee)) {
        for (; location; location = own_location(LLVMDILocationGetInlinedAt(location)))
            facts_at(place_at(location))->checking_callee = ir_name(callee);
    }
}

static void note_machine_function(Value function, Place place) {
    const char *data = ir_string_attribute(function, DATA_FRAME_ATTRIBUTE),
               *name = ir_name(function);
    int64_t call_frame = (intptr_t)map_get(&frame_sizes, intern(name)),
            data_frame = data ? strtol(data, NULL, 10) : 0;
    Note *note = add_note(NOTE_FUNCTION, place, function, name,
                          arena_printf("%s: %ld bytes on the call stack, %ld on the data stack",
                                       name, call_frame, data_frame));
    note->call_frame = call_frame;
    note->data_frame = data_frame;
    if (has_prologue_check(function))
        add_note(NOTE_SAFE_POINT, place, function, "prologue",
                 "safe point: the prologue checks the stack, and for a request to stop");
    else
        add_note(NOTE_NO_SAFE_POINT, place, function, "prologue",
                 "no safe point on entry: it is short and calls nothing, so it fits in the stack's "
                 "slack");
}

// ---- The program's functions

static Map on_data_stack; // each local's IR name, to its machine function

static void read_data_frame(Value function) {
    char *list = (char *)ir_string_attribute(function, DATA_FRAME_ATTRIBUTE);
    for (char *name; (name = strsep(&list, " "));) {
        char *line = strchr(name, '.'); // inlining adds to the end of a name
        if (line)
            map_put(&on_data_stack,
                    intern_key(name, line + 1 + strspn(line + 1, "0123456789") - name), function);
    }
}

static void note_heap(Place place, const char *subject, const char *reached_from) {
    if (!reached_from)
        return;
    if (strcmp(reached_from, TOO_LARGE) == 0)
        add_note(NOTE_HEAP, place, NULL, subject,
                 arena_printf("%s is on the heap: it is large, or of a size that is not constant",
                              subject));
    else if (facts_at(place)->allocates) // else inlining has shown that it need not be
        add_note(
            NOTE_HEAP, place, NULL, subject,
            arena_printf("%s is on the heap: it can be reached from %s", subject, reached_from));
}

static void note_variable(const Variable *v) {
    if (!v->pos)
        return; // the compiler's own
    Place place = place_of(v->pos);
    Value function = map_get(&on_data_stack, intern(local_name(v)));
    note_heap(place, v->name, v->on_heap);
    if (function && !v->on_heap)
        add_note(NOTE_DATA_STACK, place, function, v->name,
                 arena_printf("%s is on the data stack: %s", v->name,
                              !lowering.optimise ? "without optimisation, every local is"
                              : v->is_addressed  ? "its address is needed, but does not outlive it"
                              : is_flat(v->type) && kind_of(v->type) != TYPE_ARRAY
                                  ? "a closure refers to it, but does not outlive it"
                                  : "it is indexed, or too large for registers"));
}

static void note_in_stmt(Stmt *s, void *last_line);

static void note_in_expr(Expr *e, void *last_line) {
    Place place = place_of(e->span.start);
    if (e->kind == EXPR_LOCAL && e->declares)
        note_variable(e->variable);
    else
        note_heap(place,
                  e->kind == EXPR_FUNC ? "the closure"
                  : e->kind == EXPR_CONVERT
                      ? arena_printf("the copy of %s in an interface", span_text(e->span))
                      : span_text(e->span),
                  e->on_heap);
    visit_expr_children(e, &(Visitor){note_in_expr, note_in_stmt, last_line});
}

static void note_loop(Place first, int last_line) {
    const char *callee = NULL;
    bool is_inner_polled = false;
    for (Place place = first; place.line <= last_line; place.line++) {
        callee = callee ? callee : facts_at(place)->checking_callee;
        is_inner_polled |= facts_at(place)->has_poll;
    }
    if (!facts_at(first)->has_poll)
        add_note(
            NOTE_NO_SAFE_POINT, first, NULL, "loop",
            callee ? arena_printf("no poll: each round calls %s, whose prologue checks", callee)
            : is_inner_polled ? "no poll at this line: the one below serves"
                              : "no poll: the optimiser has unrolled this loop, or removed it");
}

static void note_in_stmt(Stmt *s, void *last_line) {
    Place place = place_of(s->span.start);
    int *last = last_line, outer_last = *last;
    *last = place.line;
    visit_stmt_children(s, &(Visitor){note_in_expr, note_in_stmt, last});
    if (s->kind == STMT_FOR || s->kind == STMT_RANGE)
        note_loop(place, *last);
    *last = outer_last > *last ? outer_last : *last;
}

static void note_source_function(LLVMModuleRef module, Function *f) {
    if (!f->is_wrapper && !LLVMGetNamedFunction(module, f->symbol))
        add_note(
            NOTE_NO_SAFE_POINT, place_of(f->span.start), NULL, "prologue",
            arena_printf(
                "%s is inlined wherever it is called, so it has no frame or prologue of its own",
                f->name));
    FOR_EACH(v, f->params)
        note_variable(v);
    FOR_EACH(v, f->results)
        note_variable(v);
    note_in_stmt(f->body, &(int){0});
}

static void note_unused_functions(const Package *package) {
    FOR_EACH(object, package->objects) {
        if (object->kind == OBJECT_FUNC && object->type_params.count == 0 &&
            !function_of(object)->code)
            add_note(NOTE_NO_SAFE_POINT, place_of(object->span.start), NULL, "prologue",
                     arena_printf("%s is never called, so it is not compiled", object->name));
    }
}

Notes take_notes(LLVMModuleRef module) {
    FOR_FUNCTIONS(function, module) {
        LLVMMetadataRef scope = LLVMIsDeclaration(function) ? NULL : LLVMGetSubprogram(function);
        if (!scope || strcmp(ir_name(function), "runtime.main") == 0)
            continue;
        if (source_named(scope))
            note_machine_function(
                function, (Place){source_named(scope), (int)LLVMDISubprogramGetLine(scope)});
        read_data_frame(function);
        FOR_BLOCKS(block, function) {
            FOR_INSTRUCTIONS(i, block) {
                if (ir_is_real_call(i))
                    note_call(function, i);
            }
        }
    }
    FOR_EACH(f, lowering.functions) {
        if (!f->package->is_library && f->copy_level == 0)
            note_source_function(module, f);
    }
    FOR_EACH(package, all_packages) {
        if (!package->is_library)
            note_unused_functions(package);
    }
    return notes;
}
