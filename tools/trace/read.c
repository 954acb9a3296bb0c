// read.c: loads a trace file, trusting nothing in it.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unistr.h>

#include "compiler/fail.h"
#include "tools/trace/trace.h"

typedef struct {
    Trace trace;
    char *bytes;
    size_t size, offset;
    size_t event_offset; // of the event being read
    Map channels, locks; // from address to number
} Reader;

static void require(const Reader *r, bool ok, const char *problem) {
    if (!ok)
        fail("%s is corrupt: the event at byte %zu %s", r->trace.name, r->event_offset, problem);
}

static const void *take(Reader *r, size_t size) {
    if (size > r->size - r->offset)
        fail("%s is cut short after %d events: its program was killed, or is still writing it",
             r->trace.name, r->trace.count);
    r->offset += size;
    return r->bytes + r->offset - size;
}

// The file may be a pipe, so its size is not known in advance.
static void read_up_to(Reader *r, int fd, size_t limit) {
    for (size_t capacity = r->size; r->size < limit;) {
        if (r->size == capacity) {
            capacity = 2 * capacity + sizeof(TraceHeader);
            char *larger = realloc(r->bytes, capacity);
            if (!larger)
                fail("%s is too large for this machine's memory", r->trace.name);
            r->bytes = larger;
        }
        ssize_t got = read(fd, r->bytes + r->size, capacity - r->size);
        if (got < 0)
            fail("cannot read %s: %s", r->trace.name, strerror(errno));
        if (got == 0)
            return;
        r->size += got;
    }
}

static void check_header(Reader *r) {
    const char *name = r->trace.name;
    size_t magic = strlen(TRACE_MAGIC);
    if (r->size == 0)
        fail("%s is empty", name);
    if (r->size >= magic && memcmp(r->bytes, "go 1.", strlen("go 1.")) == 0)
        fail("%s is a trace from Go, not from Golet; `go tool trace` reads it", name);
    if (memcmp(r->bytes, TRACE_MAGIC, r->size < magic ? r->size : magic) != 0)
        fail("%s is neither a Golet trace nor a program (a .gl or .go file, or a folder)", name);
    const TraceHeader *header = take(r, sizeof *header);
    if (header->version != TRACE_VERSION)
        fail("%s has trace format %u, and this golet reads format %d%s", name, header->version,
             TRACE_VERSION, header->version > TRACE_VERSION ? "; it needs a newer golet" : "");
}

// A Go string may hold any bytes, but JSON and C strings may not.
static const char *valid_text(const uint8_t *bytes, size_t size) {
    static const char REPLACEMENT[] = "\uFFFD";
    Text text = {0};
    for (size_t at = 0; at < size;) {
        ucs4_t rune;
        int length = u8_mbtouc(&rune, bytes + at, size - at);
        if (rune == 0 || rune == 0xFFFD)
            text_add(&text, REPLACEMENT, strlen(REPLACEMENT));
        else
            text_add(&text, (const char *)bytes + at, length);
        at += length;
    }
    return size ? text.at : "";
}

static void check_text(const Reader *r, uint32_t id) {
    require(r, id < (uint32_t)r->trace.texts.count, "names an undefined text");
}

// Returns false if the event is not a definition.
static bool define(Reader *r, const Event *e) {
    enum { LONGEST_TEXT = INT_MAX / 32 }; // so that a Text can hold it, however it is escaped
    Trace *trace = &r->trace;
    switch (e->kind) {
    case EV_TEXT:
        require(r, e->b == (uint32_t)trace->texts.count, "defines a text out of turn");
        require(r, e->a <= LONGEST_TEXT, "defines too long a text");
        PUSH(trace->texts, valid_text(take(r, (e->a + 7) / 8 * 8), e->a));
        return true;
    case EV_SOURCE:
        check_text(r, e->b);
        check_text(r, e->c);
        PUSH(trace->sources, ((TraceSource){e->b, e->c}));
        return true;
    case EV_POSITION:
        require(r, e->position == (uint32_t)trace->positions.count, "defines a line out of turn");
        check_text(r, e->b);
        check_text(r, e->c);
        PUSH(trace->positions, ((TracePosition){e->b, e->c, e->d}));
        return true;
    default:
        return false;
    }
}

