/* Conversions between types, in kernels and in deep copies. */
#include "kernels/halves.h"

#include <fenv.h>
#include <float.h>

#include "support/formats.h"
#include "support/spaces.h"

enum { PATTERNS = 65536, AROUND = 4, EXTRA = 6, POINTS = PATTERNS * AROUND + EXTRA };

static float_format format_of(weft_dtype dtype) {
  return dtype == WEFT_F16 ? f16_format : bf16_format;
}

/* `data` converted on the space, by a kernel or a copy. The caller rounds upwards meanwhile. */
static void *converted(weft_space *space, bool by_kernel, weft_dtype to, weft_dtype from,
                       const void *data, int64_t count) {
  const int64_t bytes = count * (int64_t)weft_dtype_size(to);
  const weft_memory memory = weft_space_memory(space);
  const void *src = to_space(space, data, count * (int64_t)weft_dtype_size(from));
  void *dst = space_zeros(space, bytes);
  if (!testing_cuda()) fesetround(FE_UPWARD);
  const weft_status status =
      !by_kernel       ? weft_deep_copy(space, weft_vector(dst, to, memory, count),
                                        weft_vector(src, from, memory, count))
      : to == WEFT_F32 ? widen(space, weft_upto(count), (conversion){src, dst, to, from})
                       : narrow(space, weft_upto(count), (conversion){src, dst, from, to});
  fesetround(FE_TONEAREST);
  assert_ok(status);
  return from_space(space, dst, bytes);
}

SPACE_TEST(every_pattern_widens_exactly) {
  static uint16_t all[PATTERNS];
  for (int i = 0; i < PATTERNS; i++) all[i] = (uint16_t)i;
  for (weft_dtype type = WEFT_F16; type <= WEFT_BF16; type++) {
    const weft_dtype other = WEFT_F16 + WEFT_BF16 - type;
    const float *by_kernel = converted(space, true, WEFT_F32, type, all, PATTERNS);
    const float *by_copy = converted(space, false, WEFT_F32, type, all, PATTERNS);
    const double *doubles = converted(space, false, WEFT_F64, type, all, PATTERNS);
    const uint16_t *others = converted(space, false, other, type, all, PATTERNS);
    for (int i = 0; i < PATTERNS; i++) {
      const double x = value_of_bits(format_of(type), all[i]);
      assert_true(is_identical(x, by_kernel[i]) && is_identical(x, by_copy[i]) &&
                  is_identical(x, doubles[i]));
      assert_true(
          is_identical(round_to(format_of(other), x), value_of_bits(format_of(other), others[i])));
    }
  }
}

/* Each number, the tie above it, and the tie's two neighbours in the wide type. */
typedef struct {
  double doubles[POINTS];
  float floats[POINTS];
  uint16_t from_doubles[POINTS], from_floats[POINTS];
} boundaries;

static const boundaries *boundaries_of(weft_dtype type) {
  static boundaries both[2];
  boundaries *b = &both[type - WEFT_F16];
  const float_format format = format_of(type);
  if (b->doubles[1] != 0) return b;
  for (int i = 0; i < PATTERNS; i++) {
    const double x = value_of_bits(format, (uint16_t)i),
                 next = value_of_bits(format, (uint16_t)(i + 1));
    const double tie =
        isinf(next) ? x + (x - value_of_bits(format, (uint16_t)(i - 1))) / 2 : (x + next) / 2;
    const double doubles[AROUND] = {x, tie, nextafter(tie, 0), nextafter(tie, 2 * tie)};
    const float floats[AROUND] = {(float)x, (float)tie, nextafterf((float)tie, 0),
                                  nextafterf((float)tie, 2 * (float)tie)};
    memcpy(b->doubles + (ptrdiff_t)AROUND * i, doubles, sizeof doubles);
    memcpy(b->floats + (ptrdiff_t)AROUND * i, floats, sizeof floats);
  }
  const uint32_t low_nans[] = {0x7F800001, 0xFFFFFFFF};
  memcpy(b->doubles + POINTS - EXTRA,
         (double[]){DBL_MAX, -1e39, DBL_TRUE_MIN, -1e-300, 1e-46, -NAN}, sizeof(double[EXTRA]));
  memcpy(b->floats + POINTS - EXTRA, (float[]){FLT_MAX, -1e5F, FLT_TRUE_MIN, 0x1p-127F},
         sizeof(float[4]));
  memcpy(b->floats + POINTS - 2, low_nans, sizeof low_nans);
  for (int i = 0; i < POINTS; i++) {
    b->from_doubles[i] = bits_of_value(format, b->doubles[i]);
    b->from_floats[i] = bits_of_value(format, b->floats[i]);
  }
  return b;
}

static void assert_patterns(float_format format, const uint16_t *found, const uint16_t *expected) {
  for (int i = 0; i < POINTS; i++) {
    if (found[i] == expected[i]) continue;
    if (!isnan(value_of_bits(format, found[i])) || !isnan(value_of_bits(format, expected[i]))) {
      FAIL("point %d became %04x, not %04x", i, found[i], expected[i]);
    }
  }
}

