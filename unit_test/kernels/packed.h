#include <weft/kernel.h>

/* Each list gives X a name, and what its lanes must be in terms of the unsigned lanes u, v and w,
   and the same bits as the signed s, t and r. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are macros */
/* clang-format off */
#define VIDEO_1(X) \
  X(vabs, llabs(s)) X(vabsss, s == low ? high : llabs(s)) X(vneg, -s) X(vnegss, s == low ? high : -s)
#define RELATIONS(X, name, yes)                                                            \
  X(name##eq, yes * (u == v)) X(name##ne, yes * (u != v))                                  \
  X(name##ges, yes * (s >= t)) X(name##geu, yes * (u >= v)) X(name##gts, yes * (s > t))    \
  X(name##gtu, yes * (u > v)) X(name##les, yes * (s <= t)) X(name##leu, yes * (u <= v))    \
  X(name##lts, yes * (s < t)) X(name##ltu, yes * (u < v))
#define VIDEO_2(X)                                                                          \
  X(vadd, u + v) X(vaddss, larger(low, smaller(s + t, high))) X(vaddus, smaller(u + v, ones)) \
  X(vsub, u - v) X(vsubss, larger(low, smaller(s - t, high))) X(vsubus, larger(u - v, 0))   \
  X(vavgs, llround(0.5 * (double)(s + t))) X(vavgu, llround(0.5 * (double)(u + v)))         \
  X(vhaddu, (u + v) >> 1) X(vabsdiffs, llabs(s - t)) X(vabsdiffu, llabs(u - v))             \
  X(vmaxs, larger(s, t)) X(vmaxu, larger(u, v)) X(vmins, smaller(s, t)) X(vminu, smaller(u, v)) \
  RELATIONS(X, vcmp, ones) RELATIONS(X, vset, INT64_C(1))
#define VIDEO_SUMS(X) X(vsads, llabs(s - t)) X(vsadu, llabs(u - v))

#define DPX_RELU(X) X(vimax, larger(s, t)) X(vimin, smaller(s, t))
#define DPX_3(X)                                                       \
  X(vimax3, larger(larger(s, t), r), larger(larger(u, v), w))          \
  X(vimin3, smaller(smaller(s, t), r), smaller(smaller(u, v), w))      \
  X(viaddmax, larger(as_signed(s + t, ones), r), larger((u + v) & ones, w)) \
  X(viaddmin, smaller(as_signed(s + t, ones), r), smaller((u + v) & ones, w))
#define DPX_WHICH(X) X(vibmax, >=) X(vibmin, <=)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

enum { RESULTS = 82 + 36 + 8 /* what the last 8 of those chose */ + 6 };

typedef struct {
  const uint32_t *operands; /* three for each member */
  uint32_t *out;
} packing;

#define RUN_VIDEO_1(name, rule) *out++ = weft_##name##2(x), *out++ = weft_##name##4(x);
#define RUN_VIDEO_2(name, rule) *out++ = weft_##name##2(x, y), *out++ = weft_##name##4(x, y);
#define RUN_DPX_RELU(name, rule) \
  *out++ = (uint32_t)weft_##name##_s32_relu(p, q), *out++ = weft_##name##_s16x2_relu(x, y);
#define RUN_DPX_3(name, ...)                                                            \
  *out++ = (uint32_t)weft_##name##_s32(p, q, o), *out++ = weft_##name##_s16x2(x, y, z); \
  *out++ = weft_##name##_u32(x, y, z), *out++ = weft_##name##_u16x2(x, y, z);           \
  *out++ = (uint32_t)weft_##name##_s32_relu(p, q, o), *out++ = weft_##name##_s16x2_relu(x, y, z);
#define RUN_DPX_WHICH(name, relation)                                                       \
  *out++ = (uint32_t)weft_##name##_s32(p, q, &low),                                         \
  *out++ = weft_##name##_s16x2(x, y, &high, &half);                                         \
  *out++ = low, *out++ = (uint32_t)high << 16 | half;                                       \
  *out++ = weft_##name##_u32(x, y, &low), *out++ = weft_##name##_u16x2(x, y, &high, &half); \
  *out++ = low, *out++ = (uint32_t)high << 16 | half;
#define RUN_DOT(name) \
  *out++ = (uint32_t)weft_##name##_s32(p, q, o), *out++ = weft_##name##_u32(x, y, z);

/* As a team, so that no compiler spends its time vectorising it. */
WEFT_TEAM_OF(32, run_packed, packing, a, team) {
  const int64_t i = team.league_rank * team.size + team.rank;
  const uint32_t x = a->operands[3 * i], y = a->operands[3 * i + 1], z = a->operands[3 * i + 2];
  const int32_t p = (int32_t)x, q = (int32_t)y, o = (int32_t)z;
  uint32_t *out = a->out + i * RESULTS;
  bool low = false, high = false, half = false;
  /* clang-format off */
  VIDEO_1(RUN_VIDEO_1) VIDEO_2(RUN_VIDEO_2) VIDEO_SUMS(RUN_VIDEO_2)
  DPX_RELU(RUN_DPX_RELU) DPX_3(RUN_DPX_3) DPX_WHICH(RUN_DPX_WHICH)
  RUN_DOT(dp4a) RUN_DOT(dp2a_lo) RUN_DOT(dp2a_hi)
  /* clang-format on */
}
