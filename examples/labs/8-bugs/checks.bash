# Lab 8: a .patch file answers the second exercise, and any other file the first.

check_bank() {
    local unit
    build bank.gl
    unit=$(between 100 999)
    schedules --runs 500 exercise -unit "$unit"
    run '' -unit "$unit"
    prints "$((2 * unit)) $((-unit)) $((-6 * unit)) $((6 * unit))"
}

# The runtime is built once for all the submissions, so each costs only the files that it changes.
rebuild() {
    local base=$scratch/runtime
    if [[ ! -d $base ]]; then
        mkdir draft && cp "$lab/Makefile" draft
        time_limit=600 limited make -s -C draft || fail "the runtime does not build even without the patch" err
        mv draft "$base"
    fi
    cp -a "$base/." .
    limited patch --batch --forward -d runtime -p1 -i ../submission ||
        { cat err >>out && fail "the patch does not apply; make it with: make -s patch" out; }
    time_limit=$((4 * time_limit)) limited make -s || fail "the runtime does not compile" err
    limited build/bin/golet build -o program "$lab/requests.gl" || fail "the runtime does not link" err
}

# growths DEPTH: sets first and later to how often the first request's stack grew, and the others'.
growths() {
    local total=0 depth
    for ((depth = 1; depth <= $1; depth++)); do total=$((total / 2 + depth)); done
    trace '' "$1"
    prints $((1000 * total))
    first=$(events " G2's stack grows")
    later=$(($(grep -E " G[0-9]+'s stack grows" events | grep -cv " G1's") - first))
}

check_patch() {
    local first later depth
    rebuild
    depth=$(between 1200 1900) # needs 64 KB
    growths "$depth"
    ((first == 6)) || fail "the first request's stack grew $first times; it should start at 1 KB and double 6 times"
    ((later == 0)) || fail "after the first request, 64 KB stacks grew $later more times; they should be kept"

    depth=$(between 2200 3900) # needs 128 KB
    growths "$depth"
    ((later == 999 * first)) || fail "stacks of 128 KB were kept; any over 64 KB should be freed"
}

if [[ $submission == *.patch ]]; then check_patch; else check_bank; fi
