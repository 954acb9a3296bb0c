# The command line of golet check, and replays.
set -eux
tests=$(dirname "$0")/..

status_of() { "$@" >out 2>err && echo 0 || echo $?; }

# Exit statuses, and what a clean verdict says.
[[ $(status_of "$GOLET" check --runs 50 "$tests/bugs/bank_transfer_good.gl") == 0 ]]
grep -q 'Nothing found in 50 schedules' out
grep -q 'no proof' out
[[ $(status_of "$GOLET" check "$tests/bugs/bank_transfer_bad.gl") == 1 ]]
grep -q 'the cycle: goroutine 2 waits for 3, which waits for 2' out
grep -q 'to see it again: golet run --seed' out
[[ $(status_of "$GOLET" check --ignore=deadlock "$tests/bugs/bank_transfer_bad.gl") == 0 ]]
[[ $(status_of "$GOLET" check "$tests/errors/undefined_name.gl") == 2 ]]
[[ $(status_of "$GOLET" check --runs many x.gl) == 2 ]]
[[ $(status_of "$GOLET" check --ignore=typo x.gl) == 2 ]]
[[ $(status_of "$GOLET" check "$tests/runtime/tcp_echo_500.gl") == 2 ]]
grep -q 'cannot be replayed' err

# A range of seeds can be shared out, and the number of workers makes no difference.
hits() { "$GOLET" check --json "$@" "$tests/bugs/late_add_bad.gl" | jq '[.findings[].hits] | add'; }
(($(hits --runs 200 -j 3) == $(hits --runs 120 -j 1) + $(hits --seed 121 --runs 80)))

# Each run gets the input and the arguments. A seed decides all that a program can print.
cat >"it's random.gl" <<'END'
package main

import (
	"fmt"
	"math/rand"
	"os"
	"runtime"
	"time"
)

func main() {
	var word string
	if fmt.Scan(&word); word != "hello" || os.Args[1] != "--flag" {
		panic("wrong input")
	}
	done := make(chan int)
	for key := range map[int]bool{1: true, 2: true, 3: true} {
		go func() { done <- key }()
	}
	time.Sleep(time.Hour)
	fmt.Println(<-done, <-done, <-done, rand.Int(), time.Now().UTC(), done, runtime.NumCPU())
}
END
echo hello | "$GOLET" check --json --runs 20 "it's random.gl" --flag | jq -e '.outputs == 20 and .findings == []'
echo hello | "$GOLET" run --seed 7 "it's random.gl" --flag >first
echo hello | GOMAXPROCS=7 GOGC=1 "$GOLET" run --seed 7 "it's random.gl" --flag >second
cmp first second
grep -q '2000-01-01 01:00:00.* 4$' first

# An ordinary run, with sockets, is checked for races too.
[[ $(status_of "$GOLET" run --race "$tests/bugs/double_checked_bad.gl") == 66 ]]
grep -q 'race: two goroutines use s.limit' err
"$GOLET" run --race "$tests/runtime/tcp_deadlines_and_close.gl" | cmp - "$tests/runtime/tcp_deadlines_and_close.out"

# The trace of a seed ends at its finding, and is the same each time.
seed=$("$GOLET" check --json "$tests/bugs/bank_transfer_bad.gl" | jq '.findings[0].seed')
for n in 1 2; do
    [[ $(status_of "$GOLET" trace --seed "$seed" --text "$tests/bugs/bank_transfer_bad.gl") == 2 ]]
    mv out trace$n
done
cmp trace1 trace2
tail -n 3 trace1 | grep -q 'waits: sync.Mutex.Lock'

# A wait on a global is judged when the run reaches its cap, if enough ticks have passed by then.
kind_within() { "$GOLET" check --json --runs 1 --max-steps="$1" "$tests/scripts/testdata/global_channel_beside_ticker.gl" | jq -r '.findings[].kind'; }
[[ $(kind_within 2000000) == deadlock && $(kind_within 10000) == limit ]]
