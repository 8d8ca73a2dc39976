#!/usr/bin/env bash
# Compiles the suites whose loops are vectorised with another compiler, and runs them.
# usage: other_compiler.sh <compiler> <source folder> <libweft's folder> <test support library> <flag>...
set -euo pipefail
cc=$1 source=$2 libdir=$3 support=$4
shift 4
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

for suite in loops reductions scans teams; do
  "$cc" -O2 -Wall -Wextra -Werror "$@" -I"$source/include" -I"$source/unit_test" \
    "$source/unit_test/kernels/$suite.c" "$support" -L"$libdir" -lweft -lcmocka -lm -o "$suite"
  LD_LIBRARY_PATH=$libdir "./$suite"
done
