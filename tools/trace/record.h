// record.h: runs a program with tracing on.
#ifndef GOLET_TOOLS_TRACE_RECORD_H
#define GOLET_TOOLS_TRACE_RECORD_H

typedef struct {
    int trace;  // an open file, at its start
    int status; // as from waitpid
} Recording;

// The program is a child, but has our standard input and output, and gets our signals.
Recording record(int executable, char **argv);

// Ends this process in the way that the program ended.
_Noreturn void exit_like(int status);

#endif
