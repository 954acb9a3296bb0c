// start.c: where a compiled program begins.
#include "runtime/sched/sched.h"

static char **arguments;

char **programarguments(void) {
    return arguments;
}

static G *startmain(void) {
    G *gp = newg(&golet_main);
    casgstatus(gp, Gdead, Grunnable);
    poke(&getm()->preempt, settings.stress != 0);
    return execute(gp, false);
}

int main(int argc, char **argv) {
    (void)argc;
    arguments = argv;
    readsettings();
    osinit();
    minit();
    initsignals();
    heapinit();
    clockinit();
    sched.ncpu = cpucount();
    sched.mcount = 1;
    procresize(settings.gomaxprocs > 0 ? settings.gomaxprocs : defaultprocs());
    lock(&sched.lock);
    acquirep(pidleget());
    unlock(&sched.lock);
    traceinit();
    startsysmon();
    golet_start(startmain);
}
