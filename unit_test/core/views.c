/* Making and transforming views. Each element of `counting` holds its own offset. */
#include "support/oracle.h"

static double counting[240];

static weft_view counted(int rank, const int64_t *extents) {
  for (int i = 0; i < COUNT_OF(counting); i++) counting[i] = i;
  return weft_view_wrap(counting, WEFT_F64, WEFT_HOST, rank, extents, NULL);
}

static void assert_holds(weft_view v, int count, const int64_t *offsets) {
  assert_ok(weft_view_check(v));
  assert_int_equal(element_count(v), count);
  number *values = read_values(v);
  for (int i = 0; i < count; i++) assert_int_equal((int64_t)values[i].re, offsets[i]);
  free(values);
}

#define assert_invalid(view, text) assert_refused(weft_view_check(view), text)

TEST(each_layout_has_its_order) {
  assert_holds(counted(0, NULL), 1, LIST(0));
  assert_holds(weft_vector(counting, WEFT_F64, WEFT_HOST, 3), 3, LIST(0, 1, 2));
  assert_holds(weft_matrix(counting, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 2, 3), 6,
               LIST(0, 1, 2, 3, 4, 5));
  assert_holds(weft_matrix(counting, WEFT_F64, WEFT_HOST, WEFT_COLUMN_MAJOR, 2, 3), 6,
               LIST(0, 2, 4, 1, 3, 5));
  assert_holds(weft_batch(counting, WEFT_F64, WEFT_HOST, WEFT_COLUMN_MAJOR, 2, 2, 2), 8,
               LIST(0, 2, 1, 3, 4, 6, 5, 7));
  assert_holds(weft_batch(counting, WEFT_F64, WEFT_HOST, WEFT_INTERLEAVED, 2, 2, 2), 8,
               LIST(0, 4, 2, 6, 1, 5, 3, 7));
}

TEST(slices_keep_the_named_indices) {
  const weft_view v = counted(1, LIST(10));
  assert_holds(weft_slice(v, 0, 2, 9, 3), 3, LIST(2, 5, 8));
  assert_holds(weft_slice(v, 0, 2, 8, 3), 2, LIST(2, 5));
  assert_holds(weft_slice(v, 0, 9, -1, -4), 3, LIST(9, 5, 1));
  assert_holds(weft_slice(v, 0, 10, 10, 1), 0, NULL);
  assert_holds(weft_slice(v, 0, 4, 10, INT64_MAX), 1, LIST(4));
  assert_holds(weft_slice(v, 0, 4, -1, INT64_MIN), 1, LIST(4));
  assert_holds(weft_select(counted(2, LIST(3, 4)), 1, 2), 3, LIST(2, 6, 10));
}

TEST(dimensions_can_be_reordered_and_repeated) {
  assert_holds(weft_transpose(counted(2, LIST(2, 3))), 6, LIST(0, 3, 1, 4, 2, 5));
  assert_holds(weft_permute(counted(3, LIST(2, 2, 2)), (int[]){2, 0, 1}), 8,
               LIST(0, 2, 4, 6, 1, 3, 5, 7));
  assert_holds(weft_broadcast(counted(2, LIST(2, 1)), 3, LIST(2, 2, 2)), 8,
               LIST(0, 0, 1, 1, 0, 0, 1, 1));
}

TEST(complex_views_have_parts_and_conjugates) {
  counted(0, NULL);
  const weft_view z = weft_vector(counting, WEFT_CF64, WEFT_HOST, 3);
  assert_holds(weft_real_part(weft_conj(z)), 3, LIST(0, 2, 4));
  assert_holds(weft_imag_part(z), 3, LIST(1, 3, 5));
  assert_true(weft_conj(z).conjugated);
  assert_false(weft_conj(weft_conj(z)).conjugated);
  assert_false(weft_conj(weft_real_part(z)).conjugated);
  assert_true(weft_broadcast(weft_reshape(weft_conj(z), 2, LIST(3, 1)), 2, LIST(3, 2)).conjugated);
  assert_invalid(weft_imag_part(weft_conj(z)), "not conjugated");
}

/* Whether the offsets are those of some strides over these extents. */
static bool has_strides(const number *offsets, const int64_t extents[3]) {
  const int64_t unit[3] = {extents[1] * extents[2], extents[2], 1};
  for (int64_t e = 0; e < extents[0] * unit[0]; e++) {
    double offset = offsets[0].re;
    for (int d = 0; d < 3; d++) {
      const int64_t index = e / unit[d] % extents[d];
      if (index > 0) offset += (double)index * (offsets[unit[d]].re - offsets[0].re);
    }
    if (offset != offsets[e].re) return false;
  }
  return true;
}

