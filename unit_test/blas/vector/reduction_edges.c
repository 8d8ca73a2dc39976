/* Reductions at the ends of their range, on special values and integers, and refused. */
#include <float.h>
#include <math.h>

#include "support/steps.h"

typedef weft_status of_one_vector(weft_space *, weft_view, weft_view);

/* In host memory, whatever the space. */
static double found_by(weft_space *space, of_one_vector *call, weft_view x, weft_dtype result) {
  double room = 0;
  const weft_view out = weft_view_wrap(&room, result, WEFT_HOST, 0, NULL, NULL);
  assert_ok(call(space, x, out));
  return only_value(out).re;
}

static weft_reduce_op chosen;
static weft_status by_chosen(weft_space *space, weft_view x, weft_view out) {
  return weft_reduce(space, chosen, x, out);
}

static double reduced(weft_space *space, weft_reduce_op op, weft_view x) {
  chosen = op;
  return found_by(space, by_chosen, x, op >= WEFT_ARGMIN ? WEFT_I64 : x.dtype);
}

static void assert_norm(weft_space *space, weft_view x) {
  number *values = read_values(x);
  long double squares = 0, unit = 0;
  for (int64_t e = 0; e < x.extents[0]; e++)
    unit = fmaxl(unit, fmax(fabs(values[e].re), fabs(values[e].im)));
  for (int64_t e = 0; e < x.extents[0] && unit > 0; e++) {
    const long double re = values[e].re / unit, im = values[e].im / unit;
    squares += re * re + im * im;
  }
  const double exact = rounded(x.dtype, (double)(sqrtl(squares) * unit)),
               found = found_by(space, weft_nrm2, x, part_of(x.dtype));
  const double slack = is_single(x.dtype) ? 4 * FLT_EPSILON * exact + FLT_TRUE_MIN
                                          : 4 * DBL_EPSILON * exact + DBL_TRUE_MIN;
  if (found != exact && !(isfinite(exact) && fabs(found - exact) <= slack))
    FAIL("nrm2 of %s is %a, not %a", weft_dtype_name(x.dtype), found, exact);
  free(values);
}

static void check_norms(weft_space *space, weft_dtype dtype) {
  const int least = is_single(dtype) ? -149 : -1074, most = is_single(dtype) ? 127 : 1023;
  assert_norm(space, vector_of(SLOT_A, dtype, 2, (number[]){{3e20, 0}, {4e20, 0}}));
  assert_norm(space, vector_of(SLOT_A, dtype, 2, (number[]){{3e-28, 0}, {4e-28, 0}}));
  for (int e = least; e <= most; e += e < least + 3 || e > most - 24 ? 1 : (most - least) / 40) {
    const weft_view x = vector_of(SLOT_A, dtype, random_between(1, 70), NULL);
    fill_scaled_fractions(x, ldexp(1, e));
    assert_norm(space, x);
  }
  /* Chunks of unlike sizes, and of zeros. */
  const weft_view x = vector_of(SLOT_A, dtype, 4200, NULL);
  const double scales[] = {0,
                           ldexp(1, least + 1),
                           is_single(dtype) ? 0x1p-45 : 0x1p-455,
                           1,
                           is_single(dtype) ? 0x1p28 : 0x1p446,
                           ldexp(1, most - 9)};
  for (int s = 0; s < 2 * COUNT_OF(scales); s++) {
    fill_scaled_fractions(weft_slice(x, 0, 0, 4096, 1), scales[s / 2]);
    fill_scaled_fractions(weft_slice(x, 0, 4096, 4200, 1),
                          scales[(s / 2 + s % 2) % COUNT_OF(scales)]);
    assert_norm(space, x);
  }
  fill_values(weft_select(x, 0, 4199), (number){-INFINITY, 0});
  assert_true(found_by(space, weft_nrm2, x, part_of(dtype)) == INFINITY);
  fill_values(weft_select(x, 0, 7), (number){NAN, 0});
  assert_true(isnan(found_by(space, weft_nrm2, x, part_of(dtype))));
}

