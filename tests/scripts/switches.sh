#!/usr/bin/env bash
# Each example in examples/switches shows what its comment says that it does.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

example() {
    program=./$1
    exits 0 "$GOLET" build "$root/examples/switches/$1.gl"
}

# with SETTINGS [ARG]: runs the example. Slices are long unless they are the subject, so that load
# on the machine causes no preemption.
with() { exits 0 env "GOLETDEBUG=stats=1,slice=100s,$1" "$program" "${@:2}"; }

# counts NAME CONDITION: checks one of the counts of the last run.
counts() {
    has err " $1=[0-9]+"
    local condition
    condition="$(grep -oE " $1=[0-9]+" err | cut -d= -f2) $2"
    ((condition)) || fail "want $1 $2"
}

# Waits until the program has had the CPU for 30 time slices, and has still not ended.
hangs() {
    start env "GOLETDEBUG=$1" "$program" "${@:2}"
    await has_spun
    lacks out 'main has it back'
    kill "$pid"
    ends 143
}
has_spun() { is_over || (($(awk '{ print $14 }' "/proc/$pid/stat") >= 30)); }

example preempt
for mode in loops signal 'calls calls'; do
    # shellcheck disable=SC2086 # the second word is an argument
    with slice=10ms,preempt=$mode
    has out 'main has it back'
    counts preemptions '> 0'
done
hangs preempt=calls
hangs preempt=none calls

example slice
with slice=1ms
counts preemptions '> 10'
with slice=100s
counts preemptions '== 0'

example stack
with stack=copy
counts stackmoves '< 20'
has out '^5999 '
with stack=segmented
counts stackmoves '> 2000'
has out '^5999 '

example stackstart
with stackstart=1024
counts stackmoves '>= 100'
with stackstart=65536
counts stackmoves '== 0'

example steal
with steal=1
counts steals '> 0'
with steal=0
counts steals '== 0'
has out '^0 jobs'

example runnext
with runnext=1
has out '^\[5 1 2 3 4\]$'
with runnext=0
has out '^\[1 2 3 4 5\]$'

example handoff
mkfifo input
read_input() {
    exec 3<>input
    start bash -c "GOLETDEBUG=stats=1,slice=100s,$1 exec $program <input"
}
read_input handoff=1
await grep -q 'first tick' out
echo >&3
ends 0
counts handoffs '> 0'
read_input handoff=0
sleep 0.3
echo >&3
ends 0
counts handoffs '== 0'
has out '^0 ticks'

example globalcheck
for period in 61 5; do
    with globalcheck=$period
    (($(tr -dc 0-9 <out) <= period)) || fail "main waited for more than $period slices"
done
with globalcheck=0
has out ' 10000 legs'

example runq
with runq=256
counts overflows '== 0'
has out '^\[12 1 2 3 4 5 6 7 8 9 10 11\]$'
with runq=4
counts overflows '> 0'
lacks out '^\[12 1 2 3 '

example stats
with stats=1
counts switches '>= 2000'
counts switches '< 2100'
counts collections '== 3'
with stats=0
lacks err .
