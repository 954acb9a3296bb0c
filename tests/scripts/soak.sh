#!/usr/bin/env bash
# A few seconds of the soak, and proof that each of its checks can fail.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

exits 0 "$root/tests/trials/soak" 3s -cores 1
has out '^passed$'

"$GOLET" build "$root/tests/trials/soak.gl" || fail "cannot build soak"
for fault in loss duplicate; do
    exits 1 ./soak -for 1s -plant $fault
    has err '^soak: channels: messages differ'
done
exits 2 ./soak -for 1s -plant hang -patience 500ms
has err '^panic: soak: [a-z]+ has hung'
exits 1 ./soak -for 100ms -cores 2 -plant leak
has err '^soak: live heap KiB: the count has grown'
