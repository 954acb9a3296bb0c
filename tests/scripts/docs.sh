#!/usr/bin/env bash
# Every command in the README, the docs and the labs prints what its page says.
# shellcheck disable=SC2016 # pages hold dollars and backquotes
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

# First, that a page can fail. page LINE... writes one, with ~~~ for a fence.
page() { printf '%s\n' "$@" >page.md; }
rejects() {
    page "${@:2}"
    exits 1 "$root/tests/pages" page.md
    has out "$1"
}

page '~~~console' '$ export last=5' '$ seq $last |' '  sed s/^/n./' 'n.1' '...' 'n...' '$ false' '[exit 1]' '~~~'
exits 0 "$root/tests/pages" page.md
rejects 'page.md:2: seq 2' '~~~console' '$ seq 2' '1' '3' '~~~'
rejects 'seq 2' '~~~console' '$ seq 2' '1' '~~~'
rejects 'seq 3' '~~~console' '$ seq 3' '1...3' '~~~'
rejects 'echo abc' '~~~console' '$ echo abc' 'a.c' '~~~'
rejects 'exited with 1, want 0' '~~~console' '$ false' '~~~'
rejects 'did not finish' '~~~console' '$ exit' '~~~'
rejects 'starts with' '~~~console' 'ls' '~~~'
rejects 'can be run' '~~~sh' 'golet run examples/sieve.gl' '~~~'
rejects 'no target tset' '~~~sh' 'make deps tset' '~~~'
rejects 'no tests/nothing' '~~~sh' 'tests/run tests/nothing' '~~~'
rejects 'no option --jsn' '~~~usage' 'golet check [--jsn] FILE' '~~~'
rejects 'not checked' '~~~' 'ls' '~~~'
rejects 'not checked' '~~~text' '$ ls' '~~~'
rejects 'not checked' 'Run:' '' '    ls'
rejects 'never closed' '~~~text'
rejects 'no command walk' 'Try `golet walk`.'
rejects 'can be run' 'Try `GOGC=off golet run examples/sieve.gl`.'

"$root/tests/pages" "$root"/{README.md,docs/*.md,examples/labs/{,*/}README.md}
