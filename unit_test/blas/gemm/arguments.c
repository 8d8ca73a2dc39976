/* What weft_gemm refuses, and the near misses that it must accept. */
#include "support/oracle.h"

enum { SIDE = 12 };
static double array[SIDE * SIDE], original[SIDE * SIDE];
static weft_space *space;
static weft_view whole, a, b, c;

static weft_view block(int64_t row, int64_t column, int64_t rows, int64_t columns) {
  return weft_slice(weft_slice(whole, 0, row, row + rows, 1), 1, column, column + columns, 1);
}

static int set_up(void **state) {
  (void)state;
  for (int i = 0; i < SIDE * SIDE; i++) array[i] = original[i] = (double)random_between(-4, 4);
  whole = weft_matrix(array, WEFT_F64, WEFT_HOST, WEFT_COLUMN_MAJOR, SIDE, SIDE);
  a = block(0, 0, 2, 3), b = block(0, 3, 3, 4), c = block(0, 8, 2, 4);
  space = open_space("host");
  return 0;
}

static int tear_down(void **state) {
  (void)state;
  weft_space_destroy(space);
  return 0;
}

/* By the plain call and by a plan, with nothing written. */
static void assert_gemm_fails(weft_status status, const char *text, weft_scalar alpha, weft_view x,
                              weft_view y, weft_view z) {
  assert_fails(weft_gemm(space, alpha, x, y, weft_real(0), z), status, text);
  assert_non_null(strstr(weft_last_error(), "weft_gemm: "));
  weft_gemm_plan *plan = NULL;
  weft_status planned = weft_gemm_plan_create(space, x, y, z, &plan);
  if (plan) planned = weft_gemm_plan_run(plan, alpha, x.data, y.data, weft_real(0), z.data);
  assert_fails(planned, status, text);
  weft_gemm_plan_destroy(plan);
  assert_memory_equal(array, original, sizeof array);
}

static void assert_views_refused(const char *text, weft_view x, weft_view y, weft_view z) {
  assert_gemm_fails(WEFT_ERROR_ARGUMENT, text, weft_real(1), x, y, z);
}

static void assert_multiplies(weft_scalar alpha, double value, weft_view x, weft_view y,
                              weft_view z) {
  number *expected = expected_product((number){value, 0}, x, y, (number){1, 0}, z);
  assert_ok(weft_gemm(space, alpha, x, y, weft_real(1), z));
  assert_values(z, expected, "an accepted call");
}

static weft_view as_type(weft_view v, weft_dtype dtype) {
  v.dtype = dtype;
  return v;
}

TEST(mismatched_shapes_are_refused) {
  assert_views_refused("a is 3 x 2, b is 3 x 4 and c is 2 x 4", weft_transpose(a), b, c);
  assert_views_refused("m x k, k x n and m x n", a, block(0, 3, 2, 4), c);
  assert_views_refused("m x k, k x n and m x n", a, b, block(0, 8, 2, 3));
  assert_views_refused("each batch extent", weft_broadcast(a, 3, LIST(5, 2, 3)), b, c);
  assert_views_refused("each batch extent", a, weft_broadcast(b, 3, LIST(3, 3, 4)),
                       weft_reshape(block(0, 8, 4, 4), 3, LIST(2, 2, 4)));
  assert_views_refused("b has rank 1", a, weft_select(b, 1, 0), c);
}

TEST(mismatched_and_unsupported_types_are_refused) {
  assert_views_refused("a is f64, b is f32 and c is f64", a, as_type(b, WEFT_F32), c);
  assert_gemm_fails(WEFT_ERROR_UNSUPPORTED, "a is i64, b is i64 and c is i64; give", weft_real(1),
                    as_type(a, WEFT_I64), as_type(b, WEFT_I64), as_type(c, WEFT_I64));
  assert_views_refused("c is an invalid view: its dtype is 0", a, b, (weft_view){0});
}

TEST(null_and_unreachable_data_are_refused) {
  weft_view v = a;
  v.data = NULL;
  assert_views_refused("a has NULL data", v, b, c);
  v = b, v.data = NULL;
  assert_views_refused("b has NULL data", a, v, c);
  v = c, v.data = NULL;
  assert_views_refused("c has NULL data", a, b, v);
  v = b, v.memory = WEFT_DEVICE;
  assert_views_refused("b is in WEFT_DEVICE memory", a, v, c);
  assert_refused(weft_gemm(NULL, weft_real(1), a, b, weft_real(0), c), "space is NULL");
  v.memory = WEFT_PINNED;
  assert_multiplies(weft_real(1), 1, a, v, c);
}

TEST(sizes_that_overflow_are_refused) {
  const int64_t wild[] = {INT64_MAX, INT64_MIN, INT64_C(1) << 60, -(INT64_C(1) << 58)};
  for (int i = 0; i < COUNT_OF(wild); i++) {
    weft_view v = c;
    v.strides[1] = wild[i];
    assert_views_refused("c is an invalid view: its extents and strides overflow", a, b, v);
  }
  const int64_t huge = INT64_C(1) << 40;
  assert_views_refused("overflow", weft_broadcast(a, 4, LIST(huge, huge, 2, 3)), b, c);
}

