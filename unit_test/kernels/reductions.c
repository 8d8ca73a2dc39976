#include "kernels/reductions.h"

#include "support/order.h"
#include "support/spaces.h"

static elements place(weft_space *space, const void *x, int64_t bytes) {
  return (elements){to_space(space, x, bytes), 0};
}

SPACE_TEST(a_sum_follows_the_fixed_tree) {
  const int64_t counts[] = {0, 1, 2, 31, 32, 33, 100, 4095, 4096, 4097, 8192, 12289, 140001};
  const double *x = random_doubles(140001);
  elements e = place(space, x, BYTES(double, 140001));
  for (int c = 0; c < COUNT_OF(counts); c++) {
    e.first = c % 2 ? -77 : INT64_C(1) << 35;
    double sum = NAN;
    const double expected = tree_sum(x, counts[c]);
    assert_ok(sum_of_double(space, weft_between(e.first, e.first + counts[c]), e, &sum));
    assert_same_bits(sum, expected);
  }
}

SPACE_TEST(a_sum_of_three_levels_follows_the_fixed_tree) {
  enum { CHUNKS = 4096 + 35, COUNT = CHUNKS * 4096 - 11 };
  static double chunk[4096], sums[CHUNKS], expected;
  for (int64_t i = 0; expected == 0 && i < COUNT; i++) {
    chunk[i % 4096] = made_up(i);
    if (i % 4096 == 4095 || i == COUNT - 1) sums[i / 4096] = tree_sum(chunk, i % 4096 + 1);
  }
  expected = tree_sum(sums, CHUNKS);
  double sum = NAN;
  assert_ok(sum_made_up(space, weft_upto(COUNT), (elements){NULL, 0}, &sum));
  assert_same_bits(sum, expected);
}

SPACE_TEST(integers_reduce_exactly_and_wrap) {
  enum { COUNT = 9001 };
  int16_t x[COUNT];
  uint32_t sum = 0, product = 1;
  int low = 0, high = 0;
  for (int i = 0; i < COUNT; i++) {
    x[i] = (int16_t)(random_between(-300, 300) | 1); /* with many equals */
    sum += (uint32_t)x[i];
    product *= (uint32_t)x[i];
    if (x[i] < x[low]) low = i;
    if (x[i] > x[high]) high = i;
  }
  const elements e = place(space, x, sizeof x);
  const weft_range all = weft_upto(COUNT);
  int16_t result = 0;
  assert_ok(sum_of_int16_t(space, all, e, &result));
  assert_int_equal(result, (int16_t)sum);
  assert_ok(product_of_int16_t(space, all, e, &result));
  assert_int_equal(result, (int16_t)product);
  assert_ok(min_of_int16_t(space, all, e, &result));
  assert_int_equal(result, x[low]);
  assert_ok(max_of_int16_t(space, all, e, &result));
  assert_int_equal(result, x[high]);
  WEFT_VALUE(WEFT_MINMAX_OF(int16_t)) bounds;
  assert_ok(minmax_of_int16_t(space, all, e, &bounds));
  assert_true(bounds.min == x[low] && bounds.max == x[high]);
  WEFT_VALUE(WEFT_MINLOC_OF(int16_t)) at;
  assert_ok(minloc_of_int16_t(space, all, e, &at));
  assert_true(at.value == x[low] && at.index == low);
  assert_ok(maxloc_of_int16_t(space, all, e, &at));
  assert_true(at.value == x[high] && at.index == high);
}

#define CHECK_INTEGER_REDUCERS(type, least, most)                                \
  assert_true(weft_identity(WEFT_MIN_OF(type)) == (most));                       \
  assert_true(weft_identity(WEFT_MAX_OF(type)) == (least));                      \
  assert_true(weft_join(WEFT_MIN_OF(type), most, least) == (least));             \
  assert_true(weft_join(WEFT_SUM_OF(type), most, 1) == (least));                 \
  assert_true(weft_join(WEFT_PRODUCT_OF(type), most, most) == 1);                \
  assert_true(weft_identity(WEFT_BIT_AND_OF(type)) == (type)((least) | (most))); \
  assert_true(weft_join(WEFT_ALL_OF(type), 2, 4) == 1)

