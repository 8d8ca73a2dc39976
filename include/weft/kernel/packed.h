/** @file
    Integer SIMD within a 32-bit word.

    weft_NAME is CUDA's `__NAME`: the intrinsic on a GPU, and the same function in portable C
    elsewhere. In a name, s or u says whether the lanes are read as signed or unsigned. A result
    wraps to the lane's width, unless the name has ss or us, which saturate.

    These take and return uint32_t. Each has two forms, such as weft_vadd2 for two 16-bit lanes and
    weft_vadd4 for four 8-bit lanes:

        vabs vabsss vneg vnegss                of one argument; the others take two
        vadd vaddss vaddus vsub vsubss vsubus
        vavgs vavgu vhaddu                     the mean; vavg rounds away from zero, vhadd down
        vabsdiffs vabsdiffu                    |a - b|
        vsads vsadu                            the sum of |a - b| over the lanes
        vmaxs vmaxu vmins vminu
        vcmpREL vsetREL                        all ones, or 1, in each lane where REL holds

    REL is eq, ne, ges, geu, gts, gtu, les, leu, lts or ltu.

    The DPX functions end in `_s32`, `_u32`, `_s16x2` or `_u16x2`, as in weft_vimax3_s32. The `_s32`
    forms take and return int32_t, and the others uint32_t. The first two rows also have `_s32_relu`
    and `_s16x2_relu` forms, which raise a negative result to 0, and the last row has only those:

        vimax3 vimin3       (a, b, c)
        viaddmax viaddmin   (a, b, c)         the greater or lesser of a + b and c
        vibmax vibmin       (a, b, &chose_a)  for two lanes (a, b, &high, &low); a wins a tie
        vimax vimin         (a, b)

    The dot products end in `_s32` or `_u32`, in place of CUDA's overloads, and wrap modulo 2^32:

        dp4a              (a, b, c)   c + the bytes of a times the bytes of b
        dp2a_lo dp2a_hi   (a, b, c)   c + the halves of a times the two low or high bytes of b

    Other names in this file are not for programs. */
#ifndef WEFT_KERNEL_PACKED_H
#define WEFT_KERNEL_PACKED_H

#include <weft/kernel/minmax.h>

/** @cond */
/* Lane `index` of a word. */
WEFT_FN int64_t weft_lane_of(uint32_t word, int bits, bool is_signed, int index) {
  const int64_t lane = (int64_t)(word >> bits * index) & ((INT64_C(1) << bits) - 1);
  return is_signed ? lane - (lane >> (bits - 1) << bits) : lane;
}

WEFT_FN uint32_t weft_lane_at(int64_t lane, int bits, int index) {
  return (uint32_t)weft_lane_of((uint32_t)lane, bits, false, 0) << bits * index;
}

WEFT_FN int64_t weft_lane_saturated(int64_t x, int bits, bool is_signed) {
  const int64_t least = is_signed ? -(INT64_C(1) << (bits - 1)) : 0;
  return weft_clamp(x, least, least + (INT64_C(1) << bits) - 1);
}

WEFT_FN int64_t weft_lane_magnitude(int64_t x) { return x < 0 ? -x : x; }

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and argument lists */
#ifdef __CUDA_ARCH__
#define WEFT_LANES(type, name, parameters, arguments, ...) \
  WEFT_FN type weft_##name parameters { return __##name arguments; }
#else
/* Defines a function that adds up `term` over the lanes. In `term`, and so in the tables below, x,
   y and z are one lane of each argument, as whole numbers. */
#define WEFT_LANES(type, name, parameters, arguments, width, sign, second, third, term)   \
  WEFT_FN type weft_##name parameters {                                                   \
    const int bits = (width);                                                             \
    const bool is_signed = (sign);                                                        \
    uint32_t word = 0;                                                                    \
    for (int k = 0; k < 32 / bits; k++) {                                                 \
      const int64_t x = weft_lane_of((uint32_t)a, bits, is_signed, k);                    \
      WEFT_UNUSED const int64_t y = weft_lane_of((uint32_t)(second), bits, is_signed, k); \
      WEFT_UNUSED const int64_t z = weft_lane_of((uint32_t)(third), bits, is_signed, k);  \
      word += (uint32_t)(term);                                                           \
    }                                                                                     \
    return (type)word;                                                                    \
  }