TEST(the_stride_of_an_extent_of_one_may_be_anything) {
  weft_view row = block(0, 0, 1, 3), result = block(0, 8, 1, 4);
  row.strides[0] = INT64_MIN, result.strides[0] = INT64_MAX;
  number *expected =
      expected_product((number){1, 0}, block(0, 0, 1, 3), b, (number){0, 0}, block(0, 8, 1, 4));
  assert_ok(weft_gemm(space, weft_real(1), row, b, weft_real(0), result));
  assert_values(block(0, 8, 1, 4), expected, "one row");
}

TEST(an_output_that_overlaps_is_refused) {
  const weft_view square = block(0, 0, 4, 4), other = block(6, 6, 4, 4);
  assert_views_refused("c overlaps a", square, other, square);
  assert_views_refused("c overlaps b", other, square, block(2, 2, 4, 4));
  assert_views_refused("c overlaps itself", a, b, weft_broadcast(block(0, 8, 1, 4), 2, LIST(2, 4)));
  assert_views_refused("c overlaps itself", a, b,
                       weft_view_wrap(c.data, WEFT_F64, WEFT_HOST, 2, LIST(2, 4), LIST(1, 1)));
  assert_views_refused("c overlaps itself", a, b, weft_broadcast(c, 3, LIST(2, 2, 4)));
}

TEST(disjoint_parts_of_one_array_are_accepted) {
  /* The trailing update of an LU factorisation. */
  assert_multiplies(weft_real(-1), -1, block(3, 0, 9, 3), block(0, 3, 3, 9), block(3, 3, 9, 9));
  /* Three interleaved fields. */
  weft_view field[3];
  for (int f = 0; f < 3; f++) field[f] = weft_slice(block(0, 0, SIDE, 4), 0, f, SIDE, 3);
  assert_multiplies(weft_real(1), 1, field[0], field[1], field[2]);
}

TEST(bad_scalars_are_refused) {
  const weft_status bad = WEFT_ERROR_ARGUMENT;
  assert_gemm_fails(bad, "alpha is complex", weft_complex(1, 2), a, b, c);
  assert_gemm_fails(bad, "alpha holds 1e+300, which overflows f32", weft_real(1e300),
                    as_type(a, WEFT_F32), as_type(b, WEFT_F32), as_type(c, WEFT_F32));
  assert_gemm_fails(bad, "alpha holds 1e+300, which overflows f32",
                    weft_scalar_at(weft_vector(&(double){1e300}, WEFT_F64, WEFT_HOST, 1)),
                    as_type(a, WEFT_F32), as_type(b, WEFT_F32), as_type(c, WEFT_F32));
  assert_gemm_fails(bad, "c overlaps alpha", weft_scalar_at(block(1, 9, 1, 1)), a, b, c);
  assert_gemm_fails(bad, "exactly one element", weft_scalar_at(a), a, b, c);
  assert_gemm_fails(bad, "a view of i64", weft_scalar_at(as_type(block(0, 0, 1, 1), WEFT_I64)), a,
                    b, c);
  assert_gemm_fails(bad, "NULL data", weft_scalar_at(weft_vector(NULL, WEFT_F64, WEFT_HOST, 1)), a,
                    b, c);
  assert_gemm_fails(bad, "alpha is in WEFT_DEVICE memory",
                    weft_scalar_at(weft_vector(array, WEFT_F64, WEFT_DEVICE, 1)), a, b, c);
  assert_gemm_fails(bad,
                    "alpha is an invalid view: weft_slice from 1 to 9 does not fit an extent of 2",
                    weft_scalar_at(weft_slice(a, 0, 1, 9, 1)), a, b, c);
}

TEST(a_scalar_at_a_view_is_read_by_the_call) {
  float value = 7;
  const weft_scalar alpha =
      weft_scalar_at(weft_view_wrap(&value, WEFT_F32, WEFT_HOST, 0, NULL, NULL));
  value = -3;
  assert_multiplies(alpha, value, a, b, c);

  double one[2] = {1, 0}, factor[2] = {2, 5}, result[2] = {0, 0};
  const weft_view x = weft_matrix(one, WEFT_CF64, WEFT_HOST, WEFT_ROW_MAJOR, 1, 1);
  assert_ok(
      weft_gemm(space, weft_scalar_at(weft_conj(weft_vector(factor, WEFT_CF64, WEFT_HOST, 1))), x,
                x, weft_real(0), weft_matrix(result, WEFT_CF64, WEFT_HOST, WEFT_ROW_MAJOR, 1, 1)));
  assert_true(result[0] == 2 && result[1] == -5);
}

#define WITH_ARRAY(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
RUN_TESTS(WITH_ARRAY(mismatched_shapes_are_refused),
          WITH_ARRAY(mismatched_and_unsupported_types_are_refused),
          WITH_ARRAY(null_and_unreachable_data_are_refused),
          WITH_ARRAY(sizes_that_overflow_are_refused),
          WITH_ARRAY(the_stride_of_an_extent_of_one_may_be_anything),
          WITH_ARRAY(an_output_that_overlaps_is_refused),
          WITH_ARRAY(disjoint_parts_of_one_array_are_accepted), WITH_ARRAY(bad_scalars_are_refused),
          WITH_ARRAY(a_scalar_at_a_view_is_read_by_the_call))
