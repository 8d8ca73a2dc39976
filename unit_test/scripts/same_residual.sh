#!/usr/bin/env bash
# Runs the conjugate-gradient example on the serial space and on others, and compares the bits.
# usage: same_residual.sh <program> <points along a side> <space>...
# It exits with 77 if a space is "cuda" and there is no GPU.
set -euo pipefail
program=$1 side=$2
shift 2

expected=$(WEFT_SPACE=serial WEFT_ISA=generic "$program" "$side" | grep '^residual')
echo "serial, generic: $expected"
for space in "$@"; do
  for threads in 2 3; do
    if ! output=$(WEFT_SPACE=$space WEFT_NUM_THREADS=$threads "$program" "$side" 2>&1); then
      echo "$output"
      [[ $output != *"no GPU"* ]] || exit 77
      exit 1
    fi
    echo "$output"
    [ "$(grep '^residual' <<<"$output")" = "$expected" ]
    [ "$space" = host ] || break
  done
done
