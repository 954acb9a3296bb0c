// instrument.c: the calls that a build for `golet check` adds. They are opaque, and come before the
// optimiser, so it keeps every access that the program makes, in order.
#include <string.h>

#include "compiler/lower/lower.h"

// These say for themselves what they do, through package internal/race.
static bool is_self_describing(const Package *package) {
    static const char *const paths[] = {"internal/rt", "internal/poll", "sync", "sync/atomic"};
    for (int i = 0; i < COUNT(paths); i++) {
        if (strcmp(package->path, paths[i]) == 0)
            return true;
    }
    return false;
}

static bool is_private(Value address) {
    while (LLVMIsAGetElementPtrInst(address))
        address = LLVMGetOperand(address, 0);
    return LLVMIsAAllocaInst(address);
}

void instrument_access(Slot slot, bool is_write) {
    Package *package = lowering.function->package;
    if (!lowering.is_checked || slot.is_unchanging || size_of(slot.type) == 0 ||
        is_private(slot.address) || is_self_describing(package))
        return;
    const char *name = slot.span.start && !package->is_library ? span_text(slot.span) : NULL;
    call_runtime("golet_ccall", "raceaccess", LLVMVoidType(),
                 ARGS(slot.address, ir_int(size_of(slot.type)), ir_bool(is_write),
                      name ? string_bytes(const_string(name, strlen(name) + 1)) : ir_null()));
}

// The atomics of package rt are no part of the program's order.
static bool is_synchronisation_checked(void) {
    return lowering.is_checked && lowering.function->package != support("Type")->package;
}

void scheduling_point(void) {
    if (is_synchronisation_checked())
        call_runtime("golet_mcall", "checkpoint", LLVMVoidType(), NULL, 0);
}

void instrument_atomic(Value address, Type *t, bool reads, Value writes) {
    if (is_synchronisation_checked())
        call_runtime("golet_ccall", "raceatomic", LLVMVoidType(),
                     ARGS(address, ir_int(size_of(t)), ir_bool(reads), writes));
}
