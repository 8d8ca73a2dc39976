/* The operations on 32 bytes that avx2.h and avx512_half.h share. */
#ifndef WEFT_BACKENDS_HOST_SIMD_AVX256_H
#define WEFT_BACKENDS_HOST_SIMD_AVX256_H

#include <immintrin.h>

#define VEC_BYTES 32

#if REAL_BYTES == 4
typedef __m256 vec;
#define AVX(name) _mm256_##name##_ps
WEFT_INLINE vec vec_set_pairs(real x, real y) { return (vec){x, y, x, y, x, y, x, y}; }
WEFT_INLINE vec vec_swap_pairs(vec v) { return _mm256_shuffle_ps(v, v, 0xb1); }
WEFT_INLINE vec vec_even_lanes(vec v) { return _mm256_moveldup_ps(v); }
WEFT_INLINE vec vec_odd_lanes(vec v) { return _mm256_movehdup_ps(v); }
WEFT_INLINE vec vec_zip4_low(vec x, vec y) { return _mm256_unpacklo_ps(x, y); }
WEFT_INLINE vec vec_zip4_high(vec x, vec y) { return _mm256_unpackhi_ps(x, y); }
#else
typedef __m256d vec;
#define AVX(name) _mm256_##name##_pd
WEFT_INLINE vec vec_set_pairs(real x, real y) { return (vec){x, y, x, y}; }
WEFT_INLINE vec vec_swap_pairs(vec v) { return _mm256_shuffle_pd(v, v, 0x5); }
WEFT_INLINE vec vec_even_lanes(vec v) { return _mm256_movedup_pd(v); }
WEFT_INLINE vec vec_odd_lanes(vec v) { return _mm256_shuffle_pd(v, v, 0xf); }
#endif

WEFT_INLINE vec vec_set(real x) { return AVX(set1)(x); }
WEFT_INLINE vec vec_load(const char *p) { return AVX(loadu)((const real *)p); }
WEFT_INLINE void vec_store(char *p, vec v) { AVX(storeu)((real *)p, v); }
WEFT_INLINE vec vec_fma(vec x, vec y, vec z) { return AVX(fmadd)(x, y, z); }
WEFT_INLINE vec vec_subtract_add(vec x, vec y) { return AVX(addsub)(x, y); }

WEFT_INLINE vec vec_zip8_low(vec x, vec y) {
  return (vec)_mm256_unpacklo_pd((__m256d)x, (__m256d)y);
}
WEFT_INLINE vec vec_zip8_high(vec x, vec y) {
  return (vec)_mm256_unpackhi_pd((__m256d)x, (__m256d)y);
}

WEFT_INLINE vec vec_load_pieces(const char *p, const int64_t *offsets, ptrdiff_t spacing) {
  const __m256 low = _mm256_castps128_ps256(_mm_loadu_ps((const float *)(p + offsets[0])));
  return (vec)_mm256_insertf128_ps(low, _mm_loadu_ps((const float *)(p + offsets[spacing])), 1);
}

#endif
