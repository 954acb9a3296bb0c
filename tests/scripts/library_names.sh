#!/usr/bin/env bash
# Each name in the index of docs/library.md is used by a test in tests/library that imports its
# package. A member counts as used where it follows a dot, starts a field or declares a method.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

rows=0
while IFS='|' read -r _ package names _; do
    package=${package//[\` ]/}
    rows=$((rows + 1))
    mapfile -t tests < <(grep -lE "^(import |\s)\"$package\"$" "$root"/tests/library/*.gl)
    qualifier=${package%/v2}
    qualifier=${qualifier##*/}
    grep -ohE "(\b$qualifier)?\.[A-Z]\w*|\b[A-Z]\w*:|\) [A-Z]\w*\(" /dev/null "${tests[@]}" |
        sed -E 'p; s/^\w*\.|^\) |[:(]$//g' | sort -u >used
    # A type with members may be used without being named, as what a function returns.
    sed -E "s/\w+\{/{ /g; s/\}/ }/g" <<<"$names" | tr ' ' '\n' |
        awk -v package="$package" -v qualifier="$qualifier" '
            FILENAME == "used" { used[$0]; next }
            /[{}]/ { is_member = $0 == "{"; next }
            NF && !((is_member ? $0 : qualifier "." $0) in used) { print package ": " $0 }' used -
done < <(sed -n '/^## Index/,/^## [^I]/p' "$root/docs/library.md" | grep '^| `') >unused
((rows > 0)) || fail "docs/library.md has no index"
[[ ! -s unused ]] || fail "no test uses" "$(xargs <unused)"
