# Lab 6: a deep tree needs no more stack than a tiny one, whichever way stacks grow.
build walk.gl
n=$(between 50000 90000)
for growth in copy segmented; do
    # With 4 KB to start, main.gl's own calls fit.
    trace "stack=$growth,stackstart=4096" -n "$n"
    prints $((n * (n + 1)))
    (($(events ' creates ') == 0)) || fail "Walk should start no goroutine"
    moves=$(counted stackmoves)
    ((moves == 0)) || fail "with stack=$growth, a tree of $n keys moved a 4 KB stack $moves times; want 0"
done
