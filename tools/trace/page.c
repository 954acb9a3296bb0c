// page.c: writes the page: the viewer in page/, which make has joined into one file, and then the
// trace in the form that page/data.js reads.
#include <errno.h>
#include <string.h>

#include "compiler/driver/files.h"
#include "compiler/fail.h"
#include "tools/trace/output.h"
#include "tools/trace/sentences.h"

static void put_viewer(FILE *out) {
    const char *path = installed_path("trace.html");
    FILE *viewer = fopen(path, "r");
    if (!viewer)
        fail("cannot read %s: %s", path, strerror(errno));
    for (int byte; (byte = getc(viewer)) != EOF;)
        putc(byte, out);
    fclose(viewer);
}

static const char *comma_before(int index) {
    return index > 0 ? "," : "";
}

static void put_tables(FILE *out, const Trace *trace) {
    fprintf(out, "{\"count\":%d,\"procs\":%d,\"name\":", trace->count, trace->procs);
    put_json_string(out, trace->name);
    fputs(",\n\"texts\":[", out);
    FOR_EACH(text, trace->texts) {
        fputs(comma_before(text_index), out);
        put_json_string(out, text);
    }
    fputs("],\n\"positions\":[", out);
    FOR_EACH(at, trace->positions)
        fprintf(out, "%s{\"func\":%u,\"path\":%u,\"line\":%u}", comma_before(at_index), at.function,
                at.path, at.line);
    fputs("],\n\"sources\":[", out);
    FOR_EACH(source, trace->sources)
        fprintf(out, "%s{\"path\":%u,\"contents\":%u}", comma_before(source_index), source.path,
                source.contents);
    fputs("],\n\"sentences\":[", out);
    for (int i = 0; i < sentence_count; i++) {
        fprintf(out, "%s\n{\"kind\":%d,\"reason\":%d,\"what\":", comma_before(i), sentences[i].kind,
                sentences[i].reason);
        put_json_string(out, sentences[i].what);
        fputs(",\"why\":", out);
        put_json_string(out, sentences[i].why);
        fputs("}", out);
    }
    fputs("]}", out);
}

// Most fields are small, so a number takes as few characters as it needs. Each is a base64 digit
// that holds five bits, low ones first, and a sixth that says whether more follow.
static void put_number(FILE *out, uint64_t number) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; number >= 32; number /= 32)
        putc_unlocked(DIGITS[32 + number % 32], out);
    putc_unlocked(DIGITS[number], out);
}

static void put_events(FILE *out, const Trace *trace) {
    int64_t time = 0;
    for (const Event *e = trace->events; e < trace->events + trace->count; e++) {
        const int64_t fields[] = {
            sentence_index(e), e->time - time, e->g,    e->a, e->b, e->c, e->d,
            e->position,       e->m + 1,       e->p + 1};
        for (int i = 0; i < COUNT(fields); i++)
            put_number(out, fields[i]);
        time = e->time;
    }
}

void write_page(const Trace *trace, const char *path) {
    Draft page;
    draft_open(&page);
    put_viewer(page.stream);
    fputs("<script id=\"tables\" type=\"application/json\">", page.stream);
    put_tables(page.stream, trace);
    fputs("</script>\n<script id=\"events\" type=\"text/plain\">", page.stream);
    put_events(page.stream, trace);
    fputs("</script>\n<script>main();</script>\n", page.stream);
    draft_store(&page, path);
}
