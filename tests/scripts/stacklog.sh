#!/usr/bin/env bash
# A recursion 100,000 deep logs each doubling of its stack, and a shrink after a collection.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

build work
exits 0 env GOLETDEBUG=stacklog=1 ./work recurse
has out '^100000$'
for ((size = 4096; size <= 256 * 1024; size *= 2)); do
    has err "^stack: goroutine 1 grow $size -> $((2 * size)) in main\.walk \(work\.gl:14\)$"
done
has err '^stack: goroutine 1 shrink [0-9]{6,} -> [0-9]{4} in '

# Each move starts from the size that the last one left.
awk 'BEGIN { size = 1024 } $5 != size { exit 1 } { size = $7 }' err || fail "a move is missing"
