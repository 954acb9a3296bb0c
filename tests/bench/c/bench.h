// bench.h: what the C twins of ../compute share. Each does its twin's work with the same data
// structures, and prints the same, but has no bounds checks, stack checks or polls.
#ifndef GOLET_TESTS_BENCH_H
#define GOLET_TESTS_BENCH_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Scrambles the bits of v; applied repeatedly, it is a pseudo-random generator.
static inline uint64_t mix(uint64_t v) {
    v += 0x9e3779b97f4a7c15;
    v = (v ^ v >> 30) * 0xbf58476d1ce4e5b9;
    v = (v ^ v >> 27) * 0x94d049bb133111eb;
    return v ^ v >> 31;
}

// Returns n times the percentage given as the first argument (default 100).
static inline int64_t scaled(int64_t n, char **argv) {
    int64_t count = argv[1] ? n * strtol(argv[1], NULL, 10) / 100 : n;
    return count > 1 ? count : 1;
}

static inline void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        abort();
    return memory;
}

#endif
