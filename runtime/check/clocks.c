// clocks.c: the happens-before order of Go's memory model, as vector clocks.
//
// A release leaves the goroutine's clock at an object, and an acquire joins that into its own.
#include <stdlib.h>
#include <string.h>

#include "runtime/chan/chan.h"
#include "runtime/check/check.h"

typedef struct SyncObject {
    uintptr_t key;
    VectorClock clock;
    Holders holders;
    uint64_t passed[2]; // a channel's receives and sends
    struct SyncObject *next;
} SyncObject;

static SyncObject **table;
static size_t table_size, object_count, clock_bytes;

size_t checkerbytes(void) {
    return clock_bytes + object_count * sizeof(SyncObject);
}

static SyncObject **bucketof(uintptr_t key) {
    return &table[(key * 0x9E3779B97F4A7C15 >> 32) % table_size];
}

static void growtable(void) {
    SyncObject **old = table;
    size_t old_size = table_size;
    table_size = 2 * old_size + 63;
    table = memset(xrealloc(NULL, table_size * sizeof *table), 0, table_size * sizeof *table);
    for (size_t i = 0; i < old_size; i++) {
        for (SyncObject *object = old[i], *next; object; object = next) {
            next = object->next;
            object->next = *bucketof(object->key);
            *bucketof(object->key) = object;
        }
    }
    free(old);
}

static SyncObject *objectat(uintptr_t key) {
    if (object_count >= table_size)
        growtable();
    SyncObject **link = bucketof(key);
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    if (!*link) {
        *link = xrealloc(NULL, sizeof **link);
        **link = (SyncObject){key};
        object_count++;
    }
    return *link;
}

Holders *holdersof(const void *lock) {
    return &objectat((uintptr_t)lock)->holders;
}

// ---- Clocks

static void widen(VectorClock *clock, uint32_t count) {
    if (count <= clock->count)
        return;
    clock->at = xrealloc(clock->at, count * sizeof *clock->at);
    memset(clock->at + clock->count, 0, (count - clock->count) * sizeof *clock->at);
    clock_bytes += (count - clock->count) * sizeof *clock->at;
    clock->count = count;
}

static void join(VectorClock *into, VectorClock from) {
    widen(into, from.count);
    for (uint32_t i = 0; i < from.count; i++)
        into->at[i] = MAX(into->at[i], from.at[i]);
}

static void clear(VectorClock *clock) {
    clock_bytes -= clock->count * sizeof *clock->at;
    free(clock->at);
    *clock = (VectorClock){0};
}

// What the goroutine does from now on is not covered by this.
static void release(Tracked *t, VectorClock *into) {
    join(into, t->seen);
    widen(into, t->id + 1);
    into->at[t->id] = t->time++;
}

void raceacquire(const G *gp, const void *object) {
    join(&tracked(gp)->seen, objectat((uintptr_t)object)->clock);
}

void racerelease(const G *gp, const void *object) {
    release(tracked(gp), &objectat((uintptr_t)object)->clock);
}

void racereplace(const G *gp, const void *object) {
    clear(&objectat((uintptr_t)object)->clock);
    racerelease(gp, object);
}

void racesync(const G *a, const G *b) {
    release(tracked(a), &tracked(b)->seen);
    release(tracked(b), &tracked(a)->seen);
}

// The kth send happens before the kth receive ends, and that before send k + capacity ends. So
// each place in the buffer holds the clock of whoever used it last.
void racebuffer(const G *gp, const Chan *c, bool is_send) {
    enum { ADDRESS_BITS = 40 };
    uint64_t index = objectat((uintptr_t)c)->passed[is_send]++ % c->head.capacity;
    SyncObject *slot = objectat((uintptr_t)c + ((index + 1) << ADDRESS_BITS));
    VectorClock before = slot->clock;
    slot->clock = (VectorClock){0};
    release(tracked(gp), &slot->clock);
    join(&tracked(gp)->seen, before);
    clear(&before);
}

// A new channel may lie where an old one did.
void racenewchan(const Chan *c) {
    SyncObject *object = objectat((uintptr_t)c);
    clear(&object->clock);
    object->passed[0] = object->passed[1] = 0;
}

// ---- Goroutines

void trackgoroutine(G *gp, const G *parent) {
    if ((gp->goid & (gp->goid - 1)) == 0)
        checker.goroutines = xrealloc(checker.goroutines, 2 * gp->goid * sizeof(Tracked *));
    checker.count = gp->goid + 1;
    Tracked *t = checker.goroutines[gp->goid] = xrealloc(NULL, sizeof *t);
    *t = (Tracked){gp, gp->goid, .time = 1, .created_at = parent ? ownsite(parent) : 0};
    clock_bytes += sizeof *t;
    if (parent)
        release(tracked(parent), &t->seen);
}

void untrackgoroutine(Tracked *t) {
    clear(&t->seen);
    t->g = NULL;
}
