/** @file
    Complex functions with the same bits on every space, for kernels and for plain host code.

    The functions are weft_cf64_NAME and weft_cf32_NAME, for NAME in

        sqrt rsqrt exp log   (z)
        arg                  (z)                the angle, which is real
        polar                (modulus, angle)
        pow                  (z, w)

    When rounding to nearest, the modulus of the error is within 4 ulp of the modulus of the result.
    For sqrt the bound is 2 ulp, and for pow it is 4 + 4 |w log z| ulp. If w is a real whole number,
    pow is exact whenever the type can hold the result. Branch cuts, signed zeros, infinities and
    NaN follow Annex G of the C standard.

    Other names in this file are not for programs. */
#ifndef WEFT_KERNEL_COMPLEX_FUNCTIONS_H
#define WEFT_KERNEL_COMPLEX_FUNCTIONS_H

#include <weft/kernel/complex.h>
#include <weft/kernel/detail/strict_begin.h>

/** @cond */
WEFT_FN bool weft_quick_carg(weft_cf64 z, bool single, double *angle) {
  return weft_quick_atan2(z.im, z.re, single, angle);
}
WEFT_FN double weft_careful_carg(weft_cf64 z) { return weft_any_atan2(z.im, z.re); }
WEFT_FN double weft_cf64_arg(weft_cf64 z) { return weft_f64_atan2(z.im, z.re); }
WEFT_FN float weft_cf32_arg(weft_cf32 z) { return weft_f32_atan2(z.im, z.re); }

WEFT_FN bool weft_quick_polar(double modulus, double angle, bool single, weft_cf64 *z) {
  const weft_cf64 unit = weft_ordinary_cis(angle, single);
  *z = weft_cf64_of(modulus * unit.re, modulus * unit.im);
  return (int)weft_is_finite(modulus) & (fabs(angle) <= WEFT_LARGEST_ORDINARY_ANGLE);
}

/* Special values are those of e^(log(modulus) + i angle): a zero angle gives a zero imaginary part,
   and a zero or infinite modulus gives a zero or infinite result at any angle. */
WEFT_SIDE_FN weft_cf64 weft_careful_polar(double modulus, double angle) {
  if (angle == 0) return weft_cf64_of(modulus, modulus < 0 ? -angle : angle);
  if (modulus == 0 && !weft_is_finite(angle)) return weft_cf64_of(0, 0);
  if (weft_is_infinite(modulus) && !weft_is_finite(angle)) return weft_cf64_of(modulus, WEFT_NAN);
  const weft_turn turn = weft_any_turn(angle);
  return weft_cf64_of(modulus * turn.cosine.high, modulus * turn.sine.high);
}
WEFT_TWO_PATHS(weft_cf64, polar, (double modulus, double angle, bool single), modulus, angle)
WEFT_FN weft_cf64 weft_cf64_polar(double modulus, double angle) {
  return weft_either_polar(modulus, angle, false);
}
WEFT_FN weft_cf32 weft_cf32_polar(float modulus, float angle) {
  return weft_cf32_from_cf64(weft_either_polar(modulus, angle, true));
}

/* The square root of z, given the root of |re| + i |im|. That root's real part is `larger`, and its
   imaginary part is `smaller`. */
WEFT_FN weft_cf64 weft_root_in_quadrant(weft_cf64 z, double larger, double smaller) {
  return weft_cf64_of(z.re < 0 ? smaller : larger,
                      weft_signed_as(z.re < 0 ? larger : smaller, z.im));
}

/* A single division serves both to find the smaller part and to take a step of Newton's method. */
WEFT_FN bool weft_quick_csqrt(weft_cf64 z, bool single, weft_cf64 *w) {
  const double x = fabs(z.re), y = fabs(z.im), norm = weft_norm(z), size = sqrt(norm);
  const double p = sqrt(0.5 * (x + size)), both = 0.5 / (single ? p : p * size);
  const double q = y * (single ? both : both * size);
  const double short_re = fma(q, q, fma(-p, p, x)), short_im = fma(-2 * p, q, y), step = both * p;
  *w = single ? weft_root_in_quadrant(z, p, q)
              : weft_root_in_quadrant(z, fma(fma(short_re, p, short_im * q), step, p),
                                      q + fma(short_im, p * step, -(short_re * step) * q));
  return weft_is_within(norm, 0x1p-600, 0x1p600);
}

