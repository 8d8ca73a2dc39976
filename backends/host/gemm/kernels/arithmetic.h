/* The arithmetic of conjugates, alpha and beta, on vectors of one type. */
#ifndef WEFT_BACKENDS_HOST_GEMM_KERNELS_ARITHMETIC_H
#define WEFT_BACKENDS_HOST_GEMM_KERNELS_ARITHMETIC_H

#include "backends/host/gemm/descriptor.h"
#include "backends/host/simd/elements.h"

WEFT_INLINE real part_of(const weft_factor *factor, int part) {
  return load_real((const char *)&factor->value + (ptrdiff_t)part * REAL_BYTES);
}

/* sum + i im x */
WEFT_INLINE vec add_imaginary_product(const weft_factor *factor, vec x, vec sum) {
  if (PARTS == 1 || factor->kind != WEFT_FACTOR_COMPLEX) return sum;
  return vec_fma(vec_swap_pairs(x), vec_set_pairs(part_of(factor, 1), part_of(factor, 2)), sum);
}

WEFT_INLINE vec scaled(const weft_factor *factor, vec x) {
  return add_imaginary_product(factor, x, x * vec_set(part_of(factor, 0)));
}

WEFT_INLINE vec add_scaled(const weft_factor *factor, vec x, vec sum) {
  return add_imaginary_product(factor, x, vec_fma(vec_set(part_of(factor, 0)), x, sum));
}

/* From the sums of A times B's real and imaginary parts. Multiplying by a sign rounds nothing. */
WEFT_INLINE vec join_parts(bool conjugate_a, bool conjugate_b, vec by_real, vec by_imaginary) {
  const vec signs = vec_set_pairs(conjugate_a == conjugate_b ? -1 : 1, conjugate_b ? -1 : 1);
  if (conjugate_a) by_real = by_real * vec_set_pairs(1, -1);
  return vec_fma(vec_swap_pairs(by_imaginary), signs, by_real);
}

#endif
