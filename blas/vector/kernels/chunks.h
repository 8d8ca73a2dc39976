/* Finding a chunk of a vector, and storing its value. */
#ifndef WEFT_BLAS_VECTOR_KERNELS_CHUNKS_H
#define WEFT_BLAS_VECTOR_KERNELS_CHUNKS_H

#include <float.h>

#include "blas/operands/access.h"
#include "blas/vector/backend.h"

typedef struct {
  char *at[WEFT_SLOTS];
  int64_t first; /* the place of the chunk's first element in its vector */
  int count;
  int64_t i, j, k, number; /* what it was found by; the last only if it was found by its number */
} weft_chunk;

/* Finds the chunk at index (i, j, k). i counts through a vector's chunks fastest, and then through
   the outer loops. */
WEFT_FN void weft_find_chunk(const weft_fold *f, int64_t i, int64_t j, int64_t k, weft_chunk *c) {
  c->i = i, c->j = j, c->k = k;
  const int64_t chunk = weft_take_digit(&i, f->chunks);
  weft_locate(&f->loops, i, j, k, c->at);
  c->first = chunk * WEFT_CHUNK;
  c->count = (int)weft_min(f->length - c->first, (int64_t)WEFT_CHUNK);
  c->at[WEFT_X] += c->first * f->along[WEFT_X];
  c->at[WEFT_Y] += c->first * f->along[WEFT_Y];
  c->at[WEFT_OUT] += chunk * f->loops.slots[WEFT_OUT].size;
  c->at[WEFT_SECOND_OUT] += chunk * f->loops.slots[WEFT_SECOND_OUT].size;
}

/* The same by one number, which counts through all the chunks. Returns whether it exists. */
WEFT_FN bool weft_find_numbered_chunk(const weft_fold *f, int64_t number, weft_chunk *c) {
  if (number >= f->count) return false;
  c->number = number;
  const int64_t chunk = weft_take_digit(&number, f->chunks);
  const int64_t k = weft_take_digit(&number, f->loops.extents[0]);
  const int64_t j = weft_take_digit(&number, f->loops.extents[1]);
  weft_find_chunk(f, number * f->chunks + chunk, j, k, c);
  return true;
}

/* A sum of squares between these limits has lost nothing to underflow, and adding such sums cannot
   overflow. */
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

/* As weft_deliver_f32 and the rest, for integers. */
WEFT_FN void weft_deliver_integer(const weft_fold *f, char *const *at, int64_t value, int64_t tag) {
  if (f->chunks > 1) *(int64_t *)at[WEFT_SECOND_OUT] = tag;
  weft_store_i64(&f->loops.slots[WEFT_OUT], at[WEFT_OUT],
                 f->chunks == 1 && weft_gives_place(f->op) ? tag : value);
}

#define TEMPLATE "blas/vector/kernels/deliver.inc"
#include "blas/operands/four_types.inc"

#endif
