/* The kernels that reduce vectors: dots (gemv is a batch of dots), sums, norms and extremes. They
   all keep to the order of the fixed tree. blas/vector/backend.h describes their arguments. */
#ifndef WEFT_BLAS_VECTOR_KERNELS_FOLD_H
#define WEFT_BLAS_VECTOR_KERNELS_FOLD_H

#include "blas/vector/kernels/chunks.h"

/* Who reads a chunk: one member, a warp, or part of a warp whose members each load several
   neighbouring elements. The last two may widen elements of half the held size. */
typedef enum {
  WEFT_ALONE,
  WEFT_BY_WARP,
  WEFT_WIDENING_BY_WARP,
  WEFT_BY_PIECES,
  WEFT_WIDENING_BY_PIECES
} weft_way;

/* What a fold's statement is: one that reads X, one that also reads Y, or one that seldom runs. */
typedef enum { WEFT_READS_X, WEFT_READS_BOTH, WEFT_IS_RARE } weft_statement;

/* Returns how many lanes a lone member must fold. Leaving out the lanes that have no element
   changes nothing but the sign of a zero sum. A product keeps every lane, because an empty lane
   holds 1 + 0i, and that times an infinity has a NaN part. */
WEFT_FN int weft_lanes_used(const weft_fold *f, const weft_chunk *c) {
  return f->op == WEFT_PRODUCT ? (int)WEFT_WARP_SIZE : weft_clamp(c->count, 1, (int)WEFT_WARP_SIZE);
}

/* The back end's header defines WEFT_FOLD_ALONE(lanes, count, reducer, variable, statement), in
   which one member does the work of a warp's first `lanes`. It runs the statement for each i below
   `count`, with `variable` as the value of lane i % 32, and leaves the fold of the lanes in
   `variable`. It also defines WEFT_FOLD_BY_PIECES(kind, reducer, variable, statement), which does
   the same for all the lanes and leaves element i of X and of Y in the array `loaded` for the
   statement. That is empty if the back end has no such kernel. Last, WEFT_RECALL_CHUNK(is_numbered)
   may point `c` at a chunk that it finds afresh, so that the outputs' addresses take no registers
   meanwhile. */
#include WEFT_FOLD_HEADER

/* Reduces the chunk `c` in the given `way`, as WEFT_WARP_REDUCE does. On a CPU a rare statement is
   always folded alone, since its speed is not worth the vector code. */
#define WEFT_FOLD_AS(kind, reducer, variable, ...)                                                 \
  do {                                                                                             \
    const weft_way usual = way;                                                                    \
    if ((kind) == WEFT_IS_RARE && WEFT_OWN_TEAM == 1) way = WEFT_ALONE;                            \
    if (way == WEFT_ALONE) {                                                                       \
      WEFT_FOLD_ALONE(weft_lanes_used(f, c), c->count, reducer, variable, __VA_ARGS__)             \
    } else if (WEFT_OWN_TEAM > 1 && way >= WEFT_BY_PIECES) {                                       \
      WEFT_FOLD_BY_PIECES(kind, reducer, variable, __VA_ARGS__)                                    \
    } else {                                                                                       \
      WEFT_WARP_REDUCE(team, i, weft_upto(weft_min(c->count, (int)WEFT_CHUNK)), reducer, variable, \
                       __VA_ARGS__);                                                               \
    }                                                                                              \
    way = usual;                                                                                   \
  } while (0)
#define WEFT_FOLD(...) WEFT_FOLD_AS(WEFT_READS_X, __VA_ARGS__)
#define WEFT_RARE_FOLD(...) WEFT_FOLD_AS(WEFT_IS_RARE, __VA_ARGS__)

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
