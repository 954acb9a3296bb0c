#!/usr/bin/env bash
# `golet explain --json` agrees with the disassembly, and gives the right reasons.
# EXPLAIN_ALL names folders whose programs are all to be checked too.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

# Both sides are reduced to lines of "SYMBOL<tab>FACT", with a line for each poll.
explained_facts() {
    jq -r '.notes | map(select(.symbol)) | group_by(.symbol)[] | select(any(.kind == "function"))
        | .[0].symbol + "\t" + (
            (.[] | select(.kind == "function") | "call frame \(.call_frame)", "data frame \(.data_frame)"),
            (.[] | select(.kind == "safepoint") | .subject),
            (map(select(.kind == "runtime-call").subject) | unique[]))' notes.json | sort
}

emitted_facts() {
    jq -r '.notes[] | select(.kind == "function").symbol' notes.json >symbols
    objdump -d --no-show-raw-insn program |
        awk -f "$root/tests/scripts/testdata/facts.awk" symbols - | sort
}

# agrees FILE [-O0]
agrees() {
    exits 0 "$GOLET" build -o program "$@"
    exits 0 "$GOLET" explain --json "$@"
    mv out notes.json
    explained_facts >explained
    emitted_facts >emitted
    has explained 'call frame'
    diff explained emitted || fail "$*: explain (<) and the disassembly (>) differ"
}

program=$root/tests/scripts/testdata/explained.gl

# noted COMMENT KIND PATTERN: the line that ends in that comment has such a note.
noted() {
    jq -r --argjson line "$(grep -n "// $1$" "$program" | cut -d: -f1)" --arg kind "$2" \
        '.notes[] | select(.line == $line and .kind == $kind).text' notes.json >out
    has out "$3"
}

agrees "$program"
noted leaf no-safepoint 'calls nothing'
noted unused no-safepoint 'is never called'
noted inlined no-safepoint 'is inlined'
noted recursive safepoint 'the prologue checks'
noted polled safepoint 'a poll'
noted calling no-safepoint 'each round calls main\.fib'
noted 'to a global' heap '^global is on the heap: .* from a global'
noted 'to the caller' heap '^returned is on the heap: .* what its function returns'
noted go heap '^the closure is on the heap: .* a new goroutine'
noted sized heap 'not constant'
noted indexed data-stack '^table is on the data stack: it is indexed'
noted lent data-stack '^lent is on the data stack: its address is needed'
noted go runtime-call newproc
noted send runtime-call chansend
noted receive runtime-call chanrecv
noted select runtime-call selectgo
noted close runtime-call closechan
jq -r '.notes[] | select(.kind == "heap").subject' notes.json >out
lacks out '^(table|lent|n)$'

exits 0 "$GOLET" explain "$program"
grep -A1 '// polled$' out >polled
has polled '// \^ safe point: a poll'

agrees "$program" -O0
agrees "$root/examples/sieve.gl"
agrees "$root/tests/core/preempt_tight_loops.gl"
agrees "$root/tests/core/select_evaluation.gl"

for folder in ${EXPLAIN_ALL:-}; do
    for file in "$folder"/*.gl; do agrees "$file"; done
done
