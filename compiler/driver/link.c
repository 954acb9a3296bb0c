#include "compiler/driver/link.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

#include "compiler/driver/files.h"
#include "compiler/fail.h"
#include "lang/check.h"

// A small program's link takes mold a third of GNU ld's time. Unlike gold and lld, it also leaves
// alone the prologue of a split-stack function that calls C.
#define LINKER "mold"

typedef LIST(const char *) Arguments;

// Programs use the libc that golet does, so none of its files for developers is needed.
static const char *own_library(const char *name) {
    struct link_map *map;
    void *handle = dlopen(name, RTLD_LAZY);
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0)
        fail("cannot find %s, which is in the package libc6", name);
    return map->l_name;
}

// As from an archive, the linker takes only the packages that something refers to.
static void add_packages(Arguments *arguments, bool checked) {
    PUSH(*arguments, "--start-lib");
    FOR_EACH(package, all_packages) {
        if (package->is_library)
            PUSH(*arguments, installed_path(arena_printf("stdlib/%s/%s.o", package->path,
                                                         checked ? "checked" : "plain")));
    }
    PUSH(*arguments, "--end-lib");
}

static Arguments linker_arguments(ObjectFiles objects, bool checked) {
    static const char *const options[] = {
        LINKER, "--no-fork", "--no-threads", "--gc-sections", "-o", "-",
        // Binding a libc function at its first call would run the loader on a goroutine's stack.
        "-z", "now"};
    Arguments arguments = {0};
    for (int i = 0; i < COUNT(options); i++)
        PUSH(arguments, options[i]);
    PUSH(arguments, "--dynamic-linker=/lib64/" LD_SO);
    PUSH(arguments, installed_path("runtime.o"));
    PUSH(arguments, installed_path("start.o"));
    FOR_EACH(object, objects)
        PUSH(arguments, arena_printf("/proc/self/fd/%d", object));
    add_packages(&arguments, checked);
    PUSH(arguments, installed_path("end.o"));
    PUSH(arguments, own_library(LIBM_SO));
    PUSH(arguments, own_library(LIBC_SO));
    PUSH(arguments, NULL);
    return arguments;
}

static void run_linker(Arguments arguments, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child;
    int error = posix_spawnp(&child, LINKER, &actions, NULL, (char *const *)arguments.at, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail("cannot run the linker " LINKER ": %s%s", strerror(error),
             error == ENOENT ? "; it is in the package " LINKER : "");
    wait_for_step(child, "the link");
}

int link_program(ObjectFiles objects, bool checked) {
    int output = memory_file("golet-program");
    run_linker(linker_arguments(objects, checked), output);
    FOR_EACH(object, objects)
        close(object);
    return output;
}

void run_program(int executable, char **argv) {
    fcntl(executable, F_SETFD, FD_CLOEXEC);
    fexecve(executable, argv, environ);
    fail("cannot start the program: %s", strerror(errno));
}
