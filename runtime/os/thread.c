#include <linux/futex.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/debug/debug.h"

void osinit(void) {
    mallopt(M_ARENA_MAX, 1);               // each further arena would reserve 64 MiB of addresses
    prctl(PR_SET_TIMERSLACK, MICROSECOND); // by default, a sleep may be 50 µs late
    memoryinit();
    descriptorsinit();
}

void newthread(void *(*start)(void *), void *argument) {
    enum { G0_STACK_SIZE = 256 << 10 };
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, G0_STACK_SIZE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    int error = pthread_create(&thread, &attributes, start, argument);
    if (error)
        exhausted("failed to create new OS thread: %s", strerror(error));
    pthread_attr_destroy(&attributes);
}

void futexsleep(_Atomic uint32_t *word, uint32_t expected, int64_t duration) {
    struct timespec timeout = {duration / SECOND, duration % SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, duration == FOREVER ? NULL : &timeout);
}

void futexwake(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT32_MAX);
}

void osyield(void) {
    sched_yield();
}

enum { SPINS = 12, YIELDS = 200, LONGEST_SPIN = 6 }; // in rounds

void backoff(int *rounds) {
    int round = ++*rounds;
    if (round <= SPINS) {
        for (int i = 1 << MIN(round, LONGEST_SPIN); i > 0; i--)
            cpu_relax();
    } else if (round <= YIELDS) {
        osyield();
    } else {
        usleep(20);
    }
}

// One short wait is enough if the holder has other things to do. If not, waiting long lets it have
// several turns while the line is in its cache.
COLD void lockslow(Lock *l) {
    int rounds = 0;
    backoff(&rounds);
    for (rounds = LONGEST_SPIN; peek(&l->held) || atomic_exchange(&l->held, true);)
        backoff(&rounds);
}

bool lockwithin(Lock *l, int64_t duration) {
    enum { STEP = 100 }; // microseconds; steps are counted because the clock may be a virtual one
    for (; atomic_exchange(&l->held, true); duration -= STEP * MICROSECOND) {
        if (duration <= 0)
            return false;
        usleep(STEP);
    }
    return true;
}

enum { NOTE_CLEAR, NOTE_SLEEPING, NOTE_WOKEN };

void notesleep(Note *note, int64_t duration) {
    uint32_t state = NOTE_CLEAR;
    if (atomic_compare_exchange_strong(&note->state, &state, NOTE_SLEEPING)) {
        do
            futexsleep(&note->state, NOTE_SLEEPING, duration);
        while (duration == FOREVER && atomic_load(&note->state) == NOTE_SLEEPING);
    }
    atomic_store(&note->state, NOTE_CLEAR);
}

void notewakeup(Note *note) {
    if (atomic_exchange(&note->state, NOTE_WOKEN) == NOTE_SLEEPING)
        futexwake(&note->state);
}
