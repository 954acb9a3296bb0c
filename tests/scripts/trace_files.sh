#!/usr/bin/env bash
# A stored trace must always open, and a damaged one gets a clear error. Never replace
# version1.trace: it stands for the files that people have kept.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"
stored=$root/tests/scripts/testdata/version1.trace
size=$(stat -c %s "$stored")

exits 0 "$GOLET" trace --text -o page.html --perfetto flows.json <(cat "$stored")
has out 'P1 steals 4 of 7 from P0: G3 G4 G5 G6$'
has out "answers at a loop's poll, after [0-9.]+ .?s \(pool.gl:"
has page.html 'func collatz'
has flows.json '"ph":"s".*"name":"wake"'
(($(grep -c '"ph":"s"' flows.json) == $(grep -c '"ph":"f"' flows.json))) || fail "a flow has no end"

# refused PATTERN: the file named bad is refused, and no page is written.
refused() {
    exits 1 "$GOLET" trace bad
    has err "$1"
    [[ ! -e trace.html ]] || fail "wrote a page"
}

# damage OFFSET BYTE: makes bad, with that one byte changed.
damage() {
    cat "$stored" >bad
    printf %b "\\x$(printf %x "$2")" | dd of=bad bs=1 seek="$1" conv=notrunc status=none
}

refused 'cannot read bad'
: >bad
refused 'is empty'
echo 'hello, this is no trace' >bad
refused 'neither a Golet trace nor a program'
printf 'go 1.26 trace\0\0\0' >bad
refused 'from Go, not from Golet'
for length in 5 16 70 $((size / 2)) $((size - 48)) $((size - 1)); do
    head -c $length "$stored" >bad
    refused 'is cut short'
done
cat "$stored" "$stored" >bad
refused 'more follows'
damage 12 2
refused 'format 2.*newer golet'
damage $((size - 8)) 99
refused 'unknown kind'
damage $((size - 7)) 99
refused 'unknown reason'

# Each of these events is well formed, and only the replay can tell that it is wrong.
damage 4009 2 # where a P found a goroutine
refused 'inconsistent at step .*: P0 takes G10 from its queue, but G10 is in P0.s runnext'
damage 4136 3 # a buffer's fill
refused 'inconsistent at step .*buffer held'
damage 5032 5 # how many were stolen
refused 'inconsistent at step .*unaccounted for'

# Whichever byte is wrong, it is read or refused: never a crash.
RANDOM=1
for _ in {1..60}; do
    damage $((RANDOM % size)) $((RANDOM % 256))
    "$GOLET" trace --text -o page.html --perfetto flows.json bad >out 2>err
    (($? <= 1)) || fail "crashed"
done
