/* Vector operations for AVX-512. generic.h says what each means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_AVX512_H
#define WEFT_BACKENDS_HOST_SIMD_AVX512_H

#include <immintrin.h>

#define VEC_BYTES 64
#define VEC_REGISTERS 32

#if REAL_BYTES == 4
typedef __m512 vec;
#define AVX(name) _mm512_##name##_ps
WEFT_INLINE vec vec_swap_pairs(vec v) { return _mm512_permute_ps(v, 0xb1); }
WEFT_INLINE vec vec_even_lanes(vec v) { return _mm512_moveldup_ps(v); }
WEFT_INLINE vec vec_odd_lanes(vec v) { return _mm512_movehdup_ps(v); }
WEFT_INLINE vec vec_zip4_low(vec x, vec y) { return _mm512_unpacklo_ps(x, y); }
WEFT_INLINE vec vec_zip4_high(vec x, vec y) { return _mm512_unpackhi_ps(x, y); }
#else
typedef __m512d vec;
#define AVX(name) _mm512_##name##_pd
WEFT_INLINE vec vec_swap_pairs(vec v) { return _mm512_permute_pd(v, 0x55); }
WEFT_INLINE vec vec_even_lanes(vec v) { return _mm512_movedup_pd(v); }
WEFT_INLINE vec vec_odd_lanes(vec v) { return _mm512_permute_pd(v, 0xff); }
#endif

WEFT_INLINE vec vec_set(real x) { return AVX(set1)(x); }
WEFT_INLINE vec vec_set_pairs(real x, real y) { return AVX(setr4)(x, y, x, y); }
WEFT_INLINE vec vec_load(const char *p) { return AVX(loadu)(p); }
WEFT_INLINE void vec_store(char *p, vec v) { AVX(storeu)(p, v); }
WEFT_INLINE vec vec_fma(vec x, vec y, vec z) { return AVX(fmadd)(x, y, z); }

WEFT_INLINE vec vec_zip8_low(vec x, vec y) {
  return (vec)_mm512_unpacklo_pd((__m512d)x, (__m512d)y);
}
WEFT_INLINE vec vec_zip8_high(vec x, vec y) {
  return (vec)_mm512_unpackhi_pd((__m512d)x, (__m512d)y);
}

WEFT_INLINE vec vec_load_pieces(const char *p, const int64_t *offsets, ptrdiff_t spacing) {
  __m512 v = _mm512_castps128_ps512(_mm_loadu_ps((const float *)(p + offsets[0])));
  v = _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(p + offsets[spacing])), 1);
  v = _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(p + offsets[2 * spacing])), 2);
  return (vec)_mm512_insertf32x4(v, _mm_loadu_ps((const float *)(p + offsets[3 * spacing])), 3);
}

#include "backends/host/simd/masks.h"

#endif
