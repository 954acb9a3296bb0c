// A library to preload, after which only $THREADS_LEFT calls of pthread_create succeed. `ulimit -u`
// would not do: it does not bind root, and it counts the user's other processes too.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument) {
    static _Atomic long calls;
    const char *allowed = getenv("THREADS_LEFT");
    if (allowed && calls++ >= strtol(allowed, NULL, 10))
        return EAGAIN;
    typeof(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    return real(thread, attributes, start, argument);
}