TEST(nrm2_is_right_over_the_whole_range) { for_each_target("", check_norms); }

static void check_places(weft_space *space, weft_dtype dtype) {
  assert_true(
      found_by(space, weft_iamax,
               vector_of(SLOT_A, dtype, 5, (number[]){{2, 0}, {-7, 0}, {7, 0}, {7, 0}, {1, 0}}),
               WEFT_I64) == 1);
  assert_true(found_by(space, weft_iamax,
                       vector_of(SLOT_A, dtype, 3, (number[]){{1, 0}, {NAN, 0}, {INFINITY, 0}}),
                       WEFT_I64) == 1);
  const weft_view x = vector_of(SLOT_A, dtype, 8200, NULL);
  const double steps[][3] = {{0, 0, 0},        {8199, 9, 8199},    {4100, -9, 4100},
                             {4133, 9, 4100},  {40, INFINITY, 40}, {8193, NAN, 8193},
                             {5000, NAN, 5000}};
  fill_values(x, (number){0, 0});
  for (int s = 0; s < COUNT_OF(steps); s++) {
    fill_values(weft_select(x, 0, (int64_t)steps[s][0]), (number){steps[s][1], 0});
    assert_true(found_by(space, weft_iamax, x, WEFT_I64) == steps[s][2]);
  }
  const weft_view ones = vector_of(SLOT_A, dtype, 65, NULL);
  for (int place = 0; place < 65; place++) {
    fill_values(ones, (number){1, 0}), fill_values(weft_select(ones, 0, place), (number){NAN, 0});
    assert_true(found_by(space, weft_iamax, ones, WEFT_I64) == place);
    if (is_complex(dtype)) continue;
    assert_true(isnan(reduced(space, WEFT_MIN, ones)) && isnan(reduced(space, WEFT_MAX, ones)));
    assert_true(reduced(space, WEFT_ARGMIN, ones) == place &&
                reduced(space, WEFT_ARGMAX, ones) == place);
  }
  if (is_complex(dtype)) return;
  const weft_view zeros = vector_of(SLOT_A, dtype, 3, (number[]){{0, 0}, {-0.0, 0}, {0, 0}});
  assert_true(signbit(reduced(space, WEFT_MIN, zeros)) &&
              !signbit(reduced(space, WEFT_MAX, zeros)));
  assert_true(reduced(space, WEFT_ARGMIN, zeros) == 0);
}

TEST(extremes_give_the_first_nan_or_else_the_first_of_equals) { for_each_target("", check_places); }

static void check_huge_sizes(weft_space *space, weft_dtype dtype) {
  if (!is_complex(dtype)) return;
  const double unit = is_single(dtype) ? 1e38 : 5e307;
  static const int64_t lengths[] = {2, 40, 600, 8200};
  for (int l = 0; l < COUNT_OF(lengths); l++) {
    const int64_t last = lengths[l] - 1;
    const weft_view all = vector_of(SLOT_A, dtype, 2 * lengths[l], NULL);
    for (int64_t step = 1; step <= 2; step++) {
      const weft_view x = weft_slice(all, 0, 0, step * lengths[l], step);
      fill_values(x, (number){2 * unit, 2 * unit});
      fill_values(weft_select(x, 0, last), (number){3 * unit, -3 * unit});
      assert_true(found_by(space, weft_iamax, x, WEFT_I64) == last);
      fill_values(weft_select(x, 0, 0), (number){-3 * unit, 3 * unit});
      assert_true(found_by(space, weft_iamax, x, WEFT_I64) == 0);
      fill_values(weft_select(x, 0, last), (number){0, INFINITY});
      assert_true(found_by(space, weft_iamax, x, WEFT_I64) == last);
    }
  }
}

TEST(iamax_tells_apart_complex_sizes_that_overflow) { for_each_target("", check_huge_sizes); }

