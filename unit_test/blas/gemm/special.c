/* Inputs that other libraries have been known to get wrong. */
#include <math.h>
#include <sys/mman.h>

#include "support/oracle.h"
#include "support/pinning.h"

static const layout rows = {.speed = {0}};
static const number not_a_number = {NAN, NAN};

static weft_view filled(int slot, weft_dtype dtype, int64_t m, int64_t n, number value) {
  const weft_view v = make_operand(slot, dtype, 2, LIST(m, n), &rows);
  fill_values(v, value);
  return v;
}

static void assert_all(weft_view v, number value) {
  number *expected = read_values(v);
  for (int64_t e = 0; e < element_count(v); e++) expected[e] = value;
  assert_values(v, expected, "a constant");
}

static void check_unread(weft_space *space, weft_dtype dtype) {
  weft_view a = filled(SLOT_A, dtype, 1, 1, (number){2, 0});
  const weft_view b = filled(SLOT_B, dtype, 1, 1, (number){3, 0});
  const weft_view c = filled(SLOT_C, dtype, 1, 1, not_a_number);
  assert_done(space, weft_gemm(space, weft_real(1), a, b, weft_real(0), c));
  assert_all(c, (number){6, 0});
  fill_values(c, not_a_number);
  assert_done(space, weft_gemm(space, weft_real(1), a, b, weft_real(-0.0), c));
  assert_all(c, (number){6, 0});

  fill_values(a, not_a_number);
  fill_values(c, (number){5, 0});
  assert_done(space, weft_gemm(space, weft_real(0), a, b, weft_real(2), c));
  assert_all(c, (number){10, 0});
  a.data = (char *)a.data + weft_dtype_size(dtype) - 1; /* and on into the page that faults */
  fill_values(c, not_a_number);
  assert_done(space, weft_gemm(space, weft_real(0), a, b, weft_real(0), c));
  assert_all(c, (number){0, 0});
}

TEST(a_zero_scalar_leaves_its_operands_unread) { for_each_target("", check_unread); }

static void check_empty(weft_space *space, weft_dtype dtype) {
  const weft_view c = filled(SLOT_C, dtype, 1, 2, (number){0, 0});
  write_values(c, (number[]){{1, 0}, {2, 0}});
  assert_done(space, weft_gemm(space, weft_real(INFINITY),
                               weft_matrix(NULL, dtype, operand_memory(), WEFT_ROW_MAJOR, 1, 0),
                               weft_matrix(NULL, dtype, operand_memory(), WEFT_ROW_MAJOR, 0, 2),
                               weft_real(3), c));
  assert_all(weft_slice(c, 1, 0, 1, 1), (number){3, 0});
  assert_all(weft_slice(c, 1, 1, 2, 1), (number){6, 0});

  static const batch_size sizes[] = {{0, 2, 2, 2}, {3, 0, 2, 2}, {3, 2, 0, 2}};
  for (int i = 0; i < COUNT_OF(sizes); i++) {
    const batch_size s = sizes[i];
    assert_done(
        space,
        weft_gemm(space, weft_real(1),
                  weft_batch(NULL, dtype, operand_memory(), WEFT_ROW_MAJOR, s.count, s.m, s.k),
                  weft_batch(NULL, dtype, operand_memory(), WEFT_ROW_MAJOR, s.count, s.k, s.n),
                  weft_real(1),
                  weft_batch(NULL, dtype, operand_memory(), WEFT_ROW_MAJOR, s.count, s.m, s.n)));
  }
}

TEST(empty_operands_may_be_null) { for_each_target("", check_empty); }

