# What the scripts share. Each runs in an empty folder, with $GOLET set.
# shellcheck disable=SC2034 # the scripts use these
set -u
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
unset GOLETDEBUG GODEBUG GOGC GOMAXPROCS GOTRACEBACK

fail() {
    echo "line ${BASH_LINENO[-2]}: $*"
    tail -n 8 out err 2>/dev/null
    exit 1
}

# Builds testdata/NAME.gl as ./NAME.
build() { "$GOLET" build "$root/tests/scripts/testdata/$1.gl" || fail "cannot build $1"; }

# exits STATUS COMMAND...: runs the command, with its output in the files out and err.
exits() {
    timeout 60 "${@:2}" >out 2>err
    local status=$?
    ((status == $1)) || fail "${*:2} exited with $status, want $1"
}

# has FILE PATTERN, and its opposite. The pattern is an extended regular expression.
has() { grep -qE -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { ! grep -qE -- "$2" "$1" || fail "$1 has: $2"; }

# Waits for up to a minute until the command succeeds.
await() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.02
    done
}

# Starts the command in the background as $pid, and waits until it prints "ready".
start() {
    : >out
    set -m # or the shell would have it ignore SIGINT and SIGQUIT
    "$@" >out 2>err &
    pid=$!
    set +m
    trap '[[ -z $pid ]] || kill -KILL "$pid"' EXIT
    await grep -q ready out
}

is_over() { ! kill -0 "$pid" 2>/dev/null; }

# ends STATUS: waits for the command that start started.
ends() {
    await is_over
    wait "$pid"
    local status=$?
    pid=
    ((status == $1)) || fail "exited with $status, want $1"
}

threads() { awk '/^Threads:/ { print $2 }' "/proc/$pid/status"; }