WEFT_SIDE_FN weft_cf64 weft_careful_csqrt(weft_cf64 z) {
  if (weft_is_infinite(z.im)) return weft_cf64_of(WEFT_INFINITY, z.im);
  if (weft_is_infinite(z.re))
    return weft_root_in_quadrant(z, WEFT_INFINITY, weft_is_nan(z.im) ? z.im : 0);
  if (!weft_both_finite(z)) return weft_cf64_of(WEFT_NAN, WEFT_NAN);
  if (weft_both_zero(z)) return weft_cf64_of(0, z.im);
  weft_cf64 scaled = weft_cf64_of(fabs(z.re), fabs(z.im)), root;
  const int exponent = weft_normalise(&scaled.re, &scaled.im), odd = exponent & 1;
  weft_quick_csqrt(weft_cf64_of(ldexp(scaled.re, odd), ldexp(scaled.im, odd)), false, &root);
  const double larger = ldexp(root.re, (exponent - odd) / 2);
  return weft_root_in_quadrant(
      z, larger,
      scaled.im < 0x1p-100 ? fabs(z.im) / (2 * larger) : ldexp(root.im, (exponent - odd) / 2));
}
WEFT_COMPLEX_BY_TWO_PATHS(sqrt)

WEFT_FN bool weft_quick_crsqrt(weft_cf64 z, bool single, weft_cf64 *w) {
  weft_cf64 root;
  const bool stands = weft_quick_csqrt(z, single, &root);
  weft_quick_creciprocal(root, single, w);
  return stands;
}
WEFT_FN weft_cf64 weft_careful_crsqrt(weft_cf64 z) {
  return weft_careful_creciprocal(weft_careful_csqrt(z));
}
WEFT_COMPLEX_BY_TWO_PATHS(rsqrt)

WEFT_FN bool weft_quick_cexp(weft_cf64 z, bool single, weft_cf64 *w) {
  const weft_exponential e = weft_exponential_of(z.re, 0, single);
  const double scale = weft_exponential_scale(e);
  weft_quick_polar(fma(scale, weft_pair_value(e.rest), scale), z.im, single, w);
  return (fabs(z.re) <= WEFT_LARGEST_ORDINARY_EXPONENT) &
         (fabs(z.im) <= WEFT_LARGEST_ORDINARY_ANGLE);
}

WEFT_SIDE_FN weft_cf64 weft_careful_cexp(weft_cf64 z) {
  if (z.im == 0 || (weft_is_infinite(z.re) && !weft_is_finite(z.im)))
    return weft_careful_polar(weft_careful_exp(z.re), z.im);
  if (!weft_is_finite(z.im)) return weft_cf64_of(WEFT_NAN, WEFT_NAN);
  const weft_turn turn = weft_any_turn(z.im);
  return weft_cf64_of(weft_scaled_exp(weft_alone(z.re), turn.cosine, 0),
                      weft_scaled_exp(weft_alone(z.re), turn.sine, 0));
}
WEFT_COMPLEX_BY_TWO_PATHS(exp)

/* log|2^k z|. The norm is kept to twice the precision, as it may be very near 1. */
WEFT_FN double weft_log_modulus(double k, weft_cf64 z, bool single) {
  const double x = fabs(z.re), y = fabs(z.im), large = x > y ? x : y, small = x < y ? x : y;
  const double norm = fma(large, large, small * small);
  const weft_logarithm l = weft_logarithm_of(norm);
  const weft_pair most = weft_exact_product(large, large);
  const double low = fma(small, small, most.high - norm) + (single ? 0 : most.low);
  return 0.5 * weft_log_of_parts(l.k + 2 * k, fma(low, l.scale, l.fraction), single);
}

WEFT_FN bool weft_quick_clog(weft_cf64 z, bool single, weft_cf64 *w) {
  *w = weft_cf64_of(weft_log_modulus(0, z, single), weft_ordinary_atan2(z.im, z.re, single));
  return weft_is_within(fabs(z.re) + fabs(z.im), 0x1p-450, 0x1p450);
}

WEFT_SIDE_FN weft_cf64 weft_careful_clog(weft_cf64 z) {
  const double angle = weft_any_atan2(z.im, z.re);
  if (!weft_both_finite(z) || weft_both_zero(z))
    return weft_cf64_of(weft_any_log(weft_careful_cabs(z)), angle);
  const int exponent = weft_normalise(&z.re, &z.im);
  return weft_cf64_of(weft_log_modulus(exponent, z, false), angle);
}
WEFT_COMPLEX_BY_TWO_PATHS(log)

/* 2^exponent (re + i im), with each part to about 100 bits. */
typedef struct weft_long_complex {
  weft_pair re, im;
  double exponent;
} weft_long_complex;

/* The larger part of the result is near 1, so no run of products overflows or underflows. */
WEFT_FN weft_long_complex weft_long_product(weft_long_complex x, weft_long_complex y) {
  const weft_pair re = weft_pair_sum(weft_pair_product(x.re, y.re),
                                     weft_pair_scaled(weft_pair_product(x.im, y.im), -1));
  const weft_pair im = weft_pair_sum(weft_pair_product(x.re, y.im), weft_pair_product(x.im, y.re));
  const weft_logarithm size = weft_logarithm_of(fabs(re.high) + fabs(im.high));
  const weft_long_complex z = {weft_pair_scaled(re, size.scale), weft_pair_scaled(im, size.scale),
                               x.exponent + y.exponent + size.k};
  return z;
}

