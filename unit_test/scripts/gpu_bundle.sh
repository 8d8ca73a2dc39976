#!/usr/bin/env bash
# The GPU bundle's script, on a folder of the simulator's programs and of mocks: where it finds cuBLAS,
# that one which is found must be used, and how it shares out its time.
# usage: bundle.sh <tools/gpu-bundle-run> <simulated cuBLAS suite> <simulated sweep> <simulated GEMM benchmark>
set -euo pipefail
script=$1 cublas_suite=$2 sweep=$3 benchmark=$4
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

# usage: mock <file> <its one command>
mock() { printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1" && chmod +x "$1"; }

mkdir -p bundle/bin path toolkit/lib64 system "site packages"/nvidia/{cu13,cublas}/lib
cp "$script" bundle/run
echo libcublas.so.13 >bundle/cublas-name
echo test_cuda_gemm_cublas >bundle/gpu-suites
echo test_on_host >bundle/host-suites
for program in same_residual.sh bin/{test_cuda_probes,test_on_host,spectral_gradient,weft-{gpu,solver,sparse}-bench}; do
  mock "bundle/$program" true
done
mock bundle/bin/weft-gpu-sweep "exec '$sweep' \"\$@\" --batch=1 --largest=3 --rounds=1 f32"
mock bundle/bin/weft-gemm-bench "exec '$benchmark' \"\${@:1:\$#-1}\" f32:2:batch=1:gpu --benchmark_filter=/cublas"
mock path/nvidia-smi true
mock path/ldconfig "cat '$PWD/loader-cache'"
mock path/python3 "printf '%s\n' '' /nowhere '$PWD/site packages'"
mock path/python false
: >loader-cache

# usage: expect <status> <text in the report> [variable=value]... <the script's arguments>...
expect() {
  local wanted=$1 text=$2 status=0 variables=()
  shift 2
  while [[ ${1:-} =~ ^[A-Z_]+= ]]; do variables+=("$1") && shift; done
  env -u LD_LIBRARY_PATH PATH="$PWD/path:$PATH" CUDA_HOME="$PWD/toolkit" SIMULATOR_CUBLAS_IS_LENIENT=1 \
    "${variables[@]}" bundle/run report "$@" >/dev/null || status=$?
  [ "$status" -eq "$wanted" ] && grep -qE -- "$text" report && return
  cat report
  echo "Expected status $wanted and \"$text\" from: ${variables[*]} run $*; the status was $status"
  exit 1
}

# The real suite takes seconds when it has cuBLAS, so a mock stands in for it there.
mock bundle/bin/test_cuda_gemm_cublas \
  "[ -z \"\${SIMULATOR_LACKS_CUBLAS:-}\" ] || exec '$cublas_suite'; echo \"\$TEST_CUBLAS through \$LD_LIBRARY_PATH\""

expect 0 '^cuBLAS: no libcublas.so.13 was found, so nothing here tests or times it$' SIMULATOR_LACKS_CUBLAS=1 tests tuning
grep -qE '^skipped .* test_cuda_gemm_cublas' report
grep -q 'Weft found no cuBLAS, so this table is missing' report
touch "site packages/nvidia/cublas/lib/libcublas.so.12"
expect 1 'nvidia/cublas/lib/libcublas.so.12 is of another version' host

pip="$PWD/site packages/nvidia/cu13/lib"
touch "$pip/libcublas.so.13"
expect 0 "^cuBLAS: $pip/libcublas.so.13" SIMULATOR_HAS_CUBLAS=1 tests tuning
grep -qF "$pip/libcublas.so.13 through $PWD/bundle/lib:$pip:" report
grep -q 'The sweep is complete' report

# It is there, and Weft does not load it. No part may pass.
expect 1 "Weft does not use the cuBLAS at $pip" SIMULATOR_LACKS_CUBLAS=1 tests
expect 1 'weft-gpu-sweep: Weft does not use cuBLAS' tuning
expect 1 'found no peer called "cublas"' benchmarks

touch toolkit/lib64/libcublas.so.13
expect 0 "^cuBLAS: $PWD/toolkit/lib64/libcublas.so.13" host
touch system/libcublas.so.13
printf '\tlibcublas.so.13 (libc6,x86-64) => %s\n' "$PWD/system/libcublas.so.13" >loader-cache
expect 0 "^cuBLAS: $PWD/system/libcublas.so.13" host
expect 0 "^cuBLAS: $pip/libcublas.so.13" "LD_LIBRARY_PATH=/nowhere:$pip" host

# Slow tests leave the sweep its time.
mock bundle/bin/test_cuda_gemm_cublas 'exec sleep 60'
for program in weft-gpu-sweep weft-gemm-bench; do mock bundle/bin/$program true; done
expect 3 '^passed .* the tuning sweep' --seconds=8 tests benchmarks tuning
grep -qE '^(cut short|not run) .* test_cuda_gemm_cublas' report
expect 2 '' --seconds=soon 2>/dev/null
