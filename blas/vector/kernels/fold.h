/* The kernels that reduce vectors: dots (gemv is a batch of dots), sums, norms and extremes. They
   all keep to the order of the fixed tree. blas/vector/backend.h describes their arguments. */
#ifndef WEFT_BLAS_VECTOR_KERNELS_FOLD_H
#define WEFT_BLAS_VECTOR_KERNELS_FOLD_H

#include "blas/vector/kernels/chunks.h"

/* Who reads a chunk: one member, a warp, or a warp that widens elements of half the held size. */
typedef enum { WEFT_ALONE, WEFT_BY_WARP, WEFT_WIDENING_BY_WARP } weft_way;

/* Returns how many lanes a lone member must fold. Leaving out the lanes that have no element
   changes nothing but the sign of a zero sum. A product keeps every lane, because an empty lane
   holds 1 + 0i, and that times an infinity has a NaN part. */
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

/* WEFT_FOLD for rare cases. On a CPU it always folds alone, since their speed is not worth the
   vector code. */
#define WEFT_RARE_FOLD(...)                      \
  do {                                           \
    const weft_way usual = way;                  \
    way = WEFT_OWN_TEAM == 1 ? WEFT_ALONE : way; \
    WEFT_FOLD(__VA_ARGS__);                      \
    way = usual;                                 \
  } while (0)

#define WEFT_FOLD_PARAMETERS weft_way way, const weft_fold *f, weft_team team, const weft_chunk *c

/* Turns a place in this chunk into a place in the caller's vector. Returns -1 for an empty
   chunk. */
WEFT_FN int64_t weft_place_of(const weft_fold *f, const weft_chunk *c, int place) {
  if (c->count == 0) return -1;
  return f->is_above ? ((const int64_t *)c->at[WEFT_Y])[place] : c->first + place;
}

#define TEMPLATE "blas/vector/kernels/fold.inc"
#include "blas/operands/four_types.inc"
#include "blas/vector/kernels/fold_integers.inc"

#endif
