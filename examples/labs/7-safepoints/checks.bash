# Lab 7: with safe points only in prologues, Mine is preempted, and pays for few calls.
build mine.gl
limited golet explain --json exercise || fail "golet explain failed" err
! grep '"runtime-call"' out | grep -q 'mine\.gl' ||
    fail "mine.gl calls the scheduler; it should be preempted, and not yield, sleep or block"

seed=$(between 1000 999999)
run preempt=calls,slice=2ms -seed "$seed"
[[ $(<out) =~ ^seed=$seed\ steps=([0-9]+)\ pauses=([0-9]+)$ ]] ||
    fail "the program should print its counts, but printed:" out
steps=${BASH_REMATCH[1]} pauses=${BASH_REMATCH[2]}

((steps >= 200000 && $(counted preemptions) > 0)) || fail "Mine returned after $steps steps, before it was stopped"
((pauses <= steps / 1000 + 1)) || fail "$pauses pauses in $steps steps cost too much; make at most one in 1,000"
((pauses >= steps / 100000)) || fail "$pauses pauses in $steps steps keep others waiting; make at least one in 100,000"
