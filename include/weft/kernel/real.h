/** @file
    Real functions with the same bits on every space, for kernels and for plain host code.

    The functions are weft_f64_NAME on doubles and weft_f32_NAME on floats, for NAME in

        exp log sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh rsqrt   of one argument
        atan2 pow                                                                   of two

    Each is within 2 ulp when rounding to nearest, and treats zeros, infinities and NaN as Annex F
    of the C standard does. After a call, errno and the exception flags mean nothing.

    Other names in this file, and in the detail headers that it includes, are not for programs. */
#ifndef WEFT_KERNEL_REAL_H
#define WEFT_KERNEL_REAL_H

#include <weft/kernel/detail/side_paths.h>
#include <weft/kernel/detail/strict_begin.h>

/** @cond */
/* Some functions have two forms. The quick form has no branch, and returns whether its answer is
   valid. If the answer is not valid, the careful form computes the result. The library runs the
   quick form on whole vectors. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists */
#define WEFT_TWO_PATHS(result, name, parameters, ...)                                      \
  WEFT_FN result weft_either_##name parameters {                                           \
    result found;                                                                          \
    if (__builtin_expect(weft_quick_##name(__VA_ARGS__, single, &found), 1)) return found; \
    return weft_careful_##name(__VA_ARGS__);                                               \
  }

#define WEFT_REAL_BY_TWO_PATHS(name)                                                \
  WEFT_TWO_PATHS(double, name, (double x, bool single), x)                          \
  WEFT_FN double weft_f64_##name(double x) { return weft_either_##name(x, false); } \
  WEFT_FN float weft_f32_##name(float x) { return (float)weft_either_##name(x, true); }
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_FN bool weft_quick_exp(double x, bool single, double *y) {
  const weft_exponential e = weft_exponential_of(x, 0, single);
  *y = weft_exponential_scale(e) *
       (single ? 1 + weft_pair_value(e.rest) : weft_exponential_fraction(e).high);
  return fabs(x) <= WEFT_LARGEST_ORDINARY_EXPONENT;
}
WEFT_FN double weft_careful_exp(double x) {
  return weft_scaled_exp(weft_alone(x), weft_alone(1), 0);
}
WEFT_REAL_BY_TWO_PATHS(exp)

WEFT_FN bool weft_quick_log(double x, bool single, double *y) {
  const weft_logarithm l = weft_logarithm_of(x);
  *y = weft_log_of_parts(l.k, l.fraction, single);
  return weft_is_within(x, 0x1p-1022, 0x1p1023);
}
WEFT_FN double weft_careful_log(double x) { return weft_any_log(x); }
WEFT_REAL_BY_TWO_PATHS(log)

WEFT_FN bool weft_quick_sin(double x, bool single, double *y) {
  *y = weft_ordinary_cis(x, single).im;
  return fabs(x) <= WEFT_LARGEST_ORDINARY_ANGLE;
}
WEFT_FN double weft_careful_sin(double x) { return weft_any_turn(x).sine.high; }
WEFT_REAL_BY_TWO_PATHS(sin)

WEFT_FN bool weft_quick_cos(double x, bool single, double *y) {
  *y = weft_ordinary_cis(x, single).re;
  return fabs(x) <= WEFT_LARGEST_ORDINARY_ANGLE;
}
WEFT_FN double weft_careful_cos(double x) { return weft_any_turn(x).cosine.high; }
WEFT_REAL_BY_TWO_PATHS(cos)

WEFT_FN bool weft_quick_atan2(double y, double x, bool single, double *angle) {
  *angle = weft_ordinary_atan2(y, x, single);
  return weft_is_within(fabs(x) + fabs(y), 0x1p-899, 0x1p1000);
}
WEFT_FN double weft_careful_atan2(double y, double x) { return weft_any_atan2(y, x); }
WEFT_TWO_PATHS(double, atan2, (double y, double x, bool single), y, x)
WEFT_FN double weft_f64_atan2(double y, double x) { return weft_either_atan2(y, x, false); }
WEFT_FN float weft_f32_atan2(float y, float x) { return (float)weft_either_atan2(y, x, true); }

WEFT_FN double weft_f64_rsqrt(double x) { return 1 / sqrt(x); }

WEFT_FN double weft_f64_tan(double x) {
  const weft_turn turn = weft_turn_of(x);
  return weft_pair_rounded(weft_pair_quotient(turn.sine, turn.cosine));
}

WEFT_FN double weft_f64_sinh(double x) {
  if (fabs(x) <= WEFT_LARGEST_HYPERBOLIC) return copysign(weft_hyperbola_of(fabs(x)).sinh.high, x);
  return weft_scaled_exp(weft_alone(fabs(x)), weft_alone(copysign(1.0, x)), -1);
}

WEFT_FN double weft_f64_cosh(double x) {
  if (fabs(x) <= WEFT_LARGEST_HYPERBOLIC) return weft_hyperbola_of(fabs(x)).cosh.high;
  return weft_scaled_exp(weft_alone(fabs(x)), weft_alone(1), -1);
}

WEFT_FN double weft_f64_tanh(double x) {
  const weft_hyperbola h =
      weft_hyperbola_of(fabs(x) > WEFT_LARGEST_HYPERBOLIC ? WEFT_LARGEST_HYPERBOLIC : fabs(x));
  return copysign(weft_pair_value(weft_pair_quotient(h.sinh, h.cosh)), x);
}

/* x^2 + sign. */
WEFT_FN weft_pair weft_square_plus(double x, double sign) {
  return weft_pair_sum(weft_exact_product(x, x), weft_alone(sign));
}

/* sqrt(1 - x^2), which is +0 at x = 1 and x = -1. */
WEFT_FN double weft_other_leg(double x) {
  return fabs(weft_pair_value(weft_pair_root(weft_pair_scaled(weft_square_plus(x, -1), -1))));
}

WEFT_FN double weft_f64_asin(double x) { return weft_f64_atan2(x, weft_other_leg(x)); }
WEFT_FN double weft_f64_acos(double x) { return weft_f64_atan2(weft_other_leg(x), x); }
WEFT_FN double weft_f64_atan(double x) { return weft_f64_atan2(x, 1); }
WEFT_FN float weft_f32_atan(float x) { return weft_f32_atan2(x, 1); }

/* log(x + sqrt(x^2 + sign)), for x >= 0. */
WEFT_FN double weft_area(double x, double sign) {
  if (!(x < 0x1p30)) return weft_any_log(x) + WEFT_LN2;
  return weft_log_of_pair(
      0, weft_pair_sum(weft_alone(x), weft_pair_root(weft_square_plus(x, sign))), false);
}

WEFT_FN double weft_f64_asinh(double x) {
  return fabs(x) < 0x1p-27 ? x : copysign(weft_area(fabs(x), 1), x);
}
WEFT_FN double weft_f64_acosh(double x) { return x >= 1 ? weft_area(x, -1) : WEFT_NAN; }

WEFT_FN double weft_f64_atanh(double x) {
  const double size = fabs(x);
  if (!(size < 1)) return size == 1 ? x * WEFT_INFINITY : WEFT_NAN;
  return copysign(
      weft_log_one_plus(weft_pair_quotient(weft_alone(2 * size), weft_ordered_sum(1, -size))) / 2,
      x);
}

/* log(x) to about 64 bits, for a positive, finite x. */
WEFT_FN weft_pair weft_long_log(double x) {
  const bool is_subnormal = x < 0x1p-1022;
  const weft_logarithm l = weft_logarithm_of(is_subnormal ? x * 0x1p54 : x);
  const weft_pair s = weft_pair_quotient(weft_alone(l.fraction), weft_ordered_sum(2, l.fraction));
  const weft_pair z = weft_pair_product(s, s);
  const weft_pair factor =
      weft_ordered_sum(2 / 3.0, fma(z.high, weft_atanh_series(z.high, 11), 0x1p-53 / 3));
  const weft_pair near =
      weft_pair_sum(weft_pair_scaled(s, 2), weft_pair_product(weft_pair_product(s, z), factor));
  return weft_pair_sum(near, weft_pair_product(weft_alone(is_subnormal ? l.k - 54 : l.k),
                                               weft_pair_of(WEFT_LN2, WEFT_LN2_LOW)));
}

WEFT_FN double weft_f64_pow(double x, double y) {
  if (y == 0 || x == 1) return 1;
  if (weft_is_nan(x) || weft_is_nan(y)) return WEFT_NAN;
  const bool is_whole = trunc(y) == y, is_odd = is_whole && trunc(y / 2) != y / 2;
  const double size = fabs(x), sign = is_odd ? copysign(1.0, x) : 1;
  if (x < 0 && weft_is_finite(x) && !is_whole) return WEFT_NAN;
  if (size == 1) return sign;
  if (size == 0 || weft_is_infinite(x) || fabs(y) > 0x1p70) {
    return sign * ((size > 1) == (y > 0) ? WEFT_INFINITY : 0);
  }
  const weft_pair power = weft_pair_product(weft_alone(y), weft_long_log(size));
  if (fabs(power.high) > WEFT_LARGEST_ORDINARY_EXPONENT)
    return weft_scaled_exp(power, weft_alone(sign), 0);
  const weft_exponential e = weft_exponential_of(power.high, power.low, false);
  return sign * weft_exponential_scale(e) * weft_exponential_fraction(e).high;
}

WEFT_FN float weft_f32_pow(float x, float y) { return (float)weft_f64_pow(x, y); }

#define WEFT_BY_DOUBLE(name) \
  WEFT_FN float weft_f32_##name(float x) { return (float)weft_f64_##name(x); }
WEFT_BY_DOUBLE(rsqrt)
WEFT_BY_DOUBLE(tan)
WEFT_BY_DOUBLE(sinh)
WEFT_BY_DOUBLE(cosh)
WEFT_BY_DOUBLE(tanh)
WEFT_BY_DOUBLE(asin)
WEFT_BY_DOUBLE(acos)
WEFT_BY_DOUBLE(asinh)
WEFT_BY_DOUBLE(acosh)
WEFT_BY_DOUBLE(atanh)

#include <weft/kernel/detail/strict_end.h>
/** @endcond */

#endif
