#!/usr/bin/env bash
# Small programs, each with Go's verdict above it: "== ok", or "== LINE: its first error".
# A program that is refused has one mistake, and must get one error.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

judge() {
    local verdict=$1 program=$2 errors
    [[ $program == *'func main()'* ]] || program+='func main() {}'
    printf 'package main; %s' "$program" >case.gl
    "$GOLET" build --emit=ir case.gl >/dev/null 2>err && [[ $verdict == ok ]] && return
    errors=$(sed -nE 's/^case.gl:([0-9]+):[0-9]+/\1/p' err)
    [[ $errors == "$verdict" ]] || fail "want $verdict for: $program"
}

verdict=''
while IFS= read -r line; do
    if [[ $line == '== '* ]]; then
        [[ -z $verdict ]] || judge "$verdict" "$program"
        verdict=${line#== } program=''
    else
        program+=$line$'\n'
    fi
done < <(cat "$root"/tests/scripts/testdata/{accepted,refused}.txt - <<<'== end')
