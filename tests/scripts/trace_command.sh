#!/usr/bin/env bash
# `golet trace` behaves like `golet run`, and leaves a trace however the program ends.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"
program=$root/tests/scripts/testdata/traced.gl

exits 7 "$GOLET" trace "$program" echo --text -o <<<'from stdin'
has out '^from stdin$'
has out '^\[--text -o\]$'
has trace.html 'func chatter'
rm trace.html

exits 2 "$GOLET" trace --text -o panic.html "$program" panic
has err '^panic: on purpose'
has out 'dies of a panic'
[[ -s panic.html ]] || fail "no page"

exits 2 "$GOLET" trace --text "$program" deadlock
has out 'G1 waits: chan receive \(traced.gl:[0-9]+\)$'
[[ ! -e trace.html ]] || fail "--text wrote a page"

start "$GOLET" trace --text "$program" sleep
kill -INT "$pid"
ends 130
has out 'ended by signal 2$'

"$GOLET" trace -o pipe.html "$program" flood 2>err | head -n1 >out
has err 'wrote pipe.html'

# A program's text cannot break a line, reach the terminal, or end the page's script.
exits 0 "$GOLET" trace --text -o markup.html --perfetto markup.json "$program" markup
has out 'G1 logs "quoted": </script>.*\{g\}\\n\\x1b\[2J��é \(traced.gl'
has out 'G1 enters region <b>'
lacks markup.html '<img|<!--'
has markup.json '"G1 logs \\"quoted\\": '

# A trace that the program starts for itself shows as many busy Ps as it has.
build traced
for procs in 1 2; do
    ./traced busy $procs
    exits 0 "$GOLET" trace --text trace.out
    (($(grep -o 'runs on P[0-9]*' out | sort -u | wc -l) == procs)) || fail "want $procs busy Ps"
    has out 'the trace is stopped$'
done

exits 2 "$GOLET" trace
exits 2 "$GOLET" trace --bogus trace.out
exits 2 "$GOLET" trace trace.out --text
has err 'options go before'
exits 1 "$GOLET" trace -o trace.out trace.out
has err 'would overwrite the trace'
cp "$program" copy.gl
exits 1 "$GOLET" trace --perfetto copy.gl trace.out
has err 'would overwrite a source file'
exits 1 "$GOLET" trace -o missing/page.html trace.out
has err 'cannot write missing/page.html'
