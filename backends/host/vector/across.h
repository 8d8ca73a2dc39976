/* Sums of vectors that start one element apart, with a SIMD lane for each vector. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_ACROSS_H
#define WEFT_BACKENDS_HOST_VECTOR_ACROSS_H

#include "backends/host/vector/terms.h"
#include "blas/vector/kernels/chunks.h"

/* Adds one term to each lane's sum. Y's vectors are also one element apart, unless `shares_y`, when
   all of X's vectors use the same Y. */
WEFT_INLINE vec plus_across(const int op, const bool shares_y, vec sum, const char *x,
                            const char *y, vec signs, const vec_edge *edge) {
  vec u = edge ? vec_load_edge(x, *edge) : vec_load(x);
  if (!VEC_NAN_ADDEND_IS_QUIET && edge && op == WEFT_DOT && shares_y) u = vec_nan_past(u, *edge);
  if (op == WEFT_DOT && shares_y) return plus_term(op, sum, u, multiplier_at(y, signs));
  const vec v = op != WEFT_DOT ? u : edge ? vec_load_edge(y, *edge) : vec_load(y);
  return plus_term(op, sum, u, multiplier_in(v, signs));
}

/* Adds one element's terms to one or two SIMD vectors of sums, or starts the sums if `is_first`.
   The last SIMD vector ends at `edge`. */
WEFT_INLINE void join_across(const int op, const bool shares_y, const int vectors,
                             const bool is_first, terms t, vec_edge edge, vec *sums) {
  UNROLLED
  for (int64_t v = 0; v < vectors; v++) {
    /* A NaN keeps an idle lane's 0 times a shared infinity from raising an exception. */
    const bool has_idle_lanes = op == WEFT_DOT && shares_y && v == vectors - 1;
    const vec term = plus_across(
        op, shares_y, has_idle_lanes ? vec_nan_past(lone_start(op), edge) : lone_start(op),
        t.x + v * VEC_BYTES, t.y + (shares_y ? 0 : v * VEC_BYTES), t.signs,
        v == vectors - 1 ? &edge : NULL);
    if (is_first) sums[v] = term;
    if (!is_first) sums[v] += term;
  }
}

WEFT_INLINE terms advanced(terms t, int64_t by) {
  t.x += by * t.x_step, t.y += by * t.y_step, t.count -= by;
  return t;
}

/* Sums vectors of up to 32 elements, for a `width` of 4 or more. The first two steps of the fold
   are taken at once, to spare registers. */
WEFT_INLINE void short_sum_across(const int op, const bool shares_y, const int vectors,
                                  const int width, terms t, vec_edge edge, vec *results) {
  const int64_t quarter = width / 4;
  vec sums[2][WEFT_WARP_SIZE / 4];
  UNROLLED
  for (int l = 0; l < quarter; l++, t = advanced(t, 1)) {
    OPAQUE(t.x);
    OPAQUE(t.y);
    vec even[2], odd[2] = {vec_zero(), vec_zero()};
    join_across(op, shares_y, vectors, true, t, edge, even);
    if (width > 4 || t.count > 1)
      join_across(op, shares_y, vectors, true, advanced(t, quarter), edge, odd);
    if (t.count > 2 * quarter) {
      join_across(op, shares_y, vectors, false, advanced(t, 2 * quarter), edge, even);
      if (t.count > 3 * quarter)
        join_across(op, shares_y, vectors, false, advanced(t, 3 * quarter), edge, odd);
    }
    UNROLLED
    for (int v = 0; v < vectors; v++) sums[v][l] = even[v] + odd[v];
  }
  UNROLLED
  for (int v = 0; v < vectors; v++) results[v] = folded(sums[v], width / 4);
}

/* The SIMD vectors that a long sum takes at once: enough to give the prefetcher long runs, and few
   enough that the six rows of sums which the tree needs fit the L1 cache. */
