/* Storing the sums of neighbouring vectors as weft_deliver does: together if possible, or else one
   by one. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_RESULTS_H
#define WEFT_BACKENDS_HOST_VECTOR_RESULTS_H

#include "backends/host/runtime/own_kernels.h"
#include "backends/host/vector/along.h"
#include "blas/vector/kernels/chunks.h"

/* Where a row of a block's results go. */
typedef struct {
  bool is_plain; /* the results are final and dense, and share one alpha and one beta */
  factor alpha, beta;
  vec signs;
} outlet;

WEFT_INLINE void take_factors(const weft_fold *f, char *const *at, outlet *o) {
  o->alpha = factor_at(&f->loops.slots[WEFT_P], at[WEFT_P]);
  o->beta = factor_at(&f->loops.slots[WEFT_Q], at[WEFT_Q]);
}

WEFT_INLINE outlet outlet_of(const weft_fold *f, char *const *at) {
  const weft_slot *slots = f->loops.slots, *out = &slots[WEFT_OUT];
  outlet o = {f->chunks == 1 && out->access == WEFT_STRIDED &&
                  (out->steps[0] == out->size || f->loops.extents[0] == 1) &&
                  slots[WEFT_P].steps[0] == 0 && slots[WEFT_Q].steps[0] == 0,
              {{vec_set(1), vec_zero()}, false, true},
              {{vec_zero(), vec_zero()}, true, true},
              f->conjugates_result ? turning_signs(true) : vec_zero()};
  if (slots[WEFT_P].access) take_factors(f, at, &o);
  return o;
}

/* Stores a SIMD vector of results from place k of the row that starts at `out`. Returns false, and
   stores nothing, if the results must be delivered one by one. */
WEFT_INLINE bool deliver(const int op, const outlet *o, char *out, int64_t k, vec sums,
                         vec_edge edge) {
  if (!o->is_plain) return false;
  if (op == WEFT_DOT || op == WEFT_SUM) {
    out += k * ELEMENT_BYTES;
    sums = vec_nan_past(PARTS == 2 ? vec_flip(sums, o->signs) : sums, edge);
    sums = plus_scaled(vec_zero(), sums, o->alpha);
    if (!o->beta.is_zero)
      sums = plus_scaled(sums, vec_nan_past(vec_load_edge(out, edge), edge), o->beta);
    vec_store_edge(out, sums, edge);
    return true;
  }
#if !VEC_TAKES_SHORT_ROWS /* such an instruction set sends only dots here */
  return false;
#else
  if (PARTS == 2) sums += vec_swap_pairs(sums);
  if (op == WEFT_NRM2) {
    const unsigned low = vec_less(sums, vec_set((real)WEFT_LEAST_SQUARES(REAL_BYTES == 4)));
    const unsigned high = vec_less(vec_set((real)WEFT_MOST_SQUARES(REAL_BYTES == 4)), sums);
    if ((low | high) & vec_edge_bits(edge)) return false;
    sums = vec_sqrt(sums);
  }
  if (PARTS == 2) vec_store_even_lanes(out + k * REAL_BYTES, sums, edge);
  if (PARTS == 1) vec_store_edge(out + k * REAL_BYTES, sums, edge);
  return true;
#endif
}

/* Runs the portable kernel on one index. */
WEFT_SIDE_FN void fold_portably(const weft_fold *f, int64_t i, int64_t j, int64_t k) {
  const weft_pass one = {{weft_upto(i + 1), weft_upto(j + 1), weft_upto(k + 1)},
                         {.loop = {{i, j, k}, 1}}};
  weft_host_fold_loops[DTYPE]()->host[VEC_PORTABLE_VARIANT](f, &one, NULL);
}

WEFT_INLINE bool is_all_zero(const weft_fold *f, const weft_chunk *c) {
  if (f->along[WEFT_X] != ELEMENT_BYTES) return false;
  const vec sizes =
      sum_along(WEFT_ASUM, 0, (terms){c->at[WEFT_X], c->at[WEFT_X], c->count, 0, 0, vec_zero()});
  return vec_unequal(sizes, vec_zero()) == 0;
}

WEFT_SIDE_FN void deliver_one_by_one(const weft_fold *f, int64_t i, int64_t j, int64_t k, vec sums,
                                     int count) {
  for (int r = 0; r < count; r++) {
    weft_chunk c;
    weft_find_chunk(f, i, j, k + r, &c);
    const vec squares = f->op == WEFT_NRM2 ? sums : vec_set(1); /* only a norm adds its parts */
    const real total =
        PARTS == 1 ? squares[r] : squares[r * PARTS] + squares[r * PARTS + PARTS - 1];
    const bool stands = weft_squares_stand(total, REAL_BYTES == 4);
    element sum;
    memcpy(&sum, (char *)&sums + (ptrdiff_t)r * ELEMENT_BYTES, sizeof sum);
    if (stands || (total == 0 && is_all_zero(f, &c))) {
      FOR_TYPE(weft_deliver)(f, c.at, sum, stands ? 0 : WEFT_EXPONENT_OF_ZERO);
    } else {
      fold_portably(f, i, j, k + r);
    }
  }
}

#endif