TEST(a_reshape_succeeds_exactly_when_strides_can_express_it) {
  int succeeded = 0;
  for (int trial = 0; trial < 2000; trial++) {
    weft_view v = counted(3, LIST(4, 6, 8));
    for (int d = 0; d < 3; d++) {
      const int64_t step = random_between(1, 2), end = random_between(0, 2) ? v.extents[d] : 1 + d;
      v = weft_slice(v, d, 0, end, step);
    }
    if (trial % 5 == 0) v = weft_transpose(v);
    int64_t extents[3] = {1, 1, 1};
    for (int64_t left = element_count(v), factor = 2; left > 1; factor++) {
      for (; left % factor == 0; left /= factor) extents[random_between(0, 2)] *= factor;
    }
    number *values = read_values(v);
    const weft_view reshaped = weft_reshape(v, 3, extents);
    assert_int_equal(!reshaped.invalid, has_strides(values, extents));
    succeeded += !reshaped.invalid;
    reshaped.invalid ? free(values) : assert_values(reshaped, values, "a reshape");
  }
  assert_in_range(succeeded, 200, 1800);
}

TEST(a_bad_argument_is_named_by_the_first_call_that_takes_the_view) {
  const weft_view v = counted(2, LIST(3, 4));
  assert_invalid(counted(9, LIST(1)), "its rank is 9");
  assert_invalid(counted(-1, LIST(1)), "its rank is -1");
  assert_invalid(counted(2, NULL), "NULL for its extents");
  assert_invalid(counted(2, LIST(3, -4)), "its extent 1 is -4");
  assert_invalid(counted(2, LIST(INT64_MAX, INT64_MAX)), "overflow");
  assert_invalid(counted(3, LIST(0, INT64_MAX, INT64_MAX)), "overflow");
  assert_invalid(weft_vector(counting, (weft_dtype)99, WEFT_HOST, 1), "its dtype is 99");
  assert_invalid(weft_matrix(counting, WEFT_F32, (weft_memory)7, WEFT_ROW_MAJOR, 1, 1),
                 "its memory is 7");
  assert_invalid(weft_matrix(counting, WEFT_F32, WEFT_HOST, (weft_layout)4, 4, 4),
                 "its layout is 4");
  assert_invalid(weft_vector(NULL, WEFT_F32, WEFT_HOST, 1), "NULL data");
  assert_invalid(weft_slice(v, 2, 0, 1, 1), "dimension 2 was asked of a view of rank 2");
  assert_invalid(weft_slice(v, 0, 0, 1, 0), "a step of 0");
  assert_invalid(weft_slice(v, 0, 0, 4, 1), "from 0 to 4 does not fit an extent of 3");
  assert_invalid(weft_slice(v, 0, 2, 1, 1), "runs against its step");
  assert_invalid(weft_select(v, 1, 4), "index 4 in an extent of 4");
  assert_invalid(weft_permute(v, (int[]){1, 1}), "order[1] = 1");
  assert_invalid(weft_transpose(weft_select(v, 0, 0)), "rank 1");
  assert_invalid(weft_reshape(v, 1, LIST(13)), "12 elements into 13");
  assert_invalid(weft_reshape(weft_transpose(v), 1, LIST(12)), "cannot express");
  assert_invalid(weft_broadcast(v, 1, LIST(4)), "rank 2 cannot be broadcast to rank 1");
  assert_invalid(weft_broadcast(v, 2, LIST(3, 8)),
                 "dimension 1, of extent 4, cannot be broadcast to 8");

  weft_view passed = weft_conj(weft_transpose(weft_select(v, 0, -1)));
  passed = weft_real_part(weft_broadcast(weft_reshape(passed, 1, LIST(4)), 1, LIST(4)));
  assert_invalid(weft_permute(weft_slice(passed, 0, 0, 1, 1), (int[]){0}), "index -1");
}

RUN_TESTS(cmocka_unit_test(each_layout_has_its_order),
          cmocka_unit_test(slices_keep_the_named_indices),
          cmocka_unit_test(dimensions_can_be_reordered_and_repeated),
          cmocka_unit_test(complex_views_have_parts_and_conjugates),
          cmocka_unit_test(a_reshape_succeeds_exactly_when_strides_can_express_it),
          cmocka_unit_test(a_bad_argument_is_named_by_the_first_call_that_takes_the_view))