#endif

#define WEFT_IN_LANE(rule) weft_lane_at(rule, bits, k)
#define WEFT_WRAPPED(x) weft_lane_of((uint32_t)(x), bits, is_signed, 0)
#define WEFT_SATURATED(x) weft_lane_saturated(x, bits, is_signed)

#define WEFT_LANES_1(type, name, bits, sign, term) \
  WEFT_LANES(type, name, (type a), (a), bits, sign, 0, 0, term)
#define WEFT_LANES_2(type, name, bits, sign, term) \
  WEFT_LANES(type, name, (type a, type b), (a, b), bits, sign, b, 0, term)
#define WEFT_LANES_3(type, name, bits, sign, term) \
  WEFT_LANES(type, name, (type a, type b, type c), (a, b, c), bits, sign, b, c, term)

/* uint32_t weft_NAME2(uint32_t, ...) and weft_NAME4, with `count` arguments. */
#define WEFT_VIDEO_SUM(count, name, sign, term)         \
  WEFT_LANES_##count(uint32_t, name##2, 16, sign, term) \
      WEFT_LANES_##count(uint32_t, name##4, 8, sign, term)
#define WEFT_VIDEO(count, name, sign, rule) WEFT_VIDEO_SUM(count, name, sign, WEFT_IN_LANE(rule))

