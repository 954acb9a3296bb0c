#!/usr/bin/env bash
# The compiler and its programs work in 512 MiB of address space, and running out is reported.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

ulimit -v $((512 * 1024))
build work
exits 0 env GOMAXPROCS=8 ./work everything
exits 0 "$GOLET" run "$root/tests/scripts/testdata/work.gl" procs
exits 2 ./work hoard
has err '^fatal error: runtime: out of memory'
