# Lab 1: waiters park on a channel, and a buffer saves switches.
build promise.gl
n=$(between 2000 3000)
trace '' -n "$n"
prints $((n * (n + 1) * (2 * n + 1) / 6))

yields=$(($(events ' yields') - 1)) # main.gl yields once
((yields == 0)) || fail "goroutines yielded $yields times; one that waits should park"

readers=$(sed -nE 's/.* creates (G[0-9]+),.*\(main\.gl.*/\1/p' events | paste -sd'|')
parked=$(grep -oE "($readers) waits: (chan|select)" events | cut -d' ' -f1 | sort -u | wc -l)
((parked == 5)) || fail "$parked of the 5 callers of Get parked on a channel"

switches=$(counted switches)
((switches <= n / 10)) || fail "$n squares took $switches switches; the most allowed is $((n / 10))"

schedules exercise -n 5
