#!/usr/bin/env bash
# The performance report has every plot, needs no other file, and keeps a label as text.
# usage: report.sh <source folder> <folder of the programs> <Python> [--python=<one that finds Weft's package>]
set -euo pipefail
report=("$3" -B "$1/perf_test/reporting/main.py" "--programs=$2")
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

"${report[@]}" --quick --spaces ' Host ' --out 'my report' --label '<script>$\frac$ & é' "${@:4}"
page='my report/index.html'
grep -Fq '<h1>&lt;script&gt;$\frac$ &amp; é</h1>' "$page"
[ "$(grep -c '<svg' "$page")" -ge 6 ]
[[ $(grep -m 1 -o '<h2>[^<]*' "$page") == '<h2>Every suite'* ]]
grep -q '<tr><td>Kernels, beside code written by hand</td><td>1</td>' "$page"
[ $# -lt 4 ] || grep -q '<tr><td>Python</td><td>2</td>.*<tr><td>Preloaded</td><td>1</td>' "$page"
if grep -E '<script|src=|href="[^#]' "$page"; then exit 1; fi
grep -q '"FLOP/s"' 'my report/host-cache.json'
[[ $("${report[@]}" --spaces gpu 2>&1) == *'"gpu" is not a list from host, serial'* ]]
PYTHONPATH=$1/perf_test/reporting "$3" -B -c 'from runs import ratios_of
assert ratios_of({"case": {"weft": 4, "mkl": 2, "libxsmm": 1, "memory": 8, "copy": 8}}, False) == {"case": 2}'