TEST(every_integer_type_has_its_limits) {
  CHECK_INTEGER_REDUCERS(int8_t, INT8_MIN, INT8_MAX);
  CHECK_INTEGER_REDUCERS(uint8_t, 0, UINT8_MAX);
  CHECK_INTEGER_REDUCERS(int16_t, INT16_MIN, INT16_MAX);
  CHECK_INTEGER_REDUCERS(uint16_t, 0, UINT16_MAX);
  CHECK_INTEGER_REDUCERS(int32_t, INT32_MIN, INT32_MAX);
  CHECK_INTEGER_REDUCERS(uint32_t, 0, UINT32_MAX);
  CHECK_INTEGER_REDUCERS(int64_t, INT64_MIN, INT64_MAX);
  CHECK_INTEGER_REDUCERS(uint64_t, 0, UINT64_MAX);
}

SPACE_TEST(logical_and_bitwise_reductions) {
  enum { COUNT = 5000 };
  static int flags[COUNT];
  static uint64_t words[COUNT];
  static uint8_t bytes[COUNT];
  for (int i = 0; i < COUNT; i++) {
    flags[i] = i == COUNT - 1 ? 0 : 2 << i % 3;
    words[i] = ~(UINT64_C(1) << (i % 1000 == 0 ? 40 + i / 1000 : 3));
    bytes[i] = i == 4999 ? 0x80 : 0x01;
  }
  const elements e = place(space, flags, sizeof flags);
  int truth[4] = {0};
  assert_ok(all_of(space, weft_upto(COUNT - 1), e, &truth[0]));
  assert_ok(all_of(space, weft_upto(COUNT), e, &truth[1]));
  assert_ok(any_of(space, weft_upto(COUNT), e, &truth[2]));
  assert_ok(any_of(space, weft_between(COUNT - 1, COUNT), e, &truth[3]));
  assert_memory_equal(truth, ((int[]){1, 0, 1, 0}), sizeof truth);
  uint64_t word = 0;
  assert_ok(and_of(space, weft_upto(COUNT), place(space, words, sizeof words), &word));
  assert_true(word == ~(UINT64_C(0x1F) << 40 | 8));
  uint8_t byte = 0;
  assert_ok(or_of(space, weft_upto(COUNT), place(space, bytes, sizeof bytes), &byte));
  assert_int_equal(byte, 0x81);
}

SPACE_TEST(a_nan_anywhere_is_the_minimum_and_the_maximum) {
  for (int at = 0; at < 65; at++) {
    double x[66], low = 0, high = 0;
    float narrow[65], narrow_low = 0;
    for (int i = 0; i < 65; i++) x[i] = narrow[i] = i == at ? NAN : 1;
    x[65] = NAN;
    const elements e = place(space, x, sizeof x);
    WEFT_VALUE(WEFT_MINMAX_OF(double)) bounds;
    WEFT_VALUE(WEFT_MINLOC_OF(double)) least, most;
    assert_ok(min_of_double(space, weft_upto(65), e, &low));
    assert_ok(max_of_double(space, weft_upto(65), e, &high));
    assert_ok(min_of_float(space, weft_upto(65), place(space, narrow, sizeof narrow), &narrow_low));
    assert_ok(minmax_of_double(space, weft_upto(65), e, &bounds));
    assert_ok(minloc_of_double(space, weft_upto(66), e, &least));
    assert_ok(maxloc_of_double(space, weft_upto(66), e, &most));
    assert_true(isnan(low) && isnan(high) && isnan(narrow_low) && isnan(bounds.min) &&
                isnan(bounds.max));
    assert_true(isnan(least.value) && least.index == at && isnan(most.value) && most.index == at);
    release_memory(space);
  }
}

SPACE_TEST(extremes_start_from_the_infinities) {
  const double x[] = {INFINITY, INFINITY, 5, 0.0, -0.0, 0.0};
  const elements e = place(space, x, sizeof x);
  double value = 0;
  WEFT_VALUE(WEFT_MINLOC_OF(double)) at;
  assert_ok(min_of_double(space, weft_upto(2), e, &value));
  assert_true(value == INFINITY);
  assert_ok(max_of_double(space, weft_upto(0), e, &value));
  assert_true(value == -INFINITY);
  assert_ok(minloc_of_double(space, weft_upto(2), e, &at));
  assert_true(at.value == INFINITY && at.index == 0);
  assert_ok(minloc_of_double(space, weft_upto(0), e, &at));
  assert_true(at.index == WEFT_NO_INDEX);
  assert_ok(minloc_of_double(space, weft_upto(6), e, &at));
  assert_int_equal(at.index, 3);
  assert_ok(min_of_double(space, weft_upto(6), e, &value));
  assert_true(value == 0 && signbit(value));
  assert_ok(max_of_double(space, weft_between(4, 6), e, &value));
  assert_true(value == 0 && !signbit(value));
  assert_ok(product_of_double(space, weft_between(2, 3), e, &value));
  assert_true(value == 5);
}

