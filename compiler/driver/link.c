#include "compiler/driver/link.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/fail.h"
#include "lang/arena.h"

const char *installed_path(const char *name) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        fail("cannot find where golet is installed: %s", strerror(errno));
    const char *path = arena_printf("%s/lib/golet/%s", dirname(dirname(self)), name);
    free(self);
    return path;
}

static bool write_all(int fd, const char *bytes, size_t size) {
    for (ssize_t done = 0; size > 0; bytes += done, size -= done) {
        done = write(fd, bytes, size);
        if (done < 0)
            return false;
    }
    return true;
}

static int memory_file(const char *name, const void *bytes, size_t size) {
    int fd = memfd_create(name, 0);
    if (fd < 0 || !write_all(fd, bytes, size))
        fail("cannot make a temporary file: %s", strerror(errno));
    return fd;
}

static const char *path_of(int fd) {
    return arena_printf("/proc/self/fd/%d", fd);
}

static void run_linker(const char *const *argv) {
    pid_t child;
    int error = posix_spawnp(&child, argv[0], NULL, NULL, (char *const *)argv, environ);
    if (error)
        fail("cannot run %s, which links the program: %s (it is in the package gcc)", argv[0],
             strerror(error));
    int status;
    if (waitpid(child, &status, 0) < 0 || status != 0)
        fail("the link failed");
}

int link_program(const void *object, size_t size, bool checked) {
    int input = memory_file("object", object, size);
    int output = memory_file("golet-program", NULL, 0);
    const char *const argv[] = {
        "gcc", "-no-pie", "-fno-use-linker-plugin",
        // gold and lld rewrite the prologues of split-stack functions that call C.
        "-fuse-ld=bfd",
        // Binding a libc function at its first call would run the loader on a goroutine's stack.
        "-Wl,-z,now", "-Wl,--gc-sections", "-Wl,--build-id=none", "-T", installed_path("roots.ld"),
        "-o", path_of(output), path_of(input), installed_path("runtime.o"),
        installed_path(checked ? "stdlib-checked.a" : "stdlib.a"), "-Wl,--wrap=dl_iterate_phdr",
        "-lbacktrace", "-lm", NULL};
    run_linker(argv);
    close(input);
    return output;
}

void store_file(const char *path, const void *bytes, size_t size, mode_t mode) {
    // A device such as /dev/null is written to. Anything else is replaced in one step.
    struct stat existing;
    bool replace = stat(path, &existing) != 0 || S_ISREG(existing.st_mode);
    const char *draft = replace ? arena_printf("%s.%d.tmp", path, getpid()) : path;
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC, mode);
    if (fd >= 0 && write_all(fd, bytes, size) && close(fd) == 0 &&
        (!replace || rename(draft, path) == 0))
        return;
    int error = errno;
    if (replace)
        unlink(draft);
    fail("cannot write %s: %s", path, strerror(error));
}

void store_program(int executable, const char *path) {
    size_t size = lseek(executable, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, executable, 0);
    if (bytes == MAP_FAILED)
        fail("cannot read the linked program: %s", strerror(errno));
    store_file(path, bytes, size, 0777);
}

void run_program(int executable, char **argv) {
    fcntl(executable, F_SETFD, FD_CLOEXEC);
    fexecve(executable, argv, environ);
    fail("cannot start the program: %s", strerror(errno));
}