static void check_p(Reader *r, int64_t p) {
    require(r, p >= 0 && p < TRACE_MAX_PROCS, "names an impossible P");
    if (p >= r->trace.procs)
        r->trace.procs = (int)p + 1;
}

static void check_common_fields(Reader *r, const Event *e) {
    static const uint8_t last_reason[EV_END + 1] = {
        [EV_STATUS] = ST_WAITING,   [EV_QUEUE] = TO_GLOBAL_SEEDED, [EV_FIND] = FROM_SEED,
        [EV_THREAD] = M_LOSES,      [EV_CHAN] = CH_FOUND_CLOSED,   [EV_LOCK] = LOCK_HANDED,
        [EV_PREEMPT] = FOR_STRESS,  [EV_SAFEPOINT] = AT_SIGNAL,    [EV_STACK] = DATA_STACK,
        [EV_WORLD] = WORLD_STARTED, [EV_USER] = USER_TASK_END,     [EV_END] = END_FINDING,
    };
    const Trace *trace = &r->trace;
    require(r, e->reason <= last_reason[e->kind], "has an unknown reason");
    require(r, e->time >= (trace->count ? trace->events[trace->count - 1].time : 0),
            "goes back in time");
    require(r, e->position < (uint32_t)trace->positions.count, "names an undefined line");
    require(r, e->m >= TRACE_NOBODY, "names an impossible M");
    if (e->p != TRACE_NOBODY || e->kind == EV_FIND || e->kind == EV_STEAL)
        check_p(r, e->p);
}

static void check_own_fields(Reader *r, const Event *e) {
    switch (e->kind) {
    case EV_PROCS:
        check_p(r, (int64_t)e->b - 1);
        break;
    case EV_STATUS:
        if (e->reason == ST_WAITING)
            check_text(r, e->b);
        if (e->reason == ST_RUNNING)
            check_p(r, e->p);
        break;
    case EV_QUEUE:
        if (e->reason < TO_GLOBAL_OVERFLOW)
            check_p(r, e->b);
        break;
    case EV_FIND:
        if (e->reason == FROM_VICTIM)
            check_p(r, e->b);
        break;
    case EV_STEAL:
    case EV_PREEMPT:
        check_p(r, e->b);
        break;
    case EV_THREAD:
        require(r, e->b <= INT16_MAX, "names an impossible M");
        if (e->reason >= M_ACQUIRES)
            check_p(r, e->c);
        break;
    case EV_USER:
        check_text(r, e->b);
        check_text(r, e->c);
        break;
    default:
        break;
    }
}

// "Channel 3" is easier to follow than an address. A new channel may reuse an old one's memory.
static int64_t number_for(const Reader *r, Map *numbers, int *count, int64_t address, bool is_new) {
    require(r, address != 0, "has no address");
    if (is_new || !map_get(numbers, as_key(address)))
        map_put(numbers, as_key(address), (void *)as_key(++*count));
    return (int64_t)(uintptr_t)map_get(numbers, as_key(address));
}

// Returns whether more events should follow.
static bool read_event(Reader *r) {
    Trace *trace = &r->trace;
    Event e;
    r->event_offset = r->offset;
    memcpy(&e, take(r, sizeof e), sizeof e);
    require(r, e.kind <= EV_END, "is of an unknown kind");
    require(r, e.a >= 0, "has a negative size or address");
    if (define(r, &e))
        return true;
    check_common_fields(r, &e);
    check_own_fields(r, &e);
    if (e.kind == EV_CHAN)
        e.a = number_for(r, &r->channels, &trace->channels, e.a, e.reason == CH_MAKE);
    if (e.kind == EV_LOCK)
        e.a = number_for(r, &r->locks, &trace->locks, e.a, false);
    require(r, trace->count < INT_MAX, "is one too many");
    trace->events[trace->count++] = e;
    return e.kind != EV_END;
}

Trace read_trace(int fd, const char *name) {
    Reader r = {.trace.name = name};
    read_up_to(&r, fd, sizeof(TraceHeader));
    check_header(&r);
    read_up_to(&r, fd, SIZE_MAX);

    // A trace can be large, so the events that we keep overwrite the bytes that we have read.
    r.trace.events = (Event *)r.bytes;
    PUSH(r.trace.texts, "");
    PUSH(r.trace.positions, (TracePosition){0});
    while (read_event(&r))
        continue;
    require(&r, r.offset == r.size, "ends the trace, but more follows");
    return r.trace;
}
