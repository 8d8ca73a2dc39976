#!/usr/bin/env bash
# What nvcc is asked to build for each way of writing WEFT_CUDA_ARCHITECTURES.
# usage: architectures.sh <source folder>
set -euo pipefail
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
sed -n '/^# Sets .result. to the compute/,/^# nvcc is a custom/p' "$1/cmake/WeftKernels.cmake" >list.cmake
# shellcheck disable=SC2016 # CMake's variable
echo 'weft_list_architectures(options 80 ${ALSO})
message("${options}")' >>list.cmake

# usage: built <value> [Toolkit] [one more division]. Prints pairs of PTX and what is made from it.
built() {
  PATH=$PWD:$PATH cmake "-DWEFT_CUDA_ARCHITECTURES=$1" "-DCUDAToolkit_VERSION=${2:-13.0}" "-DALSO=${3:-}" -P list.cmake 2>&1 |
    sed 's/-gencode=arch=compute_//g; s/,code=sm_/:/g; s/,code=compute_[0-9]*/:ptx/g' | tr -s ' \n' ' '
}
expect() { [[ $1 == *"$2"* ]] || { echo "\"$1\" lacks \"$2\"" && exit 1; }; }

expect "$(built auto)" '75:75;80:80;80:90;80:100;80:120;80:ptx '
expect "$(built auto 12.6 90)" '75:75;80:80;90:90;80:ptx;90:ptx '
expect "$(built ' 9.0, sm_86;90a ')" '86:86;86:90;90a:90a;86:ptx '
expect "$(built 75)" '75:75;75:ptx '
expect "$(built hopper)" 'use "auto", "native", or compute capabilities'

printf '#!/bin/sh\nprintf "9.0\\n8.6\\n9.0\\n"\n' >nvidia-smi
chmod +x nvidia-smi
expect "$(built Native)" '86:86;86:90;86:ptx '
printf '#!/bin/sh\necho "No devices were found"; exit 6\n' >nvidia-smi
expect "$(built native)" 'nvidia-smi finds no GPU'
