#!/usr/bin/env bash
# GOLETDEBUG, GOMAXPROCS, GOGC, GOTRACEBACK and GODEBUG.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

build work

for wrong in nonsense=1 stress=lots stress stacklog=2 stacklog=1,=; do
    exits 2 env GOLETDEBUG=$wrong ./work procs
    has err "^GOLETDEBUG: unknown setting ${wrong#*,}$"
    has err 'stress=stack\|gc\|preempt\|all'
    lacks out .
done
exits 2 env GOLETDEBUG=help ./work procs
has err 'stacklog=0\|1'
lacks err unknown
exits 0 env GOLETDEBUG=stacklog=0,,stress=gc GODEBUG=nonsense=1 ./work procs
lacks err .

exits 0 env GOMAXPROCS=5 ./work procs
has out '^5 '
cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
for ignored in '' 0 -3 many; do
    exits 0 env GOMAXPROCS=$ignored taskset -c "$cpu" ./work procs
    has out '^1 1$'
done

collections() { GOGC=$1 ./work allocate; }
(($(collections off) == 0)) || fail "GOGC=off collects"
(($(collections 25) > $(collections 100) && $(collections 100) > $(collections 400))) ||
    fail "a larger GOGC does not collect less often"
(($(collections nonsense) == $(collections 100))) || fail "a malformed GOGC is not passed over"

exits 0 env GODEBUG=gctrace=1 ./work allocate
has err '^gc 1 @[0-9.]+s [0-9]+%: [0-9.]+ ms clock, [0-9]+->[0-9]+ MB, [0-9]+ MB goal, '
(($(wc -l <err) == $(cat out))) || fail "want a line for each collection"

exits 2 env GOTRACEBACK=none ./work panic
has err '^panic: runtime error: index out of range \[0\] with length 0$'
lacks err goroutine
exits 2 ./work panic
has err '^goroutine 1 \[running\]:$'
has err 'work\.gl:49$'
lacks err 'bystander|internal/rt'
exits 2 env GOTRACEBACK=all ./work panic
has err '^main\.bystander\('
exits 2 env GOTRACEBACK=system ./work panic
has err '^internal/rt\.'
ulimit -c 0
exits 134 env GOTRACEBACK=crash ./work panic

build idle
mkfifo fifo
start env GOMAXPROCS=2 GODEBUG=schedtrace=10 ./idle
await grep -qE '^SCHED [0-9]+ms: gomaxprocs=2 idleprocs=2 threads=[0-9]+ spinningthreads=0 needspinning=0 idlethreads=[0-9]+ runqueue=0 \[ 0 0 \] schedticks=\[ [0-9]+ [0-9]+ \]$' err
kill "$pid"
ends 143
start env GOMAXPROCS=2 GODEBUG=schedtrace=10,scheddetail=1 ./idle
for line in '  P1: status=0 schedtick=' '  M0: p=' '  G1: status=4(sleep)' 'status=4(IO wait)' 'status=3()'; do
    await grep -qF "$line" err
done
