// wakeup.pml: how idle Ps are woken, from schedule.c, steal.c and threads.c in runtime/sched.
//
// A waker queues a goroutine, and wakes a P only if no M is spinning. A spinning M that gives up
// first says so, and then looks at the queues once more. Each inline and label has the name of the
// C function that it stands for. Other threads may run between any two steps outside an `atomic`.
//
// Nothing is preempted here, so no time slice can hide a lost wake-up. When all has come to rest:
//   1. No goroutine waits while a P is idle.
//   2. If every P is idle, the deadlock has been reported.
//
// Left out: timers, system calls, stops of the world, and a full ring.

#define PROCS 3
#define THREADS PROCS
#ifndef READIED
#define READIED 2 // goroutines that running ones may ready
#endif
#ifndef POLLED
#define POLLED 0 // and that an M finds in the poller
#endif

// Goroutines are all alike, so a queue is only its counters.
#define TAIL(p) (p)
#define HEAD(p) (PROCS + (p))
#define RUNNEXT(p) (2 * PROCS + (p))
#define GLOBAL (3 * PROCS) // the global queue's length
#define GLOBAL_LOCK (GLOBAL + 1)
#define WORDS (GLOBAL + 2)
#include "store_buffers.pml"

#define ringlength(p) (load(TAIL(p)) - memory[HEAD(p)])
#define runqlength(p) (load(RUNNEXT(p)) + ringlength(p))
#define queuedon(p) (memory[RUNNEXT(p)] + memory[TAIL(p)] - memory[HEAD(p)])
#define queued (memory[GLOBAL] + queuedon(0) + queuedon(1) + queuedon(2))
#define NONE 255

// Only locked instructions write the counts, so they need no place in the buffers. Nor does
// sched.lock: a late unlock would only delay the next holder.
byte npidle = PROCS - 2, nmspinning = 1, netpollwaiters = POLLED;
bool sched_lock;
byte pidle[PROCS] = {2, 0, 0};  // a stack of npidle
chan nextp = [PROCS] of {byte}; // what startm gives to a sleeping or new M

byte to_ready = READIED;
bool is_reported;

inline lock(l) {
    fence && !l -> l = true
}

inline unlock(l) {
    l = false
}

// ---- threads.c

inline pidleput() {
    pidle[npidle] = p; npidle++; p = NONE
}

inline pidleget(into) {
    npidle--; into = pidle[npidle]; pidle[npidle] = 0
}

inline wakepslow() {
    atomic {
        lock(sched_lock);
        if
        :: nmspinning == 0 && npidle > 0 -> pidleget(woken)
        :: else -> unlock(sched_lock)
        fi
    }
    if
    :: woken != NONE -> atomic { nmspinning++; unlock(sched_lock); nextp!woken; woken = NONE } // startm
    :: else
    fi
}

inline wakep() {
    if
    :: nmspinning == 0 ->
        if
        :: npidle > 0 -> wakepslow()
        :: else
        fi
    :: else // the lazy wake-up: it counts on the spinning M, even one that is napping
    fi
}

inline handoffp() {
    atomic { lock(sched_lock); pidleput(); unlock(sched_lock) }
    wakep()
}

// ---- runq.c and globrunq.c

inline runqput() {
    store(TAIL(p), load(TAIL(p)) + 1)
}

inline runqputnext() {
    if // the exchange
    :: atomic { fence && !memory[RUNNEXT(p)] -> memory[RUNNEXT(p)] = 1 }
    :: fence && memory[RUNNEXT(p)] ->
        runqput();
        // The C has no fence here, since that would slow each go statement. So in a rare race the
        // displaced goroutine waits until its P next schedules. -DDISPLACED shows how.
#ifndef DISPLACED
        fence
#endif
    fi
}

// Claims a goroutine, with a CAS or an exchange. Blocks if there is none.
inline take(from) {
    if
    :: atomic { fence && memory[RUNNEXT(from)] -> memory[RUNNEXT(from)] = 0; found = true }
    :: atomic { fence && ringlength(from) > 0 -> memory[HEAD(from)]++; found = true }
    fi
}

inline globrunqput() {
    atomic { lock(memory[GLOBAL_LOCK]); memory[GLOBAL]++; unlock(memory[GLOBAL_LOCK]) }
}

