#!/usr/bin/env bash
# Runs an example that prints a residual on the serial space and on others, and compares the bits.
# usage: same_residual.sh <program> <its argument> <space>...
# It exits with 77 if a space is "cuda" and there is no GPU.
set -euo pipefail
program=$1 argument=$2
shift 2

expected=$(WEFT_SPACE=serial WEFT_ISA=generic "$program" "$argument" | grep '^residual')
echo "serial, generic: $expected"
for space in "$@"; do
  for threads in 2 3; do
    if ! output=$(WEFT_SPACE=$space WEFT_NUM_THREADS=$threads "$program" "$argument" 2>&1); then
      echo "$output"
      [[ $output != *"no GPU"* ]] || exit 77
      exit 1
    fi
    echo "$output"
    [ "$(grep '^residual' <<<"$output")" = "$expected" ]
    [ "$space" = host ] || break
  done
done
