# shellcheck shell=bash
# What the scripts in tools/ and perf_test/ share. Sourcing it moves to the repository's root.
set -o pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# shellcheck disable=SC2034 # for the scripts that source this
library_packages=(gcc libc6-dev make ninja-build cmake libhwloc-dev)

# Installs those of these Debian packages that are missing, and says so first.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. If the build fails, it needs your"
    echo "system's equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing with apt-get: ${missing[*]}"
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; }; then
    echo "That failed. Install them as root, then run this again." >&2
    return 1
  fi
}

# Reads the output of ninja or make, and prints each tenth of the build as it is reached.
show_progress() {
  local line percent shown=0
  while IFS= read -r line; do
    percent=0
    [[ ! $line =~ ^\[([0-9]+)/([0-9]+)\] ]] || percent=$((100 * BASH_REMATCH[1] / BASH_REMATCH[2]))
    [[ ! $line =~ ^\[\ *([0-9]+)%\] ]] || percent=${BASH_REMATCH[1]}
    [ $((percent / 10 * 10)) -le $shown ] || { shown=$((percent / 10 * 10)) && printf ' %d%%' $shown; }
  done
  [ $shown -eq 0 ] || echo
}

# Configures a preset, with any further options, and builds it. The log is shown only if that fails.
build_preset() {
  local log=build/$1.log
  echo "Building in build/$1 (log: $log)"
  mkdir -p build
  # It keeps every core busy, where make waits at the end of each target.
  if command -v ninja >/dev/null; then local -x CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  if ! { cmake --preset "$@" && cmake --build --preset "$1" --parallel "$(nproc)"; } 2>&1 |
    tee "$log" | show_progress; then
    tail -n 60 "$log" >&2
    return 1
  fi
}

# Makes build/python, with what the Python package's tests and benchmark need, and sets `options` to
# CMake's for it. ccache spares pip's build from compiling the library a second time.
prepare_python() {
  local folder=$PWD/build/python packages=(numpy scipy jax threadpoolctl pytest mypy scikit-build-core)
  if [ ! -e "$folder/complete" ]; then
    echo "Installing in build/python: PyTorch ${packages[*]}"
    rm -rf "$folder"
    if command -v micromamba >/dev/null; then # PyPI's PyTorch brings gigabytes of CUDA.
      micromamba create -y -q -p "$folder" -c conda-forge python=3.12 pip pytorch-cpu
    else
      install_packages python3-dev python3-venv
      python3 -m venv "$folder" && packages+=(torch)
    fi
    "$folder/bin/python" -m pip install -q --no-compile --root-user-action=ignore "${packages[@]}"
    touch "$folder/complete"
  fi
  install_packages ccache
  export CCACHE_DIR=$PWD/build/ccache CCACHE_DEPEND=1
  # shellcheck disable=SC2034 # for the caller
  options=(-DWEFT_ENABLE_PYTHON=ON "-DPython_EXECUTABLE=$folder/bin/python" -DCMAKE_C_COMPILER_LAUNCHER=ccache)
}

# Builds the benchmarks, with these packages too, and sets `peers` to the option that finds them.
prepare_benchmarks() {
  local packages=("${library_packages[@]}" g++ libbenchmark-dev "$@")
  [ "$(uname -m)" != x86_64 ] || packages+=(libxsmm-dev)
  install_packages "${packages[@]}"
  build_preset bench

  peers=()
  # shellcheck disable=SC2034 # for the caller
  [ ! -d build/peers/lib ] || peers=("--peers=$PWD/build/peers/lib")
  # oneDNN needs the newer C++ library that it came with.
  [ ! -e build/peers/lib/libdnnl.so.3 ] || export LD_PRELOAD=$PWD/build/peers/lib/libstdc++.so.6
}
