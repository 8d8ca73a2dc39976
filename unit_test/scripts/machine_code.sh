#!/usr/bin/env bash
# Each GEMM kernel's machine code has the instructions of its unit and no others, and no spills.
# usage: machine_code.sh <cuobjdump> <library>
set -euo pipefail
PATH=$(dirname "$1"):$PATH # it runs nvdisasm

"$1" -sass "$2" | c++filt | awk '
  function finish(wanted, found, i) {
    if (name !~ /gemm_kernel/ || architecture < 80) return
    wanted = " LDGSTS"
    if (name ~ /tensor_unit.*<double/) wanted = wanted " DMMA"
    else if (name ~ /tensor_unit.*<unsigned char/) wanted = wanted " LDSM IMMA"
    else if (name ~ /tensor_unit/) wanted = wanted " LDSM HMMA"
    for (i = 1; i <= count; i++) if (watched[i] in seen) found = found " " watched[i]
    if (found != wanted) { print "sm_" architecture " " name " has" found ", not" wanted; wrong++ }
    kernels[wanted]++
  }
  BEGIN { count = split("LDGSTS LDSM HMMA DMMA IMMA LDL STL", watched) }
  /code for sm_/ { finish(); name = ""; architecture = substr($NF, 4) + 0 }
  /Function :/ { finish(); name = $0; delete seen }
  $1 ~ /^\/\*[0-9a-f]+\*\/$/ { split($2 ~ /^@/ ? $3 : $2, parts, "."); seen[parts[1]] }
  END {
    finish()
    for (kind in kernels) { print kernels[kind] " kernels with" kind; kinds++ }
    exit wrong || kinds != 4
  }'
