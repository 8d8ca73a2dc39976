/* Vector operations for AVX2 with FMA. generic.h says what each means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_AVX2_H
#define WEFT_BACKENDS_HOST_SIMD_AVX2_H

#include "backends/host/simd/avx256.h"

#define VEC_REGISTERS 16
#define VEC_FMA_BROADCASTS 0
#define VEC_SMALL_KERNELS 1
#define VEC_PERMUTE_SOURCES 1

#if REAL_BYTES == 4
/* For GEMM kernels that are built with WIDEN_A. No other vector header has this operation. */
WEFT_INLINE vec vec_load_f16(const char *p) {
  return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)p));
}
#endif

WEFT_INLINE vec vec_join_pieces(const vec *pieces) {
  return (vec)_mm256_insertf128_ps((__m256)pieces[0], _mm256_castps256_ps128((__m256)pieces[1]), 1);
}

WEFT_INLINE vec vec_repeat_piece(const char *p) {
  return (vec)_mm256_broadcast_ps((const __m128 *)p);
}

/* Within each 16 bytes, one lane copied to all. */
WEFT_INLINE vec vec_spread(vec v, const int lane) {
#if REAL_BYTES == 4
  if (lane == 0) return _mm256_shuffle_ps(v, v, 0x00);
  if (lane == 1) return _mm256_shuffle_ps(v, v, 0x55);
  return lane == 2 ? _mm256_shuffle_ps(v, v, 0xaa) : _mm256_shuffle_ps(v, v, 0xff);
#else
  return lane == 0 ? vec_even_lanes(v) : vec_odd_lanes(v);
#endif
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
  /* A masked load that straddles two cache lines costs double, wherever its mask ends. */
  if (__builtin_constant_p(edge.bytes) && edge.bytes <= 16) {
    if (edge.bytes == 16) return vec_repeat_piece(p);
    __m128i low = _mm_setzero_si128();
    if (edge.bytes == 4) low = _mm_loadu_si32(p);
    if (edge.bytes == 8) low = _mm_loadu_si64(p);
    if (edge.bytes == 12)
      low = _mm_maskload_epi32((const int *)p, _mm256_castsi256_si128(edge.mask));
    return (vec)_mm256_castsi128_si256(low);
  }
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

/* Lane i of a permutation is the source's 4-byte word number words[i] + offset. */
typedef __m256i vec_index;
WEFT_INLINE vec_index vec_make_index(const uint8_t *words, int offset) {
  return _mm256_add_epi32(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)words)),
                          _mm256_set1_epi32(offset));
}
WEFT_INLINE vec vec_permute(vec x, vec_index index) {
  return (vec)_mm256_permutevar8x32_ps((__m256)x, index);
}

/* vec_permute for an index that keeps each word within its own 16 bytes. On AMD's cores it costs a
   quarter as much. */
#define VEC_PERMUTES_PIECES 1
WEFT_INLINE vec vec_permute_pieces(vec x, vec_index index) {
  return (vec)_mm256_permutevar_ps((__m256)x, index);
}

#endif
