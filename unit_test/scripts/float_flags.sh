#!/usr/bin/env bash
# Whatever a program's floating-point flags, the kernel headers give the same bits or do not compile.
# usage: float_flags.sh <source folder> <libweft's folder> <C compiler>...
set -euo pipefail
source=$1 libdir=$2
shift 2
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

# results <compiler> <flag>...   The flags do not reach the linker, which would flush subnormals.
results() {
  "$@" -Wall -Wextra -Werror -I"$source/include" -c "$source/unit_test/blas/elementwise/under_flags.c"
  "$1" under_flags.o -L"$libdir" -lweft -lm -o under_flags
  LD_LIBRARY_PATH=$libdir ./under_flags
}

# agrees <pattern> <compiler> <flag>...   on the lines of the expected results that match
agrees() {
  echo "${*:2}"
  results "${@:2}" >found
  paste expected found | awk -F '\t' -v pattern="$1" '$1 ~ pattern && $1 != $2 { print; exit 1 }'
}

refuses() {
  echo "$*"
  if "$@" -I"$source/include" -c -include weft/kernel/real.h /dev/null 2>said; then exit 1; fi
  grep -q WEFT_ALLOW_FAST_MATH said
}

results "$1" -O0 -ffp-contract=off >expected
[ "$(head -n 1 expected)" = 29732.618852891435 ]

for cc in "$@"; do
  agrees . "$cc" -O2 -march=native
  agrees '^[0-9]|^(finite|special) c?f' "$cc" -O1 -march=native -DWEFT_ALLOW_FAST_MATH \
    -funsafe-math-optimizations -x c++ -fno-exceptions
  agrees '^[0-9]|^finite c?f' "$cc" -Ofast -DWEFT_ALLOW_FAST_MATH

  unsafe=(-ffast-math -funsafe-math-optimizations "-Ofast -fno-finite-math-only" -ffinite-math-only
    "-fassociative-math -fno-signed-zeros -fno-trapping-math" -freciprocal-math -fno-signed-zeros)
  if [[ $("$cc" --version) == *clang* ]]; then
    unsafe+=(-ffp-model=fast -fno-honor-nans -fno-honor-infinities)
  else
    unsafe+=(-fsingle-precision-constant)
  fi
  for flags in "${unsafe[@]}"; do
    # shellcheck disable=SC2086 # several words
    refuses "$cc" -O2 $flags -x c
  done
  refuses "$cc" -O2 -funsafe-math-optimizations -x c++
done
