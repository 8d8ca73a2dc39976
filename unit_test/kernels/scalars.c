#include "kernels/scalars.h"

#include "support/spaces.h"

/* long double holds every value exactly. With a float, the other operand becomes one too. */
static void check_mix(const double *out, long double x, long double y, bool rounds_to_float) {
  if (rounds_to_float) x = (float)x, y = (float)y;
  assert_true(out[0] == (double)(x < y ? x : y) && out[1] == (double)(x < y ? y : x));
}

#define CHECK_MIX(first, second)                 \
  check_mix(out, (first)x, (second)y,            \
            _Generic((first)0 + (second)0, float \
                     : true, default             \
                     : false)),                  \
      out += 2;

SPACE_TEST(min_and_max_compare_any_two_types_by_value) {
  const int64_t values[] = {0,         1,         -1,         200,       -200,
                            INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN};
  enum { COUNT = 100 };
  int64_t operands[COUNT][2];
  for (int i = 0; i < COUNT; i++) operands[i][0] = values[i / 10], operands[i][1] = values[i % 10];
  const int64_t bytes = BYTES(double, COUNT) * 2 * PAIRS;
  const mixing m = {to_space(space, operands, sizeof operands), space_zeros(space, bytes)};
  assert_ok(mix_types(space, weft_teams(COUNT / 2, 2, 0), m));
  const double *out = from_space(space, m.out, bytes);
  for (int i = 0; i < COUNT; i++) {
    const int64_t x = operands[i][0], y = operands[i][1];
    EACH_PAIR(CHECK_MIX)
  }
}

SPACE_TEST(min_max_and_clamp_in_special_cases) {
  const mixing m = {NULL, space_zeros(space, BYTES(double, SPECIAL_CASES))};
  assert_ok(special_cases(space, weft_upto(1), m));
  const double *out = from_space(space, m.out, BYTES(double, SPECIAL_CASES));
  const double expected[] = {-1, 200, 0, 7, 2.5, 1, 1};
  assert_memory_equal(out, expected, sizeof expected);
  assert_true(isnan(out[7]) && isnan(out[8]) && isnan(out[9]));
  assert_true(out[10] == -INFINITY && out[11] == INFINITY);
  assert_true(weft_min(0.1L, 1) == 0.1L);
}

SPACE_TEST(no_atomic_update_is_lost) {
  enum { COUNT = 4000 };
  const int64_t last = COUNT - 1, sum = COUNT * last / 2;
  const tally a = {space_zeros(space, sizeof(totals)), space_zeros(space, BYTES(int, COUNT))};
  assert_ok(update_atomically(space, weft_upto(COUNT), a));
  assert_ok(count_in_scratch(space, weft_teams(10, 50, 4), a));
  const totals *t = from_space(space, a.t, sizeof(totals));
  const int *seen = from_space(space, a.seen, BYTES(int, COUNT));
  for (int i = 0; i < COUNT; i++) assert_int_equal(seen[i], 1);
  assert_true(t->count == COUNT && t->least == -last && t->most == last + 0x7FFFFFF0);
  assert_true(t->wide_sum == -(sum << 32) && t->wide_least == -(last << 32));
  assert_true(t->wide_most == (uint64_t)last << 52);
  assert_true(t->sum == 0.5F * COUNT && t->tiny_sum == 0x1p-149F * COUNT);
  assert_true(isnan(t->poisoned) && t->low == (float)-last);
  assert_true(t->wide_real_sum == (double)sum && t->high == (double)last);
  assert_true(t->number.re == COUNT && t->number.im == -2 * COUNT);
  assert_true(t->winners == 1 && t->claimed > 0 && t->swapped == 3 * COUNT);
  assert_int_equal(t->tickets, 1000);
}

RUN_SPACE_TESTS(cmocka_unit_test(min_and_max_compare_any_two_types_by_value),
                cmocka_unit_test(min_max_and_clamp_in_special_cases),
                cmocka_unit_test(no_atomic_update_is_lost))
