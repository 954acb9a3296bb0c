// source.h: source files, positions in them, and the errors reported at those.
#ifndef GOLET_LANG_SOURCE_H
#define GOLET_LANG_SOURCE_H

#include "lang/arena.h"

// All files are numbered through, byte by byte, so one number names a file and a place. 0 is
// nowhere.
typedef uint32_t Pos;

typedef struct {
    Pos start, end;
} Span;

typedef struct {
    const char *path;
    const char *text; // followed by a NUL
    size_t size;
    Pos base;
    LIST(Pos) line_starts;
    void *back_end;
} Source;

typedef struct {
    Source *source;
    int line, column; // from 1; the column counts bytes, as Go's does
} Place;

typedef LIST(Source *) Sources;
extern Sources all_sources;

Source *source_read(const char *path); // NULL, after an error, if it is not UTF-8
Source *source_of(const char *path, const char *text, size_t size); // likewise, for text at hand
Place place_of(Pos pos);
const char *place_string(Pos pos); // file:line:column
const char *span_text(Span span);  // cut short, for a message

// Errors are collected, and printed in source order. One with no position is about a whole file.
void error_at(Span span, const char *format, ...) __attribute__((format(printf, 2, 3)));
void error_hint(const char *format, ...)
    __attribute__((format(printf, 1, 2))); // for the last error
int error_count(void);
void move_errors(int first, Span within, Span to); // from the error numbered `first` on
void exit_if_errors(void);                         // prints them, and exits with failure_status
_Noreturn void out_of_memory(void);
extern int failure_status; // 1, unless the command has another use for that

#endif
