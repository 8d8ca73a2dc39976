/* The updates of level 1, and ger, on one row. `op` is a constant throughout. */
#ifndef WEFT_BACKENDS_HOST_ELEMENTWISE_UPDATE_ROW_H
#define WEFT_BACKENDS_HOST_ELEMENTWISE_UPDATE_ROW_H

#include "backends/host/simd/arithmetic.h"

/* `whole` has the value of P, both parts if it is complex, in every element. */
typedef struct {
  factor p, q;
  vec whole;
} factors;

WEFT_INLINE bool takes_p(const int op) { return op != WEFT_COPY && op != WEFT_SWAP; }
WEFT_INLINE bool takes_q(const int op) { return op > WEFT_AXPY; }
WEFT_INLINE bool reads_x(const int op) { return op != WEFT_FILL && op != WEFT_SCAL; }
WEFT_INLINE bool reads_y(const int op) { return op != WEFT_FILL && op != WEFT_COPY; }
WEFT_INLINE bool writes_x(const int op) { return op == WEFT_SWAP || op == WEFT_ROT; }

WEFT_INLINE factors factors_of(const int op, element p, element q) {
  return (factors){factor_of(op == WEFT_GER_DOWN ? OF_ELEMENT(scaled_once)(p, q) : p), factor_of(q),
                   vec_load_repeated((const char *)&p)};
}

/* What is known of the factors, so that the loops need not test them. */
typedef enum { ALL_REAL, ALL_COMPLEX, UNKNOWN } factor_kind;

WEFT_INLINE factor_kind kind_of(const int op, factors f) {
  const bool tests_p = op >= WEFT_SCAL && op <= WEFT_AXPBY,
             tests_q = takes_q(op) && op != WEFT_GER_DOWN;
  if ((!tests_p || (f.p.is_real && (op == WEFT_SCAL || !f.p.is_zero))) &&
      (!tests_q || (f.q.is_real && (op != WEFT_AXPBY || !f.q.is_zero))))
    return ALL_REAL;
  return (!tests_p || !f.p.is_real) && (!tests_q || !f.q.is_real) ? ALL_COMPLEX : UNKNOWN;
}

WEFT_INLINE factors as_known(factors f, const factor_kind kind) {
  if (kind == UNKNOWN) return f;
  f.p.is_zero = f.q.is_zero = false;
  f.p.is_real = f.q.is_real = kind == ALL_REAL;
  return f;
}

/* Runs the statement with a constant `kind`, and with the factors `f` as that knows them. */
#define WITH_KIND(op, f, ...)                        \
  do {                                               \
    const factor_kind found = kind_of(op, f);        \
    if (WEFT_LIKELY(found == ALL_REAL)) {            \
      AS_KIND(ALL_REAL, f, __VA_ARGS__)              \
    } else if (PARTS == 2 && found == ALL_COMPLEX) { \
      AS_KIND(ALL_COMPLEX, f, __VA_ARGS__)           \
    } else {                                         \
      AS_KIND(UNKNOWN, f, __VA_ARGS__)               \
    }                                                \
  } while (0)
#define AS_KIND(value, f, ...)    \
  const factor_kind kind = value; \
  (f) = as_known(f, kind);        \
  __VA_ARGS__;

WEFT_INLINE vec turned(vec x, factor c, vec y, factor s) {
  s.is_zero = false;
  return plus_scaled(x * c.by.re, y, s);
}

WEFT_INLINE vec new_x(const int op, factors f, vec x, vec y) {
  return op == WEFT_SWAP ? y : turned(x, f.p, y, f.q);
}

WEFT_INLINE vec new_y(const int op, factors f, vec x, vec y) {
  if (op == WEFT_SCAL) return scaled(y, f.p);
  if (op == WEFT_AXPY) return plus_scaled(y, x, f.p);
  if (op == WEFT_AXPBY) return plus_scaled(f.q.is_zero ? vec_zero() : scaled(y, f.q), x, f.p);
  if (op == WEFT_GER_DOWN) return mul_add(x, f.p.by, y);
  if (op == WEFT_GER_ALONG)
    return mul_add(f.whole, multiplier_in(scaled(x, f.q), turning_signs(false)), y);
  if (op != WEFT_ROT) return op == WEFT_FILL ? f.whole : x;
  f.q.by.re = -f.q.by.re;
  return turned(y, f.p, x, f.q);
}

WEFT_INLINE void update_vectors(const int op, const int count, factors f, char *x, char *y,
                                vec_edge edge) {
  vec u[4], v[4];
  UNROLLED
  for (int64_t i = 0; i < count; i++) {
    u[i] = reads_x(op) ? vec_load_edge(x + i * VEC_BYTES, edge) : f.whole;
    v[i] = reads_y(op) ? vec_load_edge(y + i * VEC_BYTES, edge) : f.whole;
    if (op > WEFT_SWAP) u[i] = vec_nan_past(u[i], edge), v[i] = vec_nan_past(v[i], edge);
  }
  UNROLLED
  for (int64_t i = 0; i < count; i++) {
    if (writes_x(op)) vec_store_edge(x + i * VEC_BYTES, new_x(op, f, u[i], v[i]), edge);
    vec_store_edge(y + i * VEC_BYTES, new_y(op, f, u[i], v[i]), edge);
  }
}

/* Updates the whole SIMD vectors of a dense row, and returns how many bytes they hold. */
WEFT_INLINE int64_t update_whole_vectors(const int op, const factor_kind kind, factors f, char *x,
                                         char *y, int64_t length) {
  const int64_t end = length * ELEMENT_BYTES;
  int64_t at = 0;
  for (; kind != UNKNOWN && at + 4 * (int64_t)VEC_BYTES <= end; at += 4 * (int64_t)VEC_BYTES)
    update_vectors(op, 4, f, x + at, y + at, edge_of(LANES));
  for (; at + VEC_BYTES <= end; at += VEC_BYTES)
    update_vectors(op, 1, f, x + at, y + at, edge_of(LANES));
  return at;
}

WEFT_INLINE void update_row(const int op, const factor_kind kind, factors f, char *x, char *y,
                            int64_t length) {
  const int64_t at = update_whole_vectors(op, kind, f, x, y, length), left = length & (LANES - 1);
  if (left > 0) update_vectors(op, 1, f, x + at, y + at, edge_of(left));
}

#endif