/* vcmp gives all ones in a lane where the relation holds, and vset gives 1. */
#define WEFT_VIDEO_TEST(relation, sign, holds)          \
  WEFT_VIDEO(2, vcmp##relation, sign, (holds) ? -1 : 0) \
  WEFT_VIDEO(2, vset##relation, sign, (holds) ? 1 : 0)

/* clang-format off */
WEFT_VIDEO(1, vabs,      true,  weft_lane_magnitude(x))
WEFT_VIDEO(1, vabsss,    true,  WEFT_SATURATED(weft_lane_magnitude(x)))
WEFT_VIDEO(1, vneg,      true,  -x)
WEFT_VIDEO(1, vnegss,    true,  WEFT_SATURATED(-x))
WEFT_VIDEO(2, vadd,      false, x + y)
WEFT_VIDEO(2, vaddss,    true,  WEFT_SATURATED(x + y))
WEFT_VIDEO(2, vaddus,    false, WEFT_SATURATED(x + y))
WEFT_VIDEO(2, vsub,      false, x - y)
WEFT_VIDEO(2, vsubss,    true,  WEFT_SATURATED(x - y))
WEFT_VIDEO(2, vsubus,    false, WEFT_SATURATED(x - y))
WEFT_VIDEO(2, vavgs,     true,  (x + y + (x + y < 0 ? -1 : 1)) / 2) /* rounds away from zero */
WEFT_VIDEO(2, vavgu,     false, (x + y + 1) / 2)
WEFT_VIDEO(2, vhaddu,    false, (x + y) / 2)
WEFT_VIDEO(2, vabsdiffs, true,  weft_lane_magnitude(x - y))
WEFT_VIDEO(2, vabsdiffu, false, weft_lane_magnitude(x - y))
WEFT_VIDEO(2, vmaxs,     true,  weft_max(x, y))
WEFT_VIDEO(2, vmaxu,     false, weft_max(x, y))
WEFT_VIDEO(2, vmins,     true,  weft_min(x, y))
WEFT_VIDEO(2, vminu,     false, weft_min(x, y))
WEFT_VIDEO_SUM(2, vsads, true,  weft_lane_magnitude(x - y))
WEFT_VIDEO_SUM(2, vsadu, false, weft_lane_magnitude(x - y))
WEFT_VIDEO_TEST(eq,  false, x == y)
WEFT_VIDEO_TEST(ne,  false, x != y)
WEFT_VIDEO_TEST(ges, true,  x >= y)
WEFT_VIDEO_TEST(geu, false, x >= y)
WEFT_VIDEO_TEST(gts, true,  x > y)
WEFT_VIDEO_TEST(gtu, false, x > y)
WEFT_VIDEO_TEST(les, true,  x <= y)
WEFT_VIDEO_TEST(leu, false, x <= y)
WEFT_VIDEO_TEST(lts, true,  x < y)
WEFT_VIDEO_TEST(ltu, false, x < y)

/* DPX. The _s32 forms take and return int32_t, and the _u32, _s16x2 and _u16x2 forms uint32_t. */
#define WEFT_DPX_RELU(count, name, rule)                                                    \
  WEFT_LANES_##count(int32_t,  name##_s32_relu,   32, true, WEFT_IN_LANE(weft_max(rule, 0))) \
  WEFT_LANES_##count(uint32_t, name##_s16x2_relu, 16, true, WEFT_IN_LANE(weft_max(rule, 0)))
#define WEFT_DPX(name, rule)                                          \
  WEFT_LANES_3(int32_t,  name##_s32,   32, true,  WEFT_IN_LANE(rule)) \
  WEFT_LANES_3(uint32_t, name##_u32,   32, false, WEFT_IN_LANE(rule)) \
  WEFT_LANES_3(uint32_t, name##_s16x2, 16, true,  WEFT_IN_LANE(rule)) \
  WEFT_LANES_3(uint32_t, name##_u16x2, 16, false, WEFT_IN_LANE(rule)) \
  WEFT_DPX_RELU(3, name, rule)

WEFT_DPX_RELU(2, vimax, weft_max(x, y))
WEFT_DPX_RELU(2, vimin, weft_min(x, y))
WEFT_DPX(vimax3,   weft_max(weft_max(x, y), z))
WEFT_DPX(vimin3,   weft_min(weft_min(x, y), z))
WEFT_DPX(viaddmax, weft_max(WEFT_WRAPPED(x + y), z))
WEFT_DPX(viaddmin, weft_min(WEFT_WRAPPED(x + y), z))

/* These also report, for each lane, whether `a` was chosen. If the two are equal, `a` is chosen. */
#define WEFT_DPX_WHICH_32(type, name, sign, holds)                                   \
  WEFT_LANES(type, name, (type a, type b, bool *chose_a), (a, b, chose_a), 32, sign, \
             b, 0, WEFT_IN_LANE((*chose_a = (holds)) ? x : y))
#define WEFT_DPX_WHICH_16(name, sign, holds)                                                     \
  WEFT_LANES(uint32_t, name, (uint32_t a, uint32_t b, bool *high, bool *low), (a, b, high, low), \
             16, sign, b, 0, WEFT_IN_LANE((*(k ? high : low) = (holds)) ? x : y))
#define WEFT_DPX_WHICH(name, holds)                     \
  WEFT_DPX_WHICH_32(int32_t,  name##_s32, true,  holds) \
  WEFT_DPX_WHICH_32(uint32_t, name##_u32, false, holds) \
  WEFT_DPX_WHICH_16(name##_s16x2, true,  holds)         \
  WEFT_DPX_WHICH_16(name##_u16x2, false, holds)

WEFT_DPX_WHICH(vibmax, x >= y)
WEFT_DPX_WHICH(vibmin, x <= y)
/* clang-format on */

/* The dot product, modulo 2^32, of the lanes of a and the bytes of b from `first_byte` on. */
WEFT_FN uint32_t weft_lane_dot(uint32_t a, uint32_t b, int bits, bool is_signed, int first_byte) {
  int64_t sum = 0;
  for (int k = 0; k < 32 / bits; k++) {
    sum += weft_lane_of(a, bits, is_signed, k) * weft_lane_of(b, 8, is_signed, first_byte + k);
  }
  return (uint32_t)sum;
}

#ifdef __CUDA_ARCH__
#define WEFT_DOT_OF(type, suffix, sign, name, bits, first_byte) \
  WEFT_FN type weft_##name##_##suffix(type a, type b, type c) { return __##name(a, b, c); }
#else
#define WEFT_DOT_OF(type, suffix, sign, name, bits, first_byte)                                   \
  WEFT_FN type weft_##name##_##suffix(type a, type b, type c) {                                   \
    return (type)((uint32_t)c + weft_lane_dot((uint32_t)a, (uint32_t)b, bits, sign, first_byte)); \
  }
#endif
#define WEFT_DOT(...) \
  WEFT_DOT_OF(int32_t, s32, true, __VA_ARGS__) WEFT_DOT_OF(uint32_t, u32, false, __VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_DOT(dp4a, 8, 0)
WEFT_DOT(dp2a_lo, 16, 0)
WEFT_DOT(dp2a_hi, 16, 2)
/** @endcond */

#endif
