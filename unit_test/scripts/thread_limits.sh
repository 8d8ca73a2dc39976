#!/usr/bin/env bash
# libweft_cblas keeps to another BLAS's limit on threads, unless it has a count of its own.
# usage: thread_limits.sh <the program of bindings/cblas/thread_limits.c>
set -euxo pipefail
unset WEFT_NUM_THREADS WEFT_SPACE OPENBLAS_NUM_THREADS MKL_NUM_THREADS
export OMP_NUM_THREADS=4

[ "$("$1")" = 4 ]
[ "$(OPENBLAS_NUM_THREADS=1 "$1")" = 1 ]
[ "$(MKL_NUM_THREADS=2 "$1")" = 2 ]
[ "$(OPENBLAS_NUM_THREADS=many "$1")" = 4 ]
[ "$("$1" 3)" = 3 ]
[ "$(WEFT_NUM_THREADS=2 OPENBLAS_NUM_THREADS=1 "$1" 1)" = 2 ]
