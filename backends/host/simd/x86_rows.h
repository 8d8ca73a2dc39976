/* The operations of rows.h that AVX2 and AVX-512 spell alike. */
#ifndef WEFT_BACKENDS_HOST_SIMD_X86_ROWS_H
#define WEFT_BACKENDS_HOST_SIMD_X86_ROWS_H

#include <weft/kernel/base.h>

#include "backends/host/simd/elements.h"

#define VEC_NAN_ADDEND_IS_QUIET 1

/* A bit for each lane. */
#if VEC_BYTES == 64
#if REAL_BYTES == 4
typedef __mmask16 compared;
#else
typedef __mmask8 compared;
#endif
/* gcc 12.2 may spill a comparison's 8 or 16 bits and read 32 back, unless they pass this way. */
WEFT_INLINE unsigned widened(compared bits) {
  OPAQUE(bits);
  return bits;
}
#define COMPARE(x, y, predicate) widened(WEFT_PASTE(AVX(cmp), _mask)(x, y, predicate))
#else
#define COMPARE(x, y, predicate) (unsigned)AVX(movemask)(AVX(cmp)(x, y, predicate))
#endif

WEFT_INLINE vec vec_flip(vec x, vec signs) { return AVX(xor)(x, signs); }
WEFT_INLINE vec vec_abs(vec x) { return AVX(andnot)(vec_set(-(real)0), x); }
WEFT_INLINE vec vec_sqrt(vec x) { return AVX(sqrt)(x); }
WEFT_INLINE vec vec_fnma(vec x, vec y, vec z) { return AVX(fnmadd)(x, y, z); }

WEFT_INLINE unsigned vec_less(vec x, vec y) { return COMPARE(x, y, _CMP_LT_OQ); }
WEFT_INLINE unsigned vec_equal(vec x, vec y) { return COMPARE(x, y, _CMP_EQ_OQ); }
WEFT_INLINE unsigned vec_unequal(vec x, vec y) { return COMPARE(x, y, _CMP_NEQ_UQ); }

#endif
