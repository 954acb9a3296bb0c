#include "lang/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lang/source.h"

#ifndef CHUNK_SIZE // the fuzzer has its own
#define CHUNK_SIZE (1 << 20)
#endif

void *arena_alloc(size_t size) {
    static char *next;
    static size_t left;
    size = (size + 7) & ~(size_t)7;
    if (size > left || !next) {
        left = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        next = calloc(left, 1);
        if (!next)
            out_of_memory();
    }
    left -= size;
    next += size;
    return next - size;
}

void *arena_copy(const void *bytes, size_t size) {
    void *copy = arena_alloc(size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_vprintf(const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(size);
    vsnprintf(text, size, format, args);
    return text;
}

char *arena_printf(const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(format, args);
    va_end(args);
    return text;
}

void *list_reserve(void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 2;
    void *grown = arena_alloc(*capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

const char *counted(uint64_t count, const char *noun) {
    return arena_printf("%lu %s%s", count, noun, count == 1 ? "" : "s");
}

void text_add(Text *text, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        PUSH(*text, bytes[i]);
    PUSH(*text, '\0');
    text->count--;
}

void text_printf(Text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *piece = arena_vprintf(format, args);
    va_end(args);
    text_add(text, piece, strlen(piece));
}

uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15; // 2^64 over the golden ratio
    return hash ^ hash >> 32;
}

static struct MapEntry *map_slot(const Map *map, const void *key) {
    for (size_t i = hash_mix(0, (uintptr_t)key);; i++) {
        struct MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

void *map_get(const Map *map, const void *key) {
    return map->capacity ? map_slot(map, key)->value : NULL;
}

void map_put(Map *map, const void *key, void *value) {
    if (2 * map->count >= map->capacity) {
        Map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 8;
        map->entries = arena_alloc(map->capacity * sizeof *map->entries);
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.entries[i].key)
                *map_slot(map, old.entries[i].key) = old.entries[i];
        }
    }
    struct MapEntry *entry = map_slot(map, key);
    map->count += !entry->key;
    *entry = (struct MapEntry){key, value};
}

const void *intern_key(const void *bytes, size_t length) {
    typedef struct Interned {
        struct Interned *next;
        size_t length;
        char bytes[];
    } Interned;
    static Map by_hash;

    uint64_t hash = length;
    for (size_t i = 0; i < length; i++)
        hash = hash_mix(hash, ((const unsigned char *)bytes)[i]);
    const void *key = (const void *)(hash | 1);
    Interned *first = map_get(&by_hash, key);
    for (Interned *known = first; known; known = known->next) {
        if (known->length == length && memcmp(known->bytes, bytes, length) == 0)
            return known->bytes;
    }
    Interned *fresh = arena_alloc(sizeof *fresh + length + 1);
    *fresh = (Interned){first, length};
    map_put(&by_hash, key, fresh);
    return memcpy(fresh->bytes, bytes, length);
}

Name intern(const char *text) {
    return intern_key(text, strlen(text));
}
