/* Small systems with known answers, on which other libraries have failed, and bad matrices. */
#include <float.h>
#include <math.h>

#include "support/steps.h"

#define VALUES(...) ((const double[]){__VA_ARGS__})
#define ON_EACH_SPACE(name)                          \
  static void name##_on(weft_space *space);          \
  TEST(name) { for_each_blas_space("", name##_on); } \
  static void name##_on(weft_space *space)

/* Row-major. The values may be NULL. */
static weft_view array_of(int slot, weft_dtype dtype, shape s, const double *values) {
  const weft_view v = make_operand(slot, dtype, s.rank, s.extents, &(layout){.speed = {0}});
  for (int64_t e = 0; values && e < element_count(v); e++) {
    if (dtype == WEFT_F64) ((double *)v.data)[e] = values[e];
    if (dtype == WEFT_I32) ((int32_t *)v.data)[e] = (int32_t)values[e];
  }
  return v;
}

static weft_view square(int slot, int64_t n, const double *values) {
  return array_of(slot, WEFT_F64, (shape){2, {n, n}}, values);
}
static weft_view list(int slot, int64_t n, const double *values) {
  return array_of(slot, WEFT_F64, (shape){1, {n}}, values);
}
static weft_view infos(int64_t count) {
  return array_of(SLOT_F, WEFT_I32, (shape){1, {count}}, NULL);
}

static void assert_near(weft_view v, const double *expected, double tolerance) {
  number *values = read_values(v);
  const int64_t count = element_count(v);
  for (int64_t e = 0; e < count; e++) {
    const double x = values[e].re;
    /* NOLINTNEXTLINE(*CallAndMessage): each caller gives a value for each element */
    if (isnan(expected[e]) ? !isnan(x) : x != expected[e] && !(fabs(x - expected[e]) <= tolerance))
      FAIL("element %d is %.17g, not %.17g", (int)e, x, expected[e]);
  }
  free(values);
}

static void assert_orthogonal(weft_view q) {
  const double *x = q.data;
  for (int e = 0; e < 9; e++) {
    const double dot =
        x[e / 3] * x[e % 3] + x[3 + e / 3] * x[3 + e % 3] + x[6 + e / 3] * x[6 + e % 3];
    assert_true(fabs(dot - (e % 4 == 0)) < 4 * DBL_EPSILON);
  }
}

ON_EACH_SPACE(a_zero_on_the_diagonal_and_a_subnormal_pivot_are_solved) {
  const double t = 0x1p-1030;
  const weft_view x = list(SLOT_C, 2, NULL),
                  pivots = array_of(SLOT_D, WEFT_I32, (shape){1, {2}}, NULL);
  assert_done(space, weft_solve(space, square(SLOT_A, 2, VALUES(0, 2, -3, 0)),
                                list(SLOT_B, 2, VALUES(1, -4)), x, weft_none()));
  assert_near(x, VALUES(4. / 3, 0.5), 0);
  const weft_view a = square(SLOT_A, 2, VALUES(2 * t, t, t, 2 * t)),
                  b = list(SLOT_B, 2, VALUES(3 * t, 3 * t));
  assert_done(space, weft_solve(space, a, b, x, weft_none()));
  assert_near(x, VALUES(1, 1), 0);
  assert_ok(weft_lu(space, a, pivots, weft_none()));
  assert_done(space, weft_lu_solve(space, WEFT_PLAIN, a, pivots, b, b, weft_none()));
  assert_near(b, VALUES(1, 1), 0);
}

ON_EACH_SPACE(scaling_neither_upsets_the_pivots_nor_lets_one_right_hand_side_spoil_another) {
  const weft_view x = square(SLOT_C, 2, NULL), none = weft_none();
  const double s = 0x1p600, t = 0x1p-1070;
  assert_done(space, weft_solve(space, square(SLOT_A, 2, VALUES(0x1p500, s, s, s)),
                                square(SLOT_B, 2, VALUES(s, 0x1p-1000, 2 * s, 0)), x, none));
  assert_near(x, VALUES(1, 0, 1, 0), 0);
  const weft_view ends = square(SLOT_B, 2, VALUES(1.5e308, 1e-300, 1.5e308, 1e-300));
  assert_done(space, weft_solve(space, square(SLOT_A, 2, VALUES(1, 1, -1, 1)), ends, x, none));
  assert_near(x, VALUES(0, 0, 1.5e308, 1e-300), 0);
  assert_done(space, weft_least_squares(
                         space, weft_slice(square(SLOT_A, 2, VALUES(1, 0, 1, 0)), 1, 0, 1, 1), ends,
                         weft_slice(x, 0, 0, 1, 1), none));
  assert_near(weft_select(weft_select(x, 0, 0), 0, 0), VALUES(1.5e308), 1e293);
  assert_near(weft_select(weft_select(x, 0, 0), 0, 1), VALUES(1e-300), 1e-315);
  const weft_view tiny = square(SLOT_A, 2, VALUES(3 * t, t, t, 3 * t));
  assert_ok(weft_cholesky(space, WEFT_LOWER, tiny, none));
  assert_done(space,
              weft_cholesky_solve(space, WEFT_LOWER, tiny,
                                  square(SLOT_B, 2, VALUES(5 * t, 1e-100, 2 * t, 0)), x, none));
  assert_near(weft_select(x, 1, 0), VALUES(1.625, 0.125), 4 * DBL_EPSILON);
}

ON_EACH_SPACE(a_separate_cholesky_factor_has_zeros_in_its_other_triangle) {
  const double *const two = VALUES(4, NAN, 2, 10, 9, NAN, 3, 1),
                      lower[] = {2, 0, 1, 3, NAN, 0, NAN, NAN};
  const weft_view a = array_of(SLOT_A, WEFT_F64, (shape){3, {2, 2, 2}}, two), info = infos(2),
                  out = array_of(SLOT_B, WEFT_F64, (shape){3, {2, 2, 2}}, two);
  assert_done(space, weft_cholesky_factor(space, WEFT_LOWER, a, out, info));
  assert_near(out, lower, 0), assert_near(a, two, 0), assert_near(info, VALUES(0, 2), 0);
  assert_done(space,
              weft_cholesky_factor(space, WEFT_UPPER, weft_transpose(a), weft_transpose(a), info));
  assert_near(a, lower, 0);
  assert_refused(weft_cholesky_factor(space, WEFT_LOWER, a, weft_slice(out, 1, 0, 1, 1), info),
                 "must be 2 x 2");
}

ON_EACH_SPACE(a_cutoff_decides_the_rank_of_least_squares) {
  const weft_view a = square(SLOT_A, 2, VALUES(4, 0, 0, 0x1p-70)),
                  b = list(SLOT_B, 2, VALUES(1, 1)), x = list(SLOT_C, 2, NULL), rank = infos(1);
  const double cutoffs[] = {0, 0x1p-73, 0x1p-72, -1, INFINITY}, ranks[] = {2, 2, 1, 1, 0};
  for (int i = 0; i < 5; i++) {
    assert_done(space, weft_least_squares_truncated(space, cutoffs[i], a, b, x, rank));
    assert_near(rank, &ranks[i], 0);
    assert_near(x, VALUES(ranks[i] > 0 ? 0.25 : 0, ranks[i] > 1 ? 0x1p70 : 0), 0);
  }
  assert_refused(weft_least_squares_truncated(space, NAN, a, b, x, rank), "cutoff is NaN");
}

ON_EACH_SPACE(rows_or_columns_from_both_ends_of_the_range_lose_nothing) {
  const double h = 0x1p1010, t = 0x1p-1010;
  const weft_view out = square(SLOT_B, 2, NULL), determinant = list(SLOT_C, 1, NULL),
                  none = weft_none();
  const weft_view a = square(SLOT_A, 2, VALUES(h, h, t, 2 * t));
  for (int turns = 0; turns < 2; turns++) {
    assert_ok(
        weft_determinant(space, turns ? weft_transpose(a) : a, determinant, none, none, none));
    assert_done(space, weft_inverse(space, turns ? weft_transpose(a) : a,
                                    turns ? weft_transpose(out) : out, none));
    assert_near(determinant, VALUES(1), 0), assert_near(out, VALUES(2 * t, -h, -t, h), 0);
  }
}

ON_EACH_SPACE(a_view_is_freed_though_its_wait_reports_a_bad_matrix) {
  weft_view zero;
  assert_ok(weft_view_allocate(space, "zero", WEFT_F32, weft_space_memory(space), WEFT_ROW_MAJOR, 2,
                               LIST(1, 1), &zero));
  const weft_status factored = weft_cholesky(space, WEFT_LOWER, zero, weft_none()),
                    freed = weft_view_free(space, zero);
  assert_int_equal(factored + freed, WEFT_ERROR_NUMERICAL);
  assert_null(weft_view_label(zero));
}

ON_EACH_SPACE(one_singular_matrix_spoils_only_itself_and_is_always_reported) {
  const double three[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1,
                          0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
  double expected[27];
  for (int e = 0; e < 27; e++) expected[e] = e / 9 == 1 ? NAN : three[e];
  const shape s = {3, {3, 3, 3}};
  const weft_view a = array_of(SLOT_A, WEFT_F64, s, three), info = infos(3);
  weft_view out = array_of(SLOT_B, WEFT_F64, s, NULL);
  assert_done(space, weft_inverse(space, a, out, info));
  assert_near(info, VALUES(0, 3, 0), 0), assert_near(out, expected, 0);

  out = array_of(SLOT_B, WEFT_F64, s, NULL);
  const weft_status at_once = weft_inverse(space, a, out, weft_none());
  assert_int_equal(at_once, testing_cuda() ? WEFT_OK : WEFT_ERROR_NUMERICAL);
  assert_fails(at_once ? at_once : weft_fence(space), WEFT_ERROR_NUMERICAL,
               "weft_inverse: matrix 1 of the batch");
  assert_ok(weft_fence(space));
  assert_near(out, expected, 0);
}

ON_EACH_SPACE(the_first_bad_matrix_of_the_first_bad_call_is_named) {
  const weft_view a = array_of(SLOT_A, WEFT_F64, (shape){4, {7, 50, 1, 1}}, NULL);
  fill_values(a, (number){1, 0});
  for (int e = 211; e < 350; e += 9) ((double *)a.data)[e] = -1;
  const weft_status first = weft_cholesky(space, WEFT_LOWER, a, weft_none());
  if (first == WEFT_OK)
    assert_ok(weft_inverse(space, weft_select(a, 0, 5), weft_select(a, 0, 6), weft_none()));
  assert_fails(first ? first : weft_fence(space), WEFT_ERROR_NUMERICAL,
               "weft_cholesky: matrix 211 ");
}

ON_EACH_SPACE(a_determinant_is_right_whenever_it_is_in_range) {
  const weft_view results = list(SLOT_B, 3, NULL), determinant = weft_select(results, 0, 0),
                  sign = weft_select(results, 0, 1), logarithm = weft_select(results, 0, 2);
  weft_view a =
      square(SLOT_A, 4, VALUES(1e200, 0, 0, 0, 0, 1e200, 0, 0, 0, 0, 1e-200, 0, 0, 0, 0, 1e-200));
  assert_done(space, weft_determinant(space, a, determinant, sign, logarithm, weft_none()));
  assert_near(results, VALUES(1, 1, 0), 4 * DBL_EPSILON);
  a = square(SLOT_A, 2, VALUES(0, 1e200, 1e200, 0));
  assert_done(space, weft_determinant(space, a, determinant, sign, logarithm, weft_none()));
  assert_near(results, VALUES(-INFINITY, -1, 921.03403719761827), 2e-13);
  a = square(SLOT_A, 2, VALUES(3, 7, 3, 7));
  assert_done(space, weft_determinant(space, a, determinant, sign, logarithm, weft_none()));
  assert_near(results, VALUES(0, 0, -INFINITY), 0);
}

ON_EACH_SPACE(cholesky_names_the_first_order_that_is_not_definite) {
  const weft_view a = array_of(SLOT_A, WEFT_F64, (shape){3, {2, 2, 2}},
                               VALUES(1, 1, 1, 1, NAN, NAN, NAN, NAN)),
                  info = infos(2);
  assert_done(space, weft_cholesky(space, WEFT_LOWER, a, info));
  assert_near(info, VALUES(2, 1), 0),
      assert_near(a, VALUES(NAN, 1, NAN, NAN, NAN, NAN, NAN, NAN), 0);
}

ON_EACH_SPACE(a_reflector_takes_a_column_whose_square_overflows) {
  const shape column = {2, {2, 1}};
  const weft_view q = array_of(SLOT_B, WEFT_F64, column, NULL), r = square(SLOT_C, 1, NULL);
  assert_done(space, weft_qr(space, array_of(SLOT_A, WEFT_F64, column, VALUES(1e308, 1e308)), q, r,
                             weft_none()));
  assert_near(r, VALUES(-1.4142135623730951e308), 2e292),
      assert_near(q, VALUES(-sqrt(0.5), -sqrt(0.5)), 4 * DBL_EPSILON);
}

ON_EACH_SPACE(repeated_and_zero_values_have_orthogonal_vectors) {
  const double b = -sqrt(3) / 4;
  const weft_view values = list(SLOT_B, 3, NULL), u = square(SLOT_C, 3, NULL),
                  vh = square(SLOT_D, 3, NULL), info = infos(1);
  assert_done(space, weft_eigh(space, WEFT_UPPER,
                               square(SLOT_A, 3, VALUES(1, 0, 0, 0, 1.75, b, 0, b, 1.25)), values,
                               u, weft_none()));
  assert_near(values, VALUES(1, 1, 2), 2 * DBL_EPSILON), assert_orthogonal(u);
  weft_view a = square(SLOT_A, 3,
                       VALUES(0, 0, 0, 0.0358442287931538747, 0.0381743062695684907, 0, 0, 0,
                              -0.0555555555555555733));
  assert_done(space, weft_svd(space, a, u, values, vh, weft_none()));
  assert_near(values, VALUES(0.055555555555555573, 0.05236493480315599, 0), 2e-17);
  assert_orthogonal(u), assert_orthogonal(vh);
  a = square(SLOT_A, 3, VALUES(1, 1, 1, 1, INFINITY, 1, 1, 1, 1));
  assert_done(space, weft_svd(space, a, u, values, vh, info));
  assert_near(info, VALUES(1), 0), assert_near(values, VALUES(NAN, NAN, NAN), 0);
}

ON_EACH_SPACE(the_corners_of_a_tridiagonal_matrix_are_not_read) {
  const double sides[][3] = {{4}, {6, 9}, {6, 12, 14}};
  for (int n = 1; n <= 3; n++) {
    const weft_view x = list(SLOT_D, n, sides[n - 1]);
    assert_done(space, weft_tridiagonal_solve(space, list(SLOT_A, n, VALUES(NAN, 1, 1)),
                                              list(SLOT_B, n, VALUES(4, 4, 4)),
                                              list(SLOT_C, n, VALUES(1, 1, NAN) + 3 - n), x, x,
                                              weft_none()));
    assert_near(x, VALUES(1, 2, 3), 2 * DBL_EPSILON);
  }
}

ON_EACH_SPACE(one_matrix_serves_a_batch_of_right_hand_sides) {
  const shape three = {2, {3, 2}};
  const weft_view a = square(SLOT_A, 2, VALUES(1, 2, 4, 2)),
                  b = array_of(SLOT_B, WEFT_F64, three, VALUES(5, 8, 3, 6, 0, 6)),
                  x = array_of(SLOT_C, WEFT_F64, three, NULL), info = infos(3);
  assert_done(space, weft_solve(space, weft_reshape(a, 3, LIST(1, 2, 2)), b, x, info));
  assert_near(x, VALUES(1, 2, 1, 1, 2, -1), 0), assert_near(info, VALUES(0, 0, 0), 0);
  assert_done(space,
              weft_tridiagonal_solve(space, list(SLOT_A, 2, VALUES(0, 4)),
                                     list(SLOT_D, 2, VALUES(1, 2)), list(SLOT_E, 2, VALUES(2, 0)),
                                     weft_transpose(b), weft_transpose(b), weft_none()));
  assert_near(b, VALUES(1, 2, 1, 1, 2, -1), 0);
}

ON_EACH_SPACE(pivots_that_lu_could_not_have_made_are_not_followed) {
  const weft_view a = square(SLOT_A, 2, VALUES(1, 0, 0, 1)), info = infos(3);
  const shape three = {2, {3, 2}};
  const weft_view pivots = array_of(SLOT_B, WEFT_I32, three, VALUES(1, 2, -1e9, 1, 1, 1)),
                  x = array_of(SLOT_C, WEFT_F64, three, VALUES(1, 2, 3, 4, 5, 6));
  assert_done(space, weft_lu_solve(space, WEFT_PLAIN, weft_reshape(a, 3, LIST(1, 2, 2)), pivots, x,
                                   x, info));
  assert_near(info, VALUES(2, 1, 0), 0), assert_near(x, VALUES(NAN, NAN, NAN, NAN, 6, 5), 0);
}

ON_EACH_SPACE(mismatches_are_refused_with_the_outputs_unchanged) {
  const weft_view a = square(SLOT_A, 3, NULL), b = list(SLOT_B, 3, NULL),
                  out = square(SLOT_C, 3, NULL), none = weft_none();
  const weft_view x = weft_select(out, 0, 0), two = weft_slice(x, 0, 0, 2, 1),
                  wide = weft_slice(a, 0, 0, 2, 1);
  const weft_view half = array_of(SLOT_D, WEFT_F16, (shape){2, {1, 1}}, NULL), wholes = infos(3);
  number *before = read_values(out);
  assert_refused(weft_inverse(space, wide, out, none),
                 "a is 2 x 3; each matrix of a must be 2 x 2");
  assert_refused(weft_solve(space, a, b, two, none), "each vector of x must have 3 elements");
  assert_refused(weft_solve(space, a, b, none, none), "cannot be left out");
  assert_refused(weft_solve(space, b, b, x, none), "a has rank 1; it needs 2 or more");
  assert_refused(weft_solve(space, a, b, x, wholes), "the outputs must have the same batch");
  assert_refused(weft_solve(space, a, b, x, weft_select(b, 0, 0)), "info must be i32");
  assert_refused(weft_solve(space, out, b, x, none), "x overlaps a");
  assert_refused(weft_inverse(space, out, weft_transpose(out), none), "out overlaps a");
  assert_refused(weft_inverse(space, weft_broadcast(a, 3, LIST(2, 3, 3)), out, none),
                 "must broadcast");
  assert_refused(weft_lu(space, weft_read_only(out), wholes, none), "a is from weft_read_only");
  assert_refused(weft_lu_solve(space, (weft_system)113, a, wholes, b, x, none), "system is 113");
  assert_refused(weft_cholesky(space, (weft_triangle)0, out, none), "triangle is 0");
  assert_refused(weft_qr(space, wide, none, out, none), "each matrix of r must be 2 x 3");
  assert_refused(weft_svd(space, a, out, none, out, none), "vh overlaps u");
  assert_refused(weft_eigh(space, WEFT_LOWER, a, wholes, out, none), "values must be f64");
  assert_refused(weft_tridiagonal_solve(space, weft_slice(b, 0, 0, 2, 1), b, b, b, x, none),
                 "all three bands");
  assert_fails(weft_cholesky(space, WEFT_LOWER, half, none), WEFT_ERROR_UNSUPPORTED,
               "takes only f32");
  const weft_view vast = weft_broadcast(weft_select(b, 0, 0), 2, LIST(50000, 50000));
  assert_fails(weft_determinant(space, vast, weft_select(x, 0, 0), none, none, none),
               WEFT_ERROR_UNSUPPORTED, "2^31");
  assert_ok(weft_fence(space));
  assert_holds("a refused call", space, SLOT_C, out, before);
}

RUN_SPACE_TESTS(
    cmocka_unit_test(scaling_neither_upsets_the_pivots_nor_lets_one_right_hand_side_spoil_another),
    cmocka_unit_test(rows_or_columns_from_both_ends_of_the_range_lose_nothing),
    cmocka_unit_test(a_separate_cholesky_factor_has_zeros_in_its_other_triangle),
    cmocka_unit_test(a_cutoff_decides_the_rank_of_least_squares),
    cmocka_unit_test(a_view_is_freed_though_its_wait_reports_a_bad_matrix),
    cmocka_unit_test(a_zero_on_the_diagonal_and_a_subnormal_pivot_are_solved),
    cmocka_unit_test(one_singular_matrix_spoils_only_itself_and_is_always_reported),
    cmocka_unit_test(the_first_bad_matrix_of_the_first_bad_call_is_named),
    cmocka_unit_test(a_determinant_is_right_whenever_it_is_in_range),
    cmocka_unit_test(cholesky_names_the_first_order_that_is_not_definite),
    cmocka_unit_test(a_reflector_takes_a_column_whose_square_overflows),
    cmocka_unit_test(repeated_and_zero_values_have_orthogonal_vectors),
    cmocka_unit_test(the_corners_of_a_tridiagonal_matrix_are_not_read),
    cmocka_unit_test(one_matrix_serves_a_batch_of_right_hand_sides),
    cmocka_unit_test(pivots_that_lu_could_not_have_made_are_not_followed),
    cmocka_unit_test(mismatches_are_refused_with_the_outputs_unchanged))
