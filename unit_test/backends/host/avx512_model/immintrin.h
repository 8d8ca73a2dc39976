/* The AVX-512 intrinsics that backends/host/simd/avx512.h uses, written lane by lane from their
   definitions in Intel's manual. With this in place of the compiler's header, the real AVX-512
   kernel sources run on a CPU without AVX-512. It shows their logic, and nothing of their speed. */
#ifndef WEFT_UNIT_TEST_AVX512_MODEL_IMMINTRIN_H
#define WEFT_UNIT_TEST_AVX512_MODEL_IMMINTRIN_H

#include <stdint.h>
#include <string.h>

/* NOLINTBEGIN(*reserved*,*macro-parentheses): these are the names being
 * modelled */
typedef float __m512 __attribute__((vector_size(64)));
typedef double __m512d __attribute__((vector_size(64)));
typedef int32_t __m512i __attribute__((vector_size(64)));
typedef float __m128 __attribute__((vector_size(16)));
typedef uint16_t __mmask16;
typedef uint8_t __mmask8;

#define MODEL static __attribute__((noinline, unused))

/* An intrinsic whose lane i is `value`. */
#define LANEWISE(type, name, parameters, value)                             \
  MODEL type name parameters {                                              \
    type r = {0};                                                           \
    for (int i = 0; i < (int)(sizeof r / sizeof r[0]); i++) r[i] = (value); \
    return r;                                                               \
  }

/* `piece` is the lanes in 16 bytes. */
#define FOR_PRECISION(p, type, real, mask, piece, fma)                                    \
  MODEL real read_##p(const void *at, int i) {                                            \
    real x;                                                                               \
    memcpy(&x, (const char *)at + i * sizeof x, sizeof x);                                \
    return x;                                                                             \
  }                                                                                       \
  MODEL void _mm512_mask_storeu_##p(void *at, mask k, type x) {                           \
    for (int i = 0; i < 4 * (piece); i++) {                                               \
      if (k >> i & 1) memcpy((char *)at + i * sizeof(real), &(real){x[i]}, sizeof(real)); \
    }                                                                                     \
  }                                                                                       \
  MODEL void _mm512_storeu_##p(void *at, type x) { memcpy(at, &x, sizeof x); }            \
  LANEWISE(type, _mm512_loadu_##p, (const void *at), read_##p(at, i))                     \
  LANEWISE(type, _mm512_maskz_loadu_##p, (mask k, const void *at),                        \
           k >> i & 1 ? read_##p(at, i) : 0)                                              \
  LANEWISE(type, _mm512_set1_##p, (real x), x)                                            \
  LANEWISE(type, _mm512_setr4_##p, (real w, real x, real y, real z),                      \
           ((real[]){w, x, y, z}[i % 4]))                                                 \
  LANEWISE(type, _mm512_fmadd_##p, (type x, type y, type z), fma(x[i], y[i], z[i]))       \
  LANEWISE(type, _mm512_unpacklo_##p, (type x, type y),                                   \
           (i % 2 ? y : x)[i - i % (piece) + i % (piece) / 2])                            \
  LANEWISE(type, _mm512_unpackhi_##p, (type x, type y),                                   \
           (i % 2 ? y : x)[i - i % (piece) + (i % (piece) + (piece)) / 2])

FOR_PRECISION(ps, __m512, float, __mmask16, 4, __builtin_fmaf)
FOR_PRECISION(pd, __m512d, double, __mmask8, 2, __builtin_fma)

LANEWISE(__m512, _mm512_permute_ps, (__m512 x, int control),
         x[i - i % 4 + (control >> i % 4 * 2 & 3)])
LANEWISE(__m512d, _mm512_permute_pd, (__m512d x, int control), x[i - i % 2 + (control >> i & 1)])
LANEWISE(__m512, _mm512_moveldup_ps, (__m512 x), x[i & ~1])
LANEWISE(__m512, _mm512_movehdup_ps, (__m512 x), x[i | 1])
LANEWISE(__m512d, _mm512_movedup_pd, (__m512d x), x[i & ~1])
LANEWISE(__m128, _mm_loadu_ps, (const void *at), read_ps(at, i))
LANEWISE(__m512, _mm512_castps128_ps512, (__m128 x), i < 4 ? x[i % 4] : __builtin_nanf(""))
LANEWISE(__m512, _mm512_insertf32x4, (__m512 x, __m128 y, int piece),
         i / 4 == piece ? y[i % 4] : x[i])

extern _Atomic long bf16_dots_modelled;

typedef int16_t __m512bh __attribute__((vector_size(64)));
LANEWISE(__m512i, _mm512_madd_epi16, (__m512i x, __m512i y),
         (int32_t)((int64_t)(int16_t)x[i] * (int16_t)y[i] + (int64_t)(x[i] >> 16) * (y[i] >> 16)))
MODEL int32_t add_byte_products(int64_t sum, int32_t x, int32_t y) {
  for (int at = 0; at < 32; at += 8) sum += (int64_t)(uint8_t)(x >> at) * (int8_t)(y >> at);
  return (int32_t)sum;
}
LANEWISE(__m512i, _mm512_dpbusd_epi32, (__m512i sum, __m512i x, __m512i y),
         add_byte_products(sum[i], x[i], y[i]))

/* The odd product is added first, and subnormals count as zero going in and coming out. It rounds
   to nearest and raises nothing, whatever the thread's modes. */
MODEL float flushed(float x) { return __builtin_fabsf(x) < 0x1p-126F ? x * 0 : x; }
MODEL float add_bf16_product(float sum, int16_t x, int16_t y) {
  const uint32_t bits[] = {(uint32_t)x << 16, (uint32_t)y << 16};
  return flushed(
      __builtin_fmaf(flushed(read_ps(bits, 0)), flushed(read_ps(bits, 1)), flushed(sum)));
}
LANEWISE(__m512, add_bf16_pairs, (__m512 sum, __m512bh x, __m512bh y),
         add_bf16_product(add_bf16_product(sum[i], x[2 * i + 1], y[2 * i + 1]), x[2 * i], y[2 * i]))
MODEL __m512 _mm512_dpbf16_ps(__m512 sum, __m512bh x, __m512bh y) {
  __m512 (*volatile const in_between)(__m512, __m512bh, __m512bh) = add_bf16_pairs;
  const unsigned callers = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(0x1F80);
  sum = in_between(sum, x, y);
  __builtin_ia32_ldmxcsr(callers);
  bf16_dots_modelled++;
  return sum;
}

/* backends/host/simd/masks.h names its instructions, so it is replaced whole. */
#define WEFT_BACKENDS_HOST_SIMD_MASKS_H
typedef __mmask16 vec_edge;
#define vec_make_edge(lanes) ((vec_edge)((1U << (lanes)) - 1))
#define vec_load_part(p, edge) AVX(maskz_loadu)(edge, p)
#define vec_store_part(p, v, edge) AVX(mask_storeu)(p, edge, v)
/* NOLINTEND(*reserved*,*macro-parentheses) */

#endif
