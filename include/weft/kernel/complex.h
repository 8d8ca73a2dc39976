/** @file
    Complex arithmetic with the same bits on every space, for kernels and for plain host code.

    The functions are weft_cf64_NAME and weft_cf32_NAME, for NAME in

        of                              (re, im)   makes a complex number
        add sub mul div                 (x, y)
        mul_conj                        (x, y)     x times the conjugate of y
        neg conj square reciprocal      (z)
        abs                             (z)        the modulus, which is real

    When rounding to nearest, the modulus of the error is within 2 ulp of the modulus of the result,
    and neither part overflows or underflows unless its true value does. Infinities follow Annex G
    of the C standard: a number with an infinite part is infinite, whatever the other part is. The
    weft_cf32 functions compute in double, so that they need no scaling.

    That care makes `mul` several times slower than a plain product. In an inner loop, use
    `mul_plain` or `mul_add` of <weft/kernel/blas.h>.

    Other names in this file are not for programs. */
#ifndef WEFT_KERNEL_COMPLEX_H
#define WEFT_KERNEL_COMPLEX_H

#include <weft/kernel/real.h>
#include <weft/kernel/reducer.h>

/* Last, so that it applies to this file alone. */
#include <weft/kernel/detail/strict_begin.h>

/** @cond */
WEFT_FN weft_cf64 weft_cf64_from_cf32(weft_cf32 z) { return weft_cf64_of(z.re, z.im); }

/* If two doubles are rounded to float and then widened again, gcc 12.2 drops the rounding. The test
   for NaN comes between the two steps, and prevents that. */
