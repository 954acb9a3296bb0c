// fuzz_mutate.c: changes an input by whole words and phrases. A changed byte seldom gets past the
// parser, and most of the front end is the checker.
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

typedef struct {
    const char *start;
    size_t length;
} Piece;

static const char PHRASES[] =
    "nil _ iota true 0 1 -1 1.5 1e400 1<<70 'a' \"s\" int uint8 float32 string bool any error "
    "comparable len cap new make append copy clear close delete min max panic recover print "
    "[]int [2]int [...]int{} *int map[int]int struct{} struct{}{} interface{} interface{~int} "
    "func() func(){} func(...int)(a,b) make(chan(int)) new(int) []int{} any(0) main init";

static const char OPERATORS[] = "+ - * / % & | ^ &^ << >> && || == != < <= ! <- ~ = := += <<= , "
                                ". ... : ; ++ () [] {} [:] [0] [int] .(type) .(int)";

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static Piece choose_from(const char *list) {
    const char *start = list + random() % strlen(list);
    while (start > list && start[-1] != ' ')
        start--;
    return (Piece){start, strcspn(start, " ")};
}

// A word at random. With its brackets, if asked, as in f(x) or T[K]{...}.
static Piece choose_word(const char *text, size_t size, bool with_brackets) {
    size_t start = random() % size, end;
    while (start < size && !is_word(text[start]))
        start++;
    while (start > 0 && is_word(text[start - 1]))
        start--;
    for (end = start; end < size && is_word(text[end]);)
        end++;
    for (int depth = 0; with_brackets && end < size && (depth || strchr("([{", text[end])); end++)
        depth += !!strchr("([{", text[end]) - !!strchr(")]}", text[end]);
    return (Piece){text + start, end - start};
}

static Piece choose_line(const char *text, size_t size) {
    size_t start = random() % size;
    while (start > 0 && text[start - 1] != '\n')
        start--;
    const char *end = memchr(text + start, '\n', size - start);
    return (Piece){text + start, end ? (size_t)(end + 1 - text) - start : size - start};
}

static Piece end_of(Piece piece) {
    return (Piece){piece.start + piece.length, 0};
}

static size_t replace(char *text, size_t size, size_t max_size, Piece old, Piece new) {
    if (size - old.length + new.length > max_size)
        return size;
    size_t at = old.start - text;
    char *kept = memcpy(malloc(new.length + 1), new.start, new.length); // it may lie in text
    memmove(text + at + new.length, text + at + old.length, size - at - old.length);
    memcpy(text + at, kept, new.length);
    free(kept);
    return size - old.length + new.length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    char *text = (char *)data;
    srandom(seed);
    if (size == 0 || random() % 6 == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    Piece word = choose_word(text, size, random() % 2), line = choose_line(text, size);
    switch (random() % 8) {
    case 0:
    case 1:
        return replace(text, size, max_size, word, choose_from(PHRASES));
    case 2:
        return replace(text, size, max_size, end_of(word), choose_from(OPERATORS));
    case 3:
        return replace(text, size, max_size, (Piece){word.start, 0}, choose_from(OPERATORS));
    case 4:
        return replace(text, size, max_size, end_of(line), choose_line(text, size));
    case 5:
        return replace(text, size, max_size, line, (Piece){"", 0});
    default:
        return replace(text, size, max_size, word, choose_word(text, size, random() % 2));
    }
}
