#!/usr/bin/env bash
# Kokkos starts and ends a tool once, and in between the tool hears Kokkos and Weft alike.
# usage: with_kokkos.sh <kokkos_and_eigen.cpp's program> <core/profiling/tool.c's library>
set -euo pipefail
program=$1 tool=$2

"$program"
# Before version 3.7, Kokkos reads only the second variable.
KOKKOS_TOOLS_LIBS=$tool KOKKOS_PROFILE_LIBRARY=$tool "$program" |
  grep -Ev '^(end|for Kokkos::)' | diff - <(
  cat <<END
init 0 1
allocate Host a 1 96
for by_kokkos on 0 as 8
allocate Host c 1 32
for weft_gemm on 0 as 9
free Host c 1 32
free Host a 1 96
finalize
END
)
