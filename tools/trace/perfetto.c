// perfetto.c: writes Chrome's trace format, which Perfetto and chrome://tracing read.
//
// Each P is a track, and each run of a goroutine a slice on it. A flow leads from the slice that
// created or woke a goroutine to its next run.
#include <inttypes.h>

#include "tools/trace/output.h"
#include "tools/trace/sentences.h"

enum { RUNTIME_TRACK = TRACE_MAX_PROCS }; // for what happens on no P

typedef struct {
    const Event *run;   // that began its present slice, or NULL
    const Event *cause; // that made it runnable, if another goroutine did
} Goroutine;

typedef struct {
    FILE *out;
    const Trace *trace;
    Map goroutines;
    const Event *running[TRACE_MAX_PROCS];
    const Event *stopping; // the start of the stop-the-world that is under way
} Exporter;

// Leaves the record open, for the caller to add to and close.
static void begin_record(Exporter *x, char phase, int p, int64_t time, const char *name) {
    int track = p == TRACE_NOBODY ? RUNTIME_TRACK : p;
    fprintf(x->out,
            ",\n{\"ph\":\"%c\",\"cat\":\"golet\",\"pid\":1,\"tid\":%d,\"ts\":%.3f,\"name\":", phase,
            track + 1, (double)time / 1e3);
    put_json_string(x->out, name);
}

static void name_track(Exporter *x, int p, const char *name) {
    begin_record(x, 'M', p, 0, "thread_name");
    fprintf(x->out, ",\"args\":{\"name\":\"%s\"}}", name);
}

static void put_slice(Exporter *x, int p, const Event *from, const Event *to, const char *name) {
    begin_record(x, 'X', p, from->time, name);
    fprintf(x->out,
            ",\"dur\":%.3f,\"args\":{\"M\":%d,\"until\":", (double)(to->time - from->time) / 1e3,
            from->m);
    put_json_string(x->out, describe(x->trace, (int)(to - x->trace->events)));
    fputs("}}", x->out);
}

static void end_run(Exporter *x, const Event *run, const Event *end) {
    char name[16];
    snprintf(name, sizeof name, "G%u", run->g);
    put_slice(x, run->p, run, end, name);
    x->running[run->p] = NULL;
}

// The start binds to the slice around it, and the finish to the slice that begins there.
static void put_flow(Exporter *x, const Event *cause, const Event *run) {
    const char *name = cause->kind == EV_CREATE ? "go" : "wake";
    ptrdiff_t id = cause - x->trace->events;
    begin_record(x, 's', cause->p, cause->time, name);
    fprintf(x->out, ",\"id\":%td}", id);
    begin_record(x, 'f', run->p, run->time, name);
    fprintf(x->out, ",\"id\":%td}", id);
}

static void note_cause(Exporter *x, Goroutine *g, const Event *e, uint32_t causer) {
    if (e->p != TRACE_NOBODY && x->running[e->p] && x->running[e->p]->g == causer)
        g->cause = e;
}

static void change_status(Exporter *x, const Event *e) {
    Goroutine *g = map_get(&x->goroutines, as_key(e->g));
    if (g->run)
        end_run(x, g->run, e);
    g->run = NULL;
    if (e->reason == ST_RUNNABLE)
        note_cause(x, g, e, e->c);
    if (e->reason != ST_RUNNING)
        return;
    if (g->cause)
        put_flow(x, g->cause, e);
    g->cause = NULL;
    g->run = x->running[e->p] = e;
}

static void put_instant(Exporter *x, const Event *e) {
    int step = (int)(e - x->trace->events);
    begin_record(x, 'i', e->p, e->time, describe(x->trace, step));
    fprintf(x->out, ",\"s\":\"t\",\"args\":{\"step\":%d}}", step);
}

// A region outlasts the slices of its goroutine, so it goes on a track of its own.
static void put_region(Exporter *x, const Event *e) {
    begin_record(x, e->reason == USER_REGION ? 'b' : 'e', e->p, e->time, x->trace->texts.at[e->b]);
    fprintf(x->out, ",\"id\":\"G%u\"}", e->g);
}

static void export_event(Exporter *x, const Event *e) {
    if (e->kind == EV_CREATE) {
        Goroutine *g = NEW(Goroutine, 0);
        map_put(&x->goroutines, as_key(e->g), g);
        note_cause(x, g, e, e->b);
    } else if (e->kind == EV_STATUS) {
        change_status(x, e);
    } else if (e->kind == EV_USER && (e->reason == USER_REGION || e->reason == USER_REGION_END)) {
        put_region(x, e);
    } else if (e->kind == EV_WORLD && e->reason == WORLD_STOPPING) {
        x->stopping = e;
    } else if (e->kind == EV_WORLD && e->reason == WORLD_STARTED && x->stopping) {
        put_slice(x, TRACE_NOBODY, x->stopping, e, "stop the world");
        x->stopping = NULL;
    } else {
        put_instant(x, e);
    }
}

void write_perfetto(const Trace *trace, const char *path) {
    Draft file;
    draft_open(&file);
    Exporter x = {.out = file.stream, .trace = trace};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":",
          x.out);
    put_json_string(x.out, trace->name);
    fputs("}}", x.out);
    for (int p = 0; p < trace->procs; p++)
        name_track(&x, p, arena_printf("P%d", p));
    name_track(&x, TRACE_NOBODY, "runtime");
    for (int step = 0; step < trace->count; step++)
        export_event(&x, &trace->events[step]);
    for (int p = 0; p < trace->procs; p++) {
        if (x.running[p])
            end_run(&x, x.running[p], &trace->events[trace->count - 1]);
    }
    fputs("\n]}\n", x.out);
    draft_store(&file, path);
}
