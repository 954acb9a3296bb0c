#!/usr/bin/env bash
# Signals reach os/signal, through `golet run` too, and SIGQUIT dumps every goroutine.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

start "$GOLET" run "$root/tests/scripts/testdata/signals.gl"
for each in INT:interrupt HUP:hangup 'USR1:user defined signal 1' TERM:stopped; do
    kill "-${each%:*}" "$pid"
    await grep -q "${each#*:}" out
done
kill -USR1 "$pid" # ignored, as in Go
kill -TERM "$pid"
ends 143

build idle
mkfifo fifo
start ./idle
kill -INT "$pid"
ends 130

# quits COUNT [ARGUMENT]: the dump has main, and the COUNT goroutines that it made.
quits() {
    start ./idle "${@:2}"
    sleep 0.1
    kill -QUIT "$pid"
    ends 2
    has err '^SIGQUIT: quit$'
    has err '^goroutine 1 \['
    (($(grep -c '^created by main.main in goroutine 1$' err) == $1)) || fail "want $1 more goroutines"
}
quits 3 # sysmon is asleep
quits 4 spin
has err '^main\.spin\('
