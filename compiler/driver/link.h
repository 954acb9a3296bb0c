// link.h: from objects to a running program. Each is an open file in memory: see files.h.
#ifndef GOLET_COMPILER_LINK_H
#define GOLET_COMPILER_LINK_H

#include "lang/arena.h"

typedef LIST(int) ObjectFiles;

// Links the objects, which it closes, with the imported packages and the runtime.
int link_program(ObjectFiles objects, bool checked);

// Becomes the program, which thereby has our standard input, signals and exit status.
_Noreturn void run_program(int executable, char **argv);

#endif