SPACE_TEST(every_rounding_boundary_narrows_once_to_nearest_even) {
  for (weft_dtype type = WEFT_F16; type <= WEFT_BF16; type++) {
    const boundaries *b = boundaries_of(type);
    for (int by_kernel = 0; by_kernel <= 1; by_kernel++) {
      assert_patterns(format_of(type),
                      converted(space, by_kernel, type, WEFT_F32, b->floats, POINTS),
                      b->from_floats);
      assert_patterns(format_of(type),
                      converted(space, by_kernel, type, WEFT_F64, b->doubles, POINTS),
                      b->from_doubles);
    }
  }
}

TEST(the_least_numbers_survive) {
  assert_int_equal(weft_f16_from_f32(0x1p-25F).bits, 0x0000);
  assert_int_equal(weft_f16_from_f32(nextafterf(0x1p-25F, 1)).bits, 0x0001);
  assert_int_equal(weft_bf16_from_f32(0x1p-127F).bits, 0x0040);
  assert_int_equal(weft_f16_from_f64(65519.99).bits, 0x7BFF);
}

SPACE_TEST(a_copy_converts_integers_and_complex_numbers) {
  const int64_t past_a_tie = (INT64_C(1) << 60) + (INT64_C(1) << 36) + 1,
                wide[] = {past_a_tie, -past_a_tie, INT64_MIN};
  assert_memory_equal(converted(space, false, WEFT_F32, WEFT_I64, wide, 3),
                      ((float[]){0x1.000002p60F, -0x1.000002p60F, -0x1p63F}), 12);
  assert_memory_equal(converted(space, false, WEFT_F64, WEFT_U64, wide + 2, 1),
                      ((double[]){0x1p63}), 8);
  const int8_t bytes[] = {-128, 127};
  assert_memory_equal(converted(space, false, WEFT_I32, WEFT_I8, bytes, 2),
                      ((int32_t[]){-128, 127}), 8);
  assert_memory_equal(converted(space, false, WEFT_I16, WEFT_U8, bytes, 2), ((int16_t[]){128, 127}),
                      4);
  assert_memory_equal(converted(space, false, WEFT_CF32, WEFT_I8, bytes, 2),
                      ((float[]){-128, 0, 127, 0}), 16);
  const double z[] = {0.1, -0.3, 1e-40, 2};
  assert_memory_equal(converted(space, false, WEFT_CF32, WEFT_CF64, z, 2),
                      ((float[]){0.1F, -0.3F, 1e-40F, 2}), 16);
  assert_memory_equal(converted(space, false, WEFT_CF64, WEFT_F64, z, 1), ((double[]){0.1, 0}), 16);
}

/* Through the space's memory and back, transposed and conjugated on the way in. */
SPACE_TEST(a_copy_converts_between_layouts_and_memories) {
  enum { ROWS = 5, COLUMNS = 37, COUNT = ROWS * COLUMNS };
  const double *x = random_doubles(2 * (int64_t)COUNT);
  void *room = space_zeros(space, BYTES(double, COUNT));
  double back[2 * COUNT] = {0};
  for (int parts = 1; parts <= 2; parts++) {
    const weft_dtype wide = parts == 1 ? WEFT_F64 : WEFT_CF64;
    const weft_view there = weft_matrix(room, parts == 1 ? WEFT_BF16 : WEFT_CF32,
                                        weft_space_memory(space), WEFT_COLUMN_MAJOR, ROWS, COLUMNS);
    assert_ok(weft_deep_copy(
        space, there, weft_conj(weft_matrix(x, wide, WEFT_HOST, WEFT_ROW_MAJOR, ROWS, COLUMNS))));
    assert_ok(weft_deep_copy(
        space, weft_matrix(back, wide, WEFT_HOST, WEFT_ROW_MAJOR, ROWS, COLUMNS), there));
    for (int i = 0; i < parts * COUNT; i++) {
      assert_true(back[i] ==
                  round_to(parts == 1 ? bf16_format : f32_format, i % parts ? -x[i] : x[i]));
    }
  }
}

SPACE_TEST(a_conversion_that_would_drop_something_is_refused) {
  const weft_dtype pairs[][2] = {{WEFT_F64, WEFT_CF32},
                                 {WEFT_I64, WEFT_F16},
                                 {WEFT_I8, WEFT_I16},
                                 {WEFT_U64, WEFT_I8},
                                 {WEFT_I32, WEFT_U32}};
  double x[4] = {0};
  for (int p = 0; p < COUNT_OF(pairs); p++) {
    assert_fails(weft_deep_copy(space, weft_vector(x, pairs[p][0], WEFT_HOST, 1),
                                weft_vector(x + 2, pairs[p][1], WEFT_HOST, 1)),
                 WEFT_ERROR_UNSUPPORTED, "cannot hold");
  }
  assert_refused(weft_deep_copy(space, weft_vector(x, WEFT_F32, WEFT_HOST, 1),
                                weft_vector(x, WEFT_I32, WEFT_HOST, 1)),
                 "dst overlaps src");
}

RUN_SPACE_TESTS(cmocka_unit_test(every_pattern_widens_exactly),
                cmocka_unit_test(every_rounding_boundary_narrows_once_to_nearest_even),
                cmocka_unit_test(the_least_numbers_survive),
                cmocka_unit_test(a_copy_converts_integers_and_complex_numbers),
                cmocka_unit_test(a_copy_converts_between_layouts_and_memories),
                cmocka_unit_test(a_conversion_that_would_drop_something_is_refused))
