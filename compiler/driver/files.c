#include "compiler/driver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/fail.h"
#include "lang/arena.h"

const char *installed_path(const char *name) {
    static const char *prefix;
    if (!prefix) {
        char *self = realpath("/proc/self/exe", NULL);
        if (!self)
            fail("cannot find where golet is installed: %s", strerror(errno));
        prefix = dirname(dirname(self));
    }
    const char *path = arena_printf("%s/lib/golet/%s", prefix, name);
    if (access(path, R_OK) != 0)
        fail("cannot read %s: %s; install Golet again", path, strerror(errno));
    return path;
}

// Past `ulimit -f`, this fails with EFBIG instead of ending the process.
static bool write_all(int fd, const char *bytes, size_t size) {
    sighandler_t before = signal(SIGXFSZ, SIG_IGN);
    for (ssize_t done; size > 0 && (done = write(fd, bytes, size)) >= 0; bytes += done)
        size -= done;
    signal(SIGXFSZ, before);
    return size == 0;
}

int memory_file(const char *name) {
    int fd = memfd_create(name, 0);
    if (fd < 0)
        fail("cannot make a temporary file: %s", strerror(errno));
    return fd;
}

void fill_file(int fd, const void *bytes, size_t size) {
    if (!write_all(fd, bytes, size))
        fail("cannot write a temporary file: %s", strerror(errno));
}

static bool write_file(const char *path, int flags, mode_t mode, const void *bytes, size_t size) {
    int fd = open(path, O_WRONLY | flags, mode);
    return fd >= 0 && write_all(fd, bytes, size) && close(fd) == 0;
}

// Signals wait meanwhile, so that an interrupted build leaves no draft.
static bool replace_file(const char *path, mode_t mode, const void *bytes, size_t size) {
    const char *slash = strrchr(path, '/');
    const char *draft =
        arena_printf("%.*s.golet-%08x", slash ? (int)(slash + 1 - path) : 0, path, arc4random());
    sigset_t all, before;
    sigfillset(&all);
    sigdelset(&all, SIGXFSZ); // write_all ignores it, but a blocked one would be kept
    sigprocmask(SIG_BLOCK, &all, &before);
    bool is_done =
        write_file(draft, O_CREAT | O_EXCL, mode, bytes, size) && rename(draft, path) == 0;
    int error = errno;
    if (!is_done)
        unlink(draft);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return is_done;
}

void store_file(const char *path, const void *bytes, size_t size, mode_t mode) {
    struct stat existing;
    bool is_device = stat(path, &existing) == 0 && !S_ISREG(existing.st_mode); // as /dev/null is
    if (!(is_device ? write_file(path, 0, 0, bytes, size) : replace_file(path, mode, bytes, size)))
        fail("cannot write %s: %s", path, strerror(errno));
}

void store_program(int executable, const char *path) {
    size_t size = lseek(executable, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, executable, 0);
    if (bytes == MAP_FAILED)
        fail("cannot read the linked program: %s", strerror(errno));
    store_file(path, bytes, size, 0777);
}