enum { ACROSS_VECTORS = 4096 / VEC_BYTES, ACROSS_LANES = ACROSS_VECTORS * LANES };

/* Adds some elements of one of the tree's lanes to `vectors` SIMD vectors of sums, which start from
   zero if `is_first` and from `row` otherwise. Then it folds the sums with the `merges` rows below
   on the stack, and stores them in the lowest of those rows. */
WEFT_INLINE void sweep(const int op, const bool shares_y, const int vectors, terms t,
                       const vec_edge *edge, bool is_first, int merges, vec *row) {
  vec sums[8];
  UNROLLED
  for (int v = 0; v < vectors; v++)
    sums[v] = edge && op == WEFT_DOT ? vec_nan_past(vec_zero(), *edge) : vec_zero();
  if (!is_first) {
    UNROLLED
    for (int v = 0; v < vectors; v++) sums[v] = row[v];
  }
  do {
    UNROLLED
    for (int64_t v = 0; v < vectors; v++) {
      sums[v] = plus_across(op, shares_y, sums[v], t.x + v * VEC_BYTES,
                            t.y + (shares_y ? 0 : v * VEC_BYTES), t.signs, edge);
    }
    t = advanced(t, 1);
  } while (t.count > 0);
  for (; merges > 0; merges--) {
    row -= ACROSS_VECTORS;
    UNROLLED
    for (int v = 0; v < vectors; v++) sums[v] += row[v];
  }
  UNROLLED
  for (int v = 0; v < vectors; v++) row[v] = sums[v];
}

WEFT_INLINE terms moved_across(const bool shares_y, terms t, int64_t vectors) {
  t.x += vectors * VEC_BYTES, t.y += shares_y ? 0 : vectors * VEC_BYTES;
  return t;
}

WEFT_INLINE void sweep_row(const int op, const bool shares_y, terms t, int64_t length,
                           bool is_first, int merges, vec *row) {
  const int64_t whole = length / LANES;
  int64_t v = 0;
  for (; v + 8 <= whole; v += 8)
    sweep(op, shares_y, 8, moved_across(shares_y, t, v), NULL, is_first, merges, row + v);
  if (whole & 4)
    sweep(op, shares_y, 4, moved_across(shares_y, t, v), NULL, is_first, merges, row + v), v += 4;
  if (whole & 2)
    sweep(op, shares_y, 2, moved_across(shares_y, t, v), NULL, is_first, merges, row + v), v += 2;
  for (; v * LANES < length; v++) {
    const vec_edge edge = edge_of(min_i64(length - v * LANES, LANES));
    sweep(op, shares_y, 1, moved_across(shares_y, t, v), &edge, is_first, merges, row + v);
  }
}

enum { STREAMS = 8 }; /* rows to read at a time, which a prefetcher follows well */

/* Sums vectors of more than 32 elements. The tree's lanes are visited in the order of their
   reversed bits. In that order each lane is joined only with the partial sums just before it, so a
   stack holds them. The sums are left in the stack's first row. */
WEFT_INLINE void long_sum_across(const int op, const bool shares_y, terms t, int64_t length,
                                 vec *stack) {
  for (unsigned turn = 0; turn < WEFT_WARP_SIZE; turn++) {
    const int merges = __builtin_ctz(~turn);
    terms own = advanced(t, weft_reversed((int)turn));
    const int64_t all = (own.count + WEFT_WARP_SIZE - 1) / WEFT_WARP_SIZE;
    own.x_step *= WEFT_WARP_SIZE, own.y_step *= WEFT_WARP_SIZE;
    for (int64_t left = all; left > 0; left -= STREAMS, own = advanced(own, STREAMS)) {
      own.count = min_i64(left, STREAMS);
      sweep_row(op, shares_y, own, length, left == all, left <= STREAMS ? merges : 0, stack);
    }
    stack += (ptrdiff_t)(1 - merges) * ACROSS_VECTORS;
  }
}

#endif
