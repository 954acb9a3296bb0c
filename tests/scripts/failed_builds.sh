#!/usr/bin/env bash
# A build that fails, is interrupted or runs beside others leaves a whole output and nothing else.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

mkdir work
cd work || exit
echo 'package main; func main() { println("old") }' >old.gl
echo 'package main; func main() { println("new") }' >new.gl
"$root/tests/bench/generate" 2000 >large.gl
{ echo 'package main; var x int; func main() {' && yes x++ | head -n 300000 && echo '}'; } >huge.gl
exits 0 "$GOLET" build -o program old.gl

holds() {
    ./program 2>&1 | grep -qx "$1" || fail "the program is not the $1 one"
    local files=$(LC_ALL=C ls -A | xargs)
    [[ $files == 'err huge.gl large.gl new.gl old.gl out program' ]] || fail "files were left: $files"
}

# limited OPTION VALUE FILE
limited() { exits 1 bash -c 'ulimit "$1" "$2" && exec "$GOLET" build -o program "$3"' - "$@"; }

limited -v $((512 << 10)) huge.gl
has err '^golet: out of memory while compiling huge.gl$'
holds old
for blocks in 1 100; do
    limited -f $blocks new.gl
    has err '^golet: .*File (too large|size limit exceeded)'
    holds old
done
exits 1 "$GOLET" build -o /dev/full new.gl
has err 'cannot write /dev/full: No space left on device'
exits 1 env PATH=/nowhere "$GOLET" build -o program new.gl
has err 'cannot run the linker mold: .* it is in the package mold$'
holds old

for delay in 0.02 0.2 0.4; do
    timeout -s TERM $delay "$GOLET" build -o program large.gl
    ./program >out 2>&1 && ! grep -q old out && "$GOLET" build -o program old.gl # it was too late
    holds old
done

builders=()
for _ in {1..20}; do
    "$GOLET" build -o program new.gl &
    builders+=($!)
done
for builder in "${builders[@]}"; do
    wait "$builder" || fail "one of the builds failed"
done
holds new

# Graders set this limit on the whole command.
exits 0 bash -c 'ulimit -v $((512 << 10)) && exec "$GOLET" run large.gl'
