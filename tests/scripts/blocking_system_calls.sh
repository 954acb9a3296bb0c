#!/usr/bin/env bash
# With one P, 100 goroutines that are blocked in system calls do not stop a 101st.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

build blocked
mkfifo fifo
start env GOMAXPROCS=1 ./blocked
has_a_thread_each() { (($(threads) > 100)); }
await has_a_thread_each
lacks out 'all returned'
exec 3>fifo
ends 0
has out 'all returned'
