/* One pass of a reduction over a batch of vectors, and what becomes of a chunk's value. */
#ifndef WEFT_BLAS_VECTOR_KERNELS_CHUNKS_H
#define WEFT_BLAS_VECTOR_KERNELS_CHUNKS_H

#include <float.h>

#include "blas/operands/loops.h"

/* The loops run over the results. X and Y are the vectors, neither conjugated, and P and Q a gemv's
   alpha and beta. Before the last pass, OUT takes each chunk's value and SECOND_OUT its tag: the
   place of an extreme, or the power of two that a norm was scaled by. The next pass has them in X
   and Y. */
typedef struct {
  weft_loops loops;
  int op;
  bool is_above; /* it is not the first pass */
  bool conjugates_y, conjugates_result;
  int64_t length, along[2]; /* of the vectors; X's and Y's steps in bytes */
  int64_t chunks, count;    /* in a vector, and in all */
  bool *norm_overflowed;    /* set by a host that finds one too large for OUT's type */
} weft_fold;

typedef struct {
  char *at[WEFT_SLOTS];
  int64_t first; /* in its vector */
  int count;
} weft_chunk;

/* The loops' i counts the chunks too, fastest. */
WEFT_FN void weft_find_chunk(const weft_fold *f, int64_t i, int64_t j, int64_t k, weft_chunk *c) {
  const int64_t chunk = weft_take_digit(&i, f->chunks);
  weft_locate(&f->loops, i, j, k, c->at);
  c->first = chunk * WEFT_CHUNK;
  c->count = (int)weft_min(f->length - c->first, (int64_t)WEFT_CHUNK);
  c->at[WEFT_X] += c->first * f->along[WEFT_X];
  c->at[WEFT_Y] += c->first * f->along[WEFT_Y];
  c->at[WEFT_OUT] += chunk * f->loops.slots[WEFT_OUT].size;
  c->at[WEFT_SECOND_OUT] += chunk * f->loops.slots[WEFT_SECOND_OUT].size;
}

/* Sums of squares between these have lost nothing to underflow, and no sum of them overflows. */
#define WEFT_LEAST_SQUARES(single) ((single) ? 0x1p-80 : 0x1p-900)
#define WEFT_MOST_SQUARES(single) ((single) ? 0x1p64 : 0x1p900)

#define WEFT_LARGEST(single) ((single) ? FLT_MAX : DBL_MAX)

WEFT_FN bool weft_squares_stand(double sum, bool single) {
  return !(sum < WEFT_LEAST_SQUARES(single) || sum > WEFT_MOST_SQUARES(single));
}

enum { WEFT_EXPONENT_OF_ZERO = -10000 }; /* the tag of a chunk of zeros */

/* A lane's five bits, backwards. */
WEFT_FN int weft_reversed(int lane) {
  return (lane & 1) << 4 | (lane & 2) << 2 | (lane & 4) | (lane & 8) >> 2 | lane >> 4;
}

WEFT_FN bool weft_gives_place(int op) {
  return op == WEFT_ARGMIN || op == WEFT_ARGMAX || op == WEFT_IAMAX;
}

#define TEMPLATE "blas/vector/kernels/deliver.inc"
#include "blas/operands/four_types.inc"

#endif
