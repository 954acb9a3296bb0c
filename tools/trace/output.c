#include "tools/trace/output.h"

#include <json-c/json_object.h>
#include <stdlib.h>

#include "compiler/driver/files.h"
#include "compiler/fail.h"

void draft_open(Draft *draft) {
    draft->stream = open_memstream(&draft->bytes, &draft->size);
    if (!draft->stream)
        fail("out of memory");
}

void draft_store(Draft *draft, const char *path) {
    if (ferror(draft->stream) || fclose(draft->stream) != 0)
        fail("cannot write %s: out of memory", path);
    store_file(path, draft->bytes, draft->size, 0666);
    free(draft->bytes);
}

void put_json_string(FILE *out, const char *text) {
    json_object *string = json_object_new_string(text);
    const char *json = json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE);
    if (!string || !json)
        fail("out of memory");
    for (; *json; json++) {
        if (*json == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(*json, out);
    }
    json_object_put(string);
}
