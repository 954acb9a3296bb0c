// fib.c: the twin of ../compute/fib.gl.
#include "bench.h"

static int64_t fib(int64_t n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

int main(int argc, char **argv) {
    int64_t rounds = scaled(130, argv);
    uint64_t sum = 0;
    for (int64_t round = 0; round < rounds; round++)
        sum += fib(27 + (int64_t)(mix(sum) % 4));
    printf("%" PRId64 " %" PRIu64 "\n", rounds, sum);
}
