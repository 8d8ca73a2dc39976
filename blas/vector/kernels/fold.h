/* The kernels that reduce vectors: dots, which gemv is too, sums, norms and extremes. They all keep
   to the order of the fixed tree. blas/vector/backend.h describes their arguments. */
#ifndef WEFT_BLAS_VECTOR_KERNELS_FOLD_H
#define WEFT_BLAS_VECTOR_KERNELS_FOLD_H

#include "blas/vector/kernels/chunks.h"

/* How a kernel comes to a chunk's elements. */
typedef enum { WEFT_ALONE, WEFT_BY_WARP, WEFT_NARROW_BY_WARP } weft_way;

/* One member's tree. It may leave out lanes that have no element, which changes nothing but the
   sign of a zero sum; but not for a product, where 1 + 0i times an infinity has a NaN. */
WEFT_FN int weft_lanes_used(const weft_fold *f, const weft_chunk *c) {
  return f->op == WEFT_PRODUCT ? (int)WEFT_WARP_SIZE : weft_clamp(c->count, 1, (int)WEFT_WARP_SIZE);
}

/* The back end's header defines WEFT_FOLD_ALONE(lanes, count, reducer, variable, statement), in
   which one member does the work of a warp's first `lanes`. It runs the statement for each i below
   `count`, with `variable` as the value of lane i % 32, and leaves the fold of the lanes in
   `variable`. */
#include WEFT_FOLD_HEADER

/* Reduces the chunk `c` in the given `way`, as WEFT_WARP_REDUCE does. */
#define WEFT_FOLD(reducer, variable, ...)                                                          \
  do {                                                                                             \
    if (way == WEFT_ALONE) {                                                                       \
      WEFT_FOLD_ALONE(weft_lanes_used(f, c), c->count, reducer, variable, __VA_ARGS__)             \
    } else {                                                                                       \
      WEFT_WARP_REDUCE(team, i, weft_upto(weft_min(c->count, (int)WEFT_CHUNK)), reducer, variable, \
                       __VA_ARGS__);                                                               \
    }                                                                                              \
  } while (0)

/* The same where speed is not worth a CPU's vector code. */
#define WEFT_RARE_FOLD(...)                      \
  do {                                           \
    const weft_way usual = way;                  \
    way = WEFT_OWN_TEAM == 1 ? WEFT_ALONE : way; \
    WEFT_FOLD(__VA_ARGS__);                      \
    way = usual;                                 \
  } while (0)

#define WEFT_FOLD_PARAMETERS weft_way way, const weft_fold *f, weft_team team, const weft_chunk *c

/* A place in the caller's vector, for one in this chunk, or -1 for none. */
WEFT_FN int64_t weft_place_of(const weft_fold *f, const weft_chunk *c, int place) {
  if (c->count == 0) return -1;
  return f->is_above ? ((const int64_t *)c->at[WEFT_Y])[place] : c->first + place;
}

#define TEMPLATE "blas/vector/kernels/fold.inc"
#include "blas/operands/four_types.inc"
#include "blas/vector/kernels/fold_integers.inc"

#endif
