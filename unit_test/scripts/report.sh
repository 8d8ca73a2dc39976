#!/usr/bin/env bash
# The performance report has every plot, needs no other file, and keeps a label as text.
# usage: report.sh <source folder> <folder of the programs> <Python>
set -euo pipefail
report=("$3" -B "$1/perf_test/reporting/main.py" "--programs=$2")
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

"${report[@]}" --quick --spaces ' Host ' --out 'my report' --label '<script>$\frac$ & é'
page='my report/index.html'
grep -Fq '<h1>&lt;script&gt;$\frac$ &amp; é</h1>' "$page"
[ "$(grep -c '<svg' "$page")" -ge 5 ]
if grep -E '<script|src=|href="[^#]' "$page"; then exit 1; fi
grep -q '"FLOP/s"' 'my report/host-cache.json'
[[ $("${report[@]}" --spaces gpu 2>&1) == *'"gpu" is not a list from host, serial'* ]]
