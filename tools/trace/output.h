// output.h: what the writers of the page and of Perfetto's file share.
#ifndef GOLET_TOOLS_TRACE_OUTPUT_H
#define GOLET_TOOLS_TRACE_OUTPUT_H

#include <stdio.h>

// A file that is gathered in memory, so that it is stored whole or not at all.
typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} Draft;

void draft_open(Draft *draft);
void draft_store(Draft *draft, const char *path);

// Writes a JSON string. It has no '<' in it, so it cannot end the <script> that holds it.
void put_json_string(FILE *out, const char *text);

#endif
