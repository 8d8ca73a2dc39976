# shellcheck shell=bash
# What tools/demo, tools/test and perf_test/race share. Sourcing it moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# shellcheck disable=SC2034 # for the scripts that source this
library_packages=(gcc libc6-dev make cmake libhwloc-dev)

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

# Configures and builds a preset. Its output is shown only if it fails.
build_preset() {
  local log=build/$1.log
  echo "Building in build/$1 (log: $log)"
  mkdir -p build
  if ! { cmake --preset "$1" && cmake --build --preset "$1" --parallel "$(nproc)"; } >"$log" 2>&1; then
    tail -n 60 "$log" >&2
    return 1
  fi
}
