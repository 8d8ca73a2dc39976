/* From sums to C: the arithmetic of conjugation, alpha and beta, which every kernel shares. Each
   function tests a scalar's kind once and then works on `count` vectors. */

enum { MOST_SUMS = 28 };

/* (-im, im) times the swapped pairs of x is i * im * x. */
WEFT_INLINE vec add_imaginary_product(const weft_factor *factor, vec x, vec sum) {
  const real im = FACTOR_PARTS(*factor)[1];
  return vec_fma(vec_swap_pairs(x), vec_set_pairs(-im, im), sum);
}

WEFT_INLINE void multiply_by(const weft_factor *factor, vec *x, const int count) {
  const vec re = vec_set(FACTOR_PARTS(*factor)[0]);
  if (PARTS == 2 && factor->kind == WEFT_FACTOR_COMPLEX) {
    UNROLLED
    for (int i = 0; i < count; i++) x[i] = add_imaginary_product(factor, x[i], x[i] * re);
  } else {
    UNROLLED
    for (int i = 0; i < count; i++) x[i] = x[i] * re;
  }
}

/* sums[i] holds the sum of A times B's real part and, for complex types, sums[count + i] that of A
   times its imaginary part. Leaves A B in sums[i]. */
WEFT_INLINE void join_parts(vec *sums, const int count) {
  if (PARTS == 1) return;
  UNROLLED
  for (int i = 0; i < count; i++)
    sums[i] = vec_subtract_add(sums[i], vec_swap_pairs(sums[count + i]));
}

/* 1 for each part, but -1 for real parts if `which` has bit 0, and for imaginary ones if bit 1. */
WEFT_INLINE vec signs_of_parts(int which) {
#define EIGHT(re, im) \
  { re, im, re, im, re, im, re, im, re, im, re, im, re, im, re, im }
  static const real signs[4][16] = {EIGHT(1, 1), EIGHT(-1, 1), EIGHT(1, -1), EIGHT(-1, -1)};
  return vec_load((const char *)signs[which]);
}

/* join_parts(), with the conjugates and alpha. Multiplying by a sign rounds nothing. */
WEFT_INLINE void finish_product(const weft_gemm_epilogue *epilogue, vec *sums, const int count) {
  if (PARTS == 2) {
    const int a = epilogue->conjugate_a, b = epilogue->conjugate_b;
    if (a) {
      UNROLLED
      for (int i = 0; i < count; i++) sums[i] = sums[i] * signs_of_parts(2);
    }
    const vec signs = signs_of_parts((a == b) + 2 * b);
    UNROLLED
    for (int i = 0; i < count; i++)
      sums[i] = vec_fma(vec_swap_pairs(sums[count + i]), signs, sums[i]);
  }
  if (epilogue->alpha.kind != WEFT_FACTOR_ONE) multiply_by(&epilogue->alpha, sums, count);
}

/* sum + beta * c, where `kind` is beta's, as a constant. */
WEFT_INLINE vec add_scaled(const weft_factor *beta, const weft_factor_kind kind, vec c, vec sum) {
  if (kind == WEFT_FACTOR_ONE) return sum + c;
  sum = vec_fma(vec_set(beta->kind == WEFT_FACTOR_ONE ? 1 : FACTOR_PARTS(*beta)[0]), c, sum);
  return kind == WEFT_FACTOR_COMPLEX ? add_imaginary_product(beta, c, sum) : sum;
}

static void scale(const weft_factor *beta, char *c, int64_t step, int64_t count) {
  for (int64_t i = 0; i < count;) {
    const bool whole = LANES == 1 || (step == ELEMENT_BYTES && count - i >= LANES);
    char *at = c + i * step;
    vec x = vec_set(0);
    if (beta->kind != WEFT_FACTOR_ZERO) {
      x = whole ? vec_load(at)
                : with_nans(vec_load_part(at, vec_make_edge(PARTS)), nan_from(PARTS));
      multiply_by(beta, &x, 1);
    }
    if (whole) {
      vec_store(at, x);
    } else {
      vec_store_part(at, x, vec_make_edge(PARTS));
    }
    i += whole ? LANES : 1;
  }
}
