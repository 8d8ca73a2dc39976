/* Vector operations for AVX2 with FMA. generic.h says what each means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_AVX2_H
#define WEFT_BACKENDS_HOST_SIMD_AVX2_H

#include <immintrin.h>

#define VEC_BYTES 32
#define VEC_REGISTERS 16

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

typedef struct {
  __m256i mask;
  int bytes;
} vec_edge;

WEFT_INLINE vec_edge vec_make_edge(int lanes) {
  static const int32_t window[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
  const int bytes = lanes * REAL_BYTES;
  return (vec_edge){_mm256_loadu_si256((const __m256i *)(window + 8 - bytes / 4)), bytes};
}

WEFT_INLINE vec vec_load_part(const char *p, vec_edge edge) {
  return AVX(maskload)((const real *)p, edge.mask);
}

/* Stores in pieces, because a masked store is microcoded on AMD's cores. */
WEFT_INLINE void vec_store_part(char *p, vec v, vec_edge edge) {
  __m128i rest = _mm256_castsi256_si128((__m256i)v);
  if (edge.bytes & 16) {
    _mm_storeu_si128((__m128i *)p, rest);
    rest = _mm256_extracti128_si256((__m256i)v, 1);
    p += 16;
  }
  if (edge.bytes & 8) {
    memcpy(p, &rest, 8);
    rest = _mm_unpackhi_epi64(rest, rest);
  }
  if (REAL_BYTES == 4 && (edge.bytes & 4)) memcpy(p + (edge.bytes & 8), &rest, 4);
}

#endif
