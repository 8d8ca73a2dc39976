/* The steps of a triangular solve, on SIMD vectors. */
#ifndef WEFT_BACKENDS_HOST_SOLVE_SUBSTITUTION_H
#define WEFT_BACKENDS_HOST_SOLVE_SUBSTITUTION_H

#include "backends/host/simd/arithmetic.h"
#include "blas/solve/kernels/divisor.h"

/* One solve of a weft_triangular. */
typedef struct {
  int64_t order, columns;
  int64_t a_row, a_column, b_row, b_column; /* steps in bytes */
  bool is_unit, conjugates_a;
} triangle;

typedef FOR_TYPE(weft_divisor) divisor;

WEFT_INLINE divisor divisor_at(const triangle *s, const char *a) {
  const element d = load_element(a);
  return FOR_TYPE(weft_divisor_of)(s->conjugates_a ? OF_ELEMENT(conj)(d) : d);
}

/* Takes `solved` times the element at `a` from the sums. */
WEFT_INLINE void eliminate(const int vectors, vec *sums, const vec *solved, const char *a,
                           vec signs) {
  UNROLLED
  for (int v = 0; v < vectors; v++) {
    sums[v] = vec_fnma(solved[v], vec_set(load_real(a)), sums[v]);
    if (PARTS == 2)
      sums[v] = vec_fnma(vec_flip(vec_swap_pairs(solved[v]), signs),
                         vec_set(load_real(a + REAL_BYTES)), sums[v]);
  }
}

WEFT_SIDE_FN vec divided_lane_by_lane(vec x, const divisor *by) {
  element lanes[LANES];
  memcpy(lanes, &x, sizeof x);
  for (int l = 0; l < LANES; l++) lanes[l] = FOR_TYPE(weft_divided)(lanes[l], *by);
  return vec_load((const char *)lanes);
}

WEFT_INLINE bool has_tiny_part(vec x) {
  return vec_less(vec_abs(x), vec_set((real)WEFT_TINY_DIVIDEND(REAL_BYTES == 4))) &
         vec_unequal(x, vec_zero());
}

WEFT_INLINE void divide(const int vectors, vec *sums, const char *a, const divisor *by) {
  const vec size = vec_set(PARTS == 1 ? load_real(a) : by->size);
  UNROLLED
  for (int v = 0; v < vectors; v++) {
    if (PARTS == 2 && WEFT_UNLIKELY(has_tiny_part(sums[v]))) {
      sums[v] = divided_lane_by_lane(sums[v], by);
    } else {
      sums[v] = (PARTS == 2 ? scaled(sums[v], factor_of(by->turn)) : sums[v]) / size;
    }
  }
}

#endif
