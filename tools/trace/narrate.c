// narrate.c: fills in the sentences, for --text.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tools/trace/sentences.h"

// A program's own text must not break the line, or send commands to the terminal.
static void add_plain(Text *line, const char *text) {
    for (const char *at = text; *at; at++) {
        unsigned char byte = *at;
        if (byte == '\n')
            text_printf(line, "\\n");
        else if (byte < ' ' || byte == 0x7f)
            text_printf(line, "\\x%02x", byte);
        else
            text_add(line, at, 1);
    }
}

static void add_duration(Text *line, int64_t ns) {
    if (ns < 1000)
        text_printf(line, "%" PRId64 " ns", ns);
    else if (ns < 1000000)
        text_printf(line, "%.1f µs", (double)ns / 1e3);
    else
        text_printf(line, "%.1f ms", (double)ns / 1e6);
}

// The thief's next events name them. Other threads' events may come in between.
static void add_stolen(Text *line, const Trace *trace, int step) {
    const Event *steal = &trace->events[step];
    for (uint32_t left = steal->c; left > 0 && ++step < trace->count;) {
        const Event *e = &trace->events[step];
        if (e->p == steal->p && (e->kind == EV_QUEUE || e->kind == EV_FIND)) {
            text_printf(line, " G%u", e->g);
            left--;
        }
    }
}

static int64_t number_field(const Event *e, char name) {
    static const char names[] = "gmpabcdln";
    const int64_t values[] = {e->g, e->m, e->p, e->a, e->b, e->c, e->d, e->b - 1L, e->b + 1L};
    return values[strchr(names, name) - names];
}

static void add_field(Text *line, const Trace *trace, int step, char name) {
    const Event *e = &trace->events[step];
    if (name == 'B' || name == 'C')
        add_plain(line, trace->texts.at[name == 'B' ? e->b : e->c]);
    else if (name == 't')
        add_duration(line, e->a);
    else if (name == 's')
        add_stolen(line, trace, step);
    else
        text_printf(line, "%" PRId64, number_field(e, name));
}

static void add_sentence(Text *line, const Trace *trace, int step) {
    const char *rest = sentences[sentence_index(&trace->events[step])].what;
    for (const char *field; (field = strchr(rest, '{')); rest = field + strlen("{x}")) {
        text_add(line, rest, field - rest);
        add_field(line, trace, step, field[1]);
    }
    text_add(line, rest, strlen(rest));
}

const char *describe(const Trace *trace, int step) {
    static Text line;
    line.count = 0;
    add_sentence(&line, trace, step);
    uint32_t position = trace->events[step].position;
    if (position) {
        text_printf(&line, " (");
        add_plain(&line, basename(trace->texts.at[trace->positions.at[position].path]));
        text_printf(&line, ":%u)", trace->positions.at[position].line);
    }
    return line.at;
}

void narrate(const Trace *trace) {
    for (int step = 0; step < trace->count; step++)
        printf("%6d %12.6f ms  %s\n", step, (double)trace->events[step].time / 1e6,
               describe(trace, step));
}
