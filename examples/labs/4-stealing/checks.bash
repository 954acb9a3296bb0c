# Lab 4: the four workers of a seeded run share the jobs evenly, and seldom steal.
build worker.gl
n=$(between 400 600)
limited golet run --seed 1 exercise -n "$n" -owner "$(between 0 3)" || fail "the run with --seed 1 failed" err
[[ $(<out) =~ ^jobs=$n\ workers=4\ rounds=([0-9]+)\ steals=([0-9]+)$ ]] ||
    fail "the program should print its counts for $n jobs, but printed:" out
rounds=${BASH_REMATCH[1]} steals=${BASH_REMATCH[2]}

allowed=$((n / 4 + 3))
((rounds <= allowed)) || fail "4 workers took $rounds rounds for $n jobs, so some sat idle; the most allowed is $allowed"
((steals > 0)) || fail "no job was stolen: a worker should Pop only its own queue"
((steals <= n / 8)) || fail "$n jobs took $steals steals; the most allowed is $((n / 8))"

schedules exercise -n 10
