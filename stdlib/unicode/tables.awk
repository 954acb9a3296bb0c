# Writes the tables of package unicode or of package ucd, in the forms that internal/ucd reads.
#
#   awk -v package=NAME -f tables.awk UnicodeData.txt Scripts.txt CaseFolding.txt

BEGIN { FS = " *[;#] *" }

/^#/ || NF == 0 { next }

FILENAME ~ /UnicodeData/ {
    code = hex($1)
    first = $2 ~ /Last>$/ ? previous : code # a large block is given by its two ends
    previous = code
    add_to_set($3, first, code)
    add_to_set(substr($3, 1, 1), first, code)
    if ($3 ~ /^[LMNPS]/ || code == 32)
        add_to_set("Print", first, code)
    codes[++code_count] = code
    if ($13 != "") upper[code] = hex($13)
    if ($14 != "") lower[code] = hex($14)
    if ($15 != "") title[code] = hex($15)
}

FILENAME ~ /Scripts/ {
    count = split($1, ends, /\.\./)
    add_to_set($2, hex(ends[1]), hex(ends[count]))
}

FILENAME ~ /CaseFolding/ && $2 ~ /[CS]/ {
    folded[hex($1)] = folded[hex($3)] = hex($3)
}

END {
    print "// Code generated from the Unicode Character Database by tables.awk. DO NOT EDIT.\n"
    print "package " package "\n"
    if (package == "ucd") {
        print_set("Printable", "Print")
        exit
    }
    count = split("letter L upper Lu lower Ll mark M number N digit Nd punct P symbol S " \
                  "separator Zs han Han latin Latin greek Greek cyrillic Cyrillic " \
                  "hiragana Hiragana katakana Katakana", names, " ")
    for (n = 1; n < count; n += 2)
        print_set(names[n] "Set", names[n + 1])
    print_mapping("upperMapping", upper)
    print_mapping("lowerMapping", lower)
    print_mapping("titleMapping", title)
    find_irregular_folds()
    print_mapping("irregularFolds", irregular)
}

function hex(text,    i, value) {
    for (i = 1; i <= length(text); i++)
        value = value * 16 + index("0123456789ABCDEF", substr(text, i, 1)) - 1
    return value
}

function print_number(value) {
    printf "\\x%02x\\x%02x\\x%02x", value % 256, int(value / 256) % 256, int(value / 65536)
}

# Ranges arrive in order, so one that touches the last extends it.
function add_to_set(set, first, last) {
    if (!size[set] || bound[set, size[set]] != first) {
        bound[set, ++size[set]] = first
        size[set]++
    }
    bound[set, size[set]] = last + 1
}

function print_set(name, set,    i) {
    printf "const %s = \"", name
    for (i = 1; i <= size[set]; i++)
        print_number(bound[set, i])
    print "\""
}

# Merges evenly spaced code points that move by the same distance into runs.
function print_mapping(name, target,    i, code, first, last, stride) {
    printf "const %s = \"", name
    for (i = 1; i <= code_count; i++) {
        code = codes[i]
        if (!(code in target))
            continue
        if (first && target[code] - code == target[first] - first &&
            (first == last || code - last == stride)) {
            stride = code - last
        } else {
            if (first)
                print_run(first, last, stride, target[first])
            first = code
            stride = 1
        }
        last = code
    }
    print_run(first, last, stride, target[first])
    print "\""
}

function print_run(first, last, stride, first_target) {
    print_number(first)
    print_number(last)
    print_number(stride)
    print_number(first_target)
}

# Links the code points that fold together into a rising cycle, and keeps the links that do
# not simply lead to the other case.
function find_irregular_folds(    i, code, class, successor, highest, other_case) {
    for (i = 1; i <= code_count; i++) {
        code = codes[i]
        successor[code] = code
        if (!(code in folded))
            continue
        class = folded[code]
        if (class in highest) {
            successor[code] = successor[highest[class]]
            successor[highest[class]] = code
        }
        highest[class] = code
    }
    for (i = 1; i <= code_count; i++) {
        code = codes[i]
        other_case = code in lower ? lower[code] : code in upper ? upper[code] : code
        if (successor[code] != other_case)
            irregular[code] = successor[code]
    }
}
