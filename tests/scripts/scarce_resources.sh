#!/usr/bin/env bash
# Running out of memory, threads, descriptors or disk gives Go's error, or a clear fatal one: never
# a bare signal or a hang.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

build scarce
mebibytes() { echo "--as=$(($1 << 20))"; }
out_of_memory='^fatal error: runtime: out of memory: cannot allocate [0-9]+-byte block'
no_thread='^fatal error: runtime: failed to create new OS thread'

# ---- Memory. The report says where, and does not list a million goroutines.

for use in objects block append map channel goroutines timers recursion arrays trace; do
    exits 2 env GOMAXPROCS=4 prlimit "$(mebibytes 128)" ./scarce memory $use
    has err "$out_of_memory"
    has err 'scarce\.gl:[0-9]+$'
    (($(grep -c '^goroutine ' err) == 1)) || fail "$use: want one goroutine in the report"
done
exits 2 env GOMAXPROCS=1 prlimit "$(mebibytes 128)" ./scarce memory marking
has err "$out_of_memory"
has err '^runtime\.GC\('
exits 2 env GOMAXPROCS=4 GOTRACEBACK=all prlimit "$(mebibytes 128)" ./scarce memory objects
has err "$out_of_memory"

# More than half of the limit is alive, so GOGC alone would let the heap outgrow it.
exits 0 env GOMAXPROCS=4 prlimit "$(mebibytes 512)" ./scarce memory garbage

# Each step of starting up fails in turn. Below these limits, the dynamic loader does.
failures=0
for ((limit = 5 << 20; ; limit += 128 << 10)); do
    GOMAXPROCS=2 timeout 60 prlimit --as=$limit ./scarce threads collector >out 2>err
    status=$?
    ((status == 0)) && break
    ((status == 2 && limit < 64 << 20)) || fail "exited with $status in $limit bytes"
    has err "$out_of_memory|$no_thread"
    failures=$((failures + 1))
done
((failures > 0)) || fail "no limit was too low"

# ---- Threads

mkfifo fifo
gcc -D_GNU_SOURCE -shared -fPIC -o few_threads.so "$root/tests/scripts/testdata/few_threads.c" ||
    fail "cannot build few_threads.so"
for use in locked calls; do
    exits 2 prlimit "$(mebibytes 128)" ./scarce threads $use
    has err "$out_of_memory|$no_thread"
    exits 2 env LD_PRELOAD=./few_threads.so THREADS_LEFT=8 ./scarce threads $use
    has err "$no_thread"
done
exits 2 env LD_PRELOAD=./few_threads.so THREADS_LEFT=0 ./scarce threads collector # for sysmon
has err "$no_thread"
if (($(nproc) > 1)); then # or the collector wants no helper
    exits 2 env LD_PRELOAD=./few_threads.so THREADS_LEFT=1 GOMAXPROCS=2 ./scarce threads collector
    has err "$no_thread"
fi

# ---- Descriptors

few() { exits "$1" prlimit --nofile=32 ./scarce descriptors "$2"; }
few 0 network
diff - <(sed -E 's/:[1-9][0-9]*:/:PORT:/' out) <<'END' || fail "these are not Go's errors"
pipe2: too many open files
open .: too many open files
listen tcp 127.0.0.1:0: socket: too many open files
dial tcp 127.0.0.1:PORT: socket: too many open files
accept tcp 127.0.0.1:PORT: accept4: too many open files
recovered <nil>
END
few 0 sleep
has out '^open /dev/null: too many open files$'
has out '^slept$'
for use in name trace; do
    few 0 $use
    has out 'too many open files$'
done
few 2 traceback
has out '^main\.useUpDescriptors\('
has err '^main\.useUpDescriptors\('

# The poller needs two of its own. Descriptors that this script has inherited must not count.
for use in poller timer; do
    exits 2 prlimit --nofile=5 ./scarce descriptors $use 3>&- 4>&-
    has err '^fatal error: runtime: cannot start the poller: Too many open files$'
done

# ---- Disk

exits 0 ./scarce disk write /dev/full
(($(grep -c 'write /dev/full: no space left on device$' out) == 2)) || fail "want two errors"
exits 0 bash -c './scarce disk print unused >/dev/full'
has err '^write /dev/stdout: no space left on device$'
exits 0 prlimit --fsize=4096 ./scarce disk write big
has out '^4096 write big: file too large$'
has out '^write big: file too large$'
exits 0 prlimit --fsize=4096 ./scarce disk trace big
has err '^golet: cannot write the trace: File too large$'
has out '^carried on$'
exits 0 ./scarce disk trace /dev/full
has out '^carried on$'
exits 2 prlimit "$(mebibytes 128)" bash -c './scarce memory block 2>/dev/full'
