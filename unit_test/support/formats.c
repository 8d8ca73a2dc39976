#include "support/formats.h"

#include <math.h>

const float_format f16_format = {10, -14, false}, bf16_format = {7, -126, false},
                   tf32_format = {10, -126, true}, f32_format = {23, -126, false};

static int exponent_in(float_format format, double x) {
  return x != 0 && ilogb(x) > format.least_exponent ? ilogb(x) : format.least_exponent;
}

double round_to(float_format format, double x) {
  if (!isfinite(x)) return x;
  const double ulp = ldexp(1, exponent_in(format, x) - format.fraction);
  const double below = floor(fabs(x) / ulp), rest = fabs(x) / ulp - below;
  const bool up = rest > 0.5 || (rest == 0.5 && (format.ties_away || fmod(below, 2) == 1));
  const double rounded = (below + up) * ulp;
  return copysign(rounded < ldexp(1, 2 - format.least_exponent) ? rounded : INFINITY, x);
}

double value_of_bits(float_format format, uint16_t bits) {
  const int one = 1 << format.fraction, fraction = bits % one, field = bits % 0x8000 / one;
  double x = ldexp(field ? one + fraction : fraction,
                   format.least_exponent + (field ? field - 1 : 0) - format.fraction);
  if (field == 0x7FFF / one) x = fraction ? NAN : INFINITY;
  return bits < 0x8000 ? x : -x;
}

uint16_t bits_of_value(float_format format, double x) {
  const int one = 1 << format.fraction, sign = signbit(x) ? 0x8000 : 0;
  x = fabs(round_to(format, x));
  if (!isfinite(x)) return (uint16_t)(sign + 0x7FFF / one * one + (isnan(x) ? one / 2 : 0));
  const int exponent = exponent_in(format, x);
  return (uint16_t)(sign + (exponent - format.least_exponent) * one +
                    (int)ldexp(x, format.fraction - exponent));
}
