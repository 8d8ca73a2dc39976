/* The operations of rows.h for AVX2 with FMA. neon_rows.h says what each means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_AVX2_ROWS_H
#define WEFT_BACKENDS_HOST_SIMD_AVX2_ROWS_H

#include "backends/host/simd/x86_rows.h"

#define VEC_TAKES_SHORT_ROWS 1
#define VEC_PORTABLE_VARIANT WEFT_HOST_AVX2

WEFT_INLINE vec vec_alternate(vec x, vec y) {
  return AVX(blend)(x, y, REAL_BYTES == 4 ? 0xAA : 0xA);
}

WEFT_INLINE vec vec_exchanged(vec x, const int bytes) {
  if (bytes == 8) return (vec)_mm256_permute_pd((__m256d)x, 5);
  return (vec)_mm256_permute2f128_pd((__m256d)x, (__m256d)x, 1);
}

WEFT_INLINE bool vec_is_whole(vec_edge edge) {
  return __builtin_constant_p(edge.bytes) && edge.bytes == VEC_BYTES;
}

WEFT_INLINE vec vec_load_edge(const char *p, vec_edge edge) {
  return vec_is_whole(edge) ? vec_load(p) : AVX(maskload)((const real *)p, edge.mask);
}

WEFT_INLINE vec vec_nan_past(vec x, vec_edge edge) {
  return vec_is_whole(edge) ? x : with_nans(x, (vec)~edge.mask);
}

WEFT_INLINE void vec_store_edge(char *p, vec v, vec_edge edge) {
  if (edge.bytes == VEC_BYTES) {
    vec_store(p, v);
  } else {
    vec_store_part(p, v, edge);
  }
}

WEFT_INLINE vec vec_load_masked(const char *p, const char *mask) {
  return AVX(maskload)((const real *)p, _mm256_loadu_si256((const __m256i *)mask));
}

WEFT_INLINE void vec_store_pieces(char *p, const int64_t *offsets, vec v) {
  _mm256_storeu2_m128i((__m128i *)(p + offsets[PIECE_ELEMENTS]), (__m128i *)(p + offsets[0]),
                       (__m256i)v);
}

WEFT_INLINE vec vec_pick(vec holds, vec x, vec y) { return AVX(blendv)(y, x, holds); }

WEFT_INLINE vec vec_greater_integer(vec x, vec y) {
  return REAL_BYTES == 4 ? (vec)_mm256_max_epi32((__m256i)x, (__m256i)y)
                         : vec_pick((vec)_mm256_cmpgt_epi64((__m256i)x, (__m256i)y), x, y);
}

WEFT_INLINE vec vec_lesser_integer(vec x, vec y) {
  return REAL_BYTES == 4 ? (vec)_mm256_min_epi32((__m256i)x, (__m256i)y)
                         : vec_pick((vec)_mm256_cmpgt_epi64((__m256i)x, (__m256i)y), y, x);
}

WEFT_INLINE unsigned vec_edge_bits(vec_edge edge) {
  return (unsigned)AVX(movemask)((vec)edge.mask);
}

WEFT_INLINE void vec_store_even_lanes(char *p, vec v, vec_edge edge) {
  if (REAL_BYTES == 4) v = (vec)_mm256_shuffle_ps((__m256)v, (__m256)v, 0x88);
  edge.bytes /= 2;
  vec_store_part(p, (vec)_mm256_permute4x64_pd((__m256d)v, 0x88), edge);
}

#if REAL_BYTES == 4
WEFT_INLINE vec vec_load_f16(const char *p) {
  return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)p));
}
WEFT_INLINE void vec_store_f16(char *p, vec x) {
  _mm_storeu_si128((__m128i *)p, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}
#endif

typedef __m256d doubles;
WEFT_INLINE doubles doubles_load_floats(const char *p) {
  return _mm256_cvtps_pd(_mm_loadu_ps((const float *)p));
}
WEFT_INLINE void doubles_store_floats(char *p, doubles x) {
  _mm_storeu_ps((float *)p, _mm256_cvtpd_ps(x));
}
WEFT_INLINE doubles doubles_in_order(doubles x) { return _mm256_permute4x64_pd(x, 0xD8); }
WEFT_INLINE bool doubles_all_have_signs(doubles x) { return _mm256_movemask_pd(x) == 0xF; }
WEFT_INLINE doubles doubles_zip_low(doubles x, doubles y) { return _mm256_unpacklo_pd(x, y); }
WEFT_INLINE doubles doubles_zip_high(doubles x, doubles y) { return _mm256_unpackhi_pd(x, y); }

#endif
