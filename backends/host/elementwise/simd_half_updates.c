/* The SIMD kernels for the updates of level 1, on dense rows of f16 or bf16. This file is compiled
   only for f32. */
#include "backends/host/elementwise/update_row.h"
#include "backends/host/simd/blocks.h"
#include "backends/host/simd/halves.h"
#include "blas/elementwise/backend.h"
#include "core/float_state.h"

WEFT_INLINE void update_halves(const int op, const bool is_f16, factors f, char *x, char *y) {
  vec u[2] = {f.whole, f.whole}, v[2];
  if (reads_x(op)) load_halves(is_f16, x, u);
  load_halves(is_f16, y, v);
  if (writes_x(op))
    store_halves(is_f16, x, (vec[]){new_x(op, f, u[0], v[0]), new_x(op, f, u[1], v[1])});
  store_halves(is_f16, y, (vec[]){new_y(op, f, u[0], v[0]), new_y(op, f, u[1], v[1])});
}

/* The last elements are updated in a copy, which is filled up with quiet NaNs. */
WEFT_INLINE void update_half_row(const int op, const bool is_f16, factors f, char *x, char *y,
                                 int64_t length) {
  int64_t at = 0;
  for (; at + VEC_BYTES <= 2 * length; at += VEC_BYTES)
    update_halves(op, is_f16, f, x + at, y + at);
  const size_t left = (size_t)(2 * length - at);
  if (left == 0) return;
  vec u = nan_from(0), v = u;
  if (reads_x(op)) memcpy(&u, x + at, left);
  memcpy(&v, y + at, left);
  update_halves(op, is_f16, f, (char *)&u, (char *)&v);
  if (writes_x(op)) memcpy(x + at, &u, left);
  memcpy(y + at, &v, left);
}

/* A NaN loses its payload, which could carry into the exponent of a bf16. */
WEFT_INLINE float factor_in(const weft_slot *slot, const char *at) {
  const float x = weft_load_f32(slot, at);
  return isnan(x) ? NAN : x;
}

WEFT_INLINE void update(const int op, const bool is_f16, const weft_map *m, const weft_pass *pass) {
  const weft_slot *slots = m->loops.slots;
  EACH_BLOCK(b, pass) {
    char *at[WEFT_SLOTS];
    const int64_t j = b.j * m->rows, k = b.k * m->length;
    const int64_t length = min_i64(b.length * m->length, m->loops.extents[0] - k);
    weft_locate(&m->loops, b.i, j, k, at);
    for (int64_t left = min_i64(b.rows * m->rows, m->loops.extents[1] - j); left > 0; left--) {
      factors f = factors_of(op, factor_in(&slots[WEFT_P], at[WEFT_P]),
                             takes_q(op) ? factor_in(&slots[WEFT_Q], at[WEFT_Q]) : 0);
      WITH_KIND(
          op, f,
          update_half_row(op, is_f16, f, at[WEFT_X], at[writes_x(op) ? WEFT_Y : WEFT_OUT], length));
      step_to_next_row(&m->loops, at);
    }
  }
}

#define UPDATE(name, op)                                   \
  ENTRY(name##_f16) { update(op, true, arguments, pass); } \
  ENTRY(name##_bf16) { update(op, false, arguments, pass); }
UPDATE(scal, WEFT_SCAL)
UPDATE(axpy, WEFT_AXPY)
UPDATE(axpby, WEFT_AXPBY)
UPDATE(rot, WEFT_ROT)

weft_host_entry FINDER(weft_half_updates)(const weft_map *m) {
  static const weft_host_entry entries[][2] = {
      {scal_bf16, scal_f16}, {axpy_bf16, axpy_f16}, {axpby_bf16, axpby_f16}, {rot_bf16, rot_f16}};
  const weft_slot *slots = m->loops.slots, *out = &slots[WEFT_OUT];
  const bool suits = m->op >= WEFT_SCAL && m->op <= WEFT_ROT && out->steps[0] == out->size &&
                     is_dense_like(&slots[WEFT_X], slots[WEFT_X].steps[0], out) &&
                     is_dense_like(&slots[WEFT_Y], slots[WEFT_Y].steps[0], out) &&
                     slots[WEFT_P].steps[0] == 0 && slots[WEFT_Q].steps[0] == 0 &&
                     rounds_to_nearest();
  return suits ? entries[m->op - WEFT_SCAL][out->stored == WEFT_F16] : NULL;
}
