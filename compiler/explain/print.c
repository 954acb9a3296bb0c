// print.c: shows the notes under their lines, or as JSON.
#include <stdlib.h>
#include <string.h>

#include <json-c/json.h>

#include "compiler/explain/explain.h"

static int by_place(const void *left, const void *right) {
    const Note *a = left, *b = right;
    if (a->source != b->source)
        return a->source->base < b->source->base ? -1 : 1;
    return a->line != b->line   ? a->line - b->line
           : a->kind != b->kind ? (int)a->kind - (int)b->kind
                                : strcmp(a->text, b->text);
}

static void sort(Notes notes) {
    if (notes.count > 1)
        qsort(notes.at, notes.count, sizeof *notes.at, by_place);
}

// Returns the first note that is not about this file.
static int print_file(const Source *source, Notes notes, int next) {
    printf("%s\n", source->path);
    FOR_EACH(start, source->line_starts) {
        const char *line = source->text + (start - source->base);
        if (*line)
            printf("%5d  %.*s\n", start_index + 1, (int)strcspn(line, "\r\n"), line);
        for (; next < notes.count && notes.at[next].source == source &&
               notes.at[next].line == start_index + 1;
             next++) {
            if (next == 0 ||
                by_place(&notes.at[next - 1], &notes.at[next]) != 0) // inlining repeats some
                printf("       %.*s// ^ %s\n", (int)strspn(line, " \t"), line, notes.at[next].text);
        }
    }
    return next;
}

void print_annotated(Notes notes) {
    sort(notes);
    for (int next = 0; next < notes.count;)
        next = print_file(notes.at[next].source, notes, next);
}

static void add_text(json_object *object, const char *key, const char *text) {
    json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

void print_notes_as_json(Notes notes) {
    static const char *const kinds[] = {NOTE_KINDS(AS_TEXT)};
    sort(notes);
    puts("{\"notes\": [");
    FOR_EACH(note, notes) {
        json_object *object = json_object_new_object();
        add_text(object, "kind", kinds[note.kind]);
        add_text(object, "file", note.source->path);
        json_object_object_add(object, "line", json_object_new_int(note.line));
        add_text(object, "symbol", note.symbol);
        add_text(object, "subject", note.subject);
        if (note.kind == NOTE_FUNCTION) {
            json_object_object_add(object, "call_frame", json_object_new_int64(note.call_frame));
            json_object_object_add(object, "data_frame", json_object_new_int64(note.data_frame));
        }
        add_text(object, "text", note.text);
        printf("%s%s\n", json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE),
               note_index + 1 < notes.count ? "," : "");
        json_object_put(object);
    }
    puts("]}");
}
