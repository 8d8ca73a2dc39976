#!/usr/bin/env bash
# weft-info and weft-tune, as a user meets them. No time is looked at.
# usage: tools.sh <folder of the programs> <a program that multiplies f64 2 x 2 matrices>
set -euo pipefail
PATH=$1:$PATH program=$2
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

# says <exit status> <pattern> <command>...
says() {
  local status=0
  "${@:3}" >said 2>&1 || status=$?
  if [ $status != "$1" ] || ! grep -Eq -- "$2" said; then
    echo "$* gave $status and:" && cat said && exit 1
  fi
}

says 0 '^Spaces: serial' weft-info
says 0 'precision +f16 +WEFT_PRECISION' env WEFT_PRECISION=' Half ' weft-info
says 0 'precision +tf32 +the string' env WEFT_PRECISION=f16 weft-info serial,precision=tf32
says 0 'math +auto +default' env WEFT_MATH= weft-info
says 0 'read WEFT_NUMTHREAD; did you mean WEFT_NUM_THREADS' env WEFT_NUMTHREAD=2 weft-info
says 0 'read weft_isa; did you mean WEFT_ISA' env weft_isa=avx2 weft-info
says 0 'read WEFT_DIR$' env WEFT_DIR=/opt weft-info
says 1 'WEFT_BIND is "tight"; the choices are' env WEFT_BIND=tight weft-info
says 2 usage weft-info --what

# A log among other output, with a rank's tag, Windows line ends, stray bytes and a line cut short.
WEFT_VERBOSE=2 "$program" 2>log
{
  printf 'step 1\0\377 weft: weft_gemm type=f64 m=3\n'
  printf 'weft: weft_gemm type=f64 a_type=f64 b_type=f64 m=8 n=8 k=8'
  grep weft_gemm log log | sed 's/^/[1,0]<stderr>: /; s/$/\r/'
} >"my \$(log)"
KOKKOS_TOOLS_LIBS=absent.so WEFT_GEMM_PATH=packed weft-tune --log "my \$(log)" F32:3x5X4:tn:batch=9 >tuned.sh 2>notes
says 0 'read 2 products, and left out 2 that are cut short.* line 1$' cat notes
says 0 '^# f64 2x2x2, batch 1, calls 2$' cat tuned.sh
says 0 '^# f32 3x5x4, batch 9' cat tuned.sh
says 0 '^unset WEFT_GEMM_PATH$' cat tuned.sh
says 0 '^# The defaults are best|^export' cat tuned.sh
says 1 '^0$' grep -Evc '^(# [-A-Za-z0-9 ,.:%]+|unset WEFT_[A-Z_]+|export WEFT_[A-Z_]+=[a-z0-9]+)$' tuned.sh

# One call of 512 runs of 8 is timed as one call. A hint that cannot apply is never credited.
grep -h weft_gemm log | sed -E 's/ batch=1 / batch=4096 /; s/ steps=[^ ]+ run=1 / steps=4,4,4 run=8 /' >runs
WEFT_ISA=generic WEFT_NUM_THREADS=1 weft-tune --log runs >tuned.sh
says 0 '^# f64 2x2x2, batch 4096, calls 1$' cat tuned.sh
says 1 '^0$' grep -Ec 'export WEFT_(GEMM_BLOCK|GEMM_PREFETCH|THREAD_GRAIN|GEMM_PATH=(registers|direct|interleaved))' tuned.sh

# Three calls, as they might be saved. The last shape stops the tuning once the log has been listed.
grep -h weft_gemm log log log >three
lists_three() {
  says 1 '^# f64 2x2x2, batch 1, calls 3$' weft-tune --log - f64:100000
  if grep 'left out' said; then exit 1; fi
}
lists_three <three
tr '\n' '\r' <three | lists_three
tr -d '\n' <three | lists_three
{ printf '\357\273\277' && sed 's/$/\r/' three; } | lists_three
iconv -t UTF-16 three | lists_three
iconv -t UTF-16BE three | lists_three
grep --color=always -nE 'weft_gemm|[mnk]=|2' three | lists_three
sed 's/^/2031-05-06T07:08:09 12: m=9 /' three | lists_three
{ head -c 3000000 /dev/zero && head -c 3000000 /dev/zero | tr '\0' . && cat three; } | lists_three
{ cat three && sed 's/ m=2/ m=0/' three && echo 'weft: weft_gemm_grouped groups=0'; } | lists_three
{ cat three && echo 'weft: sparse name=weft_gemm_sum m=2 n=2 k=2 rows=1 entries=2 longest_row=2 operands=f64'; } | lists_three
gzip <three | says 2 'is compressed; run: gzip -dc' weft-tune --log -
{ printf '\050\265\057\375' && cat three; } | says 2 'is compressed; run: zstd' weft-tune --log -
fold three | says 2 'read 0 products, and left out' weft-tune --log -
tail -c +40 three | says 1 'read 2 products, and left out 1 .* line 1$' weft-tune --log - f64:100000
head -c -40 three | says 1 'read 2 products, and left out 1 .* line 3$' weft-tune --log - f64:100000

for shape in f65:8 f64 f64:0 f64:3x4 f64:8x8x8x8 f64:8:batch=0 f64:8:fast f64:99999999999999999999; do
  says 2 "\"$shape\": .*; see --help" weft-tune $shape
done
says 2 'has no product in it' weft-tune --log tuned.sh
says 2 'cannot read absent: No such file' weft-tune --log absent
says 2 'needs a file' weft-tune --log
says 1 'over 4 GiB' weft-tune f64:100000
