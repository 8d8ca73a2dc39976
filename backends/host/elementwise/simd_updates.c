/* The SIMD kernels for the updates of level 1 and for ger, on rows that are dense and have one
   value of each factor. */
#include "backends/host/simd/arithmetic.h"
#include "backends/host/simd/blocks.h"
#include "blas/elementwise/backend.h"

/* An instruction set with long vectors takes only rows of at least this many elements. On shorter
   rows, the masked store at the end of each row holds up the loads of the next. */
enum { SHORTEST_WIDE_ROW = 1024 / ELEMENT_BYTES };

/* What is known of the factors, so that the loops need not test them. */
typedef enum { ALL_REAL, ALL_COMPLEX, UNKNOWN } factor_kind;

WEFT_INLINE factor as_known(factor f, const factor_kind kind) {
  if (kind != UNKNOWN) f.is_zero = false, f.is_real = kind == ALL_REAL;
  return f;
}

/* `whole` has the value of P, both parts if it is complex, in every element. */
typedef struct {
  factor p, q;
  vec whole;
} factors;

WEFT_INLINE vec turned(vec x, factor c, vec y, factor s) {
  s.is_zero = false;
  return plus_scaled(x * c.by.re, y, s);
}

WEFT_INLINE void update_vectors(const int op, const int count, factors f, char *x, char *y,
                                vec_edge edge) {
  vec u[4], v[4];
  UNROLLED
  for (int64_t i = 0; i < count; i++) {
    u[i] = op == WEFT_FILL || op == WEFT_SCAL ? f.whole : vec_load_edge(x + i * VEC_BYTES, edge);
    v[i] = op == WEFT_FILL || op == WEFT_COPY ? f.whole : vec_load_edge(y + i * VEC_BYTES, edge);
    if (op > WEFT_SWAP) u[i] = vec_nan_past(u[i], edge), v[i] = vec_nan_past(v[i], edge);
  }
  UNROLLED
  for (int64_t i = 0; i < count; i++) {
    vec result = u[i];
    if (op == WEFT_SWAP) vec_store_edge(x + i * VEC_BYTES, v[i], edge);
    if (op == WEFT_SCAL) result = scaled(v[i], f.p);
    if (op == WEFT_AXPY) result = plus_scaled(v[i], u[i], f.p);
    if (op == WEFT_AXPBY)
      result = plus_scaled(f.q.is_zero ? vec_zero() : scaled(v[i], f.q), u[i], f.p);
    if (op == WEFT_GER_DOWN) result = mul_add(u[i], f.p.by, v[i]);
    if (op == WEFT_GER_ALONG)
      result = mul_add(f.whole, multiplier_in(scaled(u[i], f.q), turning_signs(false)), v[i]);
    if (op == WEFT_ROT) {
      factor back = f.q;
      back.by.re = -back.by.re;
      vec_store_edge(x + i * VEC_BYTES, turned(u[i], f.p, v[i], f.q), edge);
      result = turned(v[i], f.p, u[i], back);
    }
    vec_store_edge(y + i * VEC_BYTES, result, edge);
  }
}

WEFT_INLINE void update_row(const int op, const factor_kind kind, factors f, char *x, char *y,
                            int64_t length) {
  f.p = as_known(f.p, kind), f.q = as_known(f.q, kind);
  int64_t at = 0, left = length;
  for (; kind != UNKNOWN && left >= 4 * (int64_t)LANES;
       left -= 4 * (int64_t)LANES, at += 4 * (int64_t)VEC_BYTES)
    update_vectors(op, 4, f, x + at, y + at, edge_of(LANES));
  for (; left >= LANES; left -= LANES, at += VEC_BYTES)
    update_vectors(op, 1, f, x + at, y + at, edge_of(LANES));
  if (left > 0) update_vectors(op, 1, f, x + at, y + at, edge_of(left));
}

