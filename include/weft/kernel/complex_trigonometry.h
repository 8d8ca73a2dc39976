/** @file
    The complex trigonometric and hyperbolic functions, with the same bits on every space.

    The functions are weft_cf64_NAME(z) and weft_cf32_NAME(z), for NAME in

        sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh

    When rounding to nearest, the modulus of the error is within 4 ulp of the modulus of the result.
    Branch cuts, signed zeros, infinities and NaN follow Annex G of the C standard.

    Other names in this file are not for programs. */
#ifndef WEFT_KERNEL_COMPLEX_TRIGONOMETRY_H
#define WEFT_KERNEL_COMPLEX_TRIGONOMETRY_H

#include <weft/kernel/complex_functions.h>
#include <weft/kernel/detail/strict_begin.h>

/** @cond */
/* cosh(z), or if `odd` sinh(z). */
WEFT_FN weft_cf64 weft_hyperbolic(weft_cf64 z, bool odd) {
  const double size = fabs(z.re), sign = weft_signed_as(1.0, z.re);
  if (weft_is_nan(size)) return weft_cf64_of(size, z.im == 0 ? z.im : size);
  if (!weft_is_finite(z.im)) {
    if (size == 0) return odd ? weft_cf64_of(z.re, WEFT_NAN) : weft_cf64_of(WEFT_NAN, 0);
    return weft_cf64_of(weft_is_finite(size) ? WEFT_NAN : odd ? z.re : size, WEFT_NAN);
  }
  const weft_turn turn = weft_turn_of(z.im);
  weft_cf64 w;
  if (size <= WEFT_LARGEST_HYPERBOLIC) {
    const weft_hyperbola h = weft_hyperbola_of(size);
    w = weft_cf64_of(weft_pair_rounded(weft_pair_product(odd ? h.sinh : h.cosh, turn.cosine)),
                     weft_pair_rounded(weft_pair_product(odd ? h.cosh : h.sinh, turn.sine)));
  } else {
    w = weft_cf64_of(weft_scaled_exp(weft_alone(size), turn.cosine, -1),
                     weft_scaled_exp(weft_alone(size), turn.sine, -1));
  }
  return odd ? weft_cf64_of(sign * w.re, w.im) : weft_cf64_of(w.re, sign * w.im);
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels. */
WEFT_FN weft_cf64 weft_cf64_tanh(weft_cf64 z) {
  const double size = fabs(z.re), sign = weft_signed_as(1.0, z.re);
  if (weft_is_nan(size)) return weft_cf64_of(size, z.im == 0 ? z.im : size);
  if (!weft_is_finite(z.im)) {
    return weft_is_infinite(size) ? weft_cf64_of(sign, weft_signed_as(0.0, z.im))
                                  : weft_cf64_of(size == 0 ? z.re : WEFT_NAN, WEFT_NAN);
  }
  const weft_turn turn = weft_turn_of(z.im);
  const weft_pair circular = weft_pair_product(turn.sine, turn.cosine);
  if (size > WEFT_LARGEST_HYPERBOLIC)
    return weft_cf64_of(sign, weft_scaled_exp(weft_alone(-2 * size), circular, 2));
  const weft_hyperbola h = weft_hyperbola_of(size);
  const weft_pair below =
      weft_pair_sum(weft_pair_product(h.sinh, h.sinh), weft_pair_product(turn.cosine, turn.cosine));
  return weft_cf64_of(
      sign * weft_pair_value(weft_pair_quotient(weft_pair_product(h.sinh, h.cosh), below)),
      weft_pair_rounded(weft_pair_quotient(circular, below)));
}

/* sqrt(leg^2 + other) - leg, for leg >= 0. */
WEFT_FN weft_pair weft_hypotenuse_excess(weft_pair leg, weft_pair other) {
  const weft_pair hypotenuse = weft_pair_root(weft_pair_sum(weft_pair_product(leg, leg), other));
  return weft_pair_quotient(other, weft_pair_sum(hypotenuse, leg));
}

/* z lies on an ellipse with foci -1 and 1, and semi-major axis a. The result holds two real
   numbers. Its `re` is sqrt(a^2 - z.re^2), which together with z.re gives the real part of asin and
   acos. Its `im` is acosh(a), the magnitude of their imaginary part. */
WEFT_FN weft_cf64 weft_ellipse_through(weft_cf64 z) {
  const double x = fabs(z.re), y = fabs(z.im);
  if (weft_is_nan(x) || weft_is_nan(y))
    return weft_cf64_of(x == 0 ? 1 : WEFT_NAN, weft_has_infinity(z) ? WEFT_INFINITY : WEFT_NAN);
  if (x + y > 0x1p30) return weft_cf64_of(y, weft_careful_clog(z).re + WEFT_LN2);
  if (y < 0x1p-200) { /* its square would underflow */
    const double root = sqrt(fabs(weft_square_plus(x, -1).high));
    if (x == 1) return weft_cf64_of(sqrt(y), sqrt(y));
    return x < 1 ? weft_cf64_of(root, y / root) : weft_cf64_of(y * (x / root), weft_area(x, -1));
  }
  const weft_pair square = weft_exact_product(y, y), far = weft_two_sum(x, 1);
  const weft_pair near = x < 1 ? weft_two_sum(1, -x) : weft_two_sum(x, -1);
  const weft_pair excess = weft_pair_scaled(
      weft_pair_sum(weft_hypotenuse_excess(far, square), weft_hypotenuse_excess(near, square)),
      0.5);
  const weft_pair more = weft_pair_sum(excess, near);
  const weft_pair over_one = x < 1 ? excess : more, over_x = x < 1 ? more : excess;
  const weft_pair minor =
      weft_pair_root(weft_pair_product(over_one, weft_pair_sum(over_one, weft_alone(2))));
  return weft_cf64_of(weft_pair_value(weft_pair_root(
                          weft_pair_product(over_x, weft_pair_sum(over_x, weft_alone(2 * x))))),
                      weft_log_one_plus(weft_pair_sum(over_one, minor)));
}

/* acos(z), or if `odd` asin(z). */
WEFT_FN weft_cf64 weft_arc(weft_cf64 z, bool odd) {
  const weft_cf64 e = weft_ellipse_through(z);
  return weft_cf64_of(weft_f64_atan2(odd ? z.re : e.re, odd ? e.re : z.re),
                      weft_signed_as(e.im, odd ? z.im : -z.im));
}

/* log(1 + 4 x / ((1 - x)^2 + y^2)) / 4 + i atan2(2 y, 1 - x^2 - y^2) / 2 */
WEFT_FN weft_cf64 weft_cf64_atanh(weft_cf64 z) {
  const double x = fabs(z.re), y = fabs(z.im);
  if (weft_has_infinity(z) || x + y > 0x1p60) {
    return weft_cf64_of(weft_careful_creciprocal(z).re,
                        weft_is_nan(y) ? y : weft_signed_as(WEFT_HALF_PI, z.im));
  }
  if (weft_is_nan(x) || weft_is_nan(y)) return weft_cf64_of(x == 0 ? z.re : WEFT_NAN, WEFT_NAN);
  if (x == 1 && y < 0x1p-200) {
    return weft_cf64_of(z.re * (WEFT_LN2 - weft_any_log(y)) / 2,
                        y == 0 ? z.im : weft_signed_as(WEFT_HALF_PI / 2, z.im));
  }
  const weft_pair square = weft_exact_product(y, y), near = weft_two_sum(1, -x);
  const weft_pair distance = weft_pair_sum(weft_pair_product(near, near), square);
  const double outside = weft_pair_sum(weft_square_plus(x, -1), square).high;
  return weft_cf64_of(
      weft_signed_as(weft_log_one_plus(weft_pair_quotient(weft_alone(4 * x), distance)) / 4, z.re),
      weft_f64_atan2(2 * z.im, -outside) / 2);
}

/* sin, tan, atan and asinh are sinh, tanh, atanh and asin with the real and imaginary parts
   exchanged, in both the argument and the result. */
WEFT_FN weft_cf64 weft_exchanged(weft_cf64 z) { return weft_cf64_of(z.im, z.re); }

WEFT_FN weft_cf64 weft_cf64_sinh(weft_cf64 z) { return weft_hyperbolic(z, true); }
WEFT_FN weft_cf64 weft_cf64_cosh(weft_cf64 z) { return weft_hyperbolic(z, false); }
WEFT_FN weft_cf64 weft_cf64_sin(weft_cf64 z) {
  return weft_exchanged(weft_cf64_sinh(weft_exchanged(z)));
}
WEFT_FN weft_cf64 weft_cf64_cos(weft_cf64 z) { return weft_cf64_cosh(weft_cf64_of(-z.im, z.re)); }
WEFT_FN weft_cf64 weft_cf64_tan(weft_cf64 z) {
  return weft_exchanged(weft_cf64_tanh(weft_exchanged(z)));
}
WEFT_FN weft_cf64 weft_cf64_asin(weft_cf64 z) { return weft_arc(z, true); }
WEFT_FN weft_cf64 weft_cf64_acos(weft_cf64 z) { return weft_arc(z, false); }
WEFT_FN weft_cf64 weft_cf64_atan(weft_cf64 z) {
  return weft_exchanged(weft_cf64_atanh(weft_exchanged(z)));
}
WEFT_FN weft_cf64 weft_cf64_asinh(weft_cf64 z) {
  return weft_exchanged(weft_cf64_asin(weft_exchanged(z)));
}

WEFT_FN weft_cf64 weft_acosh_from_acos(weft_cf64 z, weft_cf64 w) {
  return weft_cf64_of(fabs(w.im), weft_signed_as(w.re, z.im));
}
WEFT_FN weft_cf64 weft_cf64_acosh(weft_cf64 z) {
  return weft_acosh_from_acos(z, weft_cf64_acos(z));
}

#define WEFT_BY_CF64(name)                                                \
  WEFT_FN weft_cf32 weft_cf32_##name(weft_cf32 z) {                       \
    return weft_cf32_from_cf64(weft_cf64_##name(weft_cf64_from_cf32(z))); \
  }
WEFT_BY_CF64(sin)
WEFT_BY_CF64(cos)
WEFT_BY_CF64(tan)
WEFT_BY_CF64(sinh)
WEFT_BY_CF64(cosh)
WEFT_BY_CF64(tanh)
WEFT_BY_CF64(asin)
WEFT_BY_CF64(acos)
WEFT_BY_CF64(atan)
WEFT_BY_CF64(asinh)
WEFT_BY_CF64(acosh)
WEFT_BY_CF64(atanh)

#include <weft/kernel/detail/strict_end.h>
/** @endcond */

#endif
