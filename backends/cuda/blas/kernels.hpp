// The kernels that nvcc compiles for this back end in the kernel language.
#ifndef WEFT_BACKENDS_CUDA_BLAS_KERNELS_HPP
#define WEFT_BACKENDS_CUDA_BLAS_KERNELS_HPP

#include <weft/kernel.h>

// These wait for memory, so half of a multiprocessor's threads must fit: 64 registers each.
#define WEFT_LEAN(name)      \
  namespace {                \
  struct name##_weft_traits; \
  }                          \
  template <>                \
  inline constexpr int weft::resident_threads<name##_weft_traits> = 1024;
#define WEFT_LEAN_REALS(name) WEFT_LEAN(name##_f32) WEFT_LEAN(name##_f64)

// clang-format off
WEFT_LEAN_REALS(weft_arithmetic) WEFT_LEAN_REALS(weft_updates) WEFT_LEAN_REALS(weft_stream)
WEFT_LEAN_REALS(weft_fold_alone) WEFT_LEAN_REALS(weft_fold_by_warps) WEFT_LEAN_REALS(weft_fold_by_pieces)
WEFT_LEAN(weft_integers_8) WEFT_LEAN(weft_integers_16) WEFT_LEAN(weft_integers_32) WEFT_LEAN(weft_integers_64)
WEFT_LEAN(weft_copy_tiles) WEFT_LEAN(weft_stream_halves) WEFT_LEAN(weft_fold_by_pieces_halves)
WEFT_LEAN(weft_fold_alone_integers) WEFT_LEAN(weft_fold_by_warps_integers)
// clang-format on

#define WEFT_TARGET_HEADER "backends/cuda/blas/target.hpp"

#include "backends/cuda/blas/fold_across.hpp"
#include "backends/cuda/blas/fold_kernels.hpp"
#include "backends/cuda/blas/stream.hpp"
#include "backends/cuda/transpose.hpp"
#include "blas/elementwise/kernels/functions.h"
#include "blas/solve/kernels/triangular.h"
#include "blas/sparse/kernels/diagonal.h"
#include "blas/sparse/kernels/exchange.h"
#include "blas/vector/kernels/exact.h"

#endif