WEFT_INLINE void update_rows(const int op, const weft_map *m, char **at, int64_t rows,
                             int64_t length) {
  const weft_slot *slots = m->loops.slots;
  const bool has_p = op != WEFT_COPY && op != WEFT_SWAP, has_q = op > WEFT_AXPY,
             is_ger = op >= WEFT_GER_DOWN;
  const int64_t x_step = slots[WEFT_X].steps[1],
                y_step = slots[op == WEFT_SWAP || op == WEFT_ROT ? WEFT_Y : WEFT_OUT].steps[1];
  const int64_t p_step = slots[WEFT_P].steps[1], q_step = slots[WEFT_Q].steps[1];
  char *x = at[WEFT_X], *y = at[op == WEFT_SWAP || op == WEFT_ROT ? WEFT_Y : WEFT_OUT];
  element p = {0}, q = {0};
  for (int64_t r = 0; r < rows; r++, x += x_step, y += y_step) {
    if (has_p) p = FOR_TYPE(weft_load)(&slots[WEFT_P], at[WEFT_P] + r * p_step);
    if (has_q && (r == 0 || q_step != 0))
      q = FOR_TYPE(weft_load)(&slots[WEFT_Q], at[WEFT_Q] + r * q_step);
    if (is_ger && OF_ELEMENT(is_zero)(q)) continue;
    const factor first = factor_of(op == WEFT_GER_DOWN ? OF_ELEMENT(scaled_once)(p, q) : p);
    const factors f = {first, factor_of(q),
                       PARTS == 1
                           ? first.by.re
                           : vec_set_pairs(load_real((char *)&p),
                                           load_real((char *)&p + ELEMENT_BYTES - REAL_BYTES))};
    const bool tests_p = op >= WEFT_SCAL && op <= WEFT_AXPBY,
               tests_q = has_q && op != WEFT_GER_DOWN;
    if ((!tests_p || (f.p.is_real && !f.p.is_zero)) &&
        (!tests_q || (f.q.is_real && !f.q.is_zero))) {
      update_row(op, ALL_REAL, f, x, y, length);
    } else if (PARTS == 2 && (!tests_p || !f.p.is_real) && (!tests_q || !f.q.is_real)) {
      update_row(op, ALL_COMPLEX, f, x, y, length);
    } else {
      update_row(op, UNKNOWN, f, x, y, length);
    }
  }
}

/* Neighbouring strips are taken together. */
WEFT_INLINE void update(const int op, const weft_map *m, const weft_pass *pass) {
  const int64_t *extents = m->loops.extents;
  EACH_BLOCK(b, pass) {
    char *at[WEFT_SLOTS];
    const int64_t j = b.j * m->rows, k = b.k * m->length;
    weft_locate(&m->loops, b.i, j, k, at);
    update_rows(op, m, at, min_i64(b.rows * m->rows, extents[1] - j),
                min_i64(b.length * m->length, extents[0] - k));
  }
}

ENTRY(fill) { update(WEFT_FILL, arguments, pass); }
ENTRY(copy) { update(WEFT_COPY, arguments, pass); }
ENTRY(swap) { update(WEFT_SWAP, arguments, pass); }
ENTRY(scal) { update(WEFT_SCAL, arguments, pass); }
ENTRY(axpy) { update(WEFT_AXPY, arguments, pass); }
ENTRY(axpby) { update(WEFT_AXPBY, arguments, pass); }
ENTRY(rot) { update(WEFT_ROT, arguments, pass); }
ENTRY(ger_down) { update(WEFT_GER_DOWN, arguments, pass); }
ENTRY(ger_along) { update(WEFT_GER_ALONG, arguments, pass); }

weft_host_entry FINDER(weft_updates)(const weft_map *m) {
  static const weft_host_entry entries[] = {fill,  copy, swap,     scal,     axpy,
                                            axpby, rot,  ger_down, ger_along};
  const weft_slot *slots = m->loops.slots;
  if (!VEC_TAKES_SHORT_ROWS && m->loops.extents[0] < SHORTEST_WIDE_ROW) return NULL;
  const bool suits = has_dense_rows(&slots[WEFT_X]) && has_dense_rows(&slots[WEFT_Y]) &&
                     has_dense_rows(&slots[WEFT_OUT]) && slots[WEFT_P].steps[0] == 0 &&
                     slots[WEFT_Q].steps[0] == 0;
  return suits ? entries[m->op - WEFT_FILL] : NULL;
}
