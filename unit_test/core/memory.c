/* Allocation, mirrors and deep copies. */
#include "support/oracle.h"

TEST(an_allocation_is_aligned_zeroed_and_labelled) {
  weft_space *space = open_space("num_threads=3,thread_grain=1");
  char label[] = "velocity";
  weft_view v;
  assert_ok(weft_view_allocate(space, label, WEFT_CF32, weft_space_memory(space), WEFT_COLUMN_MAJOR,
                               3, LIST(7, 5, 3), &v));
  label[0] = 'x';
  assert_string_equal(weft_view_label(v), "velocity");
  assert_int_equal((uintptr_t)v.data % 64, 0);
  assert_memory_equal(v.strides, LIST(15, 1, 5), 3 * sizeof(int64_t));
  assert_values(v, calloc(105, sizeof(number)), "a new view");

  assert_refused(weft_view_free(space, weft_select(v, 0, 1)), "no allocation starts at");
  weft_space_destroy(space);
  assert_ok(weft_view_free(NULL, v)); /* the allocation outlives its space */
  assert_null(weft_view_label(v));
  assert_refused(weft_view_free(NULL, v), "once");
}

TEST(a_bad_allocation_says_why_and_can_be_freed) {
  weft_space *space = open_space("host");
  weft_view v;
  assert_refused(weft_view_allocate(space, "x", WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 2,
                                    LIST(INT64_MAX, 2), &v),
                 "overflow");
  assert_fails(
      weft_view_allocate(space, "x", WEFT_F64, WEFT_DEVICE, WEFT_ROW_MAJOR, 1, LIST(2), &v),
      WEFT_ERROR_UNSUPPORTED, "WEFT_DEVICE");
  assert_fails(weft_view_allocate(space, "pressure", WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 1,
                                  LIST(INT64_C(1) << 56), &v),
               WEFT_ERROR_MEMORY, "for pressure");
  assert_refused(weft_view_check(v), "its allocation failed");
  assert_ok(weft_view_free(space, v));
  assert_ok(
      weft_view_allocate(space, NULL, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 2, LIST(0, 2), &v));
  assert_ok(weft_view_free(space, v));
  weft_space_destroy(space);
}

TEST(a_mirror_is_dense_in_the_order_of_its_original) {
  weft_space *space = open_space("host");
  const layout how = {.speed = {1, 2, 0}, .pad = {3, 1, 2}, .reversed = {true}};
  weft_view mirror;
  assert_ok(weft_view_mirror(
      space, "mirror", make_operand(SLOT_A, WEFT_F32, 3, LIST(4, 5, 6), &how), WEFT_HOST, &mirror));
  assert_memory_equal(mirror.strides, LIST(5, 1, 20), 3 * sizeof(int64_t));
  assert_ok(weft_view_free(space, mirror));
  weft_space_destroy(space);
}

static void check_copies(weft_space *space, weft_dtype dtype) {
  for (int trial = 0; trial < 120; trial++) {
    const int rank = (int)random_between(0, trial % 4 ? 3 : WEFT_MAX_RANK);
    int64_t extents[WEFT_MAX_RANK];
    for (int d = 0; d < rank; d++)
      extents[d] = random_between(1, rank > 3 ? 3 : rank == 3 ? 30 : 200);
    layout from = random_layout(rank);
    if (rank > 0 && trial % 5 == 0) from.repeated[random_between(0, rank - 1)] = true;
    const layout to = random_layout(rank);
    const weft_view src = make_operand(SLOT_A, dtype, rank, extents, &from);
    const weft_view dst = make_operand(SLOT_C, dtype, rank, extents, &to);
    assert_ok(weft_deep_copy(space, dst, src));
    assert_values(dst, read_values(src), "a copy");
    assert_true(gaps_are_untouched(SLOT_C, dst));
  }
}

TEST(a_copy_is_right_between_any_layouts) {
  for (int i = 0; i <= has_openmp(); i++) {
    weft_space *space = open_space("%s,num_threads=3,thread_grain=1", weft_built_space(i));
    for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) check_copies(space, dtype);
    weft_space_destroy(space);
  }
}

TEST(narrow_types_transpose_and_a_scalar_fills) {
  weft_space *space = open_space("host");
  const uint8_t bytes[6] = {1, 2, 3, 4, 5, 6};
  uint8_t turned[6];
  assert_ok(weft_deep_copy(space, weft_matrix(turned, WEFT_U8, WEFT_HOST, WEFT_COLUMN_MAJOR, 2, 3),
                           weft_matrix(bytes, WEFT_U8, WEFT_HOST, WEFT_ROW_MAJOR, 2, 3)));
  assert_memory_equal(turned, ((uint8_t[]){1, 4, 2, 5, 3, 6}), 6);
  const uint16_t half = 0x3c00;
  uint16_t halves[3];
  assert_ok(weft_deep_copy(space, weft_vector(halves, WEFT_F16, WEFT_HOST, 3),
                           weft_view_wrap(&half, WEFT_F16, WEFT_HOST, 0, NULL, NULL)));
  assert_memory_equal(halves, ((uint16_t[]){half, half, half}), 6);
  weft_space_destroy(space);
}

TEST(a_copy_in_place_can_conjugate_and_nothing_else) {
  weft_space *space = open_space("host");
  const weft_view v = make_operand(SLOT_A, WEFT_CF32, 2, LIST(9, 9), &(layout){.speed = {0}});
  number *conjugates = read_values(weft_conj(v));
  assert_ok(weft_deep_copy(space, v, v));
  assert_ok(weft_deep_copy(space, v, weft_conj(v)));
  const weft_view top = weft_slice(v, 0, 0, 4, 1), row = weft_select(v, 0, 8);
  assert_refused(weft_deep_copy(space, v, weft_transpose(v)), "dst overlaps src");
  assert_refused(weft_deep_copy(space, weft_broadcast(row, 2, LIST(4, 9)), top),
                 "dst overlaps itself");
  assert_refused(weft_deep_copy(space, top, weft_slice(v, 0, 4, 9, 1)),
                 "src is 5 x 9, which cannot be broadcast to dst, 4 x 9");
  assert_refused(weft_deep_copy(space, row, weft_vector(NULL, WEFT_CF32, WEFT_HOST, 9)),
                 "src has NULL data");
  assert_refused(weft_deep_copy(space, row, weft_vector(top.data, WEFT_CF32, WEFT_DEVICE, 9)),
                 "WEFT_DEVICE");
  assert_fails(weft_deep_copy(space, weft_real_part(row), weft_select(v, 0, 0)),
               WEFT_ERROR_UNSUPPORTED, "dst is f32 and src is cf32");
  assert_values(v, conjugates, "after the refusals");
  weft_space_destroy(space);
}

RUN_TESTS(cmocka_unit_test(an_allocation_is_aligned_zeroed_and_labelled),
          cmocka_unit_test(a_bad_allocation_says_why_and_can_be_freed),
          cmocka_unit_test(a_mirror_is_dense_in_the_order_of_its_original),
          cmocka_unit_test(a_copy_is_right_between_any_layouts),
          cmocka_unit_test(narrow_types_transpose_and_a_scalar_fills),
          cmocka_unit_test(a_copy_in_place_can_conjugate_and_nothing_else))
