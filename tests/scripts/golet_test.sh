#!/usr/bin/env bash
# golet test prints what go test does. The files testdata/suite/*.out are the output of Go 1.26 for
# the same commands, passed through `steady`.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"
cp -r "$root"/tests/scripts/testdata/suite/. .

# Takes out what differs from run to run, tracebacks, and two ways of writing the same thing.
steady() {
    sed -E 's/_test\.go:/_test.gl:/; s/\\u003c/</g; s/\\u003e/>/g
        s/[0-9]+\.[0-9]+s/0.00s/; s/"Time":"[^"]*",//; s/"Elapsed":[0-9.]+/"Elapsed":0/
        /^goroutine /,/^FAIL/{/^FAIL/!d}'
}

# as_go NAME STATUS ARGUMENT...
as_go() {
    exits "$2" "$GOLET" test "${@:3}"
    steady <out | diff "$1.out" - || fail "the output is not $1.out"
}

as_go verbose 1 -v ./report
as_go quiet 1 ./report
as_go json 1 -json -run 'Subtests/outer|Parallel|Skip' ./report
TROUBLE=panic as_go panic 1 -v -run Trouble ./report
as_go empty 0 ./empty
as_go program 0 -v ./program

exits 1 "$GOLET" test -run Nothing -bench 'Count|Group/(loop|fail)' -benchtime 10x report
has out '^BenchmarkCount(-[0-9]+)? +	 +10	 +[0-9.]+ ns/op$'
has out '^BenchmarkGroup/loop.* allocs/op$'
has out '^--- FAIL: BenchmarkGroup/failing$'
lacks out skipped

mkdir bad
echo 'package bad; func TestCount(n int) {}' >bad/bad_test.gl
exits 1 "$GOLET" test bad
has err 'bad_test.gl:1:[0-9]+: wrong signature for TestCount, must be: func TestCount\(t \*testing.T\)'
has out '^FAIL	suite/bad \[build failed\]$'
exits 1 "$GOLET" test --json bad
has out '"Action":"build-output".*wrong signature'
exits 1 "$GOLET" test missing
exits 2 "$GOLET" test -unknown

exits 1 "$GOLET" test --check --runs 50 -v racy
has out '^--- PASS: TestSound'
has out '^    race: two goroutines use count'
has out '^    leak: '
has out '^    panic: TestOrder has failed'
read -ra replay < <(sed -n 's/.*to see it again: golet \(.*TestOrder.*\)/\1/p' out)
exits 1 "$GOLET" "${replay[@]}"
has out '^    1 came first$'

exits 0 "$GOLET" test "$root/tests/library/testdata"
has out '^ok .*s$'
