#!/usr/bin/env bash
# A few random programs print the same under golet, -O0 and stress, and a difference is reported.
# shellcheck source=tests/scripts/common.bash
source "$(dirname "$0")/common.bash"
export KEEP=$PWD/kept

GO=none exits 0 "$root/tests/trials/compare-random" 1 10
has out '^10 programs, 0 differ$'

# In place of Go, this builds the programs with golet, but gives seed 2 the wrong number.
cat >wrong-go <<'END'
#!/usr/bin/env bash
[[ $1 == build ]] || exit 0
copy=$(mktemp -d -p "$KEEP/..")
cp ./*.go "$copy" && sed -i 's/register(2,/register(-2,/' "$copy/programs.go"
"$GOLET" build -O0 "${@: -3:2}" "$copy"
END
chmod +x wrong-go
mkdir kept
GO=$PWD/wrong-go exits 1 "$root/tests/trials/compare-random" 2 1
has out '^seed 2: golet differs from go, O0 differs from go, stress differs from go'
has kept/2/programs.go '^func p2_main'
has kept/2/golet.out '^seed 2$'
