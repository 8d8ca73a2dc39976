/** @file
    BLAS for kernels to call, so that several steps fuse into one launch.

    For T in f32, f64, cf32 and cf64, these functions run on one member, or in plain host code:

        weft_T_dot(n, x, x_stride, y, y_stride)
        weft_T_dotc(n, x, x_stride, y, y_stride)
        weft_T_axpy(n, alpha, x, x_stride, y, y_stride)
        weft_T_gemv(m, n, alpha, a, a_row, a_column, x, x_stride, beta, y, y_stride)
        weft_T_gemm(m, n, k, alpha, a, a_row, a_column, b, b_row, b_column, beta,
                    c, c_row, c_column)
        weft_T_gemv_conj(conjugates, m, n, ...)
        weft_T_gemm_conj(conjugates, m, n, k, ...)
        weft_T_mul_add(x, y, z)
        weft_T_mul_plain(x, y), for complex T

    Strides count elements. A[i][j] is `a[i * a_row + j * a_column]`, so exchanging the two strides
    transposes A. A term whose alpha or beta is 0 is left out, and its operands are not read.
    Nothing is checked, and an output must not overlap an input. `conjugates` is 0, WEFT_CONJ_A,
    WEFT_CONJ_B or both of those, and does nothing to real numbers.

    Each function but the last two also has a form that shares the work among a whole team, such as
    `weft_T_team_dot(team, n, ...)`. Every member must make the call, with the same arguments and
    outside any team loop. There is a barrier before the call and after it.

    mul_add computes x y + z in FMAs, and mul_plain computes x y likewise. They have no branch, so
    they vectorise. Unlike weft_cf64_mul(), they do not guard against overflow on the way, or
    against an infinite part turning into NaN. Each sum is a chain of mul_add steps in ascending
   order, except that a team's dot uses the same fixed tree as weft_dot(). So no result depends on
   the space or the team's size. The precision policy does not apply to these functions: they always
    compute in T. */
#ifndef WEFT_KERNEL_BLAS_H
#define WEFT_KERNEL_BLAS_H

#include <weft/kernel/complex.h>
#include <weft/kernel/team.h>

/** Which operands of a product to conjugate. In a gemv, B is the vector x. */
enum { WEFT_CONJ_A = 1, WEFT_CONJ_B = 2 };