static void check_strides(weft_space *space, weft_dtype dtype) {
  const weft_view x = weft_slice(vector_of(SLOT_A, dtype, 2, (number[]){{3, 0}, {4, 0}}), 0, 1, -1,
                                 -1),
                  out = vector_of(SLOT_C, dtype, 1, NULL);
  assert_true(found_by(space, weft_nrm2, x, part_of(dtype)) == 5);
  assert_done(space,
              weft_dot(space, x, vector_of(SLOT_B, dtype, 2, (number[]){{1, 0}, {10, 0}}), out));
  assert_true(only_value(out).re == 34);

  char *bytes = make_operand(SLOT_A, WEFT_U8, 1, LIST(2000), &(layout){.guard_before = true}).data;
  const weft_view unaligned = weft_vector(bytes + 1, dtype, operand_memory(), 100);
  assert_ok(weft_fill(space, weft_real(2), unaligned));
  assert_true(found_by(space, weft_nrm2, unaligned, part_of(dtype)) == 20);
}

TEST(strides_may_be_negative_and_pointers_unaligned) { for_each_target("", check_strides); }

static void check_long_sums(weft_space *space) {
  const weft_view ones = vector_of(SLOT_A, WEFT_F16, 4096, NULL);
  fill_values(ones, (number){1, 0});
  assert_true(reduced(space, WEFT_SUM, ones) == 4096);
  if (getenv("TEST_IS_SLOW")) return;
  /* Three levels. */
  const int64_t length = INT64_C(4096) * 4097 + 1;
  const weft_view many =
      weft_broadcast(vector_of(SLOT_A, WEFT_F64, 1, (number[]){{-1, 0}}), 1, &length);
  assert_true(found_by(space, weft_asum, many, WEFT_F64) == (double)length);
}

TEST(long_sums_lose_nothing) { for_each_blas_space("", check_long_sums); }

static uint64_t integer_at(weft_view v, int64_t i) {
  const int size = (int)weft_dtype_size(v.dtype), spare = 64 - 8 * size;
  uint64_t bits = 0;
  memcpy(&bits, (char *)v.data + i * size, (size_t)size);
  return !is_signed_integer(v.dtype) ? bits : (uint64_t)((int64_t)(bits << spare) >> spare);
}

static uint64_t integer_result(weft_reduce_op op, weft_view x) {
  const bool is_signed = is_signed_integer(x.dtype),
             wants_least = op == WEFT_MIN || op == WEFT_ARGMIN;
  const uint64_t top = is_signed ? UINT64_C(1) << 63 : 0,
                 greatest = UINT64_MAX >> (64 - 8 * weft_dtype_size(x.dtype) + is_signed);
  uint64_t sum = 0, product = 1,
           best = wants_least ? greatest
                  : is_signed ? ~greatest
                              : 0,
           place = UINT64_MAX;
  for (int64_t i = 0; i < x.extents[0]; i++) {
    const uint64_t value = integer_at(x, i);
    sum += value, product *= value;
    if (i == 0 || (wants_least ? (value ^ top) < (best ^ top) : (value ^ top) > (best ^ top)))
      best = value, place = (uint64_t)i;
  }
  return op == WEFT_SUM ? sum : op == WEFT_PRODUCT ? product : op <= WEFT_MAX ? best : place;
}

static void check_integers(weft_space *space) {
  static const int64_t lengths[] = {0, 7, 100, 4150};
  for (int turn = 0; turn < 8 * COUNT_OF(lengths); turn++) {
    const weft_dtype dtype = (weft_dtype)(WEFT_I8 + turn % 8);
    const weft_view x = vector_of(SLOT_A, dtype, lengths[turn / 8], NULL);
    for (size_t b = 0; b < (size_t)x.extents[0] * weft_dtype_size(dtype); b++)
      ((uint8_t *)x.data)[b] = (uint8_t)(random_between(0, 255) | 1);
    for (weft_reduce_op op = WEFT_SUM; op <= WEFT_ARGMAX; op++) {
      const weft_dtype wide = turn % 2 ? WEFT_U64 : WEFT_I64;
      const weft_view out = vector_of(SLOT_B,
                                      op >= WEFT_ARGMIN                            ? WEFT_I64
                                      : op <= WEFT_PRODUCT && random_between(0, 1) ? wide
                                                                                   : dtype,
                                      1, NULL);
      const uint64_t expected = integer_result(op, x);
      assert_done(space, weft_reduce(space, op, x, out));
      assert_memory_equal(out.data, &expected, weft_dtype_size(out.dtype));
    }
  }
}

