// One thread's fold of a chunk: see blas/vector/kernels/fold.h.
#ifndef WEFT_BACKENDS_CUDA_BLAS_FOLD_ALONE_HPP
#define WEFT_BACKENDS_CUDA_BLAS_FOLD_ALONE_HPP

#include "backends/cuda/blas/fold_by_pieces.hpp"
#include "blas/vector/kernels/chunks.h"

#define WEFT_RECALL_CHUNK(is_numbered)                                                      \
  weft_chunk recalled;                                                                      \
  if (is_numbered) {                                                                        \
    if (!weft_find_numbered_chunk(f, weft::disguised(c->number), &recalled)) return;        \
  } else {                                                                                  \
    weft_find_chunk(f, weft::disguised(c->i), weft::disguised(c->j), weft::disguised(c->k), \
                    &recalled);                                                             \
  }                                                                                         \
  c = &recalled;

WEFT_FN int weft_power_from(int lanes) {
  return lanes > 16 ? 32 : lanes > 8 ? 16 : lanes > 4 ? 8 : lanes > 2 ? 4 : lanes;
}

/* The lanes are visited in the order of their reversed bits. In that order the tree joins each lane
   only with the partial results just before it, so five registers hold all that are waiting. */
#define WEFT_FOLD_ALONE(lanes_used, count, reducer, variable, ...)                                 \
  WEFT_VALUE(reducer) waiting[5] = {};                                                             \
  const int turns = weft_power_from(lanes_used);                                                   \
  WEFT_DEVICE_UNROLL(1) for (int turn = 0; turn < turns; turn++) {                                 \
    (variable) = weft_identity(reducer);                                                           \
    WEFT_DEVICE_UNROLL(1)                                                                          \
    for (int i = weft_reversed(turn) * turns / WEFT_WARP_SIZE; i < (count); i += WEFT_WARP_SIZE) { \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    WEFT_EVERY_TERM for (int d = 0; d < 5; d++) {                                                  \
      const int low = turn & ((2 << d) - 1);                                                       \
      if (low == (2 << d) - 1) (variable) = weft_join(reducer, waiting[d], variable);              \
      if (low == (1 << d) - 1) waiting[d] = (variable);                                            \
    }                                                                                              \
  }

#endif
