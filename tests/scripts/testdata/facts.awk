# For explain.sh: reads a list of symbols and objdump's output, and prints what the machine code of
# each symbol does.

function hex(text,    i, value) {
    sub(/^\$0x/, "", text)
    sub(/,.*/, "", text)
    for (i = 1; i <= length(text); i++)
        value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
    return value
}

function finish() {
    if (symbol != "")
        printf "%s\tcall frame %d\n%s\tdata frame %d\n", symbol, call_frame, symbol, data_frame
    symbol = ""
    call_frame = data_frame = in_prologue = 0
}

FILENAME == "symbols" { wanted[$0] = 1; next }

/^[0-9a-f]+ </ {
    finish()
    name = substr($0, length($1) + 3, length($0) - length($1) - 4)
    if (name in wanted)
        symbol = name
}

symbol == "" { next }

# The frame is what is pushed and subtracted from the saving of the frame pointer on.
$2 == "push" && (in_prologue || !call_frame) { call_frame += 8; in_prologue = 1; next }
in_prologue && $2 == "sub" && $3 ~ /,%rsp$/ { call_frame += hex($3) }
$3 != "%rsp,%rbp" { in_prologue = 0 }

$2 == "call" && $4 == "<golet_preempt>" { print symbol "\tloop" }
$2 == "call" && $4 == "<__morestack>" { print symbol "\tprologue" }

# An entry point of the runtime is called through a stub, which takes its address in a register.
$2 == "lea" && $NF ~ /^<(newproc|chansend|chanrecv|selectgo|closechan|makechan|gosched|timesleep|moredatastack)>$/ {
    entry = substr($NF, 2, length($NF) - 2)
    if (entry == "moredatastack")
        wants_segment = 1
    else if (!seen[symbol, entry]++)
        print symbol "\t" entry
}

# A frame that does not fit on the data stack asks for a segment of its size.
wants_segment && $2 == "mov" && $3 ~ /^\$.*,%edi$/ { data_frame = hex($3); wants_segment = 0 }

END { finish() }
