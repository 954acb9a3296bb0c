#!/usr/bin/env bash
# gdb stops at a line, prints locals under -O0, and lists goroutines with tools/golet-gdb.py.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

program=$root/tests/scripts/testdata/debugged.gl
at() { echo "debugged.gl:$(grep -n "// $1$" "$program" | cut -d: -f1)"; }

# debug COMMAND...: runs gdb's commands at the breakpoint.
debug() {
    printf '%s\n' "break $(at 'stop here')" run "$@" >commands
    timeout 60 gdb -nx -batch -x "$root/tools/golet-gdb.py" -x commands ./debugged >out 2>err
}

exits 0 "$GOLET" build -O0 "$program"
debug backtrace 'print product' 'print corner' 'print name' 'info goroutines' 'goroutine 3' continue
has out "Breakpoint 1, main\.area .*$(at 'stop here')$"
has out "^#1 .* main\.main .*$(at calls)$"
has out '^.1 = 42$'
has out '^.2 = \{x = 6, y = 7\}$'
has out '^.3 = \{data = 0x[0-9a-f]+ "field.*, len = 5\}$'
has out "^goroutine 1 \[running\] main\.area at .*$(at 'stop here')$"
has out "^goroutine 2 \[chan receive\] main\.receiver at .*$(at receives)$"
has out "^goroutine 3 \[mutex\] main\.locker at .*$(at locks)$"
has out '^sync\.\(\*Mutex\)\.Lock$'
lacks out '^main\.receiver$'
has out '^field 42$'
has out 'exited normally'

# Optimised code keeps its lines.
exits 0 "$GOLET" build "$program"
debug 'goroutine all' 'goroutine 99'
has out '^goroutine 1 \[running\]:$'
has out "$(at receives)$"
has out "$(at locks)$"
has err 'no goroutine 99'
