// pool.c: memory for stacks. Each P keeps some of each size, and trades batches with shared lists.
#include "runtime/sched/sched.h"

enum {
    SMALLEST_SHIFT = 8,
    LARGEST_POOLED = 1 << (SMALLEST_SHIFT + STACK_ORDERS - 1),
    BATCH_BYTES = 64 << 10,
    CHUNK_SIZE = 2 << 20,
    HUGE_PAGES_FROM = 8 << 20,
    TRIMMED_FROM = 16 << 10,
};

// It lies at the top of a free stack, the part that its next user will touch anyway.
typedef struct FreeStack {
    struct FreeStack *next;
    int collections; // that it has lain through
} FreeStack;

static struct {
    Lock lock; // guards the lists and the chunk
    StackList free[STACK_ORDERS];
    uintptr_t next, end; // what is left of the newest chunk
    _Atomic size_t mapped;
} pool;

static int orderof(size_t size) {
    return __builtin_ctzl(size) - SMALLEST_SHIFT;
}

static int batchof(size_t size) {
    // A seeded run is short, and would spend most of its time touching stacks that it never uses.
    return (int)MAX((settings.seeded ? BATCH_BYTES / 16 : BATCH_BYTES) / size, 1);
}

static void push(StackList *list, FreeStack *stack) {
    *stack = (FreeStack){list->first, 0};
    list->first = stack;
    list->count++;
}

static FreeStack *pop(StackList *list) {
    FreeStack *stack = list->first;
    list->first = stack->next;
    list->count--;
    return stack;
}

static void *mapstacks(size_t size) {
    static char *fixed = (char *)0xa000000000; // a program can print the address of a local
    bool is_fixed = settings.seeded && sysallocat(fixed, size);
    void *memory = is_fixed ? fixed : sysalloc(size);
    fixed += is_fixed ? size : 0;
    pool.mapped += size;
    if (pool.mapped > HUGE_PAGES_FROM)
        syshugepages(memory, size);
    return memory;
}

// Takes a batch of stacks of any pooled size from the chunk. Returns the bottom of it.
static uintptr_t carve(size_t bytes) {
    if (pool.next + bytes > pool.end) {
        size_t size =
            MAX(CHUNK_SIZE, MIN(pool.mapped / 4, (size_t)8 * CHUNK_SIZE) & -(size_t)CHUNK_SIZE);
        pool.next = (uintptr_t)mapstacks(size);
        pool.end = pool.next + size;
    }
    pool.next += bytes;
    return pool.next - bytes;
}

static NOINLINE void refill(StackList *list, size_t size) {
    StackList *shared = &pool.free[orderof(size)];
    lock(&pool.lock);
    while (shared->first && list->count < batchof(size))
        push(list, pop(shared));
    uintptr_t fresh = list->first ? 0 : carve(batchof(size) * size);
    unlock(&pool.lock);
    for (int i = batchof(size); fresh && i > 0; i--)
        push(list, (FreeStack *)(fresh + i * size) - 1);
}

static NOINLINE void release(StackList *list, size_t size, int count) {
    lock(&pool.lock);
    while (count-- > 0)
        push(&pool.free[orderof(size)], pop(list));
    unlock(&pool.lock);
}

Stack stackalloc(size_t size) {
    if (size > LARGEST_POOLED) {
        uintptr_t lo = (uintptr_t)mapstacks(size);
        return (Stack){lo, lo + size};
    }
    StackList *list = &getm()->p->stacks.free[orderof(size)];
    if (!list->first)
        refill(list, size);
    uintptr_t hi = (uintptr_t)(pop(list) + 1);
    return (Stack){hi - size, hi};
}

void stackfree(Stack stack) {
    size_t size = stacksize(stack);
    if (size > LARGEST_POOLED) {
        pool.mapped -= size;
        return sysfree((void *)stack.lo, size);
    }
    StackList *list = &getm()->p->stacks.free[orderof(size)];
    push(list, (FreeStack *)stack.hi - 1);
    if (list->count > 2 * batchof(size))
        release(list, size, batchof(size));
}

// Linux places each new mapping below the last, so the room under a huge stack is often free.
bool stackextend(Stack *stack, size_t size) {
    size_t extra = size - stacksize(*stack);
    if (stacksize(*stack) <= LARGEST_POOLED || settings.seeded ||
        !sysallocat((void *)(stack->lo - extra), extra))
        return false;
    stack->lo -= extra;
    pool.mapped += extra;
    syshugepages((void *)stack->lo, extra);
    return true;
}

void stacktrim(void) {
    enum { OS_PAGE = 4096, IDLE_COLLECTIONS = 2 };
    for (size_t size = TRIMMED_FROM; size <= LARGEST_POOLED; size *= 2) {
        // The list is in order of age, so the rest of it has been trimmed before.
        FreeStack *stack = pool.free[orderof(size)].first;
        for (; stack && stack->collections < IDLE_COLLECTIONS; stack = stack->next) {
            if (++stack->collections == IDLE_COLLECTIONS)
                sysunused((char *)(stack + 1) - size, size - OS_PAGE);
        }
    }
}

size_t stackbytes(void) {
    return pool.mapped;
}
