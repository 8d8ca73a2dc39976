/* Vectors of 32-bit words, in the compiler's own notation but for the few operations that it has no
   good code for. The build defines WORD_LANES: 4 for any CPU, 8 for AVX2, or 16 for AVX-512. */
#ifndef WEFT_BACKENDS_HOST_NARROW_WORDS_H
#define WEFT_BACKENDS_HOST_NARROW_WORDS_H

#include <string.h>
#include <weft/kernel/half.h>

#include "backends/host/narrow/kernels.h"
#include "backends/host/simd/hints.h"

#if WORD_LANES > 4
#include <immintrin.h>
#endif

enum { VECTOR_BYTES = WORD_LANES * WEFT_WORD };
typedef uint32_t words __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t integers __attribute__((vector_size(VECTOR_BYTES)));
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));

WEFT_INLINE words load_words(const char *p) {
  words x;
  memcpy(&x, p, sizeof x);
  return x;
}

WEFT_INLINE void store_words(char *p, words x) { memcpy(p, &x, sizeof x); }

WEFT_INLINE words repeat_word(const char *p) {
  uint32_t x;
  memcpy(&x, p, sizeof x);
  return x + (words){0};
}

/* `mask` is the result of a comparison. */
WEFT_INLINE words choose(integers mask, words yes, words no) {
  return (yes & (words)mask) | (no & ~(words)mask);
}

/* Rounding by integer operations raises no flag. This sum overflows just when the rounding does, if
   `half` is half of the narrow format's last unit below 2^128. */
WEFT_INLINE void raise_if_rounded_to_infinity(floats sizes, float half) {
  const floats sums = sizes + half;
  COMPUTED(sums);
}

#if WORD_LANES == 16 && defined(__AVX512VL__)
/* Each load widens WORD_LANES elements, and the store keeps the low half of each word. */
WEFT_INLINE words load_u16(const char *p) {
  return (words)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)p));
}
WEFT_INLINE words load_i8(const char *p) {
  return (words)_mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *)p));
}
WEFT_INLINE words load_u8(const char *p) {
  return (words)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)p));
}
WEFT_INLINE void store_u16(char *p, words x) {
  _mm256_storeu_si256((__m256i *)p, _mm512_cvtepi32_epi16((__m512i)x));
}

/* Twice as many bytes, each widened to half a word. */
WEFT_INLINE words load_byte_pairs(const char *p, bool is_signed) {
  const __m256i bytes = _mm256_loadu_si256((const __m256i *)p);
  return (words)(is_signed ? _mm512_cvtepi8_epi16(bytes) : _mm512_cvtepu8_epi16(bytes));
}

WEFT_INLINE words load_f16(const char *p) {
  return (words)_mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)p));
}
WEFT_INLINE void store_f16(char *p, words x) {
  _mm256_storeu_si256((__m256i *)p, _mm512_cvtps_ph((__m512)x, _MM_FROUND_TO_NEAREST_INT));
}

WEFT_INLINE floats fused(floats x, floats y, floats z) { return _mm512_fmadd_ps(x, y, z); }
#elif WORD_LANES == 8
WEFT_INLINE words load_u16(const char *p) {
  return (words)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)p));
}
WEFT_INLINE words load_i8(const char *p) { return (words)_mm256_cvtepi8_epi32(_mm_loadu_si64(p)); }
WEFT_INLINE words load_u8(const char *p) { return (words)_mm256_cvtepu8_epi32(_mm_loadu_si64(p)); }
WEFT_INLINE void store_u16(char *p, words x) {
  _mm_storeu_si128((__m128i *)p, _mm_packus_epi32(_mm256_castsi256_si128((__m256i)x),
                                                  _mm256_extracti128_si256((__m256i)x, 1)));
}

WEFT_INLINE words load_byte_pairs(const char *p, bool is_signed) {
  const __m128i bytes = _mm_loadu_si128((const __m128i *)p);
  return (words)(is_signed ? _mm256_cvtepi8_epi16(bytes) : _mm256_cvtepu8_epi16(bytes));
}

WEFT_INLINE words load_f16(const char *p) {
  return (words)_mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)p));
}
WEFT_INLINE void store_f16(char *p, words x) {
  _mm_storeu_si128((__m128i *)p, _mm256_cvtps_ph((__m256)x, _MM_FROUND_TO_NEAREST_INT));
}

WEFT_INLINE integers larger(integers x, integers y) {
  return (integers)_mm256_max_epi32((__m256i)x, (__m256i)y);
}
WEFT_INLINE floats fused(floats x, floats y, floats z) { return _mm256_fmadd_ps(x, y, z); }
#else
WEFT_INLINE words load_u16(const char *p) {
  uint16_t narrow[WORD_LANES];
  memcpy(narrow, p, sizeof narrow);
  words x = {0};
  UNROLLED
  for (int l = 0; l < WORD_LANES; l++) x[l] = narrow[l];
  return x;
}

WEFT_INLINE words load_u8(const char *p) {
  words x = {0};
  UNROLLED
  for (int l = 0; l < WORD_LANES; l++) x[l] = (uint8_t)p[l];
  return x;
}
WEFT_INLINE words load_i8(const char *p) { return (load_u8(p) ^ 0x80) - 0x80; }

WEFT_INLINE void store_u16(char *p, words x) {
  uint16_t narrow[WORD_LANES];
  UNROLLED
  for (int l = 0; l < WORD_LANES; l++) narrow[l] = (uint16_t)x[l];
  memcpy(p, narrow, sizeof narrow);
}

WEFT_INLINE words load_byte_pairs(const char *p, bool is_signed) {
  const words both = load_u16(p), spread = (both & 0xFF) | (both & 0xFF00) << 8;
  return is_signed ? spread | (spread & 0x800080) * 0x1FE : spread;
}

WEFT_INLINE words load_f16(const char *p) {
  words x = load_u16(p);
  for (int l = 0; l < WORD_LANES; l++)
    x[l] = weft_bits_of_f32(weft_f32_from_f16((weft_f16){(uint16_t)x[l]}));
  return x;
}

WEFT_INLINE void store_f16(char *p, words x) {
  raise_if_rounded_to_infinity((floats)(x & 0x7FFFFFFF) * 0x1p112F, 0x1p116F);
  for (int l = 0; l < WORD_LANES; l++) x[l] = weft_f16_from_f32(weft_f32_from_bits(x[l])).bits;
  store_u16(p, x);
}

WEFT_INLINE integers larger(integers x, integers y) {
  return (integers)choose(x > y, (words)x, (words)y);
}

WEFT_INLINE floats fused(floats x, floats y, floats z) {
  for (int l = 0; l < WORD_LANES; l++) z[l] = fmaf(x[l], y[l], z[l]);
  return z;
}
#endif

#endif