TEST(integers_wrap_at_the_width_of_the_result_and_are_ordered_by_value) {
  for_each_blas_space("", check_integers);
}

static void check_refusals(weft_space *space) {
  const weft_view a = make_operand(SLOT_A, WEFT_CF64, 2, LIST(2, 3), &(layout){.speed = {0}}),
                  x = weft_select(a, 0, 0);
  const weft_view out = vector_of(SLOT_B, WEFT_CF64, 2, (number[]){{5, 0}, {6, 0}}),
                  first = weft_select(out, 0, 0), whole = vector_of(SLOT_C, WEFT_I32, 3, NULL);
  const weft_scalar one = weft_real(1);
  assert_refused(weft_dot(space, x, out, first),
                 "x is 3 and y is 2; the vectors must have one length");
  assert_refused(weft_dot(space, a, a, first),
                 "the batch of x (2) cannot be broadcast to that of out (none)");
  assert_refused(weft_dot(space, x, x, out), "out needs one element for each vector");
  assert_refused(weft_dot(space, x, weft_real_part(x), first), "x is cf64 and y is f64");
  assert_refused(weft_nrm2(space, x, first), "out is cf64, but for x of cf64 it must be f64");
  assert_refused(weft_iamax(space, x, weft_select(whole, 0, 0)), "it must be i64");
  assert_refused(weft_reduce(space, WEFT_SUM, out, first), "out overlaps x");
  assert_refused(weft_reduce(space, WEFT_SUM, a, weft_broadcast(first, 1, LIST(2))),
                 "out overlaps itself");
  assert_refused(weft_reduce(space, WEFT_SUM, weft_select(x, 0, 0), first), "x has rank 0");
  assert_refused(weft_reduce(space, (weft_reduce_op)WEFT_ADD, x, first), "from WEFT_SUM (301)");
  assert_refused(weft_gemv(space, one, weft_transpose(a), x, one, out),
                 "x needs an element for each column");
  assert_refused(weft_gemv(space, one, weft_slice(a, 1, 0, 2, 1), out, one, out), "y overlaps x");
  assert_refused(weft_gemv(space, one, a, x, one, weft_real_part(out)),
                 "y is f64, but for a of cf64 it must be cf64");
  assert_refused(weft_asum(NULL, x, first), "space is NULL");
  assert_fails(weft_asum(space, whole, first), WEFT_ERROR_UNSUPPORTED, "x is i32");
  assert_ok(weft_fence(space));
  assert_true(only_value(first).re == 5 && only_value(weft_select(out, 0, 1)).re == 6);
}

TEST(mismatches_and_overlaps_are_refused_with_the_output_unchanged) {
  for_each_blas_space("", check_refusals);
}

RUN_SPACE_TESTS(cmocka_unit_test(nrm2_is_right_over_the_whole_range),
                cmocka_unit_test(extremes_give_the_first_nan_or_else_the_first_of_equals),
                cmocka_unit_test(strides_may_be_negative_and_pointers_unaligned),
                cmocka_unit_test(long_sums_lose_nothing),
                cmocka_unit_test(integers_wrap_at_the_width_of_the_result_and_are_ordered_by_value),
                cmocka_unit_test(iamax_tells_apart_complex_sizes_that_overflow),
                cmocka_unit_test(mismatches_and_overlaps_are_refused_with_the_output_unchanged))
