// replay.c: checks a trace against a model of the scheduler.
//
// The model knows where each goroutine is, so what each queue holds, and who holds each P. An
// event that it cannot follow means a damaged file, or a bug in the runtime or in its recorder.
#include <string.h>

#include "compiler/fail.h"
#include "tools/trace/sentences.h"

// A queue hands out tickets, as at a counter. Two Ps that take neighbours may be logged either
// way round, so the order can be checked only among the goroutines that one P takes.
typedef struct {
    const char *name;
    int64_t tickets, length;
} Queue;

typedef struct {
    uint32_t id;
    TraceStatus status;
    bool is_new;          // it has no status yet
    bool may_skip_queues; // it is the first, or a coroutine, which is switched to directly
    Queue *queue;         // that it is in, or NULL
    int64_t ticket;
    int p; // that it runs on
} Goroutine;

typedef struct {
    Queue runnext, local;
    int64_t last_local_ticket, last_global_ticket;
    int m;
    uint32_t running;       // a goroutine, or 0
    uint32_t found;         // the one that it has taken from a queue and has yet to run
    uint32_t victim, owing; // the steal under way, and how many goroutines have yet to move
} Processor;

typedef struct {
    bool is_known, is_closed;
    uint32_t fill;
} Channel;

typedef struct {
    const Trace *trace;
    int step;
    Map goroutines;
    Processor *procs;
    Channel *channels;
    Queue global;
} Model;

static const char *const STATUS_NAMES[] = {"dead", "runnable", "running", "in a system call",
                                           "waiting"};

static _Noreturn void __attribute__((format(printf, 2, 3))) contradict(const Model *model,
                                                                       const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *fact = arena_vprintf(format, args);
    va_end(args);
    fail("%s is inconsistent at step %d: %s, but %s", model->trace->name, model->step,
         describe(model->trace, model->step), fact);
}

static Goroutine *goroutine(const Model *model, uint32_t id) {
    Goroutine *g = id ? map_get(&model->goroutines, as_key(id)) : NULL;
    if (!g)
        contradict(model, "G%u was never created", id);
    return g;
}

static void expect_status(const Model *model, const Goroutine *g, TraceStatus status) {
    if (g->status != status)
        contradict(model, "G%u is %s", g->id, STATUS_NAMES[g->status]);
}

static void expect_queue(const Model *model, const Goroutine *g, const Queue *queue) {
    if (g->queue != queue)
        contradict(model, "G%u is in %s", g->id, g->queue ? g->queue->name : "no queue");
}

static void create(Model *model, const Event *e) {
    if (e->g == 0 || map_get(&model->goroutines, as_key(e->g)))
        contradict(model, "that id is taken");
    map_put(&model->goroutines, as_key(e->g),
            NEW(Goroutine, .id = e->g, .is_new = true, .may_skip_queues = e->b == 0));
}

static bool may_follow(TraceStatus from, TraceStatus to) {
    switch (from) {
    case ST_RUNNABLE:
        return to == ST_RUNNING;
    case ST_RUNNING:
        return to != ST_RUNNING;
    case ST_SYSCALL:
        return to == ST_RUNNING || to == ST_RUNNABLE;
    case ST_WAITING:
        return to == ST_RUNNABLE;
    default:
        return false;
    }
}

static void start_running(Model *model, Goroutine *g, const Event *e) {
    Processor *p = &model->procs[e->p];
    if (p->running)
        contradict(model, "P%d is running G%u", e->p, p->running);
    if (p->m != e->m)
        contradict(model, "M%d does not hold P%d", e->m, e->p);
    if (g->status == ST_RUNNABLE && !g->may_skip_queues && p->found != g->id)
        contradict(model, "P%d has not taken it from a queue", e->p);
    p->found = 0;
    p->running = g->id;
    g->p = e->p;
}

static void change_status(Model *model, const Event *e) {
    Goroutine *g = goroutine(model, e->g);
    bool is_opening = g->is_new || e->time == 0;
    if (!is_opening && !may_follow(g->status, e->reason))
        contradict(model, "G%u is %s", g->id, STATUS_NAMES[g->status]);
    expect_queue(model, g, NULL);
    if (g->status == ST_RUNNING)
        model->procs[g->p].running = 0;
    if (e->reason == ST_RUNNING)
        start_running(model, g, e);
    if (e->reason != ST_RUNNABLE)
        g->may_skip_queues =
            e->reason == ST_WAITING && strcmp(model->trace->texts.at[e->b], "coroutine") == 0;
    g->status = e->reason;
    g->is_new = false;
}

static void move(Goroutine *g, Queue *to) {
    if (g->queue)
        g->queue->length--;
    g->queue = to;
    if (to) {
        to->length++;
        g->ticket = ++to->tickets;
    }
}

static void take_in_order(Model *model, Goroutine *g, const Queue *from, int64_t *last_ticket) {
    expect_queue(model, g, from);
    if (g->ticket < *last_ticket)
        contradict(model, "that P has already taken one that was behind it in %s", from->name);
    *last_ticket = g->ticket;
}

