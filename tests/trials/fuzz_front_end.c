// fuzz_front_end.c: libFuzzer's target for the lexer, the parser and the checker.
#include <gmp.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "lang/check.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker names each section's ends
extern char __start_lang_data[], __stop_lang_data[], __start_lang_bss[], __stop_lang_bss[];

static char *first_data;
static jmp_buf input_is_over;
static struct {
    void **at;
    size_t count, capacity;
} blocks;

void *calloc_for_input(size_t count, size_t size) {
    if (blocks.count == blocks.capacity) {
        blocks.capacity = 2 * blocks.capacity + 1;
        blocks.at = reallocarray(blocks.at, blocks.capacity, sizeof *blocks.at);
    }
    return blocks.at[blocks.count++] = calloc(count, size);
}

_Noreturn void end_input(int status) {
    longjmp(input_is_over, 1);
}

static void *regrow_number(void *old, size_t old_size, size_t size) {
    return memcpy(arena_alloc(size), old, old_size < size ? old_size : size);
}

static void keep_number(void *number, size_t size) {}

// ASan would object to the gaps between globals. A null source stands for zeros.
__attribute__((no_sanitize("address"))) static void copy_globals(volatile char *to,
                                                                 const char *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = (char)(from ? from[i] : 0);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    mp_set_memory_functions(arena_alloc, regrow_number, keep_number);
    size_t size = __stop_lang_data - __start_lang_data;
    first_data = malloc(size);
    copy_globals(first_data, __start_lang_data, size);
    return 0;
}

static void forget_input(void) {
    while (blocks.count > 0)
        free(blocks.at[--blocks.count]);
    copy_globals(__start_lang_data, first_data, __stop_lang_data - __start_lang_data);
    copy_globals(__start_lang_bss, NULL, __stop_lang_bss - __start_lang_bss);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!setjmp(input_is_over)) {
        library_folder = "stdlib";
        Sources sources = {0};
        PUSH(sources, source_of("input.gl", arena_copy(data, size), size));
        exit_if_errors();
        load_under_test("main", sources);
    }
    forget_input();
    return 0;
}