/* For a larger exponent, the power of a number that is off the axes cannot be exact, and repeated
   squaring takes too long. */
#define WEFT_LARGEST_WHOLE_POWER 0x1p30

/* (x + i y)^n by repeated squaring, for finite x and y with 0 < y <= |x|, and a nonzero whole n. */
WEFT_FN weft_cf64 weft_whole_power(double x, double y, double n) {
  int of_x = 0, of_y = 0;
  x = frexp(x, &of_x), y = frexp(y, &of_y);
  /* A y this far below x only scales the imaginary part, so it is lifted clear of underflow. */
  const int lift = of_x - of_y > 200 ? of_x - of_y - 200 : 0;
  const weft_long_complex z = {{x, 0}, {ldexp(y, of_y - of_x + lift), 0}, (double)of_x};
  weft_long_complex power = z;
  const int count = (int)fabs(n);
  int bit = 1;
  while (bit <= count / 2) bit *= 2;
  for (bit /= 2; bit > 0; bit /= 2) {
    power = weft_long_product(power, power);
    if (count & bit) power = weft_long_product(power, z);
  }
  if (n < 0) {
    const weft_pair norm =
        weft_pair_sum(weft_pair_product(power.re, power.re), weft_pair_product(power.im, power.im));
    power.re = weft_pair_quotient(power.re, norm);
    power.im = weft_pair_scaled(weft_pair_quotient(power.im, norm), -1);
    power.exponent = -power.exponent;
  }
  const int exponent = (int)weft_clamp(power.exponent, -9000.0, 9000.0); /* far out of range */
  return weft_cf64_of(ldexp(weft_pair_rounded(power.re), exponent),
                      ldexp(weft_pair_rounded(power.im), exponent - lift));
}

WEFT_FN bool weft_has_real_power(weft_cf64 z, double n) {
  if (trunc(n) != n || weft_is_infinite(n)) return z.im == 0 && z.re >= 0;
  if (z.re == 0 || z.im == 0) return !weft_is_nan(z.re + z.im);
  return weft_both_finite(z) && fabs(n) <= WEFT_LARGEST_WHOLE_POWER;
}

/* z^n, where weft_has_real_power() holds. z is first rotated by quarter turns towards the real
   axis. If z then lies on the axis, the real pow gives the power; otherwise repeated squaring does.
   A zero part of the result has the sign that it would have if z's zero part were merely tiny. */
WEFT_FN weft_cf64 weft_real_power(weft_cf64 z, double n) {
  const bool turns = fabs(z.im) > fabs(z.re);
  const double x = turns ? z.im : z.re, y = turns ? -z.re : z.im;
  const double quarters = n - 4 * floor(n / 4);
  const bool is_odd = quarters == 1 || quarters == 3;
  weft_cf64 w = y == 0 ? weft_cf64_of(weft_f64_pow(x == 0 ? 0 : x, n),
                                      (n < 0) != (x < 0 && !is_odd) ? -0.0 : 0.0)
                       : weft_whole_power(x, fabs(y), n);
  w.im = weft_with_sign_flipped(w.im, weft_bits_of_f64(y));
  if (turns && is_odd) w = weft_cf64_of(-w.im, w.re);
  return turns && quarters >= 2 ? weft_cf64_neg(w) : w;
}

WEFT_FN weft_cf64 weft_cf64_pow(weft_cf64 z, weft_cf64 w) {
  if (weft_both_zero(w)) return weft_cf64_of(1, 0);
  if (w.im == 0 && w.re == 1) return z;
  if (weft_both_zero(z) && w.re > 0) return weft_cf64_of(0, 0);
  if (w.im == 0 && weft_has_real_power(z, w.re)) return weft_real_power(z, w.re);
  const weft_cf64 exponent = weft_cf64_mul(w, weft_cf64_log(z));
  /* An angle that has overflowed does not matter if the modulus is zero. */
  return exponent.re < -1500 && weft_is_infinite(exponent.im) ? weft_cf64_of(0, 0)
                                                              : weft_cf64_exp(exponent);
}

WEFT_FN weft_cf32 weft_cf32_pow(weft_cf32 z, weft_cf32 w) {
  return weft_cf32_from_cf64(weft_cf64_pow(weft_cf64_from_cf32(z), weft_cf64_from_cf32(w)));
}

#include <weft/kernel/detail/strict_end.h>
/** @endcond */

#endif
