# Lab 5: every client waits in the poller, and only four in system calls.
build server.gl
mkfifo disk
n=$(between 40 80)
run '' -n "$n"
[[ $(<out) =~ ^total=([0-9]+)\ reading=([0-9]+)\ threads=([0-9]+)$ ]] ||
    fail "the program should print its counts, but printed:" out
total=${BASH_REMATCH[1]} reading=${BASH_REMATCH[2]} threads=${BASH_REMATCH[3]}

want=$((3 * n * (n + 1) / 2))
((total == want)) || fail "the replies to $n clients add up to $total, want $want"
((reading == 4)) || fail "$reading goroutines read the disk at once, and there were $threads threads; want 4 readers"
(($(counted handoffs) >= 4)) || fail "fewer than 4 system calls blocked"
