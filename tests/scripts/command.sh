#!/usr/bin/env bash
# The golet command: its flags, its exit statuses, and the files that it does and does not write.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

mkdir tmp src
export TMPDIR=$PWD/tmp
cp "$root/tests/scripts/testdata/cat.gl" src/
echo 'package main; func main() { println("hello") }' >hello.gl
echo 'package main; func main() { nothing() }' >wrong.gl
echo 'package lib; func F() {}' >lib.gl

for flag in --help -h help 'build --help' 'run -h'; do
    # shellcheck disable=SC2086 # some are two words
    exits 0 "$GOLET" $flag
    has out '^usage: golet run'
done
exits 0 "$GOLET" --version
has out '^golet [0-9.]+ \(Go 1\.26\)$'

for call in '' frobnicate run build 'build hello.gl wrong.gl' 'build -O3 hello.gl' 'build -x hello.gl' \
    'build hello.gl -o' 'build --emit=binary hello.gl' 'run --emit=ir hello.gl' 'run -o x hello.gl'; do
    # shellcheck disable=SC2086 # a list of words
    exits 2 "$GOLET" $call
    has err '^usage: '
    lacks out .
done

# run passes on arguments, standard input and the exit status.
exits 3 "$GOLET" run src -O0 'two words' --help <<<input
has out '^\["-O0" "two words" "--help"\]$'
has out '^input$'
exits 0 "$GOLET" run -O0 hello.gl
has err '^hello$'
for command in run build; do
    exits 1 "$GOLET" $command wrong.gl
    has err '^wrong\.gl:1:29: undefined: nothing$'
    exits 1 "$GOLET" $command missing.gl
    has err 'missing\.gl'
done
exits 1 "$GOLET" run lib.gl
exits 0 "$GOLET" build lib.gl

for each in 'tokens:println' 'ast:println' 'ir:^define .*main\.main' 'opt-ir:"split-stack"' 'asm:__morestack'; do
    exits 0 "$GOLET" build "--emit=${each%%:*}" hello.gl
    has out "${each#*:}"
done

exits 1 "$GOLET" build -o hello.gl hello.gl
has err 'would overwrite a source file'
exits 1 "$GOLET" build -o wrong.gl --emit=asm hello.gl
ln -s hello.gl link
exits 1 "$GOLET" build -o link hello.gl
rm link
exits 1 "$GOLET" build src
has err 'is a folder'
exits 1 "$GOLET" build -o missing/program hello.gl
has hello.gl '^package main'
has wrong.gl '^package main'

files=$(find . -type f ! -name out ! -name err ! -name log ! -name stderr | LC_ALL=C sort | xargs)
[[ $files == './hello.gl ./lib.gl ./src/cat.gl ./wrong.gl' ]] || fail "files were left: $files"

exits 0 "$GOLET" build hello.gl
exits 0 ./hello
cp hello.gl other.go
# shellcheck disable=SC2016 # no shell may expand it
odd='a $(b); "c"'
exits 0 "$GOLET" build other.go -O0 -o "$odd"
exits 0 "./$odd"
exits 0 "$GOLET" build --emit=asm -o hello.s hello.gl
lacks out .
has hello.s __morestack

# Like any filter, a program dies quietly when its reader has gone.
exits 0 "$GOLET" build -o hello src
./hello </dev/zero 2>err | head -c 1 >/dev/null
((PIPESTATUS[0] == 141)) || fail "want death by SIGPIPE"
lacks err .
