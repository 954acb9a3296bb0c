// sort.c: the twin of ../compute/sort.gl, with libc's qsort for sort.Slice.
#include "bench.h"

enum { NUMBERS = 100000, RECORDS = 50000 };

typedef struct {
    int64_t key, id;
} Record;

static int64_t numbers[NUMBERS];
static Record records[RECORDS];

static void swap(int64_t *a, int64_t *b) {
    int64_t old = *a;
    *a = *b;
    *b = old;
}

static void quicksort(int64_t *a, int64_t length) {
    while (length > 12) {
        int64_t pivot = a[length / 2], i = 0, j = length - 1;
        while (i <= j) {
            while (a[i] < pivot)
                i++;
            while (a[j] > pivot)
                j--;
            if (i <= j)
                swap(&a[i++], &a[j--]);
        }
        quicksort(a, j + 1);
        a += i;
        length -= i;
    }
    for (int64_t i = 1; i < length; i++) {
        for (int64_t j = i; j > 0 && a[j] < a[j - 1]; j--)
            swap(&a[j], &a[j - 1]);
    }
}

static int by_key(const void *left, const void *right) {
    const Record *a = left, *b = right;
    return (int)(a->key != b->key ? a->key - b->key : a->id - b->id);
}

int main(int argc, char **argv) {
    int64_t rounds = scaled(20, argv);
    uint64_t seed = 0, sum = 0;
    for (int64_t round = 0; round < rounds; round++) {
        for (int i = 0; i < NUMBERS; i++) {
            seed = mix(seed);
            numbers[i] = (int64_t)(seed % 1000000);
        }
        quicksort(numbers, NUMBERS);
        for (int i = 0; i < NUMBERS; i++)
            sum = sum * 31 + numbers[i];

        for (int i = 0; i < RECORDS; i++) {
            seed = mix(seed);
            records[i] = (Record){(int64_t)(seed % 20000), i};
        }
        qsort(records, RECORDS, sizeof *records, by_key);
        for (int i = 0; i < RECORDS; i++)
            sum = sum * 31 + records[i].id;
    }
    printf("%" PRId64 " %" PRIu64 "\n", rounds, sum);
}
