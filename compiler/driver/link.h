// link.h: from an object to a running or a stored program.
//
// Objects and executables live in anonymous memory files until the last step. So `golet run`
// leaves nothing behind however it ends, and builds that run at once cannot collide.
#ifndef GOLET_COMPILER_LINK_H
#define GOLET_COMPILER_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// The path of a file that is installed with the command, such as "runtime.o".
const char *installed_path(const char *name);

// Links the object with the library and the runtime. Returns the executable as an open file.
int link_program(const void *object, size_t size, bool checked);

// Writes a file, whole or not at all.
void store_file(const char *path, const void *bytes, size_t size, mode_t mode);
void store_program(int executable, const char *path);

// Becomes the program, which thereby has our standard input, signals and exit status.
_Noreturn void run_program(int executable, char **argv);

#endif
