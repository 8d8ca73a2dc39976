#!/usr/bin/env bash
# Netlib's own testers, Fortran and C, with libweft_cblas preloaded.
# usage: netlib.sh <folder of the testers> <libweft_cblas.so>
set -euo pipefail
testers=$1 library=$2
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

expect() {
  grep -Eq "$1" "$2" || { echo "missing from $2: $1"; head -n 200 "$2"; exit 1; }
}

# run <tester> <input> <routine>...: of levels 2 and 3 only ours, with a log to show that Weft did them.
# A call that is logged is launched, so a second run with no log tests the direct kernels.
run() {
  sed -E '/^(.|cblas_.)(gemm|gemv|ger[uc]?|trsv|trsm) /I!s/^([A-Za-z_0-9]+ +)T PUT/\1F PUT/' "$2" >input
  LD_LIBRARY_PATH=$testers LD_PRELOAD=$library WEFT_VERBOSE=2 "$testers/$1" <input >launched 2>log
  if grep -rE 'FAIL|FATAL' --include=launched --include='*.out' .; then exit 1; fi
  LD_LIBRARY_PATH=$testers LD_PRELOAD=$library "$testers/$1" <input >report
  for routine in "${@:3}"; do expect "^weft: (kernel name=)?weft_${routine}[uc]? " log; done
}

for type in s d c z; do
  for tester in "xblat1$type" "x${type}cblat1"; do
    run "$tester" /dev/null copy swap scal axpy dot nrm2 asum iamax
    expect PASS report
    if grep FAIL report; then cat report && exit 1; fi
  done

  gers=(ger)
  [[ $type == [sd] ]] || gers=(geru gerc)
  for level in 2 3; do
    routines=(gemm trsm)
    [ $level = 3 ] || routines=(gemv trsv "${gers[@]}")
    run "xblat$level$type" "$testers/${type}blat$level.in" "${routines[@]/ger?/ger}"
    run "x${type}cblat$level" "$testers/${type}in$level" "${routines[@]/ger?/ger}"
    for name in "${routines[@]/#/$type}"; do
      for part in "TESTS OF ERROR-EXITS" "COMPUTATIONAL TESTS"; do
        expect "${name^^} +PASSED THE $part" "${type}blat$level.out"
      done
      # The C tester reports gerc's errors under geru's name, and has a line for each layout.
      expect "cblas_${name/gerc/ger.} +PASSED THE TESTS OF ERROR-EXITS" report
      [ "$(grep -Ec "cblas_$name +PASSED THE .*COMPUTATIONAL TESTS" report)" = 2 ] || { cat report; exit 1; }
    done
  done
done
