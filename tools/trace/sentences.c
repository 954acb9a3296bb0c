// sentences.c: what each event says, and why the runtime did it.
#include "tools/trace/sentences.h"

#include "compiler/fail.h"

static bool has_b(const Event *e) {
    return e->b != 0;
}

static bool has_c(const Event *e) {
    return e->c != 0;
}

static bool has_last_g(const Event *e) {
    return has_b(e) && e->g != 0;
}

static bool is_buffered(const Event *e) {
    return e->d != 0;
}

static bool is_full_with_sender(const Event *e) {
    return has_b(e) && is_buffered(e);
}

static bool by_timer(const Event *e) {
    return e->d == BY_TIMER;
}

static bool by_poller(const Event *e) {
    return e->d == BY_POLLER;
}

static bool takes_default(const Event *e) {
    return e->b == e->c;
}

static bool shrinks(const Event *e) {
    return e->a < e->b;
}

// clang-format off
const Sentence sentences[] = {
    {EV_PROCS, 0, NULL, "GOMAXPROCS is {b}",
     "A thread needs a P to run goroutines, so this many can run at once."},
    {EV_CREATE, 0, has_b, "G{b} creates G{g}, with a stack of {a} bytes",
     "A go statement only makes a goroutine and queues it. Its parent carries on."},
    {EV_CREATE, 0, NULL, "G{g} exists, with a stack of {a} bytes",
     "It was there when the trace began, or the runtime has started it."},

    {EV_STATUS, ST_DEAD, NULL, "G{g} ends",
     "Its function has returned, so its P looks for another goroutine."},
    {EV_STATUS, ST_RUNNABLE, by_timer, "a timer wakes G{g}",
     "Ps run the timers that are due whenever they look for work."},
    {EV_STATUS, ST_RUNNABLE, by_poller, "the poller wakes G{g}",
     "Its file or socket is ready. No thread was tied up while it waited."},
    {EV_STATUS, ST_RUNNABLE, has_c, "G{c} wakes G{g}",
     "Waking only makes a goroutine runnable. It runs when a P picks it."},
    {EV_STATUS, ST_RUNNABLE, NULL, "G{g} is runnable",
     "It could run, and lacks only a P."},
    {EV_STATUS, ST_RUNNING, NULL, "G{g} runs on P{p} and M{m}",
     "It keeps the P until it blocks, yields, ends or is preempted."},
    {EV_STATUS, ST_SYSCALL, NULL, "G{g} enters a system call",
     "Its thread goes into the kernel with it. If the call lasts, the P goes to another thread."},
    {EV_STATUS, ST_WAITING, NULL, "G{g} waits: {B}",
     "It is parked, in no run queue. Its thread is free to run another goroutine."},

    {EV_QUEUE, TO_RUNNEXT, NULL, "G{g} goes into P{b}'s runnext",
     "A goroutine that is new or just woken runs next, while its data is still in the cache."},
    {EV_QUEUE, TO_LOCAL, NULL, "G{g} joins P{b}'s queue",
     "Each P has a queue of its own, which it can use without a lock."},
    {EV_QUEUE, TO_LOCAL_KICKED, NULL, "G{g} is kicked out of runnext into P{b}'s queue",
     "runnext holds one goroutine, and a newer one has taken its place."},
    {EV_QUEUE, TO_LOCAL_BATCH, NULL, "G{g} moves from the global queue to P{b}'s queue",
     "A P takes its share in one batch, so that it seldom needs the global lock."},
    {EV_QUEUE, TO_LOCAL_STOLEN, NULL, "G{g}, stolen, joins P{b}'s queue",
     "The thief runs one of the goroutines that it took, and queues the rest."},
    {EV_QUEUE, TO_GLOBAL_OVERFLOW, NULL, "G{g} overflows into the global queue",
     "The P's queue is full, so half of it moves to where any P can find it."},
    {EV_QUEUE, TO_GLOBAL_YIELD, NULL, "G{g} yields, and joins the global queue",
     "Gosched lets the goroutines in the P's own queue go first."},
    {EV_QUEUE, TO_GLOBAL_PREEMPTED, NULL, "G{g} is preempted, and joins the global queue",
     "It has had its turn, so the goroutines in the P's own queue go first."},
    {EV_QUEUE, TO_GLOBAL_NO_P, NULL, "G{g} has no P, and joins the global queue",
     "Only the thread that holds a P may add to that P's queue."},
    {EV_QUEUE, TO_GLOBAL_SEEDED, NULL, "G{g} joins the global queue", "In a seeded run, the seed picks the next goroutine from anywhere in this queue."},

    {EV_FIND, FROM_GLOBAL_TICK, NULL, "P{p} checks the global queue first, and takes G{g}",
     "It does so on every 61st tick, by default, or a busy P would starve the global queue."},
    {EV_FIND, FROM_RUNNEXT, NULL, "P{p} takes G{g} from its runnext",
     "runnext comes before the queue, and inherits what is left of the time slice."},
    {EV_FIND, FROM_LOCAL, NULL, "P{p} takes G{g} from its queue",
     "The goroutine that has been in the queue longest goes first."},
    {EV_FIND, FROM_GLOBAL, NULL, "P{p} takes G{g} from the global queue",
     "Its own queue is empty."},
    {EV_FIND, FROM_SEED, NULL, "P{p} takes G{g}, which the seed has chosen", "Any runnable goroutine may go next, so a correct program must allow for each."},
    {EV_FIND, FROM_VICTIM, NULL, "P{p} takes G{g}, stolen from P{b}",
     "The thief runs one of the goroutines that it took at once."},
    {EV_STEAL, 0, NULL, "P{p} steals {c} of {d} from P{b}:{s}",
     "It has nothing to run. Taking half evens out the load, and makes steals rare."},

    {EV_THREAD, M_SPINS, NULL, "M{b} spins, looking for work",
     "Looking for a moment is cheaper than sleeping and being woken."},
    {EV_THREAD, M_STOPS_SPINNING, NULL, "M{b} stops spinning",
     "It has found work, or has given up."},
    {EV_THREAD, M_SLEEPS, NULL, "M{b} sleeps",
     "It uses no CPU until another thread has work for it."},
    {EV_THREAD, M_POLLS, NULL, "M{b} blocks in the poller",
     "One idle thread waits for all the sockets, and for the next timer."},
    {EV_THREAD, M_WAKES, NULL, "M{b} wakes",
     "There may be work for it."},
    {EV_THREAD, M_ACQUIRES, NULL, "M{b} acquires P{c}",
     "A thread may run goroutines only while it holds a P."},
    {EV_THREAD, M_RELEASES, NULL, "M{b} releases P{c}",
     "The P is idle until some thread has work for it."},
    {EV_THREAD, M_LOSES, NULL, "M{b} loses P{c}",
     "The thread is in a system call and its P is handed off, or GOMAXPROCS has shrunk."},

    {EV_CHAN, CH_MAKE, is_buffered, "G{g} makes chan {a}, with a buffer of {d}",
     "Senders wait only when the buffer is full."},
    {EV_CHAN, CH_MAKE, NULL, "G{g} makes chan {a}, with no buffer",
     "Each sender must meet a receiver."},
    {EV_CHAN, CH_SEND, has_b, "G{g} sends on chan {a}, straight to G{b}",
     "A receiver is waiting, so the value is copied to it and skips any buffer."},
    {EV_CHAN, CH_SEND, NULL, "G{g} sends into chan {a}'s buffer, now {c} of {d}",
     "No receiver is waiting but there is room, so the sender carries on."},
    {EV_CHAN, CH_RECEIVE, is_full_with_sender,
     "G{g} receives from chan {a}'s buffer, and G{b} refills it to {c} of {d}",
     "The receiver takes the oldest value, which makes room for the first waiting sender's."},
    {EV_CHAN, CH_RECEIVE, has_b, "G{g} receives on chan {a}, straight from G{b}",
     "A sender is waiting, so the value is copied from it."},
    {EV_CHAN, CH_RECEIVE, is_buffered, "G{g} receives from chan {a}'s buffer, now {c} of {d}",
     "A value is ready, so the receiver carries on."},
    {EV_CHAN, CH_RECEIVE, NULL, "G{g} receives the time from chan {a}'s timer",
     "A timer's channel needs no sender: a receive succeeds once the timer is due."},
    {EV_CHAN, CH_CLOSE, NULL, "G{g} closes chan {a}",
     "Every goroutine that waits on it is woken."},
    {EV_CHAN, CH_WAIT_SEND, NULL, "G{g} queues to send on chan {a}",
     "There is no receiver, and no room in a buffer."},
    {EV_CHAN, CH_WAIT_RECEIVE, NULL, "G{g} queues to receive on chan {a}",
     "There is no sender, and no value in a buffer."},
    {EV_CHAN, CH_FOUND_CLOSED, NULL, "G{g} finds chan {a} closed",
     "A receive yields the zero value at once, and a send or another close panics."},
    {EV_SELECT, 0, takes_default, "G{g}'s select takes its default",
     "No case was ready."},
    {EV_SELECT, 0, NULL, "G{g}'s select takes case {n} of {c}",
     "When several cases are ready, one is picked at random."},

    {EV_LOCK, LOCK_WAIT, NULL, "G{g} queues for lock {a}",
     "A mutex, a WaitGroup or another part of package sync is not free."},
    {EV_LOCK, LOCK_WOKEN, NULL, "G{b} lets G{g} go from lock {a}",
     "If it is a mutex, a running goroutine may still get there first."},
    {EV_LOCK, LOCK_HANDED, NULL, "G{b} hands lock {a} to G{g}",
     "It passes straight to the waiter, so that nobody can barge in."},

    {EV_PREEMPT, FOR_SLICE, NULL, "P{b} is asked to stop G{g}: its time slice is over",
     "sysmon has seen it run for too long. It can stop only at a safe point."},
    {EV_PREEMPT, FOR_TIMER, NULL, "P{b} is asked to stop G{g}: a timer is due",
     "Timers run between goroutines. This one can stop only at a safe point."},
    {EV_PREEMPT, FOR_WORLD, NULL, "P{b} is asked to stop G{g}: the world is stopping",
     "Every other P waits until it reaches a safe point."},
    {EV_PREEMPT, FOR_STRESS, NULL, "P{b} is asked to stop G{g}: a stress test",
     "GOLETDEBUG asks for preemptions at random."},
    {EV_SAFEPOINT, AT_PROLOGUE, NULL, "G{g} answers at a function's entry, after {t}",
     "The request made the function's stack check fail."},
    {EV_SAFEPOINT, AT_LOOP, NULL, "G{g} answers at a loop's poll, after {t}",
     "The compiler puts a check in loops, so that one without calls cannot keep its P."},
    {EV_SAFEPOINT, AT_SIGNAL, NULL, "G{g} is stopped by a signal, after {t}",
     "SIGURG interrupts it between two instructions."},

    {EV_STACK, CALL_STACK, shrinks, "G{g}'s stack shrinks from {b} to {a} bytes",
     "Little of it is in use."},
    {EV_STACK, CALL_STACK, NULL, "G{g}'s stack grows from {b} to {a} bytes",
     "A function's stack check found too little room for its frame."},
    {EV_STACK, DATA_STACK, shrinks, "G{g}'s data stack shrinks from {b} to {a} bytes",
     "Little of it is in use."},
    {EV_STACK, DATA_STACK, NULL, "G{g}'s data stack grows from {b} to {a} bytes",
     "It holds the locals whose addresses are taken, and never moves."},

    {EV_WORLD, WORLD_STOPPING, NULL, "M{m} begins to stop the world",
     "A collection, or a change of GOMAXPROCS, needs every goroutine at a safe point."},
    {EV_WORLD, WORLD_STOPPED, has_last_g, "the world is stopped; P{l} was last, in G{g}",
     "A stop takes as long as the slowest goroutine takes to reach a safe point."},
    {EV_WORLD, WORLD_STOPPED, has_b, "the world is stopped; P{l} was last",
     "A stop takes as long as the slowest P takes to notice it."},
    {EV_WORLD, WORLD_STOPPED, NULL, "the world is stopped",
     "No other P was running."},
    {EV_WORLD, WORLD_STARTED, NULL, "the world starts again",
     "Each P carries on where it stopped."},
    {EV_COLLECT, 0, NULL, "a collection ends, with {a} bytes live",
     "Memory that the program can no longer reach is free again."},

    {EV_USER, USER_LOG, has_b, "G{g} logs {B}: {C}", "The program called trace.Log."},
    {EV_USER, USER_LOG, NULL, "G{g} logs: {C}", "The program called trace.Log."},
    {EV_USER, USER_REGION, NULL, "G{g} enters region {B}",
     "A region names a stretch of one goroutine's work."},
    {EV_USER, USER_REGION_END, NULL, "G{g} leaves region {B}",
     "A region names a stretch of one goroutine's work."},
    {EV_USER, USER_TASK, NULL, "G{g} begins task {a}: {B}",
     "A task names work that may span goroutines."},
    {EV_USER, USER_TASK_END, NULL, "G{g} ends task {a}",
     "A task names work that may span goroutines."},

    {EV_END, END_STOPPED, NULL, "the trace is stopped", "The program called trace.Stop."},
    {EV_END, END_EXIT, NULL, "the program exits with status {b}",
     "It does not wait for the other goroutines."},
    {EV_END, END_FINDING, NULL, "golet check has found a bug here, and ends the run", "Its report is on standard error."},
    {EV_END, END_FATAL, NULL, "the program dies of a panic or a fatal error",
     "Its standard error says which. In a deadlock, every goroutine is waiting."},
    {EV_END, END_SIGNAL, NULL, "the program is ended by signal {b}",
     "It was interrupted from outside."},
};
// clang-format on

const int sentence_count = COUNT(sentences);

int sentence_index(const Event *e) {
    for (int i = 0; i < sentence_count; i++) {
        const Sentence *s = &sentences[i];
        if (s->kind == e->kind && s->reason == e->reason && (!s->applies || s->applies(e)))
            return i;
    }
    internal_error("no sentence for an event of kind %d and reason %d", e->kind, e->reason);
}