static void check_many(weft_space *space, weft_dtype dtype) {
  enum { COUNT = 65537 };
  const weft_view a = make_operand(SLOT_A, dtype, 3, LIST(COUNT, 1, 1), &rows);
  const weft_view b = make_operand(SLOT_B, dtype, 3, LIST(COUNT, 1, 1), &rows);
  const weft_view c = make_operand(SLOT_C, dtype, 3, LIST(COUNT, 1, 1), &rows);
  number *values = read_values(a);
  for (int i = 0; i < COUNT; i++) values[i] = (number){i, 0};
  write_values(a, values);
  fill_values(b, (number){2, 0});
  assert_done(space, weft_gemm(space, weft_real(1), a, b, weft_real(0), c));
  for (int i = 0; i < COUNT; i++) values[i].re *= 2;
  assert_values(c, values, "65,537 products");
}

TEST(more_matrices_than_16_bits_count_are_right) { for_each_target("", check_many); }

static void check_wide_offsets(weft_space *space, weft_dtype dtype) {
  const int64_t far = (INT64_C(1) << 31) + 64, size = (int64_t)weft_dtype_size(dtype);
  const size_t bytes = (size_t)((far + 4096) * size);
  /* Only the pages at the two ends are ever given memory. */
  char *room = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  assert_true(room != MAP_FAILED);
  char *const ends[] = {room, room + (far - 64) * size};
  for (int e = 0; e < 2; e++) {
    assert_int_equal(mprotect(ends[e], (size_t)(4096 * size), PROT_READ | PROT_WRITE), 0);
    pin(ends[e], (size_t)(4096 * size));
  }
  for (int wide = 0; wide < 3; wide++) {
    int64_t strides[3] = {4, 2, 1};
    strides[wide] = far;
    weft_view v[3];
    for (int o = 0; o < 3; o++) {
      v[o] =
          weft_view_wrap(room + size * 16 * o, dtype, operand_memory(), 3, LIST(2, 2, 2), strides);
      number *values = read_values(make_operand(o, dtype, 3, LIST(2, 2, 2), &rows));
      write_values(v[o], values);
      free(values);
    }
    number *expected = expected_product((number){1, 0}, v[0], v[1], (number){1, 0}, v[2]);
    assert_done(space, weft_gemm(space, weft_real(1), v[0], v[1], weft_real(1), v[2]));
    assert_values(v[2], expected, "wide offsets");
  }
  unpin(ends[0]), unpin(ends[1]);
  munmap(room, bytes);
}

TEST(offsets_past_31_bits_are_right) { for_each_target("", check_wide_offsets); }

static void check_unaligned(weft_space *space, weft_dtype dtype) {
  enum { SIDE = 17 };
  const size_t size = weft_dtype_size(dtype), bytes = size * SIDE * SIDE;
  const weft_view ones = filled(SLOT_A, dtype, SIDE, SIDE, (number){1, 0});
  const weft_view result = filled(SLOT_C, dtype, SIDE, SIDE, not_a_number);
  char *room =
      make_operand(SLOT_B, WEFT_U8, 1, LIST(2 * bytes + size), &(layout){.guard_before = true})
          .data;
  const size_t offsets[] = {size, 1};
  for (int i = 0; i < COUNT_OF(offsets); i++) {
    weft_view a = ones, c = ones;
    a.data = memcpy(room + offsets[i], ones.data, bytes);
    c.data = memset(room + offsets[i] + bytes, 0, bytes);
    assert_done(space, weft_gemm(space, weft_real(1), a, weft_transpose(a), weft_real(1), c));
    memcpy(result.data, c.data, bytes);
    assert_all(result, (number){SIDE, 0});
  }
}

TEST(pointers_need_no_alignment) { for_each_target("", check_unaligned); }

static void check_padding(weft_space *space, weft_dtype dtype) {
  const layout padded = {.pad = {1}};
  const weft_view a = filled(SLOT_A, dtype, 4, 4, (number){1, 0});
  const weft_view b = make_operand(SLOT_B, dtype, 2, LIST(4, 7), &padded);
  const weft_view c = make_operand(SLOT_C, dtype, 2, LIST(4, 7), &padded);
  fill_values(b, (number){1, 0});
  assert_done(space, weft_gemm(space, weft_real(1), a, b, weft_real(0), c));
  assert_all(c, (number){4, 0});
  assert_true(gaps_are_untouched(SLOT_C, c));
}

