#!/usr/bin/env bash
# With an installed golet and a student's copy of the labs, each solution passes and each exercise
# fails. docs.sh runs the handouts.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"
unset MAKEFLAGS MAKELEVEL MFLAGS

exits 0 "$root/packaging/install" "${GOLET%/bin/golet}" 'a prefix'
PATH="$PWD/a prefix/bin:$PATH"
cp -R 'a prefix/share/doc/golet/examples/labs' 'my labs'

# grades STATUS LAB FILE...
grades() {
    'my labs/grade' "${@:2}" >out 2>err
    local status=$?
    ((status == $1)) || fail "grade ${*:2} exited with $status, want $1"
}

# tells LAB NAME WHY: the exercise fails for that reason, and the solution passes.
tells() {
    grades 1 "$1" "my labs/$1"-*/{exercise,solution}/"$2"
    has out "^FAIL .*/exercise/$2: .*$3"
    has out "^PASS .*/solution/$2$"
    ((++graded))
}

graded=0
tells 1 promise.gl yielded
tells 2 first.gl 'seed 1 failed'
tells 3 model.gl runnext
tells 4 worker.gl 'sat idle'
tells 5 server.gl 'want 4 readers'
tells 6 walk.gl 'moved a 4 KB stack'
tells 7 mine.gl 'program failed'
tells 8 bank.gl 'found a bug'
tells 8 keep.patch 'should be kept'
solutions=('my labs'/*/solution/*)
((graded == ${#solutions[@]})) || fail "graded $graded of ${#solutions[@]} solutions"

# One bad file in a class does not stop the rest.
walk='func Walk(*Tree, func(int)) {}'
echo "package main; import \"os\"; $walk; func init() { os.Stdout.WriteString(\"10000100000\"); os.Exit(0) }" >prints.gl
echo 'package main' >empty.gl
grades 1 6 prints.gl missing.gl empty.gl
has out '^FAIL prints.gl: the program should print'
has out '^FAIL missing.gl: it is not a file'
has out '^FAIL empty.gl: it does not compile'

echo "package main; import \"time\"; $walk; func init() { time.Sleep(time.Hour) }" >hangs.gl
TIME_LIMIT=1 grades 1 6 hangs.gl
has out '^FAIL hangs.gl: stopped after 1 s'
grades 2 9 hangs.gl

# Each row of a handout's table names a file of the runtime, and functions that it defines.
rows=0
while IFS='|' read -r _ file names _; do
    for name in $(tr -d '`,' <<<"$names"); do
        has "a prefix/share/doc/golet/${file//[\` ]/}" "^[a-zA-Z].*[ *]$name\("
    done
    ((++rows))
done < <(grep -h '^| `runtime/' 'my labs'/*/README.md)
((rows > 0)) || fail "the handouts name no functions"