SPACE_TEST(complex_sums_and_products) {
  enum { COUNT = 4500 };
  const double *re = random_doubles(COUNT), *im = random_doubles(COUNT);
  static weft_cf64 z[COUNT];
  static weft_cf32 factors[COUNT];
  for (int i = 0; i < COUNT; i++) {
    z[i] = (weft_cf64){re[i], im[i]};
    factors[i] = i % 500 == 0 ? (weft_cf32){1, 1} : (weft_cf32){0, 1};
  }
  weft_cf64 sum;
  assert_ok(complex_sum(space, weft_upto(COUNT), place(space, z, sizeof z), &sum));
  assert_true(sum.re == tree_sum(re, COUNT) && sum.im == tree_sum(im, COUNT));
  weft_cf32 product; /* (1 + i)^9 i^4491 */
  assert_ok(
      complex_product(space, weft_upto(COUNT), place(space, factors, sizeof factors), &product));
  assert_true(product.re == 16 && product.im == -16);
}

SPACE_TEST(a_users_type_follows_the_same_tree) {
  enum { COUNT = 20003 };
  const double *x = random_doubles(COUNT);
  const elements e = place(space, x, BYTES(double, COUNT));
  const weft_view out = weft_vector(space_zeros(space, sizeof(histogram)), WEFT_U8,
                                    weft_space_memory(space), sizeof(histogram));
  assert_ok(bin_elements_into(space, weft_upto(COUNT), e, out));
  const histogram *h = from_space(space, out.data, sizeof(histogram));
  assert_memory_equal(h->counts, ((int32_t[]){4001, 4001, 4001, 4000, 4000}), sizeof h->counts);
  assert_true(h->sum == tree_sum(x, COUNT));
}

SPACE_TEST(a_result_goes_to_a_view_of_its_type) {
  const double x[] = {1, 2, 4};
  const elements e = place(space, x, sizeof x);
  const weft_range all = weft_upto(3);
  const weft_view in_place = weft_vector(e.x, WEFT_F64, weft_space_memory(space), 3);
  double sum = 0;
  assert_ok(sum_of_double_into(space, all, e, weft_select(in_place, 0, 1)));
  assert_ok(sum_of_double_into(space, all, e, weft_vector(&sum, WEFT_F64, WEFT_HOST, 1)));
  assert_true(sum == 12);

  assert_refused(sum_of_double(space, all, e, NULL), "sum_of_double: result is NULL");
  assert_refused(sum_of_double(space, weft_upto(-2), e, &sum), "a range");
  assert_refused(sum_of_double_into(space, all, e, in_place),
                 "result is 3 of f64; give one element of f64");
  assert_refused(sum_of_double_into(space, all, e, weft_vector(&sum, WEFT_I64, WEFT_HOST, 1)),
                 "one element of f64");
  assert_refused(minloc_of_double_into(space, all, e, in_place), "a dense vector of 16 bytes");
  assert_refused(minloc_of_double_into(space, all, e, weft_slice(in_place, 0, 0, 3, 2)),
                 "a dense vector");
  assert_true(sum == 12);
}

RUN_SPACE_TESTS(cmocka_unit_test(a_sum_follows_the_fixed_tree),
                cmocka_unit_test(a_sum_of_three_levels_follows_the_fixed_tree),
                cmocka_unit_test(integers_reduce_exactly_and_wrap),
                cmocka_unit_test(every_integer_type_has_its_limits),
                cmocka_unit_test(logical_and_bitwise_reductions),
                cmocka_unit_test(a_nan_anywhere_is_the_minimum_and_the_maximum),
                cmocka_unit_test(extremes_start_from_the_infinities),
                cmocka_unit_test(complex_sums_and_products),
                cmocka_unit_test(a_users_type_follows_the_same_tree),
                cmocka_unit_test(a_result_goes_to_a_view_of_its_type))
