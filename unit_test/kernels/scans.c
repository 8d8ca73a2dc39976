#include "kernels/scans.h"

#include "support/order.h"
#include "support/spaces.h"

SPACE_TEST(scans_follow_the_fixed_order) {
  const int64_t counts[] = {0, 1, 2, 31, 32, 33, 1000, 4096, 4097, 8192, 40001};
  for (int c = 0; c < COUNT_OF(counts); c++) {
    const int64_t count = counts[c], bytes = BYTES(double, count);
    const double *x = random_doubles(count);
    double *inclusive = host_zeros(bytes), *exclusive = host_zeros(bytes), total = NAN;
    const double expected = chunked_scan(x, count, inclusive, exclusive);
    reals r = {to_space(space, x, bytes), space_zeros(space, bytes), INT64_C(3) << 31};
    const weft_range range = weft_between(r.first, r.first + count);
    assert_ok(sums_through(space, range, r, &total));
    assert_memory_equal(from_space(space, r.out, bytes), inclusive, (size_t)bytes);
    assert_same_bits(total, expected);

    r.out = (double *)r.x; /* in place */
    assert_ok(sums_before(space, range, r, NULL));
    assert_memory_equal(from_space(space, r.out, bytes), exclusive, (size_t)bytes);
    release_memory(space);
  }
}

SPACE_TEST(a_running_maximum_keeps_a_nan_and_its_total_goes_to_a_view) {
  const double x[] = {-3, -5, 2, NAN, 9};
  const reals r = {to_space(space, x, sizeof x), space_zeros(space, BYTES(double, 6)), 0};
  const weft_view last = weft_vector(r.out + 5, WEFT_F64, weft_space_memory(space), 1);
  assert_ok(record_highs_into(space, weft_upto(5), r, last));
  const double *out = from_space(space, r.out, BYTES(double, 6));
  assert_true(out[0] == -3 && out[1] == -3 && out[2] == 2 && isnan(out[3]) && isnan(out[4]) &&
              isnan(out[5]));
}

SPACE_TEST(a_total_may_be_left_out_but_not_read_only) {
  const double x[] = {1, 2, 3};
  const reals r = {to_space(space, x, sizeof x), space_zeros(space, BYTES(double, 4)), 0};
  const weft_view last = weft_vector(r.out + 3, WEFT_F64, weft_space_memory(space), 1);
  assert_refused(sums_through_into(space, weft_upto(3), r, weft_read_only(last)),
                 "result is from weft_read_only");
  assert_ok(sums_through_into(space, weft_upto(3), r, weft_none()));
  assert_memory_equal(from_space(space, r.out, BYTES(double, 4)), ((double[]){1, 3, 6, 0}),
                      4 * sizeof(double));
}

static void check_recurrence(weft_space *space, int64_t count, int64_t every) {
  const int64_t bytes = BYTES(uint32_t, (count + every - 1) / every);
  const recurrence r = {space_zeros(space, bytes), every};
  affine total = {0, 0};
  assert_ok(run_recurrence(space, weft_upto(count), r, &total));
  const uint32_t *samples = from_space(space, r.samples, bytes);
  uint32_t x = 0;
  for (int64_t i = 0; i < count; i++) {
    if (i % every == 0) assert_int_equal(samples[i / every], x);
    x = step_at(&r, i).scale * x + step_at(&r, i).shift;
  }
  assert_int_equal(total.shift, x);
}

SPACE_TEST(a_join_need_not_be_commutative) { check_recurrence(space, 30011, 1); }

/* The levels are the same code on every space, and a simulated GPU would take minutes over this. */
TEST(a_scan_of_three_levels) {
  if (testing_cuda() && getenv("TEST_IS_SLOW")) skip();
  weft_space *space = open_space("%s,num_threads=3", testing_cuda() ? "cuda" : "host");
  check_recurrence(space, INT64_C(4096) * 4099 + 5, 1021);
  release_memory(space);
  weft_space_destroy(space);
}

RUN_SPACE_TESTS(cmocka_unit_test(scans_follow_the_fixed_order),
                cmocka_unit_test(a_running_maximum_keeps_a_nan_and_its_total_goes_to_a_view),
                cmocka_unit_test(a_total_may_be_left_out_but_not_read_only),
                cmocka_unit_test(a_join_need_not_be_commutative),
                cmocka_unit_test(a_scan_of_three_levels))
