// The heap: allocation of every size, and what a collection keeps, frees and reuses. There is no
// goroutine, so the only roots are the ones here.
#include <string.h>

#include "runtime/heap/span.h"
#include "tests/unit/unit.h"

G *collectnow(bool release);

typedef struct Node {
    uintptr_t number;
    struct Node *next;
} Node;

static Layout node_layout IN_LAYOUTS = {sizeof(Node), 2, (const uint8_t[]){1 << 1}, 0};

enum { ROOTS = 256 };
static void *volatile roots[ROOTS];

static int64_t survivors(void) {
    static G caller;
    golet_g = &caller;
    CHECK(collectnow(false)->head.result);
    return heap.objects;
}

static void drop_roots(void) {
    for (int i = 0; i < ROOTS; i++)
        roots[i] = NULL;
    CHECK(survivors() == 0 && heap.allocated == 0 && pagebytesinuse() == 0);
}

static Node *new_nodes(size_t count) {
    return mallocgc(&node_layout, count * sizeof(Node));
}

static bool is_all(const uint8_t *bytes, size_t size, uint8_t value) {
    return bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0;
}

// Objects of random sizes replace one another, through more collections than an epoch can count.
static void test_objects_are_zeroed_and_apart(void) {
    size_t sizes[ROOTS];
    for (int step = 0; step < 30000; step++) {
        int i = rand() % ROOTS;
        CHECK(!roots[i] || is_all(roots[i], sizes[i], i | 1));
        sizes[i] = 1 + rand() % (2 << rand() % 17);
        roots[i] = mallocgc(NULL, sizes[i]);
        CHECK((uintptr_t)roots[i] % WORD == 0 && is_all(roots[i], sizes[i], 0));
        memset(roots[i], i | 1, sizes[i]);
        if (step % 50 == 0)
            CHECK(survivors() <= ROOTS);
    }
    CHECK(survivors() == ROOTS);
    drop_roots();
}

static void test_only_pointer_words_are_traced(void) {
    Node *node = roots[0] = new_nodes(1);
    node->number = (uintptr_t)new_nodes(1);
    Node **bytes = roots[1] = mallocgc(NULL, sizeof(Node *));
    *bytes = new_nodes(1);
    CHECK(survivors() == 2);
    node->next = new_nodes(1);
    node->next->next = node;
    CHECK(survivors() == 3);
    drop_roots();
}

static void test_last_byte_keeps_a_whole_array(void) {
    for (size_t count = 1; count < 100000; count = 3 * count + 1) {
        Node *array = new_nodes(count);
        roots[0] = (char *)(array + count) - 1;
        for (size_t i = 0; i < count; i++)
            array[i].next = new_nodes(1);
        CHECK(survivors() == (int64_t)count + 1);
    }
    drop_roots();
}

static void test_stale_pointer_revives_nothing(void) {
    roots[0] = new_nodes(1); // keeps the span in use
    Node *dead = new_nodes(1);
    CHECK(survivors() == 1);
    roots[1] = dead;
    CHECK(survivors() == 1);
    CHECK(new_nodes(1) == dead);
    drop_roots();
}

static void test_long_list(void) {
    enum { LENGTH = 1000000 };
    for (int i = 0; i < LENGTH; i++) {
        Node *node = new_nodes(1);
        node->next = roots[0];
        roots[0] = node;
    }
    CHECK(survivors() == LENGTH);
    drop_roots();
}

static void test_garbage_is_reused(void) {
    size_t before = heap.size;
    for (size_t total = 0; total < 8 * before; total += MAX_SMALL)
        mallocgc(NULL, MAX_SMALL + rand() % 2);
    CHECK(heap.size <= 2 * before);
}

int main(void) {
    becomeonlym();
    test_objects_are_zeroed_and_apart();
    test_only_pointer_words_are_traced();
    test_last_byte_keeps_a_whole_array();
    test_stale_pointer_revives_nothing();
    test_long_list();
    test_garbage_is_reused();
}
