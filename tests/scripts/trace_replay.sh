#!/usr/bin/env bash
# The scheduler's traces are consistent. These programs between them make every kind of event;
# tests/trace/replay-all tries all the others.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

for name in core/{chan_closed_panics,chan_close_and_nil,select_evaluation,preempt_tight_loops} \
    runtime/{iter_pull,lock_os_thread,mutex_fairness,pipe_blocking_io,tcp_deadlines_and_close} \
    runtime/{ticker_and_afterfunc,timer_survives_fewer_procs,gc_keep_alive}; do
    # Tracing may upset a program that measures time, so only the replay's verdict counts here.
    GOMAXPROCS=3 GOLETDEBUG=runq=8 "$GOLET" trace --text -o /dev/null "$root/tests/$name.gl" \
        >out 2>err
    has err '^golet: wrote'
    cat out >>all
done

for pattern in 'steals' 'kicked out' 'overflows' 'checks the global queue first' 'loses P' \
    'a timer wakes' 'the poller wakes' 'select takes' 'queues for lock' 'answers at a loop' \
    'stack grows' 'the world is stopped' 'a collection ends'; do
    has all "$pattern"
done
