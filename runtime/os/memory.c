#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "runtime/debug/debug.h"

enum { RESERVE_SIZE = 4 << 20 }; // for the tables that a traceback reads

static void *reserve;
static _Atomic bool is_refusing;
static int64_t limit = INT64_MAX;

static void *map(void *address, size_t size, int flags) {
    if (is_refusing)
        return MAP_FAILED;
    return mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

static _Noreturn void outofmemory(size_t size) {
    exhausted("out of memory: cannot allocate %zu-byte block", size);
}

void memoryinit(void) {
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur >= INT64_MAX)
        return;
    limit = (int64_t)addresses.rlim_cur;
    reserve = sysalloc(RESERVE_SIZE);
}

int64_t addresslimit(void) {
    return limit;
}

void refusememory(void) {
    is_refusing = true;
}

void releasereserve(void) {
    if (reserve)
        sysfree(reserve, RESERVE_SIZE);
}

void *sysalloc(size_t size) {
    void *block = map(NULL, size, 0);
    if (block == MAP_FAILED)
        outofmemory(size);
    return block;
}

bool sysallocat(void *address, size_t size) {
    return map(address, size, MAP_FIXED_NOREPLACE) == address;
}

bool sysreserveat(void *address, size_t size) {
    return map(address, size, MAP_FIXED_NOREPLACE | MAP_NORESERVE) == address;
}

void sysfree(void *address, size_t size) {
    munmap(address, size);
}

void sysunused(void *address, size_t size) {
    if (madvise(address, size, MADV_DONTNEED) != 0)
        throw("sysunused: the kernel refuses to take %zu bytes back", size);
}

void syshugepages(void *address, size_t size) {
    madvise(address, size, MADV_HUGEPAGE); // only a hint
}

void *xrealloc(void *block, size_t size) {
    void *moved = realloc(block, size);
    if (!moved)
        outofmemory(size);
    return moved;
}