/** @cond */
/* Of the steps below, only mul_add and mul_plain are for programs.
   - `scaled` is alpha x, and `plus_scaled` is z + alpha x, or z if alpha is 0. A real alpha
     multiplies the real and imaginary parts separately, so an infinite part makes no NaN.
   - `mul_add_unless` leaves out a term whose y is 0 by making the term -0, which changes no sum.
   - `either` chooses between two values by masking their bits. Given a branch in a vectorised loop,
     a compiler would compute both results, and the unwanted result could raise an exception.
   - The `_once` forms have a branch, which is quicker outside vectorised loops. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define WEFT_REAL_STEPS(name, type, word, fused)                                 \
  WEFT_FN type name##_either(bool takes_first, type first, type second) {        \
    word bits, others;                                                           \
    memcpy(&bits, &first, sizeof bits);                                          \
    memcpy(&others, &second, sizeof others);                                     \
    bits ^= (bits ^ others) & ((word)takes_first - 1);                           \
    memcpy(&first, &bits, sizeof first);                                         \
    return first;                                                                \
  }                                                                              \
  WEFT_FN type name##_mul_add(type x, type y, type z) { return fused(x, y, z); } \
  WEFT_FN type name##_mul_add_unless(bool left_out, type x, type y, type z) {    \
    return fused(name##_either(left_out, -y, x), y, z);                          \
  }                                                                              \
  WEFT_FN type name##_conj(type x) { return x; }                                 \
  WEFT_FN type name##_neg(type x) { return -x; }                                 \
  WEFT_FN bool name##_is_zero(type x) { return x == 0; }                         \
  WEFT_FN type name##_scaled(type x, type alpha) { return x * alpha; }           \
  WEFT_FN type name##_scaled_once(type x, type alpha) { return x * alpha; }      \
  WEFT_FN type name##_plus_scaled(type z, type x, type alpha) {                  \
    return name##_mul_add_unless(alpha == 0, x, alpha, z);                       \
  }                                                                              \
  WEFT_FN type name##_plus_scaled_once(type z, type x, type alpha) {             \
    return name##_plus_scaled(z, x, alpha);                                      \
  }

#define WEFT_COMPLEX_STEPS(type, part)                                                         \
  /* z + x y.re, and z + x i y.im */                                                           \
  WEFT_FN type type##_add_real_term(bool left_out, type x, type y, type z) {                   \
    return type##_of(part##_mul_add_unless(left_out, x.re, y.re, z.re),                        \
                     part##_mul_add_unless(left_out, x.im, y.re, z.im));                       \
  }                                                                                            \
  WEFT_FN type type##_add_imaginary_term(bool left_out, type x, type y, type z) {              \
    return type##_of(part##_mul_add_unless(left_out, x.im, -y.im, z.re),                       \
                     part##_mul_add_unless(left_out, x.re, y.im, z.im));                       \
  }                                                                                            \
  WEFT_FN type type##_mul_add_unless(bool left_out, type x, type y, type z) {                  \
    return type##_add_imaginary_term(left_out, x, y, type##_add_real_term(left_out, x, y, z)); \
  }                                                                                            \
  WEFT_FN type type##_mul_add(type x, type y, type z) {                                        \
    return type##_mul_add_unless(false, x, y, z);                                              \
  }                                                                                            \
  WEFT_FN type type##_mul_plain(type x, type y) {                                              \
    return type##_add_imaginary_term(false, x, y, type##_of(x.re * y.re, x.im * y.re));        \
  }                                                                                            \
  WEFT_FN bool type##_is_zero(type x) { return (x.re == 0) & (x.im == 0); }                    \
  WEFT_FN type type##_scaled(type x, type alpha) {                                             \
    const type first = type##_of(x.re * alpha.re, x.im * alpha.re);                            \
    return type##_add_imaginary_term(alpha.im == 0, x, alpha, first);                          \
  }                                                                                            \
  WEFT_FN type type##_scaled_once(type x, type alpha) {                                        \
    const type first = type##_of(x.re * alpha.re, x.im * alpha.re);                            \
    return alpha.im == 0 ? first : type##_add_imaginary_term(false, x, alpha, first);          \
  }                                                                                            \
  WEFT_FN type type##_plus_scaled_once(type z, type x, type alpha) {                           \
    const type first = type##_add_real_term(type##_is_zero(alpha), x, alpha, z);               \
    return alpha.im == 0 ? first : type##_add_imaginary_term(false, x, alpha, first);          \
  }                                                                                            \
  WEFT_FN type type##_plus_scaled(type z, type x, type alpha) {                                \
    const type first = type##_add_real_term(type##_is_zero(alpha), x, alpha, z);               \
    return type##_add_imaginary_term(alpha.im == 0, x, alpha, first);                          \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_REAL_STEPS(weft_f32, float, uint32_t, fmaf)
WEFT_REAL_STEPS(weft_f64, double, uint64_t, fma)
WEFT_COMPLEX_STEPS(weft_cf32, weft_f32)
WEFT_COMPLEX_STEPS(weft_cf64, weft_f64)

enum { WEFT_CHAINS = 4 };

#ifndef WEFT_DEVICE_PASS
/* On the host, a product is inlined only if its sizes are constants and its work would not repay
   calling the library's vector code. More work is inlined where gcc can vectorise it too. */
WEFT_FN bool weft_is_tiny_product(int64_t m, int64_t n, int64_t k,
                                  WEFT_UNUSED bool is_dense_and_real) {
  int64_t most = 64; /* multiplications */
#ifndef __clang__
  if (__builtin_constant_p(is_dense_and_real) && is_dense_and_real) most = 512;
#endif
  return __builtin_constant_p(m) && __builtin_constant_p(n) && __builtin_constant_p(k) && m > 0 &&
         n > 0 && k > 0 && m <= most / n / k;
}
#endif

#define WEFT_T float
#define WEFT_DTYPE_OF_T WEFT_F32
#define WEFT_OF_T(name) weft_f32_##name
#include <weft/kernel/detail/blas.inc>
#define WEFT_T double
#define WEFT_DTYPE_OF_T WEFT_F64
#define WEFT_OF_T(name) weft_f64_##name
#include <weft/kernel/detail/blas.inc>
#define WEFT_T weft_cf32
#define WEFT_DTYPE_OF_T WEFT_CF32
#define WEFT_OF_T(name) weft_cf32_##name
#include <weft/kernel/detail/blas.inc>
#define WEFT_T weft_cf64
#define WEFT_DTYPE_OF_T WEFT_CF64
#define WEFT_OF_T(name) weft_cf64_##name
#include <weft/kernel/detail/blas.inc>
/** @endcond */

#endif
