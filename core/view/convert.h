/* Converting one element between any two types that weft_deep_copy() allows. A GPU's compiler reads
   this file too. The host has vector code for the floating-point pairs, with the same results. */
#ifndef WEFT_CORE_VIEW_CONVERT_H
#define WEFT_CORE_VIEW_CONVERT_H

#include <weft/kernel/detail/pair.h>
#include <weft/kernel/half.h>

#include "core/view/dtype_table.h"

/* An element's bytes, from the low end. */
typedef struct {
  uint64_t low, high;
} weft_element;

/* The widest access that every element of a view is aligned for. */
WEFT_FN int weft_widest_word(const void *data, int64_t size) {
  const uintptr_t bits = (uintptr_t)data | (uintptr_t)size | 8;
  return (int)(bits & -bits);
}

/* Loads an element in aligned words of `width` bytes, since a GPU allows no misaligned access. */
WEFT_FN weft_element weft_load_element(const char *p, int size, int width) {
  weft_element x = {0, 0};
  for (int at = 0; at < size; at += width) {
    uint64_t word = *(const uint8_t *)(p + at);
    if (width == 2) word = *(const uint16_t *)(p + at);
    if (width == 4) word = *(const uint32_t *)(p + at);
    if (width == 8) word = *(const uint64_t *)(p + at);
    if (at < 8) x.low |= word << 8 * at;
    if (at >= 8) x.high |= word << 8 * (at - 8);
  }
  return x;
}

WEFT_FN void weft_store_element(char *p, int size, int width, weft_element x) {
  for (int at = 0; at < size; at += width) {
    const uint64_t word = (at < 8 ? x.low : x.high) >> 8 * (at % 8);
    if (width == 1) *(uint8_t *)(p + at) = (uint8_t)word;
    if (width == 2) *(uint16_t *)(p + at) = (uint16_t)word;
    if (width == 4) *(uint32_t *)(p + at) = (uint32_t)word;
    if (width == 8) *(uint64_t *)(p + at) = word;
  }
}

/* Conjugates a complex element of `size` bytes, by flipping the sign of its last part. */
WEFT_FN weft_element weft_conjugated(weft_element x, int size) {
  const uint64_t sign = UINT64_C(1) << 63;
  const weft_element y = {size == 8 ? x.low ^ sign : x.low, x.high ^ sign};
  return y;
}

/* Extends an integer of type `dtype` to 64 bits. */
WEFT_FN uint64_t weft_extended(uint64_t bits, weft_dtype dtype) {
  const int spare = dtype_is_in(dtype, WEFT_DTYPES_OF_BYTES(1))   ? 56
                    : dtype_is_in(dtype, WEFT_DTYPES_OF_BYTES(2)) ? 48
                    : dtype_is_in(dtype, WEFT_DTYPES_OF_BYTES(4)) ? 32
                                                                  : 0;
  return dtype_is_signed(dtype) ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits;
}

/* Returns a real number, or one part of a complex number, as a double. That is exact except for an
   integer past 2^53. If the result will be rounded again, the bits that do not fit are kept as one
   sticky bit, so that the two roundings give the result of a single rounding. */
WEFT_FN double weft_part_value(uint64_t bits, weft_dtype dtype, bool rounded_again) {
  const weft_f16 half = {(uint16_t)bits};
  if (dtype == WEFT_F16) return weft_f32_from_f16(half);
  if (dtype == WEFT_BF16) return weft_f32_from_bits((uint32_t)bits << 16);
  if (dtype == WEFT_F32 || dtype == WEFT_CF32) return weft_f32_from_bits((uint32_t)bits);
  if (dtype == WEFT_F64 || dtype == WEFT_CF64) return weft_f64_from_bits(bits);
  bits = weft_extended(bits, dtype);
  if (!dtype_is_in(dtype, WEFT_DTYPES_OF_BYTES(8))) return (double)(int64_t)bits;
  const bool negative = dtype_is_signed(dtype) && (int64_t)bits < 0;
  uint64_t magnitude = negative ? 0 - bits : bits;
  if (rounded_again && magnitude >> 53)
    magnitude = (magnitude | ((magnitude & 0x7FF) + 0x7FF)) >> 11 << 11;
  return negative ? -(double)magnitude : (double)magnitude;
}

WEFT_FN uint64_t weft_part_bits(double x, weft_dtype dtype) {
  if (dtype == WEFT_F16) return weft_f16_from_f64(x).bits;
  if (dtype == WEFT_BF16) return weft_bf16_from_f64(x).bits;
  if (dtype == WEFT_F32 || dtype == WEFT_CF32) return weft_bits_of_f32((float)x);
  return weft_bits_of_f64(x);
}

WEFT_FN weft_element weft_converted(weft_element x, weft_dtype from, weft_dtype to) {
  weft_element y = {0, 0};
  if (dtype_is_integer(to)) {
    y.low = weft_extended(x.low, from);
    return y;
  }
  y.low = weft_part_bits(weft_part_value(x.low, from, to != WEFT_F64 && to != WEFT_CF64), to);
  if (!dtype_is_complex(to)) return y;
  double im = 0;
  if (from == WEFT_CF32) im = weft_part_value(x.low >> 32, from, false);
  if (from == WEFT_CF64) im = weft_part_value(x.high, from, false);
  y.high = weft_part_bits(im, to);
  if (to == WEFT_CF32) y.low |= y.high << 32;
  return y;
}

#endif
