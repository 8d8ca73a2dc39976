#include "kernels/packed.h"

#include "support/spaces.h"

static int64_t larger(int64_t x, int64_t y) { return x > y ? x : y; }
static int64_t smaller(int64_t x, int64_t y) { return x < y ? x : y; }
static int64_t as_signed(int64_t x, int64_t ones) {
  return (x & ones) > ones / 2 ? (x & ones) - ones - 1 : x & ones;
}

static void compare(const char *name, int bits, const uint32_t *in, uint32_t found,
                    int64_t expected) {
  if (found == (uint32_t)expected) return;
  FAIL("%s on %d-bit lanes of %08x, %08x, %08x is %08x, not %08x", name, bits, in[0], in[1], in[2],
       found, (uint32_t)expected);
}

/* Checks the next result against `start` plus `term` of each lane. */
#define CHECK(name, bits, start, term)                                          \
  {                                                                             \
    const int64_t ones = (INT64_C(1) << (bits)) - 1;                            \
    WEFT_UNUSED const int64_t high = ones / 2, low = -high - 1;                 \
    uint64_t expected = (start);                                                \
    for (int at = 0; at < 32; at += (bits)) {                                   \
      WEFT_UNUSED const int64_t u = in[0] >> at & ones, v = in[1] >> at & ones, \
                                w = in[2] >> at & ones, s = as_signed(u, ones), \
                                t = as_signed(v, ones), r = as_signed(w, ones); \
      expected += (uint64_t)(term);                                             \
    }                                                                           \
    compare(#name, bits, in, *out++, (int64_t)expected);                        \
  }
#define LANES(name, wide, rule) \
  CHECK(name, wide, 0, ((rule)&ones) << at) CHECK(name, (wide) / 2, 0, ((rule)&ones) << at)

/* NOLINTBEGIN(bugprone-macro-parentheses): one argument is an operator */
#define CHECK_VIDEO(name, rule) LANES(name, 16, rule)
#define CHECK_SUM(name, rule) CHECK(name, 16, 0, rule) CHECK(name, 8, 0, rule)
#define CHECK_RELU(name, rule) LANES(name, 32, larger(rule, 0))
#define CHECK_DPX_3(name, if_signed, if_unsigned) \
  LANES(name, 32, if_signed) LANES(name, 32, if_unsigned) CHECK_RELU(name, if_signed)
#define CHECK_WHICH(name, relation)     \
  LANES(name, 32, s relation t ? s : t) \
  LANES(name, 32, s relation t) LANES(name, 32, u relation v ? u : v) LANES(name, 32, u relation v)
#define BYTE(first) (in[1] >> ((first) + at / 2) & 0xFF)
/* NOLINTEND(bugprone-macro-parentheses) */

static void check_results(const uint32_t *in, const uint32_t *out) {
  const uint32_t *end = out + RESULTS;
  /* clang-format off */
  VIDEO_1(CHECK_VIDEO) VIDEO_2(CHECK_VIDEO) VIDEO_SUMS(CHECK_SUM)
  DPX_RELU(CHECK_RELU) DPX_3(CHECK_DPX_3) DPX_WHICH(CHECK_WHICH)
  CHECK(dp4a, 8, in[2], s * t)
  CHECK(dp4a, 8, in[2], u * v)
  CHECK(dp2a_lo, 16, in[2], s * as_signed(BYTE(0), 0xFF))
  CHECK(dp2a_lo, 16, in[2], u * BYTE(0))
  CHECK(dp2a_hi, 16, in[2], s * as_signed(BYTE(16), 0xFF))
  CHECK(dp2a_hi, 16, in[2], u * BYTE(16))
      /* clang-format on */
      assert_true(out == end);
}

static void run_and_check(weft_space *space, const uint32_t *operands, int64_t count) {
  const int64_t bytes = BYTES(uint32_t, count) * RESULTS;
  const packing p = {to_space(space, operands, BYTES(uint32_t, count) * 3),
                     space_zeros(space, bytes)};
  assert_ok(run_packed(space, weft_teams(count / 32, 32, 0), p));
  const uint32_t *out = from_space(space, p.out, bytes);
  for (int64_t i = 0; i < count; i++) check_results(operands + 3 * i, out + RESULTS * i);
}

/* Each lane runs through all 65,536 pairs, in an order of its own. */
TEST(every_pair_of_bytes_in_every_lane) {
  enum { COUNT = 65536 };
  const uint32_t multipliers[] = {1, 40503, 257, 65535};
  uint32_t(*operands)[3] = host_zeros(BYTES(uint32_t[3], COUNT));
  for (uint32_t i = 0; i < COUNT; i++) {
    for (int lane = 0; lane < 4; lane++) {
      const uint32_t pair = i * multipliers[lane] % COUNT;
      operands[i][0] |= (pair & 0xFF) << 8 * lane;
      operands[i][1] |= pair >> 8 << 8 * lane;
    }
    operands[i][2] = (uint32_t)random_between(0, UINT32_MAX);
  }
  weft_space *space = open_space("%s", testing_cuda() ? "cuda" : "host");
  run_and_check(space, operands[0], COUNT);
  release_memory(space);
  weft_space_destroy(space);
}

SPACE_TEST(the_edges_of_wider_lanes) {
  enum { COUNT = 4096 };
  const uint32_t edges[] = {0, 1, 2, 0x7FFE, 0x7FFF, 0x8000, 0x8001, 0xFFFF};
  static uint32_t operands[COUNT][3];
  for (int i = 0; i < COUNT; i++) {
    for (int o = 0; o < 3; o++)
      operands[i][o] = edges[i >> 3 * o & 7] << 16 | edges[random_between(0, 7)];
  }
  run_and_check(space, operands[0], COUNT);
}

TEST(known_values) {
  assert_int_equal(weft_vavgs4(0x01FF8003, 0x00008100), 0x01FF8002);
  assert_int_equal(weft_vsetgts4(0x7F800100, 0x807F0000), 0x01000100);
  assert_int_equal(weft_vabs2(0x8000FFFF), 0x80000001);
  assert_int_equal(weft_dp4a_s32(0x01FF0203, 0x05060708, 100), 100 + 5 - 6 + 14 + 24);
}

RUN_SPACE_TESTS(cmocka_unit_test(every_pair_of_bytes_in_every_lane),
                cmocka_unit_test(the_edges_of_wider_lanes), cmocka_unit_test(known_values))
