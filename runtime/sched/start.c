// start.c: where a compiled program begins.
#include "runtime/check/check.h"
#include "runtime/sched/sched.h"

static char **arguments;

char **programarguments(void) {
    return arguments;
}

static G *startmain(void) {
    G *gp = newg(&golet_main);
    casgstatus(gp, Gdead, Grunnable);
    poke(&getm()->preempt, settings.stress || settings.seeded);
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
    procresize(golet_is_checked          ? 1
               : settings.gomaxprocs > 0 ? settings.gomaxprocs
                                         : defaultprocs());
    lock(&sched.lock);
    acquirep(pidleget());
    unlock(&sched.lock);
    checkinit();
    traceinit();
    if (!settings.seeded)
        startsysmon();
    golet_start(startmain);
}
