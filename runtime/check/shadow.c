// shadow.c: finds races. For each word of the heap and of the globals, it remembers a few earlier
// accesses. One that touches the same bytes, unless both read or both are atomic, must have
// happened before. Data stacks need no shadow, since no other goroutine can reach them.
#include <string.h>

#include "runtime/check/check.h"
#include "runtime/heap/span.h"

#define HEAP_SHADOW ((Word *)0x100000000000)

typedef struct {
    uint32_t goroutine : 22, is_write : 1, is_atomic : 1, bytes : 8; // a bit for each
    uint32_t time, site;
    uint32_t name; // its address: static data lies below 4 GiB
} Cell;

enum { CELLS = 4, SHADOW_PER_BYTE = CELLS * sizeof(Cell) / WORD };

typedef struct {
    Cell cells[CELLS];
} Word;

static size_t shadowed; // bytes of the heap

static Word *shadowof(uintptr_t address) {
    static Word *globals;
    if (address - HEAP_BASE < heap.size) {
        if (shadowed < heap.size &&
            !sysreserveat(HEAP_SHADOW + shadowed / WORD, (heap.size - shadowed) * SHADOW_PER_BYTE))
            fatal("runtime: out of memory for the race detector");
        shadowed = heap.size;
        return HEAP_SHADOW + (address - HEAP_BASE) / WORD;
    }
    if (address < (uintptr_t)globals_start || address >= (uintptr_t)globals_end)
        return NULL;
    if (!globals)
        globals = sysalloc((globals_end - globals_start + WORD) * SHADOW_PER_BYTE);
    return globals + (address / WORD - (uintptr_t)globals_start / WORD);
}

void raceforget(uintptr_t address, size_t size) {
    if (heap.has_collected && size > 0)
        memset(shadowof(address), 0, (size + WORD - 1) / WORD * sizeof(Word));
}

static bool happenedbefore(Cell cell, const Tracked *t) {
    return cell.goroutine == t->id ||
           (cell.goroutine < t->seen.count && cell.time <= t->seen.at[cell.goroutine]);
}

// Whatever would race with the old access would race with the new one too.
static bool supersedes(Cell fresh, Cell old) {
    return !(old.bytes & ~fresh.bytes) && fresh.is_write >= old.is_write &&
           fresh.is_atomic <= old.is_atomic;
}

static Access accessof(Cell cell) {
    return (Access){cell.goroutine, cell.site, cell.is_write, cell.is_atomic};
}

static NOINLINE void checkword(Word *word, Cell fresh, const Tracked *t) {
    static unsigned evictions;
    Cell *room = NULL;
    for (Cell *old = word->cells; old < word->cells + CELLS; old++) {
        bool is_ordered = !old->bytes || happenedbefore(*old, t);
        if (!is_ordered && old->bytes & fresh.bytes && (old->is_write || fresh.is_write) &&
            !(old->is_atomic && fresh.is_atomic))
            reportrace(accessof(fresh), accessof(*old),
                       (const char *)(uintptr_t)(fresh.name ? fresh.name : old->name));
        if (old->bytes && is_ordered && supersedes(fresh, *old))
            old->bytes = 0;
        room = room || old->bytes ? room : old;
    }
    for (int tries = 0; !room; tries++) { // a read makes way sooner than a write
        Cell *victim = &word->cells[evictions++ % CELLS];
        room = !victim->is_write || tries == CELLS ? victim : NULL;
    }
    *room = fresh;
}

// Most accesses repeat one that the goroutine has made since it last released anything. Whatever
// races with the repetition races with that one too.
static inline bool isrepetition(const Word *word, const Tracked *t, uint32_t bytes, bool is_write) {
    for (const Cell *old = word->cells; old < word->cells + CELLS; old++) {
        if (old->time == t->time && old->goroutine == t->id && !(bytes & ~old->bytes) &&
            old->is_write >= is_write && !old->is_atomic)
            return true;
    }
    return false;
}

void checkaccess(uintptr_t address, size_t size, bool is_write, bool is_atomic, const char *name) {
    Word *word = size > 0 ? shadowof(address) : NULL;
    const Tracked *t = tracked(getg());
    if (!word || t->quiet)
        return;
    uint32_t site = 0;
    for (uintptr_t end = address + size; address < end;
         address = (address | (WORD - 1)) + 1, word++) {
        size_t first = address % WORD, count = MIN(end - address, WORD - first);
        uint32_t bytes = ((1U << count) - 1) << first;
        if (isrepetition(word, t, bytes, is_write))
            continue;
        site = site ? site : ownsite(getg());
        checkword(word, (Cell){t->id, is_write, is_atomic, bytes, t->time, site, (uintptr_t)name},
                  t);
    }
}
