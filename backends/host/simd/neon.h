/* Vector operations for 64-bit Arm. generic.h says what each means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_NEON_H
#define WEFT_BACKENDS_HOST_SIMD_NEON_H

#include <arm_neon.h>

#define VEC_BYTES 16
#define VEC_REGISTERS 32

#if REAL_BYTES == 4
typedef float32x4_t vec;
WEFT_INLINE vec vec_fma(vec x, vec y, vec z) { return vfmaq_f32(z, x, y); }
#else
typedef float64x2_t vec;
WEFT_INLINE vec vec_fma(vec x, vec y, vec z) { return vfmaq_f64(z, x, y); }
#endif

#include "backends/host/simd/lanewise.h"

#endif
