/* Vector operations for 64-bit Arm. generic.h says what each means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_NEON_H
#define WEFT_BACKENDS_HOST_SIMD_NEON_H

#include <arm_neon.h>

#define VEC_BYTES 16
#define VEC_REGISTERS 32
#define VEC_FMA_BROADCASTS 0
#define VEC_SMALL_KERNELS 1
#define VEC_PERMUTE_SOURCES 1

#if REAL_BYTES == 4
typedef float32x4_t vec;
WEFT_INLINE vec vec_fma(vec x, vec y, vec z) { return vfmaq_f32(z, x, y); }
#else
typedef float64x2_t vec;
WEFT_INLINE vec vec_fma(vec x, vec y, vec z) { return vfmaq_f64(z, x, y); }
#endif

#include "backends/host/simd/lanewise.h"

typedef uint8x16_t vec_index;
WEFT_INLINE vec_index vec_make_index(const uint8_t *words, int offset) {
  const uint32x4_t word = {words[0], words[1], words[2], words[3]};
  return (vec_index)((word + (uint32_t)offset) * 0x04040404U + 0x03020100U);
}
WEFT_INLINE vec vec_permute(vec x, vec_index index) {
  return (vec)vqtbl1q_u8((uint8x16_t)x, index);
}

#endif
