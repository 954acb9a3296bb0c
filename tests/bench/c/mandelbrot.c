// mandelbrot.c: the twin of ../compute/mandelbrot.gl, with threads for goroutines.
#include <pthread.h>

#include "bench.h"

enum { WORKERS = 8, WIDTH = 1500, LIMIT = 400 };

static int64_t height, *counts;
static _Atomic int64_t next_row;

static int64_t escape(double cr, double ci) {
    double zr = 0, zi = 0;
    for (int64_t n = 0; n < LIMIT; n++) {
        double rr = zr * zr, ii = zi * zi, twice = 2 * zr * zi;
        if (rr + ii > 4)
            return n;
        zr = rr - ii + cr;
        zi = twice + ci;
    }
    return LIMIT;
}

static void *work(void *unused) {
    for (int64_t y; (y = next_row++) < height;) {
        double ci = 2.5 * (double)y / (double)height - 1.25;
        int64_t count = 0;
        for (int x = 0; x < WIDTH; x++)
            count += escape(2.5 * x / WIDTH - 2, ci);
        counts[y] = count;
    }
    return unused;
}

int main(int argc, char **argv) {
    height = scaled(1500, argv);
    counts = allocate(height, sizeof *counts);
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        if (pthread_create(&workers[i], NULL, work, NULL) != 0)
            abort();
    }
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);

    uint64_t sum = 0;
    for (int64_t y = 0; y < height; y++)
        sum = sum * 31 + counts[y];
    printf("%" PRId64 " %" PRIu64 "\n", height, sum);
}
