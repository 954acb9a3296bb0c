// files.h: the files that golet finds, makes and stores.
//
// Objects and executables live in anonymous memory files until the last step. So `golet run`
// leaves nothing behind however it ends, and builds that run at once cannot collide.
#ifndef GOLET_COMPILER_FILES_H
#define GOLET_COMPILER_FILES_H

#include <stddef.h>
#include <sys/types.h>

// The path of a file that is installed with the command, such as "runtime.o".
const char *installed_path(const char *name);

int memory_file(const char *name);
void fill_file(int fd, const void *bytes, size_t size);

// Writes a file, whole or not at all.
void store_file(const char *path, const void *bytes, size_t size, mode_t mode);
void store_program(int executable, const char *path);

#endif
