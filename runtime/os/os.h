// os.h: what the runtime needs of Linux: time, memory, threads, and ways to wait.
#ifndef GOLET_RUNTIME_OS_H
#define GOLET_RUNTIME_OS_H

#include "runtime/arch/arch.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define COLD __attribute__((cold, noinline))
#define NOINLINE __attribute__((noinline))

// Each operand is evaluated once: another thread may change it between a comparison and a use.
#define MIN(a, b) CHOOSE(a, <, b)
#define MAX(a, b) CHOOSE(a, >, b)
#define CHOOSE(a, beats, b)                                                                        \
    ({                                                                                             \
        typeof((a) + (b)) first_ = (a), second_ = (b);                                             \
        first_ beats second_ ? first_ : second_;                                                   \
    })

// For a shared word that orders nothing else: a hint, a statistic, or one that only we write.
#define peek(word) atomic_load_explicit(word, memory_order_relaxed)
#define poke(word, value) atomic_store_explicit(word, value, memory_order_relaxed)

// ---- Time and chance (clock.c)

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define FOREVER INT64_MAX

void clockinit(void);
int64_t nanotime(void); // since the program started, and above 0
int64_t walltime(void); // since 1970
bool haspassed(int64_t when);
uint32_t cheaprandn(uint32_t n);
void virtualise(uint64_t seed); // from then on, the seed decides chance, and only this moves time:
void advanceclock(int64_t duration);

// ---- Memory (memory.c). All is zeroed, and running out is fatal.

void *sysalloc(size_t size);
bool sysallocat(void *address, size_t size);   // false if something is there, or memory has run out
bool sysreserveat(void *address, size_t size); // the same, for memory that stays mostly untouched
void sysfree(void *address, size_t size);
void sysunused(void *address, size_t size); // gives the pages back; they read as zeros afterwards
void syshugepages(void *address, size_t size);
void *xrealloc(void *block, size_t size); // not zeroed

// Under `ulimit -v`, some addresses are kept in reserve for the report of the program's death.
void memoryinit(void);
int64_t addresslimit(void); // INT64_MAX if there is none
void releasereserve(void);
void refusememory(void); // from now on, so that other threads cannot take the reserve

// ---- Descriptors (descriptors.c). One is kept spare, since a traceback needs it.

void descriptorsinit(void);
void lendspare(void); // until reclaimspare, one more can be opened
void reclaimspare(void);

// ---- Threads and waiting (thread.c)

void osinit(void);
void newthread(void *(*start)(void *), void *argument);
void futexsleep(_Atomic uint32_t *word, uint32_t expected, int64_t duration);
void futexwake(_Atomic uint32_t *word); // all that sleep on it

void osyield(void);

// One more round of waiting for another thread: spinning at first, then giving up the CPU.
void backoff(int *rounds);

// A spin lock. Nothing blocks while it holds one.
typedef struct {
    _Atomic bool held;
} Lock;

void lockslow(Lock *l);
bool lockwithin(Lock *l, int64_t duration); // for a dying thread, which may hold it already

static inline void lock(Lock *l) {
    if (unlikely(atomic_exchange_explicit(&l->held, true, memory_order_acquire)))
        lockslow(l);
}

static inline void unlock(Lock *l) {
    atomic_store_explicit(&l->held, false, memory_order_release);
}

// One thread sleeps on a note until another wakes it. A wake-up that comes first is kept.
typedef struct {
    _Atomic uint32_t state;
} Note;

void notesleep(Note *note, int64_t duration);
void notewakeup(Note *note);

// ---- Processors (cpu.c) and signals (signal.c)

int cpucount(void);     // that this process may run on
int defaultprocs(void); // the same, or fewer if its cgroup has a quota
int cgroupprocs(const char *listing, const char *mountinfo); // INT_MAX if there is no quota

void initsignals(void);
void catchinterrupts(void); // so that a trace gets its end
void initsignalstack(void); // for the calling thread

// All writable globals lie between these, which the linker defines.
extern char globals_start[] __asm__("_etext"), globals_end[] __asm__("_end");

#endif
