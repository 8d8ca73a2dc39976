#!/usr/bin/env bash
# The sparse solver takes Matrix Market files as people save them, and names the line of a bad one.
# usage: matrix_market.sh <sparse_solver>
set -euo pipefail
program=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

banner='%%MatrixMarket matrix coordinate real'
printf '%s\n' "$banner symmetric" '% a comment' '5 5 8' '1 1 4' '2 1 -1' '2 2 4' '3 3 5e0' '4 2 1.5' \
  '4 4 3' '5 1 0.25' '5 5 2' >clean.mtx
residual() { "$program" --block=2 "$1" | grep '^residual'; }
expected=$(residual clean.mtx)
awk '{ exit !(substr($3, 2) + 0 < 1e-10 && $5 <= 6) }' <<<"$expected"

# With one block, the preconditioner is the whole matrix.
"$program" --block=7 clean.mtx | grep '^residual .* after 1 steps'

# usage: same <a sed script>
same() {
  sed "$1" clean.mtx >m.mtx
  [ "$(residual m.mtx)" = "$expected" ] || { echo "Another result after: $1" && exit 1; }
}
same 's/$/\r/; 1s/^/\xEF\xBB\xBF/'
same '1s/.*/\U&/; 3,99s/ /\t  /g; 5s/$/\n\n% late/; s/5e0/0.5D+01/'
same '4,99s/^\(.\) \(.\)/\2 \1/'
same 's/^5 5 8/5 5 9/; s/^1 1 4/1 1 3\n1 1 1/'
same '1s/^%/\n/; s/symmetric/hermitian/; s/^4 2/4.0e+00 2.0/'
same 's/symmetric/general/; s/^5 5 8/5 5 11/; s/^5 5 2/&\n1 2 -1\n2 4 1.5\n1 5 0.25/'
[ "$(head -c -1 clean.mtx | residual /dev/stdin)" = "$expected" ]

# usage: refused <what the message has> <argument>...
refused() {
  local status=0
  "$program" "${@:2}" >/dev/null 2>message || status=$?
  [ $status -eq 1 ] && grep -qF -- "$1" message && return
  echo "Expected \"$1\", but the status is $status and the message is: $(<message)"
  exit 1
}

# usage: bad <a sed script> <what the message has after the file's name>
bad() { sed "$1" clean.mtx >m.mtx && refused "m.mtx$2" m.mtx; }
bad d ':1: expected a line such as %%MatrixMarket'
bad s/coordinate/array/ ':1: the format must be coordinate'
bad s/real/pattern/ ':1: the values must be real or integer'
bad s/symmetric/skew-symmetric/ ':1: the symmetry must be'
bad '3,+99d' ':3: the file ends before'
bad 's/^5 5 8/5 6 8/' ':3: the matrix must be square'
bad 's/^5 5 8/999999999 999999999 8/' ':3: 8 entries are too few'
bad 's/^5 5 8/5 5 999999999/' ':12: the file ends after 8 of its 999999999 entries'
bad 's/^5 5 8/5 5 7/' ':11: there are more entries than the 7'
bad 's/^2 1/2 0/' ':5: the column must be a whole number from 1 to 5'
bad 's/^2 1/6 1/' ':5: the row must be'
bad 's/1\.5/1,5/' ':8: the value must be a finite number'
bad 's/1\.5/nan/' ':8: the value must be a finite number'
bad 's/ 1\.5//' ':8: expected three numbers'
bad 's/^4 2/2 4/' ':8: a symmetric file must have entries on only one side'
bad 's/^4 4 3/4 4 -3/' ':9: entry (4, 4) is -3'
bad 's/^4 4 3/4 3 1/' ':3: entry (4, 4) is 0'
bad s/symmetric/general/ ':5: entry (2, 1) is -1, but (1, 2) is 0'
bad 's/1\.5/150/' ' is not positive definite'
bad 's/^2 1 -1/2 1 -9/' ' is not positive definite. For its diagonal blocks, weft_cholesky: matrix 0'
bad 's/^5 1 0.25/1 1 1e308/; s/^1 1 4/1 1 1e308/' ':10: the entries at this place overflow'
tr '\n' '\r' <clean.mtx | refused ':1: a line ends in a carriage return alone' /dev/stdin
gzip -nk clean.mtx
refused 'clean.mtx.gz:1: this is not plain text' clean.mtx.gz
refused 'absent: No such file' absent
refused '.:1: Is a directory' .
refused '--block is "0"; use 1 to 64' --block=0
refused usage: --blocks
