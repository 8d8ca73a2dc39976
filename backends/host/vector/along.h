/* Sums of dense vectors, with SIMD lanes along the elements of each. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_ALONG_H
#define WEFT_BACKENDS_HOST_VECTOR_ALONG_H

#include "backends/host/vector/terms.h"

WEFT_INLINE vec plus_along(const int op, vec sum, terms t, int64_t v, const char *masks) {
  const int64_t at = v * VEC_BYTES;
  const vec x = masks ? vec_load_masked(t.x + at, masks + at) : vec_load(t.x + at);
  const vec y = op != WEFT_DOT ? x
                : masks        ? vec_load_masked(t.y + at, masks + at)
                               : vec_load(t.y + at);
  return plus_term(op, sum, x, multiplier_in(y, t.signs));
}

/* Adds one row of terms to `sums`. The SIMD vectors before `whole` are full, and those from there
   to `end` are masked to the row's length. */
WEFT_INLINE void add_row(const int op, const int whole, const int end, terms t, vec *sums) {
  const char *masks = masks_for(t.count);
  UNROLLED
  for (int v = 0; v < end; v++) sums[v] = plus_along(op, sums[v], t, v, v < whole ? NULL : masks);
}

/* Sums a dense vector into one SIMD vector, whose lanes the caller must still fold. A `width` of 0
   is for more than 32 elements. */
WEFT_INLINE vec sum_along(const int op, const int width, terms t) {
  enum { MOST = WEFT_WARP_SIZE / LANES, ROW_BYTES = WEFT_WARP_SIZE * ELEMENT_BYTES };
  const int vectors = width == 0 ? MOST : width <= LANES ? 1 : width / LANES;
  vec sums[MOST];
  UNROLLED
  for (int v = 0; v < vectors; v++) sums[v] = width == 0 ? vec_zero() : lone_start(op);
  if (width != 0) {
    add_row(op, vectors / 2, vectors, t, sums);
    return folded(sums, vectors);
  }
  for (; t.count >= WEFT_WARP_SIZE; t.count -= WEFT_WARP_SIZE, t.x += ROW_BYTES, t.y += ROW_BYTES) {
    add_row(op, MOST, MOST, t, sums);
  }
  if (t.count > WEFT_WARP_SIZE / 2) {
    add_row(op, MOST / 2, MOST, t, sums);
  } else if (t.count > 0) {
    add_row(op, 0, MOST / 2, t, sums);
  }
  return folded(sums, MOST);
}

/* Folds the lanes of x, and returns a vector with the result in its first lane. */
WEFT_INLINE vec fold_one(vec x) {
  if (VEC_BYTES > 32) x += vec_exchanged(x, 32);
  if (VEC_BYTES > 16) x += vec_exchanged(x, 16);
  if (ELEMENT_BYTES <= 8) x += vec_exchanged(x, 8);
  if (ELEMENT_BYTES == 4) x += vec_swap_pairs(x);
  return x;
}

/* Two dots that share y, which is then loaded and arranged once for both. The registers hold at
   most four SIMD vectors of each dot's sums at a time. */
WEFT_INLINE void two_dots_along(terms t, int64_t apart, vec *results) {
  enum {
    MOST = WEFT_WARP_SIZE / LANES,
    ROW_BYTES = WEFT_WARP_SIZE * ELEMENT_BYTES,
    AT_ONCE = MOST < 4 ? MOST : 4
  };
  const int64_t end = t.count / WEFT_WARP_SIZE * ROW_BYTES, rest = t.count % WEFT_WARP_SIZE;
  const char *masks = masks_for(rest);
  vec sums[2][MOST];
  UNROLLED
  for (int64_t first = 0; first < MOST; first += AT_ONCE) {
    UNROLLED
    for (int64_t v = first; v < first + AT_ONCE; v++) sums[0][v] = sums[1][v] = vec_zero();
    const char *x = t.x, *other = t.x + apart, *y = t.y;
    do {
      OPAQUE(x);
      OPAQUE(other);
      UNROLLED
      for (int64_t v = first; v < first + AT_ONCE; v++) {
        vec shared = vec_load(y + v * VEC_BYTES);
        LOADED_ONCE(shared);
        const multiplier by = multiplier_in(shared, t.signs);
        sums[0][v] = mul_add(vec_load(x + v * VEC_BYTES), by, sums[0][v]);
        sums[1][v] = mul_add(vec_load(other + v * VEC_BYTES), by, sums[1][v]);
      }
      x += ROW_BYTES, other += ROW_BYTES, y += ROW_BYTES;
    } while (y != t.y + end);
    if (rest <= first * LANES) continue;
    UNROLLED
    for (int64_t v = first; v < first + AT_ONCE; v++) {
      const int64_t at = v * VEC_BYTES;
      const multiplier by = multiplier_in(vec_load_masked(y + at, masks + at), t.signs);
      sums[0][v] = mul_add(vec_load_masked(x + at, masks + at), by, sums[0][v]);
      sums[1][v] = mul_add(vec_load_masked(other + at, masks + at), by, sums[1][v]);
    }
  }
  results[0] = folded(sums[0], MOST), results[1] = folded(sums[1], MOST);
}

/* Lane r of the result is the fold of the lanes of sums[r]. */
WEFT_INLINE vec fold_each(const vec *sums) {
  vec pieces[PIECE_ELEMENTS];
  UNROLLED
  for (int r = 0; r < PIECE_ELEMENTS; r++) {
    const int64_t apart = PIECE_ELEMENTS * (int64_t)VEC_BYTES,
                  offsets[] = {0, apart, 2 * apart, 3 * apart};
    vec parts[VEC_BYTES / 16];
    UNROLLED
    for (int64_t p = 0; p < VEC_BYTES / 16; p++)
      parts[p] = vec_load_pieces((const char *)&sums[r] + 16 * p, offsets, 1);
    pieces[r] = folded(parts, VEC_BYTES / 16);
  }
  transpose_pieces(pieces);
  return folded(pieces, PIECE_ELEMENTS);
}

#endif
