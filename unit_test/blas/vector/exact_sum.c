/* The accumulator with no rounding error. */
#include <float.h>
#include <math.h>

#include "support/steps.h"

static double sum_of(weft_space *space, int64_t count, const double *terms) {
  const weft_view x = vector_of(SLOT_A, WEFT_F64, count, NULL);
  memcpy(x.data, terms, (size_t)count * sizeof *terms);
  weft_exact_sum sum = {{0}};
  assert_ok(weft_exact_sum_add(space, x, &sum));
  return weft_exact_sum_value(&sum);
}

static void check_rounding(weft_space *space) {
  static const double cases[][4] = {/* three terms and their sum */
                                    {1e300, 1, -1e300, 1},
                                    {1, 0x1p-53, 0, 1},
                                    {1, 0x1p-53, DBL_TRUE_MIN, 1 + 0x1p-52},
                                    {1 + 0x1p-52, 0x1p-53, 0, 1 + 0x1p-51},
                                    {2, -0x1p-53, -DBL_TRUE_MIN, 2 - 0x1p-52},
                                    {2, -0x1p-54, 0, 2},
                                    {DBL_MAX, DBL_MAX, -DBL_MAX, DBL_MAX},
                                    {DBL_MAX, 0x1p970, 0, INFINITY},
                                    {DBL_MAX, 0x1p970, -DBL_TRUE_MIN, DBL_MAX},
                                    {DBL_MAX, DBL_MAX, DBL_MAX, INFINITY},
                                    {DBL_MIN, -DBL_TRUE_MIN, 0, DBL_MIN - DBL_TRUE_MIN},
                                    {INFINITY, -DBL_MAX, INFINITY, INFINITY},
                                    {INFINITY, -INFINITY, 1, NAN},
                                    {1, NAN, 1, NAN},
                                    {3, -3, 0, 0}};
  for (int c = 0; c < 2 * COUNT_OF(cases); c++) {
    const double sign = c % 2 ? -1 : 1, *row = cases[c / 2];
    const double found = sum_of(space, 3, (double[]){sign * row[0], sign * row[1], sign * row[2]});
    assert_true(isnan(row[3]) ? isnan(found) : found == sign * row[3]);
  }
  /* The hardware rounds a sum of two correctly. */
  for (int turn = 0; turn < 300; turn++) {
    const int exponent = (int)random_between(-1130, 900);
    double terms[2];
    for (int t = 0; t < 2; t++)
      terms[t] = ldexp((double)random_between(-(1L << 38), 1L << 38) * 32771,
                       exponent + (int)random_between(0, 60));
    assert_true(sum_of(space, 2, terms) == terms[0] + terms[1]);
  }
}

TEST(the_sum_is_rounded_once_over_the_whole_range) { for_each_blas_space("", check_rounding); }

static void check_splits(weft_space *space) {
  for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_F64; dtype++) {
    const weft_view x = random_output(SLOT_A, dtype, (shape){3, {41, 7, 33}});
    number *values = read_values(x);
    __extension__ __int128 units = 0; /* of 2^-90, which every value is a multiple of */
    for (int64_t e = 0; e < element_count(x); e++)
      units += (__typeof__(units))ldexp(values[e].re, 90);
    free(values);
    weft_exact_sum whole = {{0}}, parts[2] = {{{0}}, {{0}}}, by_words;
    const int64_t cut = random_between(0, 41);
    assert_ok(weft_exact_sum_add(space, x, &whole));
    assert_ok(weft_exact_sum_add(space, weft_slice(x, 0, 0, cut, 1), &parts[0]));
    assert_ok(weft_exact_sum_add(space, weft_transpose(weft_slice(x, 0, cut, 41, 1)), &parts[1]));
    for (int w = 0; w < WEFT_EXACT_SUM_WORDS; w++)
      by_words.words[w] = parts[0].words[w] + parts[1].words[w];
    assert_ok(weft_exact_sum_merge_into(&parts[1], &parts[0]));
    const double expected = ldexp((double)units, -90);
    assert_true(weft_exact_sum_value(&whole) == expected &&
                weft_exact_sum_value(&by_words) == expected);
    assert_memory_equal(&whole, &parts[0], sizeof whole);
  }
}

TEST(any_split_layout_or_way_of_merging_gives_the_exact_sum) {
  for_each_blas_space("", check_splits);
}

static void check_refusals(weft_space *space) {
  const weft_view one = vector_of(SLOT_A, WEFT_F64, 1, NULL);
  weft_exact_sum sum = {{5}};
  assert_fails(weft_exact_sum_add(space, vector_of(SLOT_B, WEFT_CF32, 1, NULL), &sum),
               WEFT_ERROR_UNSUPPORTED, "x is cf32");
  assert_refused(weft_exact_sum_add(space, weft_broadcast(one, 1, LIST(INT64_C(1) << 39)), &sum),
                 "at most 2^38");
  assert_refused(weft_exact_sum_add(space, one, NULL), "sum is NULL");
  assert_refused(weft_exact_sum_merge_into(NULL, &sum), "other is NULL");
  assert_true(weft_exact_sum_value(&sum) == 5 * DBL_TRUE_MIN);
}

TEST(bad_input_leaves_the_sum_unchanged) { for_each_blas_space("", check_refusals); }

RUN_SPACE_TESTS(cmocka_unit_test(the_sum_is_rounded_once_over_the_whole_range),
                cmocka_unit_test(any_split_layout_or_way_of_merging_gives_the_exact_sum),
                cmocka_unit_test(bad_input_leaves_the_sum_unchanged))
