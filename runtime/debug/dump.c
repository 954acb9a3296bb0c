// dump.c: prints what each goroutine is doing, and what the scheduler holds.
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/chan/chan.h"

static void printchannel(int fd, const SelectCase *wait) {
    const Chan *c = wait->chan;
    if (!c)
        return;
    if (c->timer) {
        dprintf(fd, "\twaits to receive from a timer that is %s\n",
                chantimerpending(c) ? "running" : "stopped, or has fired already");
        return;
    }
    Position made = siteposition(c->made_at);
    dprintf(fd, "\twaits to %s the channel made at %s:%d",
            wait->is_send ? "send to" : "receive from", made.file, made.line);
    if (c->head.capacity > 0)
        dprintf(fd, ", which holds %ld of %ld", c->head.count, c->head.capacity);
    dprintf(fd, "\n");
}

static void printwait(int fd, const G *gp) {
    int count;
    const SelectCase *cases = waitingcases(gp, &count);
    for (int i = 0; i < count; i++)
        printchannel(fd, &cases[i]);
    if (gp->waitreason >= WAIT_MUTEX)
        printlock(fd, gp->wait.sync.address);
}

void printgoroutine(int fd, const G *gp) {
    GStatus status = peek(&gp->status);
    dprintf(fd, "goroutine %ld [%s%s]:\n", gp->goid,
            status == Gwaiting ? waitreasonname(gp->waitreason) : gstatusname(status),
            gp->lockedm ? ", locked to thread" : "");
    printframes(fd, gp, &gp->sp->frame);
    if (status == Gwaiting)
        printwait(fd, gp);
}

void printothers(int fd, const G *except) {
    for (int64_t i = 0; i < allglen(); i++) {
        const G *gp = allg(i);
        if (gp != except && peek(&gp->status) != Gdead) {
            dprintf(fd, "\n");
            printgoroutine(fd, gp);
        }
    }
}

static int openscratch(const G *gp) {
    int fd = memfd_create("stack", MFD_CLOEXEC);
    if (fd >= 0)
        return fd;
    goposition(gp); // the first look at the line tables needs the spare too
    lendspare();
    fd = memfd_create("stack", MFD_CLOEXEC);
    reclaimspare();
    return fd;
}

// For runtime.Stack. Yields the length written, or -1 if the caller must try again.
G *formatstack(char *buffer, int64_t size, bool all) {
    G *gp = getg();
    if (all && !stoptheworld())
        return resume(gp, -1);
    int fd = openscratch(gp);
    printgoroutine(fd, gp);
    if (all) {
        printothers(fd, gp);
        starttheworld();
    }
    ssize_t length = pread(fd, buffer, size, 0);
    close(fd);
    return resume(gp, MAX(length, 0));
}

static void printdetail(void) {
    for (int i = 0; i < sched.gomaxprocs; i++) {
        P *pp = sched.allp[i];
        M *mp = pp->m;
        dprintf(2, "  P%d: status=%d schedtick=%u syscalltick=%u m=", i, peek(&pp->status),
                peek(&pp->schedtick), peek(&pp->syscalltick));
        dprintf(2, mp ? "%d" : "nil", mp ? mp->id : 0);
        dprintf(2, " runqsize=%u gfreecnt=%d timerslen=%d\n", runqlength(&pp->runq), pp->gfreecount,
                pp->timers.count);
    }
    for (M *mp = sched.allm; mp; mp = mp->alllink) {
        P *pp = mp->p;
        G *gp = mp->curg;
        dprintf(2, "  M%d: p=", mp->id);
        dprintf(2, pp ? "%d" : "nil", pp ? pp->id : 0);
        dprintf(2, gp ? " curg=%ld" : " curg=nil", gp ? gp->goid : 0);
        dprintf(2, " spinning=%s blocked=%s\n", mp->spinning ? "true" : "false",
                pp ? "false" : "true");
    }
    for (int64_t i = 0; i < allglen(); i++) {
        const G *gp = allg(i);
        GStatus status = peek(&gp->status);
        if (gp->goid)
            dprintf(2, "  G%ld: status=%d(%s)\n", gp->goid, status == Gdead ? 6 : status,
                    status == Gwaiting ? waitreasonname(gp->waitreason) : "");
    }
}

// The scheduler runs on meanwhile, so the figures need not add up.
void printschedtrace(int64_t now) {
    dprintf(2,
            "SCHED %ldms: gomaxprocs=%d idleprocs=%d threads=%d spinningthreads=%d needspinning=0 "
            "idlethreads=%d runqueue=%ld",
            now / MILLISECOND, sched.gomaxprocs, peek(&sched.npidle), sched.mcount + 1,
            peek(&sched.nmspinning), sched.nmidle, globrunqlength());
    if (settings.scheddetail) {
        dprintf(2, " gcwaiting=%s\n", peek(&sched.gcwaiting) ? "true" : "false");
        return printdetail();
    }
    dprintf(2, " [ ");
    for (int i = 0; i < sched.gomaxprocs; i++)
        dprintf(2, "%u ", runqlength(&sched.allp[i]->runq));
    dprintf(2, "] schedticks=[ ");
    for (int i = 0; i < sched.gomaxprocs; i++)
        dprintf(2, "%u ", peek(&sched.allp[i]->schedtick));
    dprintf(2, "]\n");
}
