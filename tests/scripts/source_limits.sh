#!/usr/bin/env bash
# Programs that are huge, or that double something again and again, build or get a short error.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

ulimit -v $((2 << 20))
million=1000000

repeat() { yes -- "$2" | head -n "$1" | tr -d '\n'; }

# Prints the line 60 times, with THIS and NEXT as successive numbers.
chain() {
    local i line
    for i in {0..59}; do
        line=${1//THIS/$i}
        echo "${line//NEXT/$((i + 1))}"
    done
}

# program DECLARATIONS BODY
program() { printf 'package main\n%s\nfunc main() {\n%s\n}\n' "$1" "$2" >p.gl; }

refused() {
    program "$2" "${3:-}"
    exits 1 "$GOLET" build p.gl
    has err "$1"
    has err '^p\.gl:'
    (($(wc -c <err) < 1000)) || fail "the error is long"
}

accepted() {
    program "$1" "$2"
    exits 0 "$GOLET" run p.gl
}

refused 'nested too deeply' '' "_ = $(repeat $million '(')1$(repeat $million ')')"
refused 'nested too deeply' '' "$(repeat $million '{')$(repeat $million '}')"
refused 'nested too deeply' '' "$(repeat 100000 'if true {} else '){}"
refused 'nested too deeply' "var _ $(repeat $million '*')int"
refused 'nested more than' '' "_ = 1$(repeat $million +1)"
refused 'excessively large constant' 'const _ = 1e999999999'
refused 'more than 10000 methods' "type T int; $(seq -f 'func (T) M%g() {}' 20000)"
refused 'type is too complex' "var _ $(repeat 5000 '*')int"
refused 'invalid shift count' 'const _ = 1 << (1 << 40)'
refused 'constant string is longer' "const s0 = \"ab\"; $(chain 'const sNEXT = sTHIS + sTHIS')"
refused 'larger than address space' 'var _ [1 << 60]int'
refused 'symbol too large' 'var x, y, z [1 << 30]byte'
refused 'instantiation cycle' 'func f[T any]() { f[*T]() }'
refused 'invalid recursive type' 'type U struct{ t T[int] }
type T[P any] struct{ a T[[]P]; b T[*P] }'
refused 'type is too complex' "type T0 = int; $(chain 'type TNEXT = func(a, b TTHIS)')"
refused 'more than 50000 instances' \
    "func f60[T any]() {}; $(chain 'func fTHIS[T any]() { fNEXT[*T](); fNEXT[[]T]() }')" 'f0[int]()'

accepted "type T0 struct{}; $(chain 'type TNEXT struct{ a, b TTHIS }')" 'var x T60; println(x == x)'
accepted '' "println(len(\"\"$(repeat 15000 '+"twenty bytes of text"')))"
has err '^300000$'
accepted 'var s = "a"' "println(len(s$(repeat 2999 +s)))"
has err '^3000$'

: >empty.gl
cp /bin/sh binary.gl
for file in empty.gl binary.gl; do
    exits 1 "$GOLET" build $file
    has err "^$file:1:"
done
