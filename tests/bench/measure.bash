# Building and timing, for tests/bench/run. A "side" is one way to run a benchmark: go, golet, c...
# shellcheck disable=SC2154 # run sets work, here, runs and scale

die() {
    echo "$*" >&2
    exit 1
}

# build SIDE FILE: makes $work/SIDE that side's executable. Each is built only once.
build() {
    local side=$1 file=$2 out=$work/built$2.$1
    if [[ ! -e $out ]]; then
        mkdir -p "${out%/*}"
        cp "$file" "$work/main.go"
        case $side in
        go) "$GO" build -o "$out" "$work/main.go" ;;
        go-traced)
            cp "$here/testdata/tracer.go" "$work"
            "$GO" build -o "$out" "$work/main.go" "$work/tracer.go"
            ;;
        golet) "$GOLET" build -o "$out" "$file" ;;
        no-polls) "$GOLET" build --no-polls -o "$out" "$file" ;;
        c) "$CLANG" -O2 -o "$out" "$here/c/$(basename "$file" .gl).c" -pthread -lm ;;
        esac
    fi
    ln -sf "$out" "$work/$side"
}

forget() { rm -f "$work"/*.times; }

# measure LABEL COMMAND...: appends "wall-ms cpu-ms peak-MB" to LABEL.times, and leaves the
# command's output in $work/out.
measure() {
    local start=$EPOCHREALTIME
    /usr/bin/time -f '%U %S %M' -o "$work/usage" "${@:2}" >"$work/out" || die "${*:2} has failed"
    awk -v start="$start" -v end="$EPOCHREALTIME" \
        '{ print (end - start) * 1000, ($1 + $2) * 1000, $3 / 1024 }' "$work/usage" >>"$work/$1.times"
}

# sample FILE SIDE [LABEL]: times one run, and checks its output. The .out file holds only at full
# scale; at any other, the first run stands for it.
sample() {
    local want=${1%.gl}.out
    measure "${3:-$2}" "$work/$2" "$scale"
    ((scale == 100)) || want=$work/built$1.$scale.out
    ((scale == 100)) || [[ -e $want ]] || cp "$work/out" "$want"
    cmp -s "$work/out" "$want" || die "$1: wrong output under ${3:-$2}"
}

# race RUNS FILE SIDE...: the sides take turns, so that a change in the machine's load hits all.
race() {
    local run side
    forget
    for side in "${@:3}"; do build "$side" "$2"; done
    for ((run = 0; run < $1; run++)); do
        for side in "${@:3}"; do sample "$2" "$side"; done
    done
}

middle() { sort -g | awk '{ at[NR] = $1 } END { print at[int((NR + 1) / 2)] }'; }

# median LABEL [COLUMN]
median() { cut -d' ' -f"${2:-1}" "$work/$1.times" | middle; }

# row FORMAT NAME EXPRESSION...: prints a line of a table, with awk for the arithmetic.
row() {
    local IFS=,
    awk -v name="$2" "BEGIN { printf \"  %-22s $1\\n\", name, ${*:3} }"
}

# heading FORMAT TITLE...: the titles of the columns.
# shellcheck disable=SC2059 # the caller's format
heading() { printf "%24s $1\n" '' "${@:2}"; }

# Copies rows through, and adds the geometric mean of each ratio that follows their names.
with_means() {
    awk '
        { print; fflush(); for (i = 2; $i ~ /x$/; i++) logs[i] += log($i + 0) }
        END {
            printf "%-24s", "geometric mean"
            for (i = 2; i in logs; i++) printf " %11.3fx", exp(logs[i] / NR)
            print ""
        }'
}
