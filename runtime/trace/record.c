// record.c: writes events. One lock and one buffer serve all threads, which gives one true order.
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/chan/chan.h"
#include "runtime/check/check.h"

enum { BUFFER_SIZE = 256 << 10, KNOWN_ADDRESSES = 1 << 14, IN_LIBRARY = UINT32_MAX };

bool tracing;
_Thread_local TraceWaker tracewaker;

static struct {
    Lock lock;     // guards all
    int fd;        // -1 if events are only counted
    int64_t start; // 0 while the first state is being told
    uint32_t texts, positions;
    void *known_texts;
    size_t length; // of what is in the buffer
} out = {.fd = -1};

// The same lock guards these. They stand apart, all zeros, to take no room in an executable.
static char buffer[BUFFER_SIZE];
static struct {
    uintptr_t address;
    uint32_t position;
} known_addresses[KNOWN_ADDRESSES];

static void flush(void) {
    for (size_t done = 0; done < out.length && out.fd >= 0;) {
        ssize_t written = write(out.fd, buffer + done, out.length - done);
        if (written < 0 && errno != EINTR) { // the file is left without its end, so it reads as cut
            dprintf(2, "golet: cannot write the trace: %s\n", strerror(errno));
            out.fd = -1;
        }
        done += MAX(written, 0);
    }
    out.length = 0;
}

static void append(const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        part = MIN(size - done, BUFFER_SIZE - out.length);
        memcpy(buffer + out.length, (const char *)bytes + done, part);
        out.length += part;
        if (out.length == BUFFER_SIZE)
            flush();
    }
}

static void emit(Event event) {
    const M *mp = getm();
    event.time = out.start ? nanotime() - out.start : 0;
    if (out.start) { // in the first state, each event speaks for the M and P that it names
        event.m = (int16_t)(mp->guard ? mp->id : TRACE_NOBODY);
        event.p = (int16_t)(mp->p ? mp->p->id : TRACE_NOBODY);
    }
    append(&event, sizeof event);
}

// ---- Texts and positions are written once, when they are first needed.

typedef struct {
    const char *bytes;
    size_t length;
    uint32_t id;
} Text;

static int comparetexts(const void *left, const void *right) {
    const Text *a = left, *b = right;
    return a->length != b->length ? (a->length < b->length ? -1 : 1)
                                  : memcmp(a->bytes, b->bytes, a->length);
}

static uint32_t textid(const char *bytes, size_t length) {
    Text **found = tfind(&(Text){bytes, length}, &out.known_texts, comparetexts);
    if (found)
        return (*found)->id;
    Text *text = xrealloc(NULL, sizeof *text + length);
    *text = (Text){length ? memcpy(text + 1, bytes, length) : "", length, ++out.texts};
    tsearch(text, &out.known_texts, comparetexts);
    emit((Event){.kind = EV_TEXT, .a = (int64_t)length, .b = text->id});
    append(bytes, length);
    append(&(uint64_t){0}, -length % 8);
    return out.texts;
}

static uint32_t stringid(const char *text) {
    return textid(text, strlen(text));
}

uint32_t tracetext(const char *text, size_t length) {
    lock(&out.lock);
    uint32_t id = out.fd >= 0 ? textid(text, length) : 0;
    unlock(&out.lock);
    return id;
}

static uint32_t positionat(uintptr_t address) {
    __auto_type known = &known_addresses[address % KNOWN_ADDRESSES];
    if (known->address != address) {
        Position at = ownposition(address);
        known->address = address;
        known->position = at.function ? ++out.positions : IN_LIBRARY;
        if (at.function)
            emit((Event){.kind = EV_POSITION,
                         .position = known->position,
                         .b = stringid(at.function),
                         .c = stringid(at.file),
                         .d = at.line});
    }
    return known->position;
}

static uint32_t positionof(const G *gp) {
    const Frame *frame = &gp->sp->frame;
    uint32_t position = frame->return_address == (uintptr_t)golet_goentry
                            ? positionat((uintptr_t)gp->sp->closure->code + 1)
                            : IN_LIBRARY;
    for (; frame && position == IN_LIBRARY; frame = callerof(gp, frame))
        position = positionat(frame->return_address);
    return position == IN_LIBRARY ? 0 : position;
}

// ---- Events

