// matmul.c: the twin of ../compute/matmul.gl. A matrix is an array of pointers to rows.
#include <string.h>

#include "bench.h"

enum { SIZE = 256 };

static double *a[SIZE], *b[SIZE], *c[SIZE];

static void make_rows(double **m) {
    for (int i = 0; i < SIZE; i++)
        m[i] = allocate(SIZE, sizeof(double));
}

static void fill(double **m, uint64_t seed) {
    for (int i = 0; i < SIZE; i++) {
        for (int j = 0; j < SIZE; j++) {
            seed = mix(seed);
            m[i][j] = (double)(seed % 16);
        }
    }
}

static void multiply(void) {
    for (int i = 0; i < SIZE; i++) {
        memset(c[i], 0, SIZE * sizeof(double));
        for (int k = 0; k < SIZE; k++) {
            double aik = a[i][k];
            for (int j = 0; j < SIZE; j++)
                c[i][j] += aik * b[k][j];
        }
    }
}

int main(int argc, char **argv) {
    int64_t rounds = scaled(24, argv);
    make_rows(a);
    make_rows(b);
    make_rows(c);
    uint64_t sum = 0;
    for (int64_t round = 0; round < rounds; round++) {
        fill(a, sum);
        fill(b, sum + 1);
        multiply();
        for (int i = 0; i < SIZE; i++) {
            for (int j = 0; j < SIZE; j++)
                sum = sum * 31 + (uint64_t)c[i][j];
        }
    }
    printf("%" PRId64 " %" PRIu64 "\n", rounds, sum);
}
