/* The operations of rows.h for 64-bit Arm. This file is the reference for what each means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_NEON_ROWS_H
#define WEFT_BACKENDS_HOST_SIMD_NEON_ROWS_H

#include "backends/host/simd/elements.h"

/* 0 leaves short rows to an instruction set with shorter vectors. */
#define VEC_TAKES_SHORT_ROWS 1
/* 1 if an FMA whose addend is NaN raises no exception, even for 0 times an infinity. */
#define VEC_NAN_ADDEND_IS_QUIET 0
/* The host entry of a portable kernel to call for the elements that a SIMD kernel cannot take. */
#define VEC_PORTABLE_VARIANT WEFT_HOST_BASELINE

enum { VEC_REALS = VEC_BYTES / REAL_BYTES };
#if REAL_BYTES == 4
typedef uint32x4_t vec_bits;
#define NEON(name) name##q_f32
WEFT_INLINE unsigned vec_lane_bits(vec_bits x) { return vaddvq_u32(x & (vec_bits){1, 2, 4, 8}); }
#else
typedef uint64x2_t vec_bits;
#define NEON(name) name##q_f64
WEFT_INLINE unsigned vec_lane_bits(vec_bits x) {
  return (unsigned)vaddvq_u64(x & (vec_bits){1, 2});
}
#endif

/* x with its sign flipped where `signs` has -0. */
WEFT_INLINE vec vec_flip(vec x, vec signs) { return (vec)((vec_bits)x ^ (vec_bits)signs); }
WEFT_INLINE vec vec_abs(vec x) { return NEON(vabs)(x); }
/* z - x * y, fused. */
WEFT_INLINE vec vec_fnma(vec x, vec y, vec z) { return NEON(vfms)(z, x, y); }

/* A bit for each real for which the comparison holds. None raises an exception for a quiet NaN. */
WEFT_INLINE unsigned vec_less(vec x, vec y) {
  const vec_bits ordered = NEON(vceq)(x, x) & NEON(vceq)(y, y);
  return vec_lane_bits(NEON(vclt)((vec)((vec_bits)x & ordered), (vec)((vec_bits)y & ordered)));
}
WEFT_INLINE unsigned vec_equal(vec x, vec y) { return vec_lane_bits(NEON(vceq)(x, y)); }
WEFT_INLINE unsigned vec_unequal(vec x, vec y) { return vec_lane_bits(~NEON(vceq)(x, y)); }

/* x where `holds` is all ones, and y where it is all zeros. */
WEFT_INLINE vec vec_pick(vec holds, vec x, vec y) {
  return (vec)vbslq_u8((uint8x16_t)holds, (uint8x16_t)x, (uint8x16_t)y);
}

/* The lesser or the greater of each pair of lanes, taken as signed integers. */
WEFT_INLINE vec vec_lesser_integer(vec x, vec y) {
  return REAL_BYTES == 4 ? (vec)vminq_s32((int32x4_t)x, (int32x4_t)y)
                         : vec_pick((vec)vcgtq_s64((int64x2_t)x, (int64x2_t)y), y, x);
}
WEFT_INLINE vec vec_greater_integer(vec x, vec y) {
  return REAL_BYTES == 4 ? (vec)vmaxq_s32((int32x4_t)x, (int32x4_t)y)
                         : vec_pick((vec)vcgtq_s64((int64x2_t)x, (int64x2_t)y), x, y);
}

/* The even lanes of x and the odd lanes of y. */
WEFT_INLINE vec vec_alternate(vec x, vec y) { return NEON(vtrn2)(vec_swap_pairs(x), y); }

/* Exchanges neighbouring runs of `bytes`, a power of two from 8 to half a vector. */
WEFT_INLINE vec vec_exchanged(vec x, const int bytes) {
  (void)bytes;
  return (vec)vextq_u8((uint8x16_t)x, (uint8x16_t)x, 8);
}

/* The next three take any edge, from none of a vector to all of it. Lanes past it load as zeros. */
WEFT_INLINE vec vec_load_edge(const char *p, vec_edge edge) {
  if (edge == VEC_REALS) return vec_load(p);
  vec v = vec_set(0);
  UNROLLED
  for (int64_t l = 0; l < VEC_REALS - 1; l++) {
    if (l < edge) v[l] = load_real(p + l * REAL_BYTES);
  }
  return v;
}

/* x, but NaN past the edge, where arithmetic then raises no exception. */
WEFT_INLINE vec vec_nan_past(vec x, vec_edge edge) {
  return __builtin_constant_p(edge) && edge == VEC_REALS ? x : with_nans(x, nan_from(edge));
}

WEFT_INLINE void vec_store_edge(char *p, vec v, vec_edge edge) {
  if (edge == VEC_REALS) {
    vec_store(p, v);
  } else if (edge > 0) {
    vec_store_part(p, v, edge);
  }
}

/* As vec_load_edge(), with the edge given as a vector in memory whose first lanes are all ones. */
WEFT_INLINE vec vec_load_masked(const char *p, const char *mask) {
  const uint32x4_t words = vld1q_u32((const uint32_t *)mask);
  return vec_load_edge(p, (int)vaddvq_u32(words >> 31) / (REAL_BYTES / 4));
}

/* The reverse of vec_load_pieces(), with a spacing of PIECE_ELEMENTS. */
WEFT_INLINE void vec_store_pieces(char *p, const int64_t *offsets, vec v) {
  vec_store(p + offsets[0], v);
}

WEFT_INLINE vec vec_sqrt(vec x) { return NEON(vsqrt)(x); }

/* Only an instruction set that takes short rows needs the next two. */
/* A bit for each real before the edge. */
WEFT_INLINE unsigned vec_edge_bits(vec_edge edge) { return (1U << edge) - 1; }
/* Stores the even lanes before the edge next to each other. */
WEFT_INLINE void vec_store_even_lanes(char *p, vec v, vec_edge edge) {
  vec_store_edge(p, NEON(vuzp1)(v, v), edge / 2);
}

#if REAL_BYTES == 4
/* A vector's worth of f16. The store is used only when rounding to nearest. */
WEFT_INLINE vec vec_load_f16(const char *p) {
  return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8((const uint8_t *)p)));
}
WEFT_INLINE void vec_store_f16(char *p, vec x) {
  vst1_u8((uint8_t *)p, vreinterpret_u8_f16(vcvt_f16_f32(x)));
}
#endif

/* A vector of doubles, whatever `real` is. */
typedef float64x2_t doubles;
WEFT_INLINE doubles doubles_load_floats(const char *p) {
  return vcvt_f64_f32(vld1_f32((const float *)p));
}
WEFT_INLINE void doubles_store_floats(char *p, doubles x) { vst1_f32((float *)p, vcvt_f32_f64(x)); }
/* Within each 16 bytes, the first (or second) lane of x and then that of y. */
WEFT_INLINE doubles doubles_zip_low(doubles x, doubles y) { return vzip1q_f64(x, y); }
WEFT_INLINE doubles doubles_zip_high(doubles x, doubles y) { return vzip2q_f64(x, y); }
/* The even lanes, then the odd ones, which undoes the order of a zip. */
WEFT_INLINE doubles doubles_in_order(doubles x) { return x; }
WEFT_INLINE bool doubles_all_have_signs(doubles x) {
  return ((int64x2_t)x)[0] < 0 && ((int64x2_t)x)[1] < 0;
}

#endif
