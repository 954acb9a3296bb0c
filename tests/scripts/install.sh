# An installed tree works from the tarball and from the Debian package, wherever it is put.
set -eux
root=$(dirname "$0")/../..
"$root/packaging/dist" "${GOLET%/bin/golet}" 0.1 dist

mkdir 'with spaces'
tar -C 'with spaces' -xzf dist/*.tar.gz
dpkg-deb --extract dist/*.deb unpacked
dpkg-deb --field dist/*.deb Depends | grep -q 'mold.*libgmp'

cp "$root/examples/sieve.gl" SIEVE.GL
for tree in 'with spaces/golet-0.1' unpacked/usr; do
    "$tree/bin/golet" run SIEVE.GL | grep -q '^\[2 3 5 .* 71\]$'
    "$tree/bin/golet" trace -o page.html "$tree/share/doc/golet/examples/pool.gl" >/dev/null
    grep -q '<canvas' page.html
    "$tree/bin/golet" check --json --runs 20 "$root/tests/bugs/missing_close_bad.gl" | jq -e '.findings[0].kind == "leak"'
    test -s "$tree/share/man/man1/golet.1"
done

source unpacked/usr/share/bash-completion/completions/golet
COMP_WORDS=(golet check --ig) COMP_CWORD=2
_golet "$GOLET"
[[ ${COMPREPLY[*]} == --ignore ]]
