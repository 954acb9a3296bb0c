# Lab 3: the model gives the runtime's own order, in cases that each need one more of its rules.
build model.gl

# agrees RULE N RING PERIOD
agrees() {
    local rule=$1 n=$2 ring=$3 period=$4 real predicted i
    trace "runq=$ring,globalcheck=$period" -real -n "$n"
    read -ra real < <(tr -d '[]' <out)
    ((${#real[@]} == n && $(events ' creates ') == n)) || fail "with -real, the program did not run $n goroutines" out
    trace '' -n "$n" -runq "$ring" -globalcheck "$period"
    (($(events ' creates ') == 0)) || fail "Predict should work the order out, and start no goroutine"
    read -ra predicted < <(tr -d '[]' <out)
    ((${#predicted[@]} == n)) || fail "Predict($n, $ring, $period) gave ${#predicted[@]} numbers"
    for i in "${!real[@]}"; do
        [[ ${predicted[i]} == "${real[i]}" ]] ||
            fail "$rule: Predict($n, $ring, $period) has ${predicted[i]} in place $((i + 1)), where the runtime runs ${real[i]}"
    done
}

agrees runnext "$(between 4 9)" 256 61
agrees overflow 10 8 1000
agrees 'batches from the global queue' "$(between 30 50)" 8 1000
agrees 'the 61st tick' "$(between 300 380)" 256 61
for _ in 1 2 3 4; do
    agrees 'all the rules together' "$(between 100 600)" "$(between 4 64)" "$(between 2 20)"
done
