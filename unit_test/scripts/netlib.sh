#!/usr/bin/env bash
# Netlib's own level 3 testers, Fortran and C, with libweft_cblas preloaded.
# usage: netlib.sh <folder of the testers> <libweft_cblas.so>
set -euo pipefail
testers=$1 library=$2
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

expect() {
  grep -Eq "$1" "$2" || { echo "missing from $2: $1"; cat "$2"; exit 1; }
}

# run <tester> <input>: the GEMM lines only, with a log to show that Weft did the work.
run() {
  sed -E '/^([SDCZ]GEMM|cblas_.gemm) /!s/^([A-Za-z_0-9]+ +)T PUT/\1F PUT/' "$testers/$2" |
    LD_LIBRARY_PATH=$testers LD_PRELOAD=$library WEFT_VERBOSE=2 "$testers/$1" >report 2>log
  expect '^weft: weft_gemm ' log
}

for type in s d c z; do
  run "xblat3$type" "${type}blat3.in"
  expect "${type^^}GEMM +PASSED THE TESTS OF ERROR-EXITS" "${type}blat3.out"
  expect "${type^^}GEMM +PASSED THE COMPUTATIONAL TESTS" "${type}blat3.out"

  run "x${type}cblat3" "${type}in3"
  expect "cblas_${type}gemm +PASSED THE TESTS OF ERROR-EXITS" report
  expect "cblas_${type}gemm +PASSED THE COLUMN-MAJOR +COMPUTATIONAL TESTS" report
  expect "cblas_${type}gemm +PASSED THE ROW-MAJOR +COMPUTATIONAL TESTS" report
done
