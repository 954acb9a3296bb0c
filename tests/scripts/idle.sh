#!/usr/bin/env bash
# An idle program uses no CPU: none of its threads runs at all, not even sysmon.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

switches() { cat "/proc/$pid"/task/*/status | awk '/ctxt_switches/ { n += $2 } END { print n }'; }
cpu_ticks() { awk '{ print $14 + $15 }' "/proc/$pid/stat"; }
is_still() {
    local before
    before="$(switches) $(cpu_ticks)"
    sleep 1.2 # longer than the time between sysmon's looks at the cgroup
    [[ "$(switches) $(cpu_ticks)" == "$before" ]]
}

build idle
mkfifo fifo
start ./idle
sleep 0.1
await is_still
