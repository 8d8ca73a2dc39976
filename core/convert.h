/* One element from any type to any that weft_deep_copy() allows. A GPU's compiler reads this file
   too. The host has vector code for the floating-point pairs, with the same results. */
#ifndef WEFT_CORE_CONVERT_H
#define WEFT_CORE_CONVERT_H

#include <weft/kernel/half.h>

/* An element's bytes, from the low end. */
typedef struct {
  uint64_t low, high;
} weft_element;

WEFT_FN bool weft_is_signed_integer(weft_dtype dtype) { return (dtype - WEFT_I8) % 2 == 0; }

/* As 64 bits. */
WEFT_FN uint64_t weft_extended(uint64_t bits, weft_dtype dtype) {
  const int spare = 64 - (8 << (dtype - WEFT_I8) / 2);
  return weft_is_signed_integer(dtype) ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits;
}

WEFT_FN double weft_f64_from_bits(uint64_t bits) {
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

/* Exact, but for an integer past 2^53. If that is to be rounded again, the bits that do not fit are
   kept as one sticky bit, so that the two roundings come to one. */
WEFT_FN double weft_part_value(uint64_t bits, weft_dtype dtype, bool rounded_again) {
  const weft_f16 half = {(uint16_t)bits};
  if (dtype == WEFT_F16) return weft_f32_from_f16(half);
  if (dtype == WEFT_BF16) return weft_f32_from_bits((uint32_t)bits << 16);
  if (dtype == WEFT_F32 || dtype == WEFT_CF32) return weft_f32_from_bits((uint32_t)bits);
  if (dtype == WEFT_F64 || dtype == WEFT_CF64) return weft_f64_from_bits(bits);
  bits = weft_extended(bits, dtype);
  if (dtype < WEFT_I64) return (double)(int64_t)bits;
  const bool negative = weft_is_signed_integer(dtype) && (int64_t)bits < 0;
  uint64_t magnitude = negative ? 0 - bits : bits;
  if (rounded_again && magnitude >> 53)
    magnitude = (magnitude | ((magnitude & 0x7FF) + 0x7FF)) >> 11 << 11;
  return negative ? -(double)magnitude : (double)magnitude;
}

WEFT_FN uint64_t weft_part_bits(double x, weft_dtype dtype) {
  if (dtype == WEFT_F16) return weft_f16_from_f64(x).bits;
  if (dtype == WEFT_BF16) return weft_bf16_from_f64(x).bits;
  if (dtype == WEFT_F32 || dtype == WEFT_CF32) return weft_bits_of_f32((float)x);
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

WEFT_FN weft_element weft_converted(weft_element x, weft_dtype from, weft_dtype to) {
  weft_element y = {0, 0};
  if (to >= WEFT_I8) {
    y.low = weft_extended(x.low, from);
    return y;
  }
  y.low = weft_part_bits(weft_part_value(x.low, from, to != WEFT_F64 && to != WEFT_CF64), to);
  if (to != WEFT_CF32 && to != WEFT_CF64) return y;
  double im = 0;
  if (from == WEFT_CF32) im = weft_part_value(x.low >> 32, from, false);
  if (from == WEFT_CF64) im = weft_part_value(x.high, from, false);
  y.high = weft_part_bits(im, to);
  if (to == WEFT_CF32) y.low |= y.high << 32;
  return y;
}

#endif