inline globrunqget() {
    atomic {
        lock(memory[GLOBAL_LOCK]);
        if
        :: load(GLOBAL) == 0
        :: load(GLOBAL) > 0 -> found = true; store(GLOBAL, load(GLOBAL) - 1)
        :: load(GLOBAL) > 1 -> found = true; runqput(); store(GLOBAL, load(GLOBAL) - 2) // a batch
        fi;
        store(GLOBAL_LOCK, false)
    }
}

// ---- steal.c

inline becomespinning() {
    atomic { fence -> spinning = true; nmspinning++ }
}

inline stopspinning() {
    if
    :: atomic { spinning && fence -> nmspinning--; spinning = false }
    :: !spinning
    fi
}

// The C decides by clocks and hints whether to spin, to take what it sees, to nap or to give up.
// Here every choice is open, so the claims hold however those are tuned.
inline stealwork() {
    if // startspinning
    :: !spinning -> becomespinning()
    :: skip
    fi;
    do // lookaround
    :: spinning -> if :: take(0) :: take(1) :: take(2) :: skip fi; break
    :: spinning -> skip // a nap, which ends by itself
    :: !spinning -> break
    od
}

// ---- schedule.c

inline runnext() {
    if
    :: runqputnext()
    :: runqput(); fence // GOLETDEBUG=runnext=0
    fi;
    wakep()
}

inline anyrunnable() {
    any = load(GLOBAL) > 0;
    any = any || runqlength(0) > 0;
    any = any || runqlength(1) > 0;
    any = any || runqlength(2) > 0
}

inline takeidlep() {
    atomic {
        lock(sched_lock);
        if
        :: npidle > 0 -> pidleget(p)
        :: else
        fi;
        unlock(sched_lock)
    }
}

#define isdeadlocked (npidle == PROCS && netpollwaiters == 0 && queued == 0)

active [THREADS] proctype m() {
    byte p = (_pid == 0 -> 0 : NONE), woken = NONE, polled;
    bool spinning, found, any;
    if // At first one M runs a goroutine, and one spins.
    :: _pid == 0 -> goto execute
    :: atomic { _pid == 2 -> p = 1; spinning = true } goto findrunnable
    :: _pid == 1 && POLLED > 0 -> goto netpollblock
    :: else -> goto end_stopm
    fi;

execute: // the goroutine's own code
    do
    :: atomic { to_ready > 0 -> to_ready-- } runnext() // goready, or a go statement
    :: goto end_computes_for_ever
    :: goto findrunnable          // gopark
    :: handoffp(); goto end_stopm // gopark while locked to its thread: stoplockedm
    od;

findrunnable:
    if
    :: take(p) // findlocal
    :: runqlength(p) == 0 ->
        if
        :: load(GLOBAL) > 0 -> globrunqget()
        :: else -> stealwork()
        fi
    fi;
    if
    :: atomic { found -> found = false }
        if
        :: spinning -> stopspinning(); wakep() // wakers have been counting on us
        :: !spinning && (runqlength(p) > 0 || load(GLOBAL) > 0) -> wakep()
        :: else
        fi;
        goto execute
    :: !found && load(GLOBAL) > 0 -> goto findrunnable
    :: else
    fi;

idle:
    atomic { lock(sched_lock); pidleput() }
    stopspinning();
    atomic { is_reported = is_reported || isdeadlocked; unlock(sched_lock) }
    anyrunnable(); // the recheck; on x86 the locked instructions above are its fence
    if
    :: atomic { any && nmspinning == 0 -> any = false } takeidlep()
    :: atomic { !any || nmspinning > 0 -> any = false }
    fi;
    if
    :: p != NONE -> becomespinning(); goto findrunnable
    :: else -> goto end_stopm
    fi;

netpollblock:
    do // dispatch
    :: atomic { polled < POLLED -> polled++ } globrunqput()
    :: atomic { polled == POLLED -> polled = 0; netpollwaiters = 0 } break
    od;
    takeidlep();
    if
    :: p != NONE -> goto findrunnable
    :: else
    fi;

end_stopm:
    atomic { nextp?p -> spinning = true } // takenextp; the waker has counted it
    goto findrunnable;

end_computes_for_ever:
    false
}

init {
    atomic { startdraining() }
    timeout;
    assert(queued == 0 || npidle == 0);
    assert(npidle < PROCS || is_reported)
}
