// clock.c: the runtime's only sources of time and chance.
#include <sys/auxv.h>
#include <time.h>

#include "runtime/os/os.h"

static int64_t readclock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static int64_t origin;
static int64_t virtual_now; // 0 unless the run is seeded
static _Thread_local uint64_t random_state;

void virtualise(uint64_t seed) {
    virtual_now = 1;
    random_state = seed * 0xD1342543DE82EF95 + 1;
}

void advanceclock(int64_t duration) {
    virtual_now += MIN(duration, FOREVER - 1 - virtual_now);
}

void clockinit(void) {
    origin = readclock(CLOCK_MONOTONIC) - 1;
}

int64_t nanotime(void) {
    return unlikely(virtual_now) ? virtual_now : readclock(CLOCK_MONOTONIC) - origin;
}

// The coarse clock is several times cheaper, and lags by a tick of the kernel's, 10 ms at most.
bool haspassed(int64_t when) {
    if (unlikely(virtual_now))
        return when <= virtual_now;
    return when <= readclock(CLOCK_MONOTONIC_COARSE) - origin + 50 * MILLISECOND &&
           when <= nanotime();
}

int64_t walltime(void) {
    const int64_t start_of_2000 = 946684800 * SECOND;
    return unlikely(virtual_now) ? start_of_2000 + MIN(virtual_now, FOREVER - start_of_2000)
                                 : readclock(CLOCK_REALTIME);
}

// SplitMix64 (Steele, Lea and Flood, 2014), seeded for each thread from the kernel's random bytes.
uint64_t cheaprand(void) {
    if (unlikely(random_state == 0))
        random_state =
            *(const uint64_t *)getauxval(AT_RANDOM) * (uintptr_t)&random_state + nanotime();
    uint64_t z = random_state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

uint32_t cheaprandn(uint32_t n) {
    return (cheaprand() >> 32) * n >> 32;
}
