/* One member's fold of a chunk, with the lanes in an array: see blas/vector/kernels/fold.h. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_FOLD_ALONE_H
#define WEFT_BACKENDS_HOST_VECTOR_FOLD_ALONE_H

#include <weft/kernel.h>

#define WEFT_RECALL_CHUNK(is_numbered)
#define WEFT_FOLD_BY_PIECES(...) __builtin_unreachable();

#define WEFT_FOLD_ALONE(lanes_used, count, reducer, variable, ...)                              \
  WEFT_VALUE(reducer) lanes[WEFT_WARP_SIZE];                                                    \
  int used = lanes_used;                                                                        \
  for (int l = (count); l < used; l++) lanes[l] = weft_identity(reducer);                       \
  for (int64_t i = 0; i < (count); i++) {                                                       \
    (variable) = i < WEFT_WARP_SIZE ? weft_identity(reducer) : lanes[i & (WEFT_WARP_SIZE - 1)]; \
    __VA_ARGS__;                                                                                \
    lanes[i & (WEFT_WARP_SIZE - 1)] = (variable);                                               \
  }                                                                                             \
  for (int d = WEFT_WARP_SIZE / 2; used > 1; used = weft_min(used, d), d /= 2) {                \
    for (int l = d; l < used; l++) lanes[l - d] = weft_join(reducer, lanes[l - d], lanes[l]);   \
  }                                                                                             \
  (variable) = lanes[0];

#endif
