#!/usr/bin/env bash
# The default GOMAXPROCS follows the affinity mask while a program runs. A chosen one stays.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

mapfile -t cpus < <(awk '/^Cpus_allowed_list/ { gsub(/,/, "\n", $2); print $2 }' /proc/self/status |
    while IFS=- read -r first last; do seq "$first" "${last:-$first}"; done)
((${#cpus[@]} > 1)) || exit 0 # with one CPU, no mask differs from another
one=${cpus[0]} two=${cpus[0]},${cpus[1]}

allow() { taskset -p -c "$1" "$pid" >/dev/null || fail "cannot change the mask"; }
prints() { [[ $(tail -n 1 out) == "$1" ]]; }
has_lines() { (($(wc -l <out) >= $1)); }

build procs
start taskset -c "$one" ./procs
await prints 1
allow "$two"
await prints 2
allow "$one"
await prints 1
kill "$pid"
ends 143

stays_at_one() {
    start taskset -c "$one" "$@"
    allow "$two"
    await has_lines $(($(wc -l <out) + 15)) # longer than the time between two checks
    lacks out '^2$'
    kill "$pid"
    ends 143
}
stays_at_one env GOMAXPROCS=1 ./procs
stays_at_one env GODEBUG=updatemaxprocs=0 ./procs
stays_at_one ./procs set