static void take_stolen(Model *model, Goroutine *g, Processor *thief) {
    Processor *victim = &model->procs[thief->victim];
    if (thief->owing == 0)
        contradict(model, "no steal accounts for it");
    thief->owing--;
    if (g->queue != &victim->runnext)
        expect_queue(model, g, &victim->local);
}

static Queue *local_destination(Model *model, Goroutine *g, const Event *e) {
    Processor *p = &model->procs[e->b];
    if (e->reason == TO_LOCAL_KICKED)
        expect_queue(model, g, &p->runnext);
    else if (e->reason == TO_LOCAL_BATCH)
        expect_queue(model, g, &model->global);
    else if (e->reason == TO_LOCAL_STOLEN)
        take_stolen(model, g, p);
    else
        expect_queue(model, g, NULL);
    return e->reason == TO_RUNNEXT ? &p->runnext : &p->local;
}

static void enqueue(Model *model, const Event *e) {
    Goroutine *g = goroutine(model, e->g);
    expect_status(model, g, ST_RUNNABLE);
    if (e->reason < TO_GLOBAL_OVERFLOW)
        return move(g, local_destination(model, g, e));

    // A full queue, and a P that is destroyed, give up goroutines that were already queued.
    if (e->reason == TO_GLOBAL_YIELD || e->reason == TO_GLOBAL_PREEMPTED ||
        g->queue == &model->global)
        expect_queue(model, g, NULL);
    move(g, &model->global);
}

static void find(Model *model, const Event *e) {
    Goroutine *g = goroutine(model, e->g);
    Processor *p = &model->procs[e->p];
    if (p->running || p->found)
        contradict(model, "it already has G%u", p->running ? p->running : p->found);
    if (e->reason == FROM_RUNNEXT)
        expect_queue(model, g, &p->runnext);
    else if (e->reason == FROM_LOCAL)
        take_in_order(model, g, &p->local, &p->last_local_ticket);
    else if (e->reason == FROM_SEED)
        expect_queue(model, g, &model->global);
    else if (e->reason == FROM_VICTIM)
        take_stolen(model, g, p);
    else
        take_in_order(model, g, &model->global, &p->last_global_ticket);
    if (p->owing)
        contradict(model, "%u of the goroutines that it stole are unaccounted for", p->owing);
    p->found = g->id;
    move(g, NULL);
}

static void steal(Model *model, const Event *e) {
    Processor *thief = &model->procs[e->p], *victim = &model->procs[e->b];
    int64_t held = victim->local.length + victim->runnext.length;
    if (thief == victim || thief->owing)
        contradict(model, "it cannot steal from there now");
    if (e->c > held)
        contradict(model, "P%u has %d", e->b, (int)held);
    thief->victim = e->b;
    thief->owing = e->c;
}

static void change_owner(Model *model, const Event *e) {
    Processor *p = &model->procs[e->c];
    bool acquires = e->reason == M_ACQUIRES;
    if (acquires && p->m != TRACE_NOBODY && p->m != (int)e->b)
        contradict(model, "M%d holds it", p->m);
    if (!acquires && p->m != (int)e->b)
        contradict(model, "it does not hold it");
    p->m = acquires ? (int)e->b : TRACE_NOBODY;
}

static void use_channel(Model *model, const Event *e) {
    Channel *channel = &model->channels[e->a];
    int64_t fill = channel->fill;
    if (e->b == 0 && e->d > 0) // otherwise the value passes through, or one replaces another
        fill += (e->reason == CH_SEND) - (e->reason == CH_RECEIVE);
    if (e->c > e->d || (channel->is_known && e->c != fill))
        contradict(model, "its buffer held %u", channel->fill);
    if (channel->is_closed && e->reason != CH_RECEIVE && e->reason != CH_FOUND_CLOSED)
        contradict(model, "it is closed");
    channel->fill = e->c;
    channel->is_known = true; // one made before the trace began is known from its first use
    channel->is_closed |= e->reason == CH_CLOSE;
}

static void apply(Model *model, const Event *e) {
    switch (e->kind) {
    case EV_CREATE:
        return create(model, e);
    case EV_STATUS:
        return change_status(model, e);
    case EV_QUEUE:
        return enqueue(model, e);
    case EV_FIND:
        return find(model, e);
    case EV_STEAL:
        return steal(model, e);
    case EV_THREAD:
        if (e->reason >= M_ACQUIRES)
            change_owner(model, e);
        return;
    case EV_CHAN:
        return use_channel(model, e);
    case EV_SAFEPOINT:
        return expect_status(model, goroutine(model, e->g), ST_RUNNING);
    case EV_STACK:
        goroutine(model, e->g);
        return;
    default:
        return;
    }
}

void replay(const Trace *trace) {
    Model model = {
        .trace = trace,
        .procs = arena_alloc(trace->procs * sizeof(Processor)),
        .channels = arena_alloc((trace->channels + 1) * sizeof(Channel)),
        .global.name = "the global queue",
    };
    for (int i = 0; i < trace->procs; i++)
        model.procs[i] = (Processor){.runnext.name = arena_printf("P%d's runnext", i),
                                     .local.name = arena_printf("P%d's queue", i),
                                     .m = TRACE_NOBODY};
    for (; model.step < trace->count; model.step++)
        apply(&model, &trace->events[model.step]);
}
