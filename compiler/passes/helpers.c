// helpers.c: the fast paths that generated code runs without entering the runtime, as
// runtime/abi.h describes them. Each is inlined at every call.
//
// Accesses to the state of a G or P are volatile, since the runtime changes it at safe points.
#include <string.h>

#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>

#include "compiler/fail.h"
#include "compiler/passes/passes.h"
#include "compiler/target.h"
#include "lang/arena.h"
#include "runtime/abi.h"

#define DEFINE "define linkonce_odr "
#define LOAD_THREAD_LOCAL "call ptr asm sideeffect \"%s\", \"=r\"()"

static const char COMMON[] = "declare void @golet_mcall(ptr nest)\n"
                             "declare void @golet_ccall(ptr nest)\n"
                             "declare preserve_mostcc void @golet_preempt() cold\n"
                             "declare void @moredatastack()\n"
                             "declare void @newobject()\n"
                             "declare void @newbytes()\n"
                             "!0 = !{!\"branch_weights\", i32 1, i32 100000}\n";

static const char *poll(void) {
    return arena_printf(DEFINE "void @" HELPER_POLL "() alwaysinline {\n"
                               "  %%at = inttoptr i64 %d to ptr addrspace(%d)\n"
                               "  %%guard = load volatile i64, ptr addrspace(%d) %%at\n"
                               "  %%asked = icmp eq i64 %%guard, %ld\n"
                               "  br i1 %%asked, label %%preempt, label %%polled, !prof !0\n"
                               "preempt:\n"
                               "  call preserve_mostcc void @golet_preempt()\n"
                               "  br label %%polled\n"
                               "polled:\n"
                               "  ret void\n"
                               "}\n",
                        STACK_GUARD_TLS_OFFSET, TARGET_THREAD_ADDRESS_SPACE,
                        TARGET_THREAD_ADDRESS_SPACE, (long)STACK_PREEMPT);
}

static const char *push_frame(void) {
    _Static_assert(offsetof(GHead, data_top) == 0, "the G's address is that of data_top");
    return arena_printf(
        DEFINE "ptr @" HELPER_PUSH_FRAME "(i64 %%size) alwaysinline {\n"
               "start:\n"
               "  %%g = " LOAD_THREAD_LOCAL "\n"
               "  %%top = load volatile ptr, ptr %%g\n"
               "  %%lo.at = getelementptr i8, ptr %%g, i64 %zu\n"
               "  %%lo = load volatile ptr, ptr %%lo.at\n"
               "  %%stale = icmp ult ptr %%top, %%lo\n"
               "  br i1 %%stale, label %%more, label %%measure, !prof !0\n"
               "measure:\n"
               "  %%end = getelementptr i8, ptr %%top, i64 %%size\n"
               "  %%hi.at = getelementptr i8, ptr %%g, i64 %zu\n"
               "  %%hi = load volatile ptr, ptr %%hi.at\n"
               "  %%full = icmp ugt ptr %%end, %%hi\n"
               "  br i1 %%full, label %%more, label %%pushed, !prof !0\n"
               "more:\n"
               "  %%fresh = call ptr @golet_ccall(ptr nest @moredatastack, i64 %%size)\n"
               "  %%fresh.end = getelementptr i8, ptr %%fresh, i64 %%size\n"
               "  br label %%pushed\n"
               "pushed:\n"
               "  %%base = phi ptr [%%top, %%measure], [%%fresh, %%more]\n"
               "  %%new.top = phi ptr [%%end, %%measure], [%%fresh.end, %%more]\n"
               "  store volatile ptr %%new.top, ptr %%g\n"
               "  ret ptr %%base\n"
               "}\n",
        TARGET_LOAD_THREAD_LOCAL("golet_g"), offsetof(GHead, data_lo), offsetof(GHead, data_hi));
}

static const char *pop_frame(void) {
    return arena_printf(DEFINE "void @" HELPER_POP_FRAME "(ptr %%base) alwaysinline {\n"
                               "  %%g = " LOAD_THREAD_LOCAL "\n"
                               "  store volatile ptr %%base, ptr %%g\n"
                               "  ret void\n"
                               "}\n",
                        TARGET_LOAD_THREAD_LOCAL("golet_g"));
}

// The two allocators differ in how they find the cursor, and in whom they call for more.
static const char *allocator(const char *heading, const char *find_cursor, const char *refill) {
    _Static_assert(offsetof(Cursor, next) == 0, "the cursor's address is that of next");
    return arena_printf(DEFINE "ptr @%s alwaysinline {\n"
                               "  %%large = icmp ugt i64 %%size, %d\n"
                               "  br i1 %%large, label %%refill, label %%small\n"
                               "small:\n"
                               "  %%cursors = " LOAD_THREAD_LOCAL "\n"
                               "%s"
                               "  %%cursor = getelementptr i8, ptr %%cursors, i64 %%offset\n"
                               "  %%next = load volatile ptr, ptr %%cursor\n"
                               "  %%end = getelementptr i8, ptr %%next, i64 %%size\n"
                               "  %%limit.at = getelementptr i8, ptr %%cursor, i64 %zu\n"
                               "  %%limit = load volatile ptr, ptr %%limit.at\n"
                               "  %%spent = icmp ugt ptr %%end, %%limit\n"
                               "  br i1 %%spent, label %%refill, label %%bump, !prof !0\n"
                               "bump:\n"
                               "  store volatile ptr %%end, ptr %%cursor\n"
                               "  ret ptr %%next\n"
                               "refill:\n"
                               "  %%object = call ptr @golet_mcall(ptr nest %s)\n"
                               "  ret ptr %%object\n"
                               "}\n",
                        heading, ALLOC_INLINE_MAX, TARGET_LOAD_THREAD_LOCAL("golet_cursors"),
                        find_cursor, offsetof(Cursor, limit), refill);
}

static const char *alloc(void) {
    return allocator(HELPER_ALLOC "(ptr %layout, i64 %size)",
                     arena_printf("  %%offset.at = getelementptr i8, ptr %%layout, i64 %zu\n"
                                  "  %%offset = load volatile i64, ptr %%offset.at\n",
                                  offsetof(Layout, cursor_offset)),
                     "@newobject, ptr %layout");
}

static const char *alloc_bytes(void) {
    return allocator(HELPER_ALLOC_BYTES "(i1 %zeroed, i64 %size)",
                     arena_printf("  %%offset = mul i64 %%size, %zu\n", sizeof(Cursor) / 8),
                     "@newbytes, i64 %size, i1 zeroext %zeroed");
}

void link_helpers(LLVMModuleRef module) {
    const char *text = arena_printf("%s%s%s%s%s%s", COMMON, poll(), push_frame(), pop_frame(),
                                    alloc(), alloc_bytes());
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "helpers", true);
    LLVMModuleRef helpers;
    char *error;
    if (LLVMParseIRInContext(LLVMGetGlobalContext(), buffer, &helpers, &error))
        internal_error("%s", error);
    LLVMSetDataLayout(helpers, LLVMGetDataLayoutStr(module));
    if (LLVMLinkModules2(module, helpers))
        internal_error("cannot link the helpers");
}
