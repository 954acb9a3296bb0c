// The whole scheduler, from the runtime's own main on, for ThreadSanitizer.
//
// The sanitizer cannot follow a switch of stacks. But the runtime's C never makes one: each entry
// point returns the G to resume. So here a goroutine is a chain of C functions, each of which ends
// in an entry point, and only golet_start is replaced.
#include <sys/syscall.h>

#include "runtime/chan/chan.h"
#include "tests/unit/unit.h"

G *preempted(void);
G *timesleep(int64_t duration);
G *setgomaxprocs(int64_t count);
G *blockingsyscall(int64_t number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e);

enum { ROUNDS = 600, MOST_WORKERS = 24, MOST_PROCS = 4 };

// All of it is plain memory, which only the scheduler's hand-overs keep in order.
typedef struct Task {
    Closure closure;
    G *(*next)(struct Task *);
    int chores_left, chores_done;
    struct Task *message;
} Task;

static Task workers[ROUNDS][MOST_WORKERS];
static Chan finished = {.elem_size = sizeof(Task *)};
static int rounds, started, wanted, chores_given, chores_done;
static _Atomic int preemptions;

static bool isasked(void) {
    return peek(stack_guard_address()) == STACK_PREEMPT;
}

// ---- A worker does some chores, and then sends itself to main.

static G *leave(Task *self) {
    (void)self;
    return goexit();
}

static G *chore(void) {
    static const struct timespec long_call = {0, 1500 * MICROSECOND};
    switch (cheaprandn(40)) {
    case 0:
        while (!isasked()) // a loop that only sysmon, a timer or a stop of the world can end
            cpu_relax();
        return getg();
    case 1:
        return blockingsyscall(SYS_nanosleep, (uintptr_t)&long_call, 0, 0, 0, 0);
    case 2:
        return timesleep(cheaprandn(300) * MICROSECOND);
    default:
        return cheaprandn(4) ? getg() : gosched();
    }
}

static G *work(Task *self) {
    if (self->chores_left-- > 0) {
        self->chores_done++;
        return chore();
    }
    self->next = leave;
    self->message = self;
    return chansend(&finished, &self->message, true);
}

// ---- Main starts a round's workers, and waits for them.

static G *beginround(Task *self);

static G *collectworkers(Task *self) {
    if (self->message)
        chores_done += self->message->chores_done;
    self->message = NULL;
    if (started-- > 0)
        return chanrecv(&finished, &self->message, true);
    CHECK(chores_done == chores_given);
    self->next = beginround;
    return getg();
}

static G *startworkers(Task *self) {
    if (started == wanted) {
        self->next = collectworkers;
        return getg();
    }
    Task *worker = &workers[rounds][started++];
    *worker = (Task){.next = work, .chores_left = (int)cheaprandn(5)};
    chores_given += worker->chores_left;
    return newproc(&worker->closure);
}

static G *beginround(Task *self) {
    if (++rounds == ROUNDS) {
        CHECK(preemptions > 0);
        dprintf(1, "%d chores, each done once; %d requests answered\n", chores_done, preemptions);
        exitprocess(0);
    }
    started = 0;
    wanted = 1 + (int)cheaprandn(MOST_WORKERS);
    self->next = startworkers;
    if (rounds % 16 == 0)
        return setgomaxprocs(2 + cheaprandn(MOST_PROCS - 1));
    return rounds % 2 ? timesleep(300 * MICROSECOND) : getg(); // so that every M goes to sleep
}

// ---- In place of arch/switch.S. Each step begins as a function does, with a look at the guard.

void golet_start(G *(*first)(void)) {
    static Task main_task = {.next = beginround};
    for (G *gp = first();;) {
        Task *task = gp->goid == 1 ? &main_task : (Task *)gp->sp->closure;
        if (isasked()) {
            atomic_fetch_add_explicit(&preemptions, 1, memory_order_relaxed);
            gp = preempted();
        } else {
            gp = task->next(task);
        }
    }
}
