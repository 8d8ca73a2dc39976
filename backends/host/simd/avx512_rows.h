/* The operations of rows.h for AVX-512. neon_rows.h says what each means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_AVX512_ROWS_H
#define WEFT_BACKENDS_HOST_SIMD_AVX512_ROWS_H

#include "backends/host/simd/x86_rows.h"

#define VEC_TAKES_SHORT_ROWS 0
#define VEC_PORTABLE_VARIANT WEFT_HOST_AVX2

WEFT_INLINE vec vec_alternate(vec x, vec y) {
  return AVX(mask_blend)(REAL_BYTES == 4 ? 0xAAAA : 0xAA, x, y);
}

WEFT_INLINE vec vec_pick(vec holds, vec x, vec y) {
  return (vec)_mm512_ternarylogic_epi64((__m512i)x, (__m512i)y, (__m512i)holds, 0xE4);
}

WEFT_INLINE vec vec_greater_integer(vec x, vec y) {
  return (vec)(REAL_BYTES == 4 ? _mm512_max_epi32((__m512i)x, (__m512i)y)
                               : _mm512_max_epi64((__m512i)x, (__m512i)y));
}

WEFT_INLINE vec vec_lesser_integer(vec x, vec y) {
  return (vec)(REAL_BYTES == 4 ? _mm512_min_epi32((__m512i)x, (__m512i)y)
                               : _mm512_min_epi64((__m512i)x, (__m512i)y));
}

WEFT_INLINE vec vec_exchanged(vec x, const int bytes) {
  if (bytes == 8) return (vec)_mm512_permute_pd((__m512d)x, 0x55);
  if (bytes == 16) return (vec)_mm512_permutex_pd((__m512d)x, 0x4E);
  return (vec)_mm512_shuffle_f64x2((__m512d)x, (__m512d)x, 0x4E);
}

WEFT_INLINE bool vec_is_whole(vec_edge edge) {
  return __builtin_constant_p(edge) && edge == vec_make_edge(LANES * PARTS);
}

WEFT_INLINE vec vec_load_edge(const char *p, vec_edge edge) {
  return vec_is_whole(edge) ? vec_load(p) : vec_load_part(p, edge);
}

WEFT_INLINE vec vec_nan_past(vec x, vec_edge edge) {
  return vec_is_whole(edge) ? x : AVX(mask_mov)(nan_from(0), edge, x);
}

WEFT_INLINE void vec_store_edge(char *p, vec v, vec_edge edge) {
  if (vec_is_whole(edge)) {
    vec_store(p, v);
  } else {
    vec_store_part(p, v, edge);
  }
}

WEFT_INLINE vec vec_load_masked(const char *p, const char *mask) {
  return vec_load_part(p, REAL_BYTES == 4 ? _mm512_movepi32_mask(_mm512_loadu_si512(mask))
                                          : _mm512_movepi64_mask(_mm512_loadu_si512(mask)));
}

WEFT_INLINE void vec_store_pieces(char *p, const int64_t *offsets, vec v) {
  const ptrdiff_t spacing = PIECE_ELEMENTS;
  _mm_storeu_ps((float *)(p + offsets[0]), _mm512_castps512_ps128((__m512)v));
  _mm_storeu_ps((float *)(p + offsets[spacing]), _mm512_extractf32x4_ps((__m512)v, 1));
  _mm_storeu_ps((float *)(p + offsets[2 * spacing]), _mm512_extractf32x4_ps((__m512)v, 2));
  _mm_storeu_ps((float *)(p + offsets[3 * spacing]), _mm512_extractf32x4_ps((__m512)v, 3));
}

#if REAL_BYTES == 4
WEFT_INLINE vec vec_load_f16(const char *p) {
  return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)p));
}
WEFT_INLINE void vec_store_f16(char *p, vec x) {
  _mm256_storeu_si256((__m256i *)p, _mm512_maskz_cvtps_ph(0xFFFF, x, _MM_FROUND_TO_NEAREST_INT));
}
#endif

typedef __m512d doubles;
WEFT_INLINE doubles doubles_load_floats(const char *p) {
  return _mm512_cvtps_pd(_mm256_loadu_ps((const float *)p));
}
WEFT_INLINE void doubles_store_floats(char *p, doubles x) {
  _mm256_storeu_ps((float *)p, _mm512_cvtpd_ps(x));
}
WEFT_INLINE doubles doubles_in_order(doubles x) {
  return _mm512_permutexvar_pd(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), x);
}
WEFT_INLINE bool doubles_all_have_signs(doubles x) {
  return _mm512_movepi64_mask((__m512i)x) == 0xFF;
}
WEFT_INLINE doubles doubles_zip_low(doubles x, doubles y) { return _mm512_unpacklo_pd(x, y); }
WEFT_INLINE doubles doubles_zip_high(doubles x, doubles y) { return _mm512_unpackhi_pd(x, y); }

#endif
