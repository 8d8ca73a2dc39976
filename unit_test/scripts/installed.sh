#!/usr/bin/env bash
# Packages a build, unpacks it elsewhere, and uses it as an outside project would.
# usage: installed.sh <source folder> <build folder> <C compiler>
set -euo pipefail
source=$1 build=$2 cc=$3
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

cpack --config "$build/CPackConfig.cmake" -G TGZ -B packages >/dev/null
mkdir prefix
tar -xf packages/*.tar.gz -C prefix --strip-components=1
prefix/bin/weft-info >/dev/null
if command -v dpkg-shlibdeps >/dev/null; then
  echo "The Debian package"
  cpack --config "$build/CPackConfig.cmake" -G DEB -B packages >/dev/null
  dpkg-deb --field packages/*.deb Depends | grep libc6
  dpkg-deb --extract packages/*.deb root
  mv root/usr moved
  moved/bin/weft-info >/dev/null
  diff <(cd prefix && find . | sort) <(cd moved && find . | sort)
fi
PKG_CONFIG_PATH=$PWD/$(dirname "$(find prefix -name weft.pc)")
export PKG_CONFIG_PATH
libdir=$(pkg-config --variable=libdir weft)
read -ra flags <<<"$(pkg-config --cflags --libs weft)"

echo "The examples, through the CMake package"
cmake -S "$source/examples" -B examples -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_C_COMPILER="$cc" \
  -DCMAKE_C_FLAGS="-Wall -Wextra -Werror" >/dev/null
cmake --build examples >/dev/null
examples/spectral_gradient
WEFT_SPACE=serial WEFT_ISA=generic examples/spectral_gradient 9 5
examples/first_batch
examples/precision_policies 16
"$source/unit_test/scripts/same_residual.sh" examples/conjugate_gradient 100 serial host
"$source/unit_test/scripts/same_residual.sh" examples/spectral_poisson 4 serial host
examples/spectral_poisson 7 3
"$source/unit_test/scripts/same_residual.sh" examples/sparse_solver --side=10 serial host

[ ! -e examples/element_solves ] || examples/element_solves

if [ -e examples/global_sum ]; then
  echo "Under MPI"
  ranks() { mpirun --allow-run-as-root --oversubscribe --mca btl self,vader --bind-to none -n "$@"; }
  sum=$(ranks 1 examples/global_sum)
  [[ $sum == *0x1.* && $(ranks 2 examples/global_sum 1 999) == "$sum" ]]
  [[ $(ranks 3 examples/global_sum 5 0 2) == "$sum" && $(ranks 4 examples/global_sum) == "$sum" ]]
  threads() { ranks "$1" prefix/bin/weft-info host | awk '$1 == "num_threads" { print $2 }' | uniq; }
  [ $(($(threads 2) * 2)) -le $(($(threads 1) + 1)) ]
fi

echo "Kernels in libraries, under a path with a space, and again after an edit"
cp -r "$source/unit_test/packaging/outside_project" "my project"
cmake -S "my project" -B "my build" -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_C_COMPILER="$cc" -DWEFT_CUDA_ARCHITECTURES=90 >/dev/null
cmake --build "my build" >/dev/null
"my build/outside"
touch "my project/library/kernels.h"
cmake --build "my build" --target as_static >/dev/null
if find "my build/library" -name 'as_static*.o' ! -newer "my project/library/kernels.h" | grep .; then
  exit 1
fi

echo "Kernels without CMake"
# shellcheck disable=SC2046 # several words
"$cc" -O2 $(pkg-config --variable=kernel_cflags weft) "$source/examples/conjugate_gradient.c" \
  "${flags[@]}" -lm -o by_hand
[ "$(LD_LIBRARY_PATH=$libdir ./by_hand 50)" = "$(examples/conjugate_gradient 50)" ]

echo "pkg-config, from strict C11 and C++11"
"$cc" -std=c11 -pedantic -Wall -Wextra -Werror "$source/examples/first_batch.c" "${flags[@]}" -o from_c
c++ -std=c++11 -pedantic -Wall -Wextra -Werror -include weft/cblas.h -x c++ \
  "$source/examples/first_batch.c" "${flags[@]}" -o from_cxx
LD_LIBRARY_PATH=$libdir ./from_c
LD_LIBRARY_PATH=$libdir ./from_cxx

[ -e "$libdir/libweft.so" ] || exit 0
echo "Exported names"
exports() { nm -D --defined-only "$libdir/$1" | awk '{print $3}'; }
diff <(exports libweft.so | LC_ALL=C sort) "$source/unit_test/exported_names.txt"
[ "$(objdump -p "$libdir"/libweft{,_cblas}.so | grep -Ec 'SONAME +libweft(_cblas)?\.so\.[0-9]+$')" = 2 ]
# Those that the header declares, and each one's Fortran name.
declared=$(grep -Eo 'cblas_[a-z0-9_]+\(' "$source/include/weft/cblas.h" | tr -d '(' | sort -u | grep -v xerbla)
fortran=$(grep -v _batch <<<"$declared" | sed -E 's/^cblas_//; s/(_sub)?$/_/')
diff <(exports libweft_cblas.so | sort) <(sort <<<"$declared"$'\n'"$fortran")

echo "A policy for the standard names, from the environment"
"$cc" -ffast-math "$source/unit_test/bindings/cblas/rounds_by_policy.c" "${flags[@]}" -l:libblas.so.3 -o unchanged
preloaded() { LD_PRELOAD=$libdir/libweft_cblas.so env "$@" ./unchanged 2>&1; }
[[ $(preloaded) == "0x1.001p+0 "* ]]
[[ $(preloaded WEFT_PRECISION=TF32) == "0x1p+0 "* ]]
[[ $(preloaded WEFT_MATH=tensor WEFT_REPRODUCIBLE=1) == *warning*tensor*"0x1.001p+0 0x1p-40" ]]

echo "Beside the system's BLAS, in both orders"
for order in "-lweft_cblas -l:libblas.so.3" "-l:libblas.so.3 -lweft_cblas"; do
  # shellcheck disable=SC2086 # two words
  "$cc" "$source/unit_test/bindings/cblas/beside_blas.c" "${flags[@]}" $order -o beside
  LD_LIBRARY_PATH=$libdir ./beside
done
