/* exp, log, sincos and atan2 for ordinary arguments, without a branch. No math library gives the
   same bits on a CPU and a GPU, so these functions use only operations that IEEE 754 defines. Each
   reduces its argument and sums a Taylor series. `single` says that the result is for a float, and
   shortens the series. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_ELEMENTARY_H
#define WEFT_KERNEL_DETAIL_ELEMENTARY_H

#include <weft/kernel/detail/pair.h>
#include <weft/kernel/detail/strict_begin.h>

#define WEFT_LN2 0x1.62e42fefa39efp-1
#define WEFT_LN2_LOW 0x1.abc9e3b39803fp-56
#define WEFT_HALF_PI 0x1.921fb54442d18p+0
#define WEFT_HALF_PI_LOW 0x1.1a62633145c07p-54

/* Adding this constant rounds a number to a whole number, which ends up in the sum's low bits. */
#define WEFT_ROUNDER 0x1.8p52

#define WEFT_LARGEST_ORDINARY_EXPONENT 700.0
#define WEFT_LARGEST_ORDINARY_ANGLE 0x1p28

#ifdef WEFT_DEVICE_PASS
#include <weft/kernel/detail/cuda_ptx.h>
#endif

#if defined(__clang__) && !defined(WEFT_DEVICE_PASS) && !defined(__CUDACC__)
#define WEFT_EVERY_TERM WEFT_PRAGMA(unroll)
#else
#define WEFT_EVERY_TERM WEFT_UNROLL(16)
#endif

/* terms[0] + terms[1] x + ..., as two chains that can run side by side. */
WEFT_FN double weft_series(double x, const double *terms, int count) {
  const double square = x * x;
  double last = terms[count - 1], other = terms[count - 2];
  WEFT_EVERY_TERM
  for (int i = count - 3; i >= 0; i--) {
    const double next = fma(last, square, terms[i]);
    last = other, other = next;
  }
  return fma(last, x, other);
}

/* 2^k (1 + rest), where k is in the low bits of `rounded`, and |rest| < 0.42. */
typedef struct weft_exponential {
  double rounded;
  weft_pair rest;
} weft_exponential;

/* e^(x + low), for |x| up to 1500 and a `low` no larger than the last few bits of x. */
WEFT_FN weft_exponential weft_exponential_of(double x, double low, bool single) {
  const double terms[] = {1 / 2.0,       1 / 6.0,        1 / 24.0,        1 / 120.0,
                          1 / 720.0,     1 / 5040.0,     1 / 40320.0,     1 / 362880.0,
                          1 / 3628800.0, 1 / 39916800.0, 1 / 479001600.0, 1 / 6227020800.0};
  const double rounded = fma(x, 0x1.71547652b82fep+0, WEFT_ROUNDER), k = rounded - WEFT_ROUNDER;
  const double r = fma(-k, WEFT_LN2, x); /* exact */
  const double curve = r * r * (single ? weft_series(r, terms, 7) : weft_series(r, terms, 12));
  const double left = fma(-k, WEFT_LN2_LOW, low);
  const weft_exponential e = {rounded, {r, single ? curve : fma(left, 1 + r + curve, curve)}};
  return e;
}

/* 2^k, provided that 2^k is a normal double. */
WEFT_FN double weft_exponential_scale(weft_exponential e) {
  return weft_f64_from_bits((weft_bits_of_f64(e.rounded) + 1023) << 52);
}

WEFT_FN weft_pair weft_exponential_fraction(weft_exponential e) {
  const weft_pair most = weft_ordered_sum(1, e.rest.high);
  return weft_ordered_sum(most.high, most.low + e.rest.low);
}

typedef struct weft_logarithm {
  double k, fraction, scale; /* x = 2^k (1 + fraction), and scale = 2^-k if x is under 2^1022 */
} weft_logarithm;

/* Splits a positive, normal x so that 1 + fraction is within a factor of sqrt(2) of 1. */
WEFT_FN weft_logarithm weft_logarithm_of(double x) {
  const uint64_t least = weft_bits_of_f64(0x1.6a09e667f3bcdp-1), one = weft_bits_of_f64(1);
  const uint64_t bits = weft_bits_of_f64(x), biased = (bits + (one - least)) >> 52;
  const weft_logarithm l = {
      weft_f64_from_bits(weft_bits_of_f64(WEFT_ROUNDER) + biased) - (WEFT_ROUNDER + 1023),
      weft_f64_from_bits(bits + one - (biased << 52)) - 1,
      weft_f64_from_bits(2 * one - (biased << 52))};
  return l;
}

/* (2 atanh(s) / s - 2 - 2 z / 3) / z^2, where z = s^2. */
WEFT_FN double weft_atanh_series(double z, int count) {
  const double terms[] = {2 / 5.0,  2 / 7.0,  2 / 9.0,  2 / 11.0, 2 / 13.0, 2 / 15.0,
                          2 / 17.0, 2 / 19.0, 2 / 21.0, 2 / 23.0, 2 / 25.0};
  return weft_series(z, terms, count);
}

/* log(2^k (1 + f)). With s = f / (2 + f), log(1 + f) is 2 atanh(s), and 2 s is f - s f. */
WEFT_FN double weft_log_of_parts(double k, double f, bool single) {
  const double s = f / (2 + f), z = s * s;
  const double curve =
      z * fma(z, single ? weft_atanh_series(z, 4) : weft_atanh_series(z, 9), 2 / 3.0);
  return fma(k, WEFT_LN2, f + fma(s, curve - f, single ? 0 : k * WEFT_LN2_LOW));
}

