#!/usr/bin/env bash
# How files may be encoded and named, and how the packages of a module fit together.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

name="it's \"世界\".gl"
# shellcheck disable=SC2016 # the backquotes are Go's
printf '\xef\xbb\xbfpackage main\r\nfunc main() {\r\n\tprintln(len(`a\r\nb`))\r\n}' >"$name"
exits 0 "$GOLET" run "$name"
has err '^3$'

# refused FORMAT PATTERN
refused() {
    # shellcheck disable=SC2059 # the format has the file's bytes
    printf "$1" >bad.gl
    exits 1 "$GOLET" build bad.gl
    has err "$2"
}
refused '' 'package statement must be first'
refused 'package main\n// caf\xe9\n' 'not UTF-8'
refused 'package main\n// \xef\xbb\xbf\n' 'invalid BOM'
refused 'package main\nvar _ = “a b”\n' "type a plain '\"'"
lacks err U.201D
refused 'package main\nfunc f() {\n\tif true {\n}\nfunc main() {}\n' 'a } may be missing'
refused 'package main\nfunc main() {\n\twhile (true) {}\n}\n' 'Go has no while'
refused 'package main\nvar n, f = 1, 1.5\nvar _ = n * f\n' 'write float64'

mkdir -p m/{a,b,z}
echo 'module m' >m/go.mod
echo 'package a; import _ "m/z"; func init() { print("a") }' >m/a/a.gl
echo 'package b; func init() { print("b") }' >m/b/b.gl
echo 'package z; func init() { print("z") }' >m/z/z.gl
printf '//go:build ignore\n\npackage main\n' >m/z/tool.gl
echo 'package main; import (_ "m/z"; _ "m/a"; _ "m/b"); func main() { println() }' >m/main.gl
exits 0 "$GOLET" run m
has err '^bza$'
echo 'package z; import _ "m/a"' >m/z/z.gl
exits 1 "$GOLET" run m
has err 'import cycle not allowed: m/z imports m/a imports m/z'

# A file's name or its //go:build line can leave it out. Each file here prints its own letter.
mkdir systems
echo 'package main; func main() { println() }' >systems/main.gl
part() { printf '%bpackage main\nfunc init() { print("%s") }\n' "${2:-}" "${1:0:1}" >"systems/$1"; }
part a_linux.gl
part b_windows.gl
part c_linux_arm64.gl
part d_darwin_amd64.gl
part e_windows_notes.gl
part f.gl '//go:build !windows && (js || go1.21)\r\n\r\n'
part g.gl '// Copyright\n\n/* more */\n//go:build windows || linux && cgo\n\n'
part h.gl '//go:build go1.27\n\n'
part i.gl '/*\n//go:build ignore\n*/\n'
part j.gl '//go:build ignored || unix\n\n'
part windows.gl
exits 0 "$GOLET" run systems
has err '^aefijw$'
part k.gl '//go:build linux &&\n\n'
exits 1 "$GOLET" run systems
has err '^systems/k\.gl:1:11: malformed //go:build line'
echo 'package main; func main() { println("named") }' >named_windows.gl
exits 0 "$GOLET" run named_windows.gl
