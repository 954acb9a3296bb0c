#include <stdlib.h>
#include <sys/mman.h>

#include "runtime/debug/debug.h"

static void *map(void *address, size_t size, int flags) {
    return mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

void *sysalloc(size_t size) {
    void *block = map(NULL, size, 0);
    if (block == MAP_FAILED)
        fatal("runtime: out of memory");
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
        fatal("runtime: out of memory");
    return moved;
}
