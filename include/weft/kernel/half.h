/** @file
    f16 and bf16 as 16 bits of storage, for kernels and for plain host code.

    These types have no arithmetic: widen to float, compute, and narrow the result.

    Widening is exact. Narrowing rounds once, to nearest with ties to even, keeps subnormals, and
    overflows to infinity. A NaN stays a NaN. No conversion depends on the floating-point modes. */
#ifndef WEFT_KERNEL_HALF_H
#define WEFT_KERNEL_HALF_H

#include <weft/kernel/base.h>

/** An element of a WEFT_F16 view. It is a struct so that a cast to or from a number does not
    compile. */
typedef struct weft_f16 {
  uint16_t bits; /**< the encoding */
} weft_f16;

/** An element of a WEFT_BF16 view. Like weft_f16, it cannot be cast to or from a number. */
typedef struct weft_bf16 {
  uint16_t bits; /**< the encoding */
} weft_bf16;

/** The float whose encoding is `bits`. */
WEFT_FN float weft_f32_from_bits(uint32_t bits) {
  float x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

/** The encoding of x. */
WEFT_FN uint32_t weft_bits_of_f32(float x) {
  uint32_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

/** @cond */
/* Rounds x to the 16-bit format that has `fraction` bits of fraction. Not for programs. */
WEFT_FN uint16_t weft_rounded_to_16_bits(double x, int fraction) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  const uint64_t one = 1, magnitude = bits << 1 >> 1, infinity = (0x7FFF >> fraction) << fraction;
  const int64_t bias = (1 << (14 - fraction)) - 1,
                exponent = (int64_t)(magnitude >> 52) - 1023 + bias;
  const uint64_t significand = (magnitude & ((one << 52) - 1)) | one << 52;
  /* A subnormal loses more bits, up to all of them. A carry runs on into the exponent. */
  const int64_t lost = exponent >= 1 ? 0 : exponent < -fraction - 1 ? fraction + 2 : 1 - exponent;
  const int64_t shift = 52 - fraction + lost;
  uint64_t result = (significand + (one << (shift - 1)) - 1 + (significand >> shift & 1)) >> shift;
  result += (uint64_t)(exponent >= 1 ? exponent - 1 : 0) << fraction;
  if (result > infinity) result = infinity;
  if (magnitude > UINT64_C(0x7FF) << 52) {
    result = infinity | one << (fraction - 1) | (significand >> (52 - fraction) & 0x7FFF);
  }
  return (uint16_t)(bits >> 63 << 15 | result);
}
/** @endcond */

/** Rounds a double to f16. */
WEFT_FN weft_f16 weft_f16_from_f64(double x) {
  const weft_f16 rounded = {weft_rounded_to_16_bits(x, 10)};
  return rounded;
}

/** Rounds a double to bf16. */
WEFT_FN weft_bf16 weft_bf16_from_f64(double x) {
  const weft_bf16 rounded = {weft_rounded_to_16_bits(x, 7)};
  return rounded;
}

/** Rounds a float to f16. */
WEFT_FN weft_f16 weft_f16_from_f32(float x) { return weft_f16_from_f64((double)x); }

/** Rounds a float to bf16. */
WEFT_FN weft_bf16 weft_bf16_from_f32(float x) {
  const uint32_t bits = weft_bits_of_f32(x);
  const bool is_nan = (bits & 0x7FFFFFFF) > 0x7F800000;
  const weft_bf16 rounded = {
      (uint16_t)((is_nan ? bits | 0x400000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16)};
  return rounded;
}

/** Widens an f16 to float. */
WEFT_FN float weft_f32_from_f16(weft_f16 x) {
  const uint32_t magnitude = x.bits & 0x7FFFU, sign = (x.bits & 0x8000U) << 16;
  const uint32_t subnormal = weft_bits_of_f32((float)(int32_t)magnitude * (1.0F / (1 << 24)));
  const uint32_t normal = (magnitude << 13) + (magnitude >= 0x7C00 ? 224U << 23 : 112U << 23);
  const uint32_t quiet = magnitude > 0x7C00 ? 0x400000 : 0;
  /* A mask, because gcc will not vectorise a branch that has a multiplication in it. */
  const uint32_t is_subnormal = 0U - (magnitude < 0x400);
  return weft_f32_from_bits(sign | quiet | (subnormal & is_subnormal) | (normal & ~is_subnormal));
}

/** Widens a bf16 to float. */
WEFT_FN float weft_f32_from_bf16(weft_bf16 x) { return weft_f32_from_bits((uint32_t)x.bits << 16); }

#endif
