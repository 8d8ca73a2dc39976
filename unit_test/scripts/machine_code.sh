#!/usr/bin/env bash
# Each GEMM, block-sparse and solver kernel's machine code has the instructions of its unit and no others, and no spills.
# Those of levels 1 and 2 for real types fit 64 registers with no spills, and the quick ones have four wide loads in flight.
# usage: machine_code.sh <cuobjdump> <library>
set -euo pipefail
PATH=$(dirname "$1"):$PATH # it runs nvdisasm

code=$(mktemp)
trap 'rm -f "$code"' EXIT
"$1" -sass "$2" | grep -v '^ */\* 0x' | c++filt >"$code"
awk '
  function finish(wanted, found, i) {
    if (name !~ /(gemm|sparse|solver)_kernel/ || architecture < 80) return
    wanted = name ~ /gemm_kernel/ ? " LDGSTS" : ""
    if (name ~ /tensor_(unit|cores).*<double/) wanted = wanted " DMMA"
    else if (name ~ /tensor_(unit|cores)/)
      wanted = wanted (wanted ? " LDSM" : "") (name ~ /<unsigned char/ ? " IMMA" : " HMMA")
    for (i = 1; i <= count; i++) if (watched[i] in seen) found = found " " watched[i]
    if (found != wanted) { print "sm_" architecture " " name " has" found ", not" wanted; wrong++ }
    if (name ~ /tensor_unit.*<double/ && architecture == 90 && !("DMMA.16x8x8" in seen)) { print name " lacks DMMA.16x8x8"; wrong++ }
    kernels[wanted]++
  }
  BEGIN { count = split("LDGSTS LDSM HMMA DMMA IMMA LDL STL", watched) }
  /code for sm_/ { finish(); name = ""; architecture = substr($NF, 4) + 0 }
  /Function :/ { finish(); name = $0; delete seen }
  $1 ~ /^\/\*[0-9a-f]+\*\/$/ { opcode = $2 ~ /^@/ ? $3 : $2; split(opcode, parts, "."); seen[parts[1]]; seen[opcode] }
  END {
    finish()
    for (kind in kernels) { print kernels[kind] " kernels with" kind; kinds++ }
    exit wrong || kinds != 8
  }' "$code"

# Loads are in flight together if nothing is computed from them or stored in between.
awk '
  function finish() {
    if (name !~ /weft_(stream|fold_by_pieces|fold_across)_(halves|f32|f64)/) return
    if (most < 4) { print name " has " most " wide loads in a row"; wrong++ }
    kernels++
  }
  /Function :/ { finish(); name = $0; most = run = 0 }
  / LDG\.E\.128/ && ++run > most { most = run }
  / (FFMA|DFMA|FADD|DADD|STG)/ { run = 0 }
  END { finish(); exit wrong || !kernels }' "$code"

"$1" -res-usage "$2" | c++filt | awk '
  /Function/ { name = $0 }
  /REG:/ && name ~ /weft_(stream|updates|arithmetic|integers|fold)[a-z_]*_(halves|f32|f64|integers|[0-9]+)_weft/ {
    if (substr($1, 5) + 0 > 64 || $2 != "STACK:0") { print name, $1, $2; wrong++ }
    kernels++
  }
  END { print kernels " kernels of real types fit 64 registers"; exit wrong || !kernels }'
