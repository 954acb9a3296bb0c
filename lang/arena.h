// arena.h: memory, growing arrays and interned names.
//
// The compiler is short-lived, so it takes zeroed memory from one arena and frees nothing.
#ifndef GOLET_LANG_ARENA_H
#define GOLET_LANG_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

void *arena_alloc(size_t size);
void *arena_copy(const void *bytes, size_t size); // with a NUL after it
char *arena_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *arena_vprintf(const char *format, va_list args) __attribute__((format(printf, 1, 0)));

// NEW(Expr, .kind = EXPR_NAME) allocates and initialises.
#define NEW(T, ...) ((T *)arena_copy(&(T){__VA_ARGS__}, sizeof(T)))

// A growing array. All zeros is the empty one.
#define LIST(T)                                                                                    \
    struct {                                                                                       \
        T *at;                                                                                     \
        int count, capacity;                                                                       \
    }

#define PUSH(list, item)                                                                           \
    ({                                                                                             \
        __typeof__(*(list).at) pushed_ = (item);                                                   \
        (list).at = list_reserve((list).at, (list).count, &(list).capacity, sizeof pushed_);       \
        (list).at[(list).count++] = pushed_;                                                       \
    })

// Declares x as each item in turn, and x_index. The body may push more items, which it then also
// sees.
// NOLINTBEGIN(bugprone-macro-parentheses): x is a name to declare
#define FOR_EACH(x, list)                                                                          \
    for (int x##_index = 0, x##_once = 1; x##_once; x##_once = 0)                                  \
        for (__typeof__(*(list).at) x;                                                             \
             x##_index < (list).count && ((x) = (list).at[x##_index], (void)(x), true);            \
             x##_index++)
// NOLINTEND(bugprone-macro-parentheses)

#define LAST(list) ((list).at[(list).count - 1])

void *list_reserve(void *items, int count, int *capacity, size_t item_size);

const char *counted(uint64_t count, const char *noun); // "1 value", "2 values"

// Text that is built piece by piece. `at` always ends in a NUL once something has been added.
typedef LIST(char) Text;
void text_add(Text *text, const char *bytes, size_t length);
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

// A hash table keyed by address. All zeros is the empty one.
typedef struct {
    struct MapEntry {
        const void *key;
        void *value;
    } *entries;
    size_t count, capacity;
} Map;

uint64_t hash_mix(uint64_t hash, uint64_t word);
void *map_get(const Map *map, const void *key); // NULL if absent
void map_put(Map *map, const void *key, void *value);

// Equal names are one pointer, so they compare with == and can key a Map.
typedef const char *Name;
Name intern(const char *text);
const void *intern_key(const void *bytes, size_t length); // likewise for any bytes

#endif
