/* AVX-512's registers, masks and broadcasts, on vectors of half its length. Only columns that fit
   one such vector come here. */
#ifndef WEFT_BACKENDS_HOST_SIMD_AVX512_HALF_H
#define WEFT_BACKENDS_HOST_SIMD_AVX512_HALF_H

#include "backends/host/simd/avx256.h"

#define VEC_IS_HALF 1
#define VEC_REGISTERS 32
#define VEC_FMA_BROADCASTS 1
#define VEC_SMALL_KERNELS 0
#define VEC_PERMUTE_SOURCES 0

#include "backends/host/simd/masks.h"

#endif
