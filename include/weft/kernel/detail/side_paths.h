/* exp, log, sincos and atan2 for every argument, and the steps that the other functions share.
   frexp and ldexp are exact, so they are the same everywhere. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_SIDE_PATHS_H
#define WEFT_KERNEL_DETAIL_SIDE_PATHS_H

#include <weft/kernel/detail/elementary.h>
#include <weft/kernel/detail/strict_begin.h>

#define WEFT_INFINITY ((double)INFINITY)
#define WEFT_NAN ((double)NAN)

WEFT_FN bool weft_is_finite(double x) { return fabs(x) < WEFT_INFINITY; }
WEFT_FN bool weft_is_infinite(double x) { return fabs(x) == WEFT_INFINITY; }
WEFT_FN bool weft_is_within(double x, double least, double most) {
  return (x >= least) & (x <= most);
}

/* Scales finite x and y by a power of two, so that the larger magnitude is from 1/2 to 1. Returns
   the exponent that was taken out. */
WEFT_FN int weft_normalise(double *x, double *y) {
  int exponent = 0;
  frexp(fabs(*x) > fabs(*y) ? *x : *y, &exponent);
  *x = ldexp(*x, -exponent), *y = ldexp(*y, -exponent);
  return exponent;
}

/* e^x factor 2^shift, for a finite factor, rounded only at the end. */
WEFT_SIDE_FN double weft_scaled_exp(weft_pair x, weft_pair factor, int shift) {
  if (weft_is_nan(x.high)) return x.high;
  if (fabs(x.high) > 1500) x = weft_alone(copysign(1500.0, x.high)); /* no factor undoes this */
  const weft_exponential e = weft_exponential_of(x.high, x.low, false);
  int exponent = 0;
  const double high = frexp(factor.high, &exponent);
  const weft_pair product = weft_pair_product(weft_exponential_fraction(e),
                                              weft_pair_of(high, ldexp(factor.low, -exponent)));
  return ldexp(weft_pair_rounded(product), (int)(e.rounded - WEFT_ROUNDER) + exponent + shift);
}

WEFT_SIDE_FN double weft_any_log(double x) {
  if (!(x > 0) || x == WEFT_INFINITY) return x == 0 ? -WEFT_INFINITY : x > 0 ? x : WEFT_NAN;
  int exponent = 0;
  const double fraction = frexp(x, &exponent);
  return weft_log_of_pair(exponent, weft_alone(fraction), false);
}

/* log(1 + p), for p from 0 to 2^1000. */
WEFT_FN double weft_log_one_plus(weft_pair p) {
  return weft_log_of_pair(0, weft_pair_sum(weft_alone(1), p), false);
}

/* Reduces a finite x that is past WEFT_LARGEST_ORDINARY_ANGLE. x is a whole number times a power of
   two, so the leading bits of 2 / pi contribute only whole turns. x is multiplied by the next 192
   bits alone. */
WEFT_SIDE_FN weft_angle weft_huge_angle(double x) {
  static const uint64_t two_over_pi[] = {0,
                                         0xA2F9836E4E441529,
                                         0xFC2757D1F534DDC0,
                                         0xDB6295993C439041,
                                         0xFE5163ABDEBBC561,
                                         0xB7246E3A424DD2E0,
                                         0x06492EEA09D1921C,
                                         0xFE1DEB1CB129A73E,
                                         0xE88235F52EBB4484,
                                         0xE99C7026B45F7E41,
                                         0x3991D639835339F4,
                                         0x9C845F8BBDF9283B,
                                         0x1FF897FFDE05980F,
                                         0xEF2F118B5A0A6D1F,
                                         0x6D367ECF27CB09B7,
                                         0x4F463F669E5FEA2D,
                                         0x7527BAC7EBE5F17B,
                                         0x3D0739F78A5292EA,
                                         0x6BFB5FB11F8D5D08,
                                         0x56033046FC7B6BAB};
  const uint64_t bits = weft_bits_of_f64(x), one = 1,
                 whole = (bits & ((one << 52) - 1)) | one << 52;
  const int start = (int)(bits >> 52) - 1075 + 62, shift = start % 64;
  uint64_t words[3], carry = 0;
  WEFT_EVERY_TERM
  for (int w = 2; w >= 0; w--) {
    const uint64_t *from = two_over_pi + start / 64 + w;
    __extension__ const unsigned __int128 product =
        (unsigned __int128)whole * (from[0] << shift | from[1] >> 1 >> (63 - shift)) + carry;
    words[w] = (uint64_t)product, carry = (uint64_t)(product >> 64);
  }
  /* The signed fraction of a quarter turn, in three parts that each fit a double exactly. */
  const uint64_t high = words[0] << 2 | words[1] >> 62, low = words[1] << 2 | words[2] >> 62;
  const weft_pair fraction =
      weft_pair_sum(weft_two_sum((double)((int64_t)high >> 21) * 0x1p-43,
                                 (double)((high & ((one << 21) - 1)) << 21 | low >> 43) * 0x1p-85),
                    weft_alone((double)(low & ((one << 43) - 1)) * 0x1p-128));
  const weft_angle angle = {
      (words[0] + (one << 61)) >> 62,
      weft_pair_product(fraction, weft_pair_of(WEFT_HALF_PI, WEFT_HALF_PI_LOW))};
  return angle;
}

