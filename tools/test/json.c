// json.c: the events of `go test -json`, one object a line. Each line of output is an event, and
// a line that package testing has marked may also start, pause or end a test.
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistr.h>

#include "tools/test/test.h"

static const char *package;
static const char *test; // whose output this is; NULL or empty for the package's

// A result waits for the next marked line, so that it follows the message of a test that panics.
static struct {
    const char *action; // NULL if there is none
    double seconds;     // negative for a benchmark, which has no time
} result;

static void add_text(json_object *event, const char *key, const char *text) {
    json_object_object_add(event, key, json_object_new_string(text));
}

// JSON is UTF-8, so each byte that is not becomes U+FFFD.
static void add_output(json_object *event, const char *bytes, size_t length) {
    Text valid = {0};
    for (const char *end = bytes + length; bytes < end;) {
        const char *bad = (const char *)u8_check((const uint8_t *)bytes, end - bytes);
        text_add(&valid, bytes, (bad ? bad : end) - bytes);
        if (bad)
            text_printf(&valid, "\uFFFD");
        bytes = bad ? bad + 1 : end;
    }
    json_object_object_add(event, "Output", json_object_new_string_len(valid.at, valid.count));
}

static void add_elapsed(json_object *event, double seconds) {
    json_object_object_add(event, "Elapsed",
                           json_object_new_double_s(seconds, arena_printf("%.9g", seconds)));
}

static json_object *new_event(const char *action) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char date[32];
    strftime(date, sizeof date, "%FT%T", gmtime(&now.tv_sec));
    json_object *event = json_object_new_object();
    add_text(event, "Time", arena_printf("%s.%09ldZ", date, now.tv_nsec));
    add_text(event, "Action", action);
    add_text(event, "Package", package);
    if (test && *test)
        add_text(event, "Test", test);
    return event;
}

static void emit(json_object *event) {
    puts(json_object_to_json_string_ext(event, JSON_C_TO_STRING_NOSLASHESCAPE));
    fflush(stdout);
    json_object_put(event);
}

static void emit_output(const char *text, size_t length) {
    json_object *event = new_event("output");
    add_output(event, text, length);
    emit(event);
}

static void emit_result(void) {
    if (!result.action)
        return;
    json_object *event = new_event(result.action);
    if (result.seconds >= 0)
        add_elapsed(event, result.seconds);
    emit(event);
    result.action = NULL;
}

// Converts a line such as "=== RUN   TestX" or "--- PASS: TestX (0.01s)".
static void convert_status(const char *line) {
    enum { NAME_COLUMN = 10 };
    static const struct {
        const char *prefix, *action;
        enum { NO_OUTPUT, BEFORE_OUTPUT, AFTER_OUTPUT, AS_RESULT } when;
    } kinds[] = {
        {"=== RUN   ", "run", BEFORE_OUTPUT},  {"=== CONT  ", "cont", BEFORE_OUTPUT},
        {"=== PAUSE ", "pause", AFTER_OUTPUT}, {"=== NAME  ", NULL, NO_OUTPUT},
        {"--- PASS: ", "pass", AS_RESULT},     {"--- FAIL: ", "fail", AS_RESULT},
        {"--- SKIP: ", "skip", AS_RESULT},
    };
    emit_result();
    for (int i = 0; i < COUNT(kinds); i++) {
        if (strncmp(line, kinds[i].prefix, NAME_COLUMN) != 0)
            continue;
        const char *name = line + NAME_COLUMN, *time = strstr(name, " (");
        test = arena_copy(name, strcspn(name, " \n"));
        if (kinds[i].when == BEFORE_OUTPUT)
            emit(new_event(kinds[i].action));
        if (kinds[i].when != NO_OUTPUT)
            emit_output(line, strlen(line));
        if (kinds[i].when == AFTER_OUTPUT)
            emit(new_event(kinds[i].action));
        if (kinds[i].when == AS_RESULT) {
            result.action = kinds[i].action;
            result.seconds = time ? strtod(time + 2, NULL) : -1;
        }
        return;
    }
    if (strcmp(line, "PASS\n") == 0 || strcmp(line, "FAIL\n") == 0)
        test = NULL;
    emit_output(line, strlen(line));
}

static size_t line_length(const char *text, size_t length) {
    const char *newline = memchr(text, '\n', length);
    return newline ? (size_t)(newline + 1 - text) : length;
}

void json_output(const char *text, size_t length) {
    for (size_t size = 0; length > 0; text += size, length -= size) {
        size = line_length(text, length);
        const char *mark = memchr(text, STATUS_MARK, size);
        if (mark == text) {
            convert_status(arena_copy(text + 1, size - 1));
            continue;
        }
        size = mark ? (size_t)(mark - text) : size; // a test has left its last line open
        emit_output(text, size);
    }
}

void json_start(const char *import_path) {
    package = import_path;
    emit(new_event("start"));
}

static json_object *last_event(const char *action, const char *verdict, double seconds) {
    emit_result();
    test = NULL;
    emit_output(verdict, strlen(verdict));
    json_object *event = new_event(action);
    add_elapsed(event, seconds);
    return event;
}

void json_end(const char *action, const char *verdict, double seconds) {
    emit(last_event(action, verdict, seconds));
}

static json_object *new_build_event(const char *build, const char *action) {
    json_object *event = json_object_new_object();
    add_text(event, "ImportPath", build);
    add_text(event, "Action", action);
    return event;
}

void json_build_failure(const char *import_path, const char *errors, const char *verdict) {
    const char *build = arena_printf("%s [%s.test]", import_path, import_path);
    for (size_t size = 0, length = strlen(errors); length > 0; errors += size, length -= size) {
        size = line_length(errors, length);
        json_object *event = new_build_event(build, "build-output");
        add_output(event, errors, size);
        emit(event);
    }
    emit(new_build_event(build, "build-fail"));
    json_start(import_path);
    json_object *event = last_event("fail", verdict, 0);
    add_text(event, "FailedBuild", build);
    emit(event);
}
