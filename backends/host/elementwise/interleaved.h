/* scal, axpy and axpby on a few vectors that are interleaved with no gaps, and that each have their
   own factors. The vectors are one dense row, along which the factors repeat. */
#ifndef WEFT_BACKENDS_HOST_ELEMENTWISE_INTERLEAVED_H
#define WEFT_BACKENDS_HOST_ELEMENTWISE_INTERLEAVED_H

#include "backends/host/elementwise/update_row.h"
#include "backends/host/simd/blocks.h"
#include "blas/elementwise/backend.h"

enum {
  MOST_INTERLEAVED = 32,
  FEWEST_ELEMENTS = 16 /* of each vector, to repay laying out the factors */
};

static bool is_interleaved(const weft_map *m) {
  const weft_slot *slots = m->loops.slots;
  const int64_t count = m->loops.extents[0];
  bool suits = m->op >= WEFT_SCAL && m->op <= WEFT_AXPBY && count <= MOST_INTERLEAVED &&
               m->loops.extents[1] >= FEWEST_ELEMENTS && slots[WEFT_P].steps[1] == 0 &&
               slots[WEFT_Q].steps[1] == 0;
  for (int o = WEFT_X; suits && o <= WEFT_OUT; o = o == WEFT_Y ? WEFT_OUT : o + 1)
    suits = has_dense_rows(&slots[o]) &&
            (!slots[o].access || slots[o].steps[1] == count * ELEMENT_BYTES);
  return suits;
}

/* A factor in each lane. The masks are all ones where it is zero, and where it is real. */
typedef struct {
  multiplier by;
  vec is_zero, is_real;
} lane_factors;

/* Fills in `period` SIMD vectors of the factors of `count` interleaved vectors. */
WEFT_INLINE void lay_out_factors(const weft_slot *slot, const char *at, int64_t count,
                                 int64_t period, lane_factors *all) {
  element values[MOST_INTERLEAVED + LANES];
  for (int64_t e = 0; e < count + LANES; e++)
    values[e] = e < count ? FOR_TYPE(weft_load)(slot, at + e * slot->steps[0]) : values[e - count];
  for (int64_t v = 0, first = 0; v < period; v++, first += LANES) {
    while (first >= count) first -= count;
    const multiplier by =
        multiplier_in(vec_load((const char *)&values[first]), turning_signs(false));
    const vec is_real = PARTS == 1 ? nan_from(0) : (vec)(by.im == 0);
    all[v] = (lane_factors){by, vec_pick(is_real, (vec)(by.re == 0), vec_zero()), is_real};
  }
}

/* As mul_add_unless in <weft/kernel/blas.h>. */
WEFT_INLINE vec fma_unless(vec left_out, vec x, vec y, vec z) {
  return vec_fma(vec_pick(left_out, -y, x), y, z);
}

WEFT_INLINE vec plus_imaginary_term(vec z, vec x, const lane_factors *f) {
  return PARTS == 1 ? z : fma_unless(f->is_real, vec_swap_pairs(x), f->by.im, z);
}

WEFT_INLINE void update_lanes(const int op, const lane_factors *p, const lane_factors *q,
                              const char *x, char *y, vec_edge edge) {
  vec v = vec_nan_past(vec_load_edge(y, edge), edge);
  if (op == WEFT_AXPBY) v = vec_pick(q->is_zero, vec_zero(), v);
  if (op == WEFT_AXPBY)
    v = plus_imaginary_term(v * vec_pick(q->is_zero, vec_zero(), q->by.re), v, q);
  if (op == WEFT_SCAL) {
    v = plus_imaginary_term(v * p->by.re, v, p);
  } else {
    const vec u = vec_nan_past(vec_load_edge(x, edge), edge);
    v = plus_imaginary_term(fma_unless(p->is_zero, u, p->by.re, v), u, p);
  }
  vec_store_edge(y, v, edge);
}

WEFT_INLINE void update_interleaved(const int op, const weft_map *m, const weft_pass *pass) {
  const weft_slot *slots = m->loops.slots;
  const int64_t count = m->loops.extents[0], period = max_i64(count / gcd_i64(count, LANES), 2);
  lane_factors p[MOST_INTERLEAVED], q[MOST_INTERLEAVED];
  EACH_BLOCK(b, pass) {
    char *at[WEFT_SLOTS];
    const int64_t j = b.j * m->rows,
                  length = min_i64(b.rows * m->rows, m->loops.extents[1] - j) * count;
    weft_locate(&m->loops, b.i, j, 0, at);
    lay_out_factors(&slots[WEFT_P], at[WEFT_P], count, period, p);
    if (op == WEFT_AXPBY) lay_out_factors(&slots[WEFT_Q], at[WEFT_Q], count, period, q);
    const char *x = at[WEFT_X];
    char *y = at[WEFT_OUT];
    int64_t left = length;
    if (period == 2) { /* the usual period, whose factors fit the registers */
      const lane_factors held[] = {p[0], p[1], op == WEFT_AXPBY ? q[0] : p[0],
                                   op == WEFT_AXPBY ? q[1] : p[1]};
      for (; left >= 2 * (int64_t)LANES;
           left -= 2 * (int64_t)LANES, x += 2 * (int64_t)VEC_BYTES, y += 2 * (int64_t)VEC_BYTES) {
        update_lanes(op, &held[0], &held[2], x, y, edge_of(LANES));
        update_lanes(op, &held[1], &held[3], x + VEC_BYTES, y + VEC_BYTES, edge_of(LANES));
      }
    }
    for (; left >= period * LANES; left -= period * LANES) {
      for (int64_t v = 0; v < period; v++, x += VEC_BYTES, y += VEC_BYTES)
        update_lanes(op, &p[v], &q[v], x, y, edge_of(LANES));
    }
    for (int64_t v = 0; left > 0; v++, left -= LANES, x += VEC_BYTES, y += VEC_BYTES)
      update_lanes(op, &p[v], &q[v], x, y, edge_of(min_i64(left, LANES)));
  }
}

#endif
