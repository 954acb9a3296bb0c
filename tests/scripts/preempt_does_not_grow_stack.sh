#!/usr/bin/env bash
# A preemption never grows a stack, however close to its guard the goroutine is.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

build spinners
exits 0 env GOMAXPROCS=1 GOLETDEBUG=stacklog=1,stress=preempt ./spinners
has err ' grow '
sed -n '/^all are spinning$/,$p' err >out
has out spinning
lacks out ' grow '