WEFT_FN float weft_narrowed(double x) {
  const float rounded = (float)x;
  return rounded == rounded ? rounded : NAN;
}
WEFT_FN weft_cf32 weft_cf32_from_cf64(weft_cf64 z) {
  return weft_cf32_of(weft_narrowed(z.re), weft_narrowed(z.im));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define WEFT_LINEAR(type)                                                                 \
  WEFT_FN type type##_add(type x, type y) { return type##_of(x.re + y.re, x.im + y.im); } \
  WEFT_FN type type##_sub(type x, type y) { return type##_of(x.re - y.re, x.im - y.im); } \
  WEFT_FN type type##_neg(type z) { return type##_of(-z.re, -z.im); }                     \
  WEFT_FN type type##_conj(type z) { return type##_of(z.re, -z.im); }
WEFT_LINEAR(weft_cf32)
WEFT_LINEAR(weft_cf64)

#define WEFT_COMPLEX_BY_TWO_PATHS(name)                                                     \
  WEFT_TWO_PATHS(weft_cf64, c##name, (weft_cf64 z, bool single), z)                         \
  WEFT_FN weft_cf64 weft_cf64_##name(weft_cf64 z) { return weft_either_c##name(z, false); } \
  WEFT_FN weft_cf32 weft_cf32_##name(weft_cf32 z) {                                         \
    return weft_cf32_from_cf64(weft_either_c##name(weft_cf64_from_cf32(z), true));          \
  }

#define WEFT_OPERATOR_BY_TWO_PATHS(name)                                            \
  WEFT_TWO_PATHS(weft_cf64, c##name, (weft_cf64 x, weft_cf64 y, bool single), x, y) \
  WEFT_FN weft_cf64 weft_cf64_##name(weft_cf64 x, weft_cf64 y) {                    \
    return weft_either_c##name(x, y, false);                                        \
  }                                                                                 \
  WEFT_FN weft_cf32 weft_cf32_##name(weft_cf32 x, weft_cf32 y) {                    \
    return weft_cf32_from_cf64(                                                     \
        weft_either_c##name(weft_cf64_from_cf32(x), weft_cf64_from_cf32(y), true)); \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_FN bool weft_has_infinity(weft_cf64 z) {
  return weft_is_infinite(z.re) || weft_is_infinite(z.im);
}
WEFT_FN bool weft_both_finite(weft_cf64 z) { return weft_is_finite(z.re) && weft_is_finite(z.im); }
WEFT_FN bool weft_both_zero(weft_cf64 z) { return z.re == 0 && z.im == 0; }
WEFT_FN double weft_norm(weft_cf64 z) { return fma(z.re, z.re, z.im * z.im); }

WEFT_FN weft_cf64 weft_direction_of(weft_cf64 z) {
  return weft_cf64_of(weft_direction(z.re), weft_direction(z.im));
}

WEFT_FN weft_cf64 weft_plain_product(weft_cf64 x, weft_cf64 y) {
  return weft_cf64_of(WEFT_UNFUSED(x.re * y.re) - WEFT_UNFUSED(x.im * y.im),
                      WEFT_UNFUSED(x.re * y.im) + WEFT_UNFUSED(x.im * y.re));
}

/* a b + c d, for any finite numbers. The value is the result times 2 to the power *exponent. */
WEFT_FN weft_pair weft_wide_dot(double a, double b, double c, double d, int *exponent) {
  int of[4] = {0, 0, 0, 0};
  a = frexp(a, &of[0]), b = frexp(b, &of[1]), c = frexp(c, &of[2]), d = frexp(d, &of[3]);
  const int first = a * b == 0 ? -4000 : of[0] + of[1], second = c * d == 0 ? -4000 : of[2] + of[3];
  *exponent = first > second ? first : second;
  a = ldexp(a, first - *exponent), c = ldexp(c, second - *exponent);
  const weft_pair sum = weft_pair_sum(weft_exact_product(a, b), weft_exact_product(c, d));
  return sum.high == 0 ? weft_alone(a * b + c * d) : sum;
}

/* x y / |divisor|^2, of any finite numbers. */
WEFT_SIDE_FN weft_cf64 weft_wide_product(weft_cf64 x, weft_cf64 y, weft_cf64 divisor) {
  int of_norm = 0, of_re = 0, of_im = 0;
  const weft_pair norm = weft_wide_dot(divisor.re, divisor.re, divisor.im, divisor.im, &of_norm);
  const weft_pair re = weft_wide_dot(x.re, y.re, -x.im, y.im, &of_re);
  const weft_pair im = weft_wide_dot(x.re, y.im, x.im, y.re, &of_im);
  return weft_cf64_of(ldexp(weft_pair_rounded(weft_pair_quotient(re, norm)), of_re - of_norm),
                      ldexp(weft_pair_rounded(weft_pair_quotient(im, norm)), of_im - of_norm));
}

/* a b + c d, with both products' rounding errors added back, so that the result is the same in
   either order and exactly zero if the products cancel. Products of floats are exact in double, so
   `single` skips the correction. */
WEFT_FN double weft_dot_of_two(double a, double b, double c, double d, bool single) {
  const double first = a * b, second = c * d;
  return single ? fma(a, b, second) : (first + second) - (fma(-a, b, first) + fma(-c, d, second));
}

WEFT_FN bool weft_quick_cmul(weft_cf64 x, weft_cf64 y, bool single, weft_cf64 *z) {
  *z = weft_cf64_of(weft_dot_of_two(x.re, y.re, -x.im, y.im, single),
                    weft_dot_of_two(x.re, y.im, x.im, y.re, single));
  return weft_is_finite(z->re + z->im);
}

WEFT_FN weft_cf64 weft_without_nan(weft_cf64 z) {
  return weft_cf64_of(weft_is_nan(z.re) ? 0 : z.re, weft_is_nan(z.im) ? 0 : z.im);
}

WEFT_SIDE_FN weft_cf64 weft_careful_product(double a, double b, double c, double d) {
  const weft_cf64 x = weft_cf64_of(a, b), y = weft_cf64_of(c, d);
  if (weft_both_finite(x) && weft_both_finite(y))
    return weft_wide_product(x, y, weft_cf64_of(1, 0));
  const weft_cf64 plain = weft_plain_product(x, y);
  if (weft_has_infinity(plain) || !(weft_has_infinity(x) || weft_has_infinity(y))) return plain;
  const weft_cf64 way =
      weft_plain_product(weft_has_infinity(x) ? weft_direction_of(x) : weft_without_nan(x),
                         weft_has_infinity(y) ? weft_direction_of(y) : weft_without_nan(y));
  return weft_cf64_of(WEFT_INFINITY * way.re, WEFT_INFINITY * way.im);
}
/* The parts are passed apart, or else gcc keeps x and y in memory on the quick path too. */
WEFT_FN weft_cf64 weft_careful_cmul(weft_cf64 x, weft_cf64 y) {
  return weft_careful_product(x.re, x.im, y.re, y.im);
}
WEFT_OPERATOR_BY_TWO_PATHS(mul)

WEFT_FN bool weft_quick_cmul_conj(weft_cf64 x, weft_cf64 y, bool single, weft_cf64 *z) {
  return weft_quick_cmul(x, weft_cf64_conj(y), single, z);
}
WEFT_FN weft_cf64 weft_careful_cmul_conj(weft_cf64 x, weft_cf64 y) {
  return weft_careful_cmul(x, weft_cf64_conj(y));
}
WEFT_OPERATOR_BY_TWO_PATHS(mul_conj)

WEFT_FN bool weft_quick_csquare(weft_cf64 z, bool single, weft_cf64 *w) {
  return weft_quick_cmul(z, z, single, w);
}
WEFT_FN weft_cf64 weft_careful_csquare(weft_cf64 z) { return weft_careful_cmul(z, z); }
WEFT_COMPLEX_BY_TWO_PATHS(square)

/* `first` is a rough conjugate of the reciprocal. The rough reciprocal times z is nearly real, and
   the excess of that product over 1 gives the correction. */
WEFT_FN bool weft_quick_creciprocal(weft_cf64 z, bool single, weft_cf64 *w) {
  const double norm = weft_norm(z), rough = 1 / norm;
  const weft_cf64 first = weft_cf64_of(z.re * rough, z.im * rough);
  const double excess = fma(first.re, z.re, fma(first.im, z.im, -1.0));
  *w = single ? weft_cf64_conj(first)
              : weft_cf64_of(copysign(fma(-excess, first.re, first.re), z.re),
                             copysign(fma(-excess, first.im, first.im), -z.im));
  return weft_is_within(norm, 0x1p-900, 0x1p900);
}

WEFT_SIDE_FN weft_cf64 weft_careful_creciprocal(weft_cf64 z) {
  if (weft_has_infinity(z))
    return weft_cf64_of(weft_signed_as(0.0, z.re), weft_signed_as(0.0, -z.im));
  if (weft_both_zero(z)) return weft_cf64_of(1 / z.re, -z.im);
  if (!weft_both_finite(z)) return weft_cf64_of(WEFT_NAN, WEFT_NAN);
  const weft_cf64 w = weft_wide_product(weft_cf64_of(1, 0), weft_cf64_conj(z), z);
  return weft_cf64_of(copysign(w.re, z.re), copysign(w.im, -z.im));
}
WEFT_COMPLEX_BY_TWO_PATHS(reciprocal)

/* Whether x is zero, or so large that a product of a few such numbers cannot underflow. */
WEFT_FN bool weft_is_not_tiny(double x) { return (x == 0) | (fabs(x) >= 0x1p-250); }

/* x - error * factor, which keeps the sign of a zero x if there is no error. */
WEFT_FN double weft_corrected(double x, double error, double factor) {
  return x - fma(error, factor, 0.0);
}

/* Divides x conj(y) by the norm of y, which gives an exact quotient where those two are exact and
   the quotient is representable. Then corrects the quotient by dividing its remainder in the same
   way. */
WEFT_FN bool weft_quick_cdiv(weft_cf64 x, weft_cf64 y, bool single, weft_cf64 *z) {
  const double norm = weft_norm(y), rough = 1 / norm;
  const weft_cf64 above =
      weft_cf64_of(fma(x.re, y.re, x.im * y.im), fma(x.im, y.re, -(x.re * y.im)));
  *z = weft_cf64_of(above.re * rough, above.im * rough);
  if (single) return weft_is_finite(z->re + z->im);
  const double re = weft_corrected(z->re, fma(z->re, norm, -above.re), rough);
  const double im = weft_corrected(z->im, fma(z->im, norm, -above.im), rough);
  const double over_re = fma(re, y.re, fma(-im, y.im, -x.re)),
               over_im = fma(re, y.im, fma(im, y.re, -x.im));
  *z = weft_cf64_of(weft_corrected(re, fma(over_re, y.re, over_im * y.im), rough),
                    weft_corrected(im, fma(over_im, y.re, -(over_re * y.im)), rough));
  const int tame = (int)weft_is_not_tiny(x.re) & weft_is_not_tiny(x.im) & weft_is_not_tiny(y.re) &
                   weft_is_not_tiny(y.im);
  return tame & (norm <= 0x1p500) & weft_is_finite(z->re + z->im);
}

WEFT_SIDE_FN weft_cf64 weft_careful_cdiv(weft_cf64 x, weft_cf64 y) {
  const double infinity = copysign(WEFT_INFINITY, y.re);
  if (weft_both_zero(y)) return weft_cf64_of(infinity * x.re, infinity * x.im);
  if (weft_both_finite(x) && weft_both_finite(y)) return weft_wide_product(x, weft_cf64_conj(y), y);
  if (weft_has_infinity(x) && weft_both_finite(y)) {
    const weft_cf64 way = weft_plain_product(weft_direction_of(x), weft_cf64_conj(y));
    return weft_cf64_of(WEFT_INFINITY * way.re, WEFT_INFINITY * way.im);
  }
  if (!weft_has_infinity(y) || !weft_both_finite(x)) return weft_cf64_of(WEFT_NAN, WEFT_NAN);
  const weft_cf64 way = weft_plain_product(x, weft_cf64_conj(weft_direction_of(y)));
  return weft_cf64_of(copysign(0.0, way.re), copysign(0.0, way.im));
}
WEFT_OPERATOR_BY_TWO_PATHS(div)

WEFT_FN bool weft_quick_cabs(weft_cf64 z, bool single, double *size) {
  const double norm = weft_norm(z);
  *size = sqrt(norm);
  return single ? weft_is_finite(norm)
                : weft_is_within(norm, 0x1p-900, 0x1p1023) | (fabs(z.re) + fabs(z.im) == 0);
}

WEFT_SIDE_FN double weft_careful_cabs(weft_cf64 z) {
  if (!weft_both_finite(z)) return weft_has_infinity(z) ? WEFT_INFINITY : WEFT_NAN;
  const int exponent = weft_normalise(&z.re, &z.im);
  return ldexp(sqrt(weft_norm(z)), exponent);
}
WEFT_TWO_PATHS(double, cabs, (weft_cf64 z, bool single), z)
WEFT_FN double weft_cf64_abs(weft_cf64 z) { return weft_either_cabs(z, false); }
WEFT_FN float weft_cf32_abs(weft_cf32 z) {
  return (float)weft_either_cabs(weft_cf64_from_cf32(z), true);
}

#include <weft/kernel/detail/strict_end.h>
/** @endcond */

#endif
