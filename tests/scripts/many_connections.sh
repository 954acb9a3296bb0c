#!/usr/bin/env bash
# An echo server holds 10,000 connections on at most GOMAXPROCS + 4 threads.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

count=10000
limit=$(ulimit -Hn)
[[ $limit == unlimited ]] || ((limit > count + 100)) || count=$((limit - 100))

build echo
start env GOMAXPROCS=2 ./echo serve
mkfifo hold
timeout 60 ./echo "$(cut -d' ' -f2 out)" $count <hold >client 2>&1 &
exec 3>hold
await test -s client
has client "^echoed $count$"
sockets=$(find "/proc/$pid/fd" -lname 'socket:*' | wc -l)
echo "$sockets sockets on $(threads) threads"
((sockets > count && $(threads) <= 2 + 4)) || fail "too few sockets, or too many threads"
