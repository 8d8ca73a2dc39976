#!/usr/bin/env bash
# Installs the Python package with pip, and tests what was installed. CUDA is left out, since its
# kernels would take minutes to compile again.
# usage: wheel.sh <source folder> <python> [CMake's option]...
set -euo pipefail
source=$1 python=$2
shift 2
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

"$python" -m venv --system-site-packages --without-pip environment
CMAKE_ARGS="-DWEFT_ENABLE_CUDA=OFF $*" environment/bin/python -m pip install -q --no-index \
  --no-build-isolation --root-user-action=ignore "$source"
[ "$(nm -D --defined-only environment/lib/*/site-packages/weft/*.so | awk '{print $3}' | sort -u)" = PyInit__weft ]
environment/bin/python -B -m pytest -q -p no:cacheprovider "$source/unit_test/bindings/python"
environment/bin/python -B "$source/perf_test/suites/python_bench.py" --count 20 --sides 3 --rounds 1 --seconds 0