/* log(2^k p), for a p from 2^-1000 to 2^1000. */
WEFT_FN double weft_log_of_pair(double k, weft_pair p, bool single) {
  const weft_logarithm l = weft_logarithm_of(p.high);
  return weft_log_of_parts(l.k + k, fma(p.low, l.scale, l.fraction), single);
}

/* quarters * pi / 2 + rest, where |rest| is at most about pi / 4. Only two bits of `quarters`
   count. */
typedef struct weft_angle {
  uint64_t quarters;
  weft_pair rest;
} weft_angle;

/* For x from 0 to WEFT_LARGEST_ORDINARY_ANGLE. */
WEFT_FN weft_angle weft_ordinary_angle(double x) {
  const double rounded = fma(x, 0x1.45f306dc9c883p-1, WEFT_ROUNDER), k = rounded - WEFT_ROUNDER;
  const double rough = fma(-k, WEFT_HALF_PI, x); /* exact */
  const weft_pair next = weft_exact_product(-k, WEFT_HALF_PI_LOW);
  const weft_pair rest =
      weft_ordered_sum(rough, next.high); /* exact, as `rough` has no lower bits */
  const weft_angle angle = {weft_bits_of_f64(rounded),
                            {rest.high, rest.low + fma(k, 0x1.f1976b7ed8fbcp-110, next.low)}};
  return angle;
}

typedef struct weft_turn {
  weft_pair sine, cosine;
} weft_turn;

/* The sine and cosine of an angle's `rest`, ignoring its quarter turns. The pairs are not
   normalised: their low parts are not small. */
WEFT_FN weft_turn weft_turn_of_rest(weft_pair rest, bool single) {
  const double odd[] = {
      -1 / 6.0,        1 / 120.0,        -1 / 5040.0,          1 / 362880.0,
      -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0};
  const double even[] = {1 / 24.0,        -1 / 720.0,         1 / 40320.0,         -1 / 3628800.0,
                         1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0};
  const double r = rest.high, z = r * r, half = -0.5 * r, near = fma(half, r, 1.0);
  const weft_turn short_turn = {{r, r * z * weft_series(z, odd, 4)},
                                {near, z * z * weft_series(z, even, 4)}};
  const weft_turn turn = {
      {r, fma(r * z, weft_series(z, odd, 8), near * rest.low)},
      {near, fma(z * z, weft_series(z, even, 7), fma(-r, rest.low, fma(half, r, 1 - near)))}};
  return single ? short_turn : turn;
}

WEFT_FN double weft_with_sign_flipped(double x, uint64_t if_top_bit) {
  return weft_f64_from_bits(weft_bits_of_f64(x) ^ (if_top_bit & UINT64_C(1) << 63));
}

/* e^(i x), from the quarter turns of |x| and the sine and cosine of its rest. This only exchanges
   and negates, so the high and low parts of pairs may be passed separately. */
WEFT_FN weft_cf64 weft_in_quadrant(double x, uint64_t quarters, double sine, double cosine) {
  const bool odd = (int64_t)(quarters << 63) < 0;
  const weft_cf64 z = {
      weft_with_sign_flipped(odd ? sine : cosine, (quarters + 1) << 62),
      weft_with_sign_flipped(odd ? cosine : sine, quarters << 62 ^ weft_bits_of_f64(x))};
  return z;
}

/* e^(i x), for |x| up to WEFT_LARGEST_ORDINARY_ANGLE. */
WEFT_FN weft_cf64 weft_ordinary_cis(double x, bool single) {
  const weft_angle angle = weft_ordinary_angle(fabs(x));
  const weft_turn turn = weft_turn_of_rest(angle.rest, single);
  return weft_in_quadrant(x, angle.quarters, weft_pair_value(turn.sine),
                          weft_pair_value(turn.cosine));
}

/* atan2(y, x), if the larger of |x| and |y| is from 2^-900 to 2^1000. The angle is measured from
   the nearest axis, and then from the line of slope 0, 1/2 or 1. */
WEFT_FN double weft_ordinary_atan2(double y, double x, bool single) {
  const double terms[] = {-1 / 3.0,  1 / 5.0,  -1 / 7.0,  1 / 9.0,  -1 / 11.0, 1 / 13.0,
                          -1 / 15.0, 1 / 17.0, -1 / 19.0, 1 / 21.0, -1 / 23.0, 1 / 25.0};
  const double across = fabs(x), up = fabs(y);
  const double small = up < across ? up : across, large = up > across ? up : across;
  const bool middling = small > 0.25 * large, steep = small > 0.71875 * large;
  const double slope = (middling ? 0.5 : 0) + (steep ? 0.5 : 0);
  const double start = steep ? WEFT_HALF_PI / 2 : middling ? 0x1.dac670561bb4fp-2 : 0;
  const double t = fma(-slope, large, small) / fma(slope, small, large), z = t * t;
  const double series = single ? weft_series(z, terms, 5) : weft_series(z, terms, 12);
  const double start_low = slope * (WEFT_HALF_PI_LOW * 0.625); /* near enough for both lines */
  const double angle = start + (t + fma(t * z, series, single ? 0 : start_low));
  const double quadrant = up > across ? WEFT_HALF_PI - angle : angle;
  return copysign((int64_t)weft_bits_of_f64(x) < 0 ? 2 * WEFT_HALF_PI - quadrant : quadrant, y);
}

#include <weft/kernel/detail/strict_end.h>

#endif
