#!/usr/bin/env bash
# Each GEMM, block-sparse and solver kernel's machine code has the instructions of its unit and no others, and no spills.
# usage: machine_code.sh <cuobjdump> <library>
set -euo pipefail
PATH=$(dirname "$1"):$PATH # it runs nvdisasm

"$1" -sass "$2" | c++filt | awk '
  function finish(wanted, found, i) {
    if (name !~ /(gemm|sparse|solver)_kernel/ || architecture < 80) return
    wanted = name ~ /gemm_kernel/ ? " LDGSTS" : ""
    if (name ~ /tensor_(unit|cores).*<double/) wanted = wanted " DMMA"
    else if (name ~ /tensor_(unit|cores)/)
      wanted = wanted (wanted ? " LDSM" : "") (name ~ /<unsigned char/ ? " IMMA" : " HMMA")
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
    exit wrong || kinds != 8
  }'
