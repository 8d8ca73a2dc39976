#!/usr/bin/env bash
# Weft as unlike the main build as it can be: through FetchContent, by another compiler, static, and
# without CUDA, OpenMP or hwloc. Then that build installed, through find_package and pkg-config.
# usage: other_build.sh <source folder> <C compiler> <the tests' support library>
set -euo pipefail
source=$1 cc=$2 support=$3
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

# A repository of its own, so that changes which are not yet committed are tried too.
mkdir weft
cp -r "$source"/{CMakeLists.txt,LICENSE,backends,bindings,blas,cmake,core,examples,include,tools} weft
git -C weft init -q -b main
git -C weft add .
git -C weft -c user.name=test -c user.email=test@localhost commit -qm test

cmake -S "$source/unit_test/packaging/fetching_project" -B build -DCMAKE_C_COMPILER="$cc" -DWEFT_URL="file://$PWD/weft" \
  -DBUILD_SHARED_LIBS=OFF -DWEFT_ENABLE_{CUDA,OPENMP,HWLOC}=OFF -DWEFT_WARNINGS_AS_ERRORS=ON >/dev/null
cmake --build build >/dev/null
build/first_batch
build/conjugate_gradient 20

cmake --install build --prefix unasked >/dev/null
[ ! -e unasked ]
cmake build -DWEFT_INSTALL=ON >/dev/null
cmake --build build >/dev/null
cmake --install build --prefix first >/dev/null
mv first prefix
prefix/bin/weft-info | grep -x 'Spaces: serial'
cmake -S "$source/unit_test/packaging/outside_project" -B outside -DCMAKE_PREFIX_PATH="$PWD/prefix" \
  -DCMAKE_BUILD_TYPE=Release >/dev/null
cmake --build outside >/dev/null
outside/outside
PKG_CONFIG_PATH=$(dirname "$(find "$PWD/prefix" -name weft.pc)")
export PKG_CONFIG_PATH
# shellcheck disable=SC2046 # several words
"$cc" "$source/examples/first_batch.c" -o by_hand $(pkg-config --cflags --libs weft)
./by_hand

# Which exceptions are raised depends on the compiler, too. The solvers' bits must not.
for suite in blas/{gemm,vector}/exceptions blas/solve/bits; do
  # shellcheck disable=SC2046 # several words
  "$cc" -D_GNU_SOURCE -I"$source/unit_test" "$source/unit_test/$suite.c" "$support" -o suite \
    $(pkg-config --cflags --libs weft cmocka) -lm
  ./suite
done