TEST(padding_that_holds_nan_is_left_alone) { for_each_target("", check_padding); }

static void check_identity(weft_space *space, weft_dtype dtype) {
  const number fine = {1 + 0x1p-20, 0};
  const weft_view a = filled(SLOT_A, dtype, 64, 64, fine);
  const weft_view identity = filled(SLOT_B, dtype, 64, 64, (number){0, 0});
  const weft_view c = filled(SLOT_C, dtype, 64, 64, not_a_number);
  fill_values(weft_view_wrap(identity.data, dtype, operand_memory(), 1, LIST(64), LIST(65)),
              (number){1, 0});
  assert_done(space, weft_gemm(space, weft_real(1), a, identity, weft_real(0), c));
  assert_all(c, fine);
}

TEST(no_bit_of_an_operand_is_dropped) { for_each_target("", check_identity); }

static void check_extremes(weft_space *space, weft_dtype dtype) {
  const weft_view a = filled(SLOT_A, dtype, 1, 1, (number){0x1p-140, 0});
  const weft_view b = filled(SLOT_B, dtype, 1, 1, (number){0x1p100, 0});
  const weft_view c = filled(SLOT_C, dtype, 1, 1, not_a_number);
  assert_done(space, weft_gemm(space, weft_real(1), a, b, weft_real(0), c));
  assert_all(c, (number){0x1p-40, 0});
  /* (2 + 0i) (inf + 0i) would have a NaN in it, if 2 were taken as complex. */
  fill_values(c, (number){INFINITY, 0});
  assert_done(space, weft_gemm(space, weft_real(1), a, b, weft_real(2), c));
  assert_all(c, (number){INFINITY, 0});
}

TEST(subnormals_and_infinities_survive) { for_each_target("", check_extremes); }

static void check_contained_nan(weft_space *space, weft_dtype dtype) {
  for (int64_t side = 2; side <= 5; side++) {
    weft_view v[3];
    for (int o = 0; o < 3; o++) {
      v[o] = make_operand(o, dtype, 3, LIST(40, side, side), &rows);
      fill_values(v[o], (number){1, 0});
      fill_values(weft_select(v[o], 0, 20), not_a_number);
    }
    assert_done(space, weft_gemm(space, weft_real(1), v[0], v[1], weft_real(1), v[2]));
    assert_all(weft_slice(v[2], 0, 0, 20, 1), (number){(double)side + 1, 0});
    assert_all(weft_slice(v[2], 0, 21, 40, 1), (number){(double)side + 1, 0});
  }
}

TEST(a_nan_stays_in_its_own_matrix) { for_each_target("", check_contained_nan); }

static void check_where(weft_space *space, weft_dtype dtype) {
  const int64_t before = device_copy_count();
  check_batch(space, dtype, (batch_size){2, 3, 4, 5}, (layout[]){rows, rows, rows}, (number){1, 0},
              (number){1, 0});
  assert_int_equal(device_copy_count() - before, testing_cuda() ? 3 : 0);
}

TEST(on_a_gpu_these_suites_give_each_operand_device_memory_of_its_own) {
  for_each_target("", check_where);
}

RUN_SPACE_TESTS(cmocka_unit_test(on_a_gpu_these_suites_give_each_operand_device_memory_of_its_own),
                cmocka_unit_test(a_zero_scalar_leaves_its_operands_unread),
                cmocka_unit_test(empty_operands_may_be_null),
                cmocka_unit_test(more_matrices_than_16_bits_count_are_right),
                cmocka_unit_test(offsets_past_31_bits_are_right),
                cmocka_unit_test(pointers_need_no_alignment),
                cmocka_unit_test(padding_that_holds_nan_is_left_alone),
                cmocka_unit_test(no_bit_of_an_operand_is_dropped),
                cmocka_unit_test(subnormals_and_infinities_survive),
                cmocka_unit_test(a_nan_stays_in_its_own_matrix))
