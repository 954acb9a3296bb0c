#include "lang/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistr.h>

enum { MAX_SOURCE_MIB = 64, MAX_QUOTED = 80 };
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

Sources all_sources;

static bool check_encoding(const Source *source) {
    const char *bad = (const char *)u8_check((const uint8_t *)source->text, source->size);
    const char *nul = memchr(source->text, '\0', source->size);
    const char *mark = memmem(source->text, source->size, BYTE_ORDER_MARK, 3);
    if (!bad && !nul && mark) {
        Pos pos = source->base + (Pos)(mark - source->text);
        error_at((Span){pos, pos}, "invalid BOM in the middle of the file");
    }
    if (!bad && !nul)
        return !mark;
    Pos pos = source->base + (Pos)((bad ? bad : nul) - source->text);
    error_at((Span){pos, pos}, bad ? "invalid UTF-8 encoding" : "invalid NUL character");
    error_hint("this file is not UTF-8 text; save it as UTF-8");
    return false;
}

Source *source_read(const char *path) {
    struct stat info;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &info) != 0) {
        error_at((Span){0}, "%s: %s", path, strerror(errno));
        exit_if_errors();
        abort();
    }
    if (info.st_size > MAX_SOURCE_MIB << 20) {
        error_at((Span){0}, "%s: larger than the limit of %d MiB", path, MAX_SOURCE_MIB);
        exit_if_errors();
    }
    char *text = arena_alloc(info.st_size + 1);
    size_t size = fread(text, 1, info.st_size, file);
    fclose(file);
    if (strncmp(text, BYTE_ORDER_MARK, 3) == 0) {
        text += 3;
        size -= 3;
    }
    return source_of(path, text, size);
}

Source *source_of(const char *path, const char *text, size_t size) {
    static Pos next_base = 1;
    Source *source = NEW(Source, .path = path, .text = text, .size = size, .base = next_base);
    next_base += size + 1;
    PUSH(all_sources, source);
    PUSH(source->line_starts, source->base);
    for (const char *p = text; (p = memchr(p, '\n', text + size - p)); p++)
        PUSH(source->line_starts, source->base + (Pos)(p + 1 - text));
    return check_encoding(source) ? source : NULL;
}

Place place_of(Pos pos) {
    int file = all_sources.count - 1;
    while (file > 0 && all_sources.at[file]->base > pos)
        file--;
    Source *source = all_sources.at[file];
    int low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(source->line_starts.at[middle] <= pos ? &low : &high) = middle;
    }
    return (Place){source, low + 1, (int)(pos - source->line_starts.at[low]) + 1};
}

const char *place_string(Pos pos) {
    Place place = place_of(pos);
    return arena_printf("%s:%d:%d", place.source->path, place.line, place.column);
}

const char *span_text(Span span) {
    Source *source = place_of(span.start).source;
    const char *text = source->text + (span.start - source->base);
    int length = (int)(span.end - span.start), shown = 0;
    while (shown < length && text[shown] != '\n' && text[shown] != '\r' &&
           (shown < MAX_QUOTED || (text[shown] & 0xC0) == 0x80))
        shown++;
    return arena_printf("%.*s%s", shown, text, shown < length ? "…" : "");
}
