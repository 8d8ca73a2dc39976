/* The multiplications and additions of <weft/kernel/blas.h>, on vectors and with the same bits. */
#ifndef WEFT_BACKENDS_HOST_SIMD_ARITHMETIC_H
#define WEFT_BACKENDS_HOST_SIMD_ARITHMETIC_H

#include "backends/host/simd/rows.h"
#include "blas/operands/access.h"

/* The signs that make the swapped parts of z into i z, or into -i z. */
WEFT_INLINE vec turning_signs(bool backwards) {
  return backwards ? vec_set_pairs(0, -(real)0) : vec_set_pairs(-(real)0, 0);
}

/* A number in each lane, as the second argument of mul_add: `im` has the turning signs. */
typedef struct {
  vec re, im;
} multiplier;

WEFT_INLINE multiplier multiplier_in(vec y, vec signs) {
  return PARTS == 1 ? (multiplier){y, y}
                    : (multiplier){vec_even_lanes(y), vec_flip(vec_odd_lanes(y), signs)};
}

WEFT_INLINE multiplier multiplier_at(const char *y, vec signs) {
  const vec re = vec_set(load_real(y));
  return (multiplier){re, PARTS == 1 ? re : vec_flip(vec_set(load_real(y + REAL_BYTES)), signs)};
}

WEFT_INLINE vec mul_add(vec x, multiplier y, vec z) {
  if (PARTS == 2) LOADED_ONCE(x);
  z = vec_fma(x, y.re, z);
  return PARTS == 1 ? z : vec_fma(vec_swap_pairs(x), y.im, z);
}

/* One number, such as alpha, in every lane. */
typedef struct {
  multiplier by;
  bool is_zero, is_real;
} factor;

WEFT_INLINE factor factor_of(element x) {
  real parts[2] = {0, 0};
  memcpy(parts, &x, sizeof x);
  const bool is_real = PARTS == 1 || parts[1] == 0;
  return (factor){{vec_set(parts[0]), vec_flip(vec_set(parts[1]), turning_signs(false))},
                  is_real && parts[0] == 0,
                  is_real};
}

WEFT_INLINE factor factor_at(const weft_slot *slot, const char *at) {
  return factor_of(FOR_TYPE(weft_load)(slot, at));
}

WEFT_INLINE vec scaled(vec x, factor alpha) {
  const vec first = x * alpha.by.re;
  return alpha.is_real ? first : vec_fma(vec_swap_pairs(x), alpha.by.im, first);
}

WEFT_INLINE vec plus_scaled(vec z, vec x, factor alpha) {
  if (alpha.is_zero) return z;
  return alpha.is_real ? vec_fma(x, alpha.by.re, z) : mul_add(x, alpha.by, z);
}

#endif
