#include "tools/trace/record.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/driver/files.h"
#include "compiler/driver/link.h"
#include "compiler/fail.h"
#include "lang/arena.h"

static const int FORWARDED[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static _Atomic pid_t child;

static void forward(int signal, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_code != SI_KERNEL) // the terminal sends its signals to the child too
        kill(child, signal);
}

static void handle_signals(struct sigaction action) {
    for (int i = 0; i < COUNT(FORWARDED); i++)
        sigaction(FORWARDED[i], &action, NULL);
}

Recording record(int executable, char **argv) {
    Recording recording = {.trace = memory_file("golet-trace")};
    setenv("GOLET_TRACE_FD", arena_printf("%d", recording.trace), true);

    child = fork();
    if (child < 0)
        fail("cannot start the program: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); // SIGKILL cannot be forwarded
        run_program(executable, argv);
    }

    // Ctrl-C ends the program, and leaves us to write what it has traced. A second one ends us.
    handle_signals(
        (struct sigaction){.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART});
    if (waitpid(child, &recording.status, 0) < 0)
        fail("cannot wait for the program: %s", strerror(errno));
    handle_signals((struct sigaction){.sa_handler = SIG_DFL});
    lseek(recording.trace, 0, SEEK_SET);
    return recording;
}

void exit_like(int status) {
    if (!WIFSIGNALED(status))
        _Exit(WEXITSTATUS(status));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // a core of ours would replace the program's
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    _Exit(128 + WTERMSIG(status));
}