/* The sine and cosine of x. Both are NaN unless x is finite. */
WEFT_FN weft_turn weft_turn_of(double x) {
  const bool is_huge = fabs(x) > WEFT_LARGEST_ORDINARY_ANGLE && weft_is_finite(x);
  const weft_angle angle = is_huge ? weft_huge_angle(fabs(x)) : weft_ordinary_angle(fabs(x));
  const weft_turn rest = weft_turn_of_rest(angle.rest, false);
  const weft_pair sine = weft_ordered_sum(rest.sine.high, rest.sine.low);
  const weft_pair cosine = weft_ordered_sum(rest.cosine.high, rest.cosine.low);
  const weft_cf64 high = weft_in_quadrant(x, angle.quarters, sine.high, cosine.high);
  const weft_cf64 low = weft_in_quadrant(x, angle.quarters, sine.low, cosine.low);
  const weft_turn turn = {{high.im, low.im}, {high.re, low.re}};
  return turn;
}

WEFT_SIDE_FN weft_turn weft_any_turn(double x) { return weft_turn_of(x); }

/* 1 for an infinity, else 0, with the sign of x: the direction of an infinite complex number. */
WEFT_FN double weft_direction(double x) {
  return weft_signed_as(weft_is_infinite(x) ? 1.0 : 0.0, x);
}

WEFT_SIDE_FN double weft_any_atan2(double y, double x) {
  if (weft_is_nan(x) || weft_is_nan(y)) return WEFT_NAN;
  if (weft_is_infinite(x) || weft_is_infinite(y)) y = weft_direction(y), x = weft_direction(x);
  if (x == 0 && y == 0) x = copysign(1.0, x);
  if (x > 0 && fabs(y) < 0x1p-60 * x) return y / x; /* scaling could make y subnormal */
  weft_normalise(&x, &y);
  return weft_ordinary_atan2(y, x, false);
}

typedef struct weft_hyperbola {
  weft_pair sinh, cosh;
} weft_hyperbola;

/* For a larger x, e^-x is negligible beside e^x. */
#define WEFT_LARGEST_HYPERBOLIC 22.0

/* sinh and cosh, for x from 0 to WEFT_LARGEST_HYPERBOLIC. With g = e^x - 1,
   2 sinh(x) is g + g / e^x, in which nothing cancels. */
WEFT_FN weft_hyperbola weft_hyperbola_of(double x) {
  const weft_exponential e = weft_exponential_of(x, 0, false);
  const double scale = weft_exponential_scale(e);
  const weft_pair rest = weft_ordered_sum(e.rest.high, e.rest.low);
  const weft_pair gain = weft_pair_sum(weft_alone(scale - 1), weft_pair_scaled(rest, scale));
  const weft_pair whole = weft_pair_sum(weft_alone(1), gain);
  const weft_pair sinh =
      weft_pair_scaled(weft_pair_sum(gain, weft_pair_quotient(gain, whole)), 0.5);
  const weft_hyperbola h = {sinh, weft_pair_sum(whole, weft_pair_scaled(sinh, -1))};
  return h;
}

#include <weft/kernel/detail/strict_end.h>

#endif
