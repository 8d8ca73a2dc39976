#!/usr/bin/env bash
# libweft_cblas beside another BLAS: each library's errors, Fortran's complex dots, and both headers.
# usage: neighbours.sh <source folder> <libweft_cblas.so> <C compiler> <folder of the reference BLAS>
set -euo pipefail
source=$1 library=$2 cc=$3 reference=$4
here=$source/unit_test/bindings/cblas/neighbours
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
export LD_LIBRARY_PATH=$PWD:$reference:$reference/../lapack:${library%/*}

expect() {
  local found
  found=$("${@:2}" 2>errors)
  [ "$found" = "$1" ] || { printf '%s\ngave\n%s\nand not\n%s\n' "${*:2}" "$found" "$1"; exit 1; }
}

echo "A BLAS with Intel's conventions"
"$cc" -shared -fPIC "$here/other_blas.c" -o libother.so
"$cc" "$here/other_caller.c" -L. -lother -o preloaded
"$cc" "$here/other_caller.c" "$library" -L. -lother -o linked
"$cc" -shared -fPIC "$here/other_caller.c" -L. -lother -o plugin.so
"$cc" -x c - -o host <<<'#include <dlfcn.h>
  int main(void) { return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "main"))(); }'
expect $'2 0 2 0\nother: cblas_dsyrk 8' ./preloaded
for program in "env LD_PRELOAD=$library ./preloaded" ./linked "env LD_PRELOAD=$library ./host"; do
  # shellcheck disable=SC2086 # several words
  expect $'30 0 -10 28\nother: cblas_dsyrk 8' $program
  grep -q "weft: error: parameter 2 to cblas_dger" errors
done

echo "Both conventions in one program, whatever lies behind"
for behind in -lm -lother -l:libblas.so.3; do
  "$cc" "$here/both_conventions.c" "$library" -L. -Wl,--no-as-needed "$behind" -o mixed
  expect "30 30" ./mixed
done

echo "The reference BLAS and LAPACK"
gfortran "$here/lapack_caller.f90" "$library" -L. -Wl,--no-as-needed -l:liblapack.so.3 -lother -o first
gfortran "$here/lapack_caller.f90" -l:liblapack.so.3 -l:libblas.so.3 -o plain
sed '/call dger/d' "$here/lapack_caller.f90" >no_mistake.f90
gfortran no_mistake.f90 -l:liblapack.so.3 -l:libblas.so.3 -o without_weft
alone=$(./without_weft 2>errors)
[[ $alone == *"dot 30.0"*"went on"*"illegal value"* ]]
for program in ./first "env LD_PRELOAD=$library ./plain"; do
  # shellcheck disable=SC2086 # several words
  expect "$alone" $program
  [ "$(grep -c weft: errors)" = 1 ]
  grep -q "weft: error: parameter 1 to DGER has" errors
done

echo "A program's own handler, in a library of its own"
"$cc" -shared -fPIC -x c - -o libhandler.so <<<'#include <stdio.h>
  void cblas_xerbla(int position, const char *name, const char *format, ...) {
    printf("own: %s %d\n", name, position); }'
"$cc" -x c - -I"$source/include" -x none "$library" -L. -Wl,--no-as-needed -lhandler -o handled \
  <<<'#include <weft/cblas.h>
  int main(void) { cblas_dger(CblasColMajor, -1, 1, 1, 0, 1, 0, 1, 0, 1); }'
expect "own: cblas_dger 2" ./handled

echo "Both headers in both orders, from C and C++"
for headers in "cblas.h weft/cblas.h" "weft/cblas.h cblas.h"; do
  read -r first second <<<"$headers"
  for language in "$cc -std=c11 -x c" "c++ -std=c++11 -x c++"; do
    $language -pedantic -Wall -Wextra -Werror -I"$source/include" -include "$first" -include "$second" \
      - -x none "$library" -l:libblas.so.3 -o both <<<'int main(void) {
        double x = 3, y = 1;
        cblas_daxpby(1, 1, &x, 1, 2, &y, 1);
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, 1, 1, 1, &x, 1, 1, &y, 1);
        cblas_dgemm_batch_strided(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, &x, 1, 0, &x,
                                  1, 0, 1, &y, 1, 0, 2);
        return y != 32; }'
    ./both
  done
done
"$cc" -std=c11 -pedantic -Wall -Wextra -Werror -DWEFT_CBLAS_ALONE -fsyntax-only -I"$source/include" \
  -x c "$source/include/weft/cblas.h"