void traceevent(Event *event, const G *gp) {
    if (gp && !event->g)
        event->g = gp->goid;
    if (settings.checking && (out.start || out.fd < 0))
        checkevent(event);
    if (out.fd < 0 && !settings.stats)
        return;
    lock(&out.lock);
    countevent(event);
    if (out.fd >= 0) {
        event->position = gp ? positionof(gp) : 0;
        emit(*event);
    }
    unlock(&out.lock);
}

void tracestatus(const G *gp, bool is_woken) {
    _Static_assert((int)Gsyscall == ST_SYSCALL && (int)Gwaiting == ST_WAITING, "the numbers agree");
    GStatus status = peek(&gp->status);
    const G *running = getm()->curg;
    Event event = {.kind = EV_STATUS, .reason = status, .g = gp->goid};
    if (running == gp && status != Grunning)
        poke(&getm()->asked_at, 0); // it has stopped by itself
    if (status == Gwaiting)
        event.b = tracetext(waitreasonname(gp->waitreason), strlen(waitreasonname(gp->waitreason)));
    if (is_woken && running != gp) {
        event.d = tracewaker;
        event.c = running && tracewaker == BY_GOROUTINE ? running->goid : 0;
    }
    traceevent(&event, event.c ? running : gp);
}

void tracequeue(G *const *batch, int count, TraceQueue queue) {
    for (int i = 0; i < count; i++)
        TRACE(EV_QUEUE, queue, .g = batch[i]->goid, .b = getm()->p ? getm()->p->id : 0);
}

void tracechan(const G *gp, const Chan *c, TraceChan what, const G *partner) {
    TRACE_AT(gp, EV_CHAN, what, .a = (intptr_t)c, .b = partner ? partner->goid : 0,
             .c = c->head.count, .d = c->head.capacity);
}

// ---- Starting and ending

// The world is stopped, or has not begun.
void tracebegin(int fd) {
    lock(&out.lock);
    tdestroy(out.known_texts, free);
    memset(&out.start, 0, (char *)(&out + 1) - (char *)&out.start);
    memset(known_addresses, 0, sizeof known_addresses);
    out.fd = fd;
    append(&(TraceHeader){TRACE_MAGIC, TRACE_VERSION}, sizeof(TraceHeader));
    for (const SourceFile *file = golet_sources; file->path; file++)
        emit((Event){
            .kind = EV_SOURCE, .b = stringid(file->path), .c = textid(file->text, file->length)});
    unlock(&out.lock);
    ownposition((uintptr_t)golet_main.code + 1); // reading the line tables takes a while
    tracing = true;
    tracesnapshot();
    out.start = nanotime();
    catchinterrupts();
}

static void traceend(TraceEnd why, int status) {
    if (why != END_FATAL) {
        lock(&out.lock);
    } else if (!lockwithin(&out.lock, SECOND)) { // memory has run out in the middle of an event
        tracing = false;
        return;
    }
    emit((Event){.kind = EV_END, .reason = why, .b = status});
    flush();
    if (out.fd >= 0)
        close(out.fd);
    out.fd = -1;
    unlock(&out.lock);
}

void traceinit(void) {
    const char *fd = getenv("GOLET_TRACE_FD");
    tracing = settings.stats || settings.checking;
    if (fd)
        tracebegin((int)strtol(fd, NULL, 10));
}

void traceexit(TraceEnd why, int status) {
    if (tracing)
        traceend(why, status);
    if (settings.stats)
        printstats();
}

// ---- For package runtime/trace

// Yields 0 if the caller must try again, 1 on success, and -1 if a trace is under way or fd is bad.
G *starttrace(int64_t fd) {
    if (!stoptheworld())
        return resume(getg(), 0);
    int copy =
        out.fd < 0 ? fcntl((int)fd, F_DUPFD_CLOEXEC, 0) : -1; // the program may close its own
    if (copy >= 0)
        tracebegin(copy);
    starttheworld();
    return resume(getg(), copy >= 0 ? 1 : -1);
}

G *stoptrace(void) {
    if (!stoptheworld())
        return resume(getg(), false);
    traceend(END_STOPPED, 0);
    tracing = settings.stats || settings.checking;
    starttheworld();
    return resume(getg(), true);
}

bool istracing(void) {
    return out.fd >= 0;
}

void traceuser(int64_t what, int64_t task, const char *name, int64_t name_length,
               const char *message, int64_t message_length) {
    TRACE_AT(getg(), EV_USER, what, .a = task, .b = tracetext(name, name_length),
             .c = tracetext(message, message_length));
}
