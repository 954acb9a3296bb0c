#!/usr/bin/env bash
# Invariant 1: nothing points into a call stack. In generated code, rsp and rbp may be the base of a
# memory access, and are otherwise used only by prologues and epilogues.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"

# Reads a disassembly, and prints each instruction that breaks the rule.
offenders() {
    awk -F'\t' '
        /^[0-9a-f]+ <.*>:$/ { name = $0 }
        NF < 2 { next }
        { count++; before = now; now = $2; gsub(/ +/, " ", now); sub(/ ?(#.*)?$/, "", now) }
        now == "mov %rsp,%rbp" && before == "push %rbp" { next }
        now ~ /^((push|pop) %rbp|(add|sub) \$0x[0-9a-f]+,%rsp|cmp %fs:0x70,%rsp)$/ { next }
        # A large frame is compared with the guard by way of r11.
        before ~ /^lea -0x[0-9a-f]+\(%rsp\),%r11$/ && now != "cmp %fs:0x70,%r11" { print name, before }
        now ~ /^lea -0x[0-9a-f]+\(%rsp\),%r11$/ { next }
        { rest = now; if (now !~ /^lea /) gsub(/\(%r[sb]p[,)]/, "", rest) }
        rest ~ /%[re]?[sb]pl?([,)]|$)/ { print name, now }
        END { if (!count) print "no instructions" }'
}

check() {
    objdump -d --no-show-raw-insn "$1" | offenders >out
    [[ ! -s out ]] || fail "$2 takes the address of its stack"
}

for wrong in 'lea -8(%rbp),%rdi' 'mov %rsp,%rax' 'lea -8(%rsp),%r11; nop' 'xor %ebp,%ebp'; do
    as -o wrong.o <<<"$wrong"
    [[ $(objdump -d --no-show-raw-insn wrong.o | offenders) ]] || fail "the check lets $wrong pass"
done

find "${GOLET%/bin/golet}/lib/golet/stdlib" -name plain.o -exec ar q library.a {} + 2>err
check library.a "the library"

for program in language/many_results_big_values language/float_exactness core/chan_element_sizes \
    core/panic_deep_stack bench/compute/nbody; do
    for flag in '' -O0; do
        exits 0 "$GOLET" build $flag --emit=asm -o program.s "$root/tests/$program.gl"
        exits 0 "${LLVM_MC:-llvm-mc-19}" -filetype=obj -o program.o program.s
        check program.o "$program $flag"
    done
done
