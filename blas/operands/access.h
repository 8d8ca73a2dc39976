/* How a kernel reads and writes one element of a slot: weft_load_f32, weft_store_f32 and so on. */
#ifndef WEFT_BLAS_OPERANDS_ACCESS_H
#define WEFT_BLAS_OPERANDS_ACCESS_H

#include "blas/operands/loops.h"
#include "blas/operands/target.h"

/* Rounding an f32 to 16 bits takes integer operations, which raise no flag. So this adds half an
   ulp of the 16-bit type to the magnitude, scaled so that the f32 sum overflows exactly when the
   rounding does. */
WEFT_FN void weft_raise_if_rounded_to_infinity(WEFT_UNUSED weft_element x, WEFT_UNUSED int to) {
#if WEFT_RAISES_EXCEPTIONS
  const float size = fabsf(weft_f32_from_bits((uint32_t)x.low));
  WEFT_UNUSED const volatile float sum =
      size * (to == WEFT_F16 ? 0x1p112F : 1) + (to == WEFT_F16 ? 0x1p116F : 0x1p119F);
#endif
}

/* Converts between a slot's stored and held types, in either direction. A 16-bit result goes
   through f32. */
WEFT_FN weft_element weft_recast(weft_element x, int from, int to, int conjugated) {
  if (dtype_is_half(to) && from == WEFT_F64) {
    x = weft_converted(x, WEFT_F64, WEFT_F32), from = WEFT_F32;
  }
  if (dtype_is_half(to) && from == WEFT_F32) weft_raise_if_rounded_to_infinity(x, to);
  if (from != to) x = weft_converted(x, (weft_dtype)from, (weft_dtype)to);
  return conjugated ? weft_conjugated(x, to == WEFT_CF32 ? 8 : 16) : x;
}

WEFT_SIDE_FN weft_element weft_load_converted(const weft_slot *slot, const char *at) {
  const weft_element x = weft_load_element(at, slot->size, slot->word);
  return weft_recast(x, slot->stored, slot->held, slot->conjugated);
}

WEFT_SIDE_FN void weft_store_converted(const weft_slot *slot, char *at, weft_element x) {
  x = weft_recast(x, slot->held, slot->stored, slot->conjugated);
  weft_store_element(at, slot->size, slot->word, x);
}

#define TEMPLATE "blas/operands/access.inc"
#include "blas/operands/four_types.inc"

#define T int64_t
#define TYPED(name) name##_i64
#include "blas/operands/access.inc"
#undef T
#undef TYPED

#endif
