/* A call that is repeated goes a shorter way, and must be checked as well as the first. */
#include "support/testing.h"

enum { SIDE = 3, SQUARE = SIDE * SIDE, ENTRIES = 4 };

static double memory[4 * ENTRIES][SQUARE];

static void fill_with_ones(void) {
  for (int i = 0; i < COUNT_OF(memory) * SQUARE; i++) memory[i / SQUARE][i % SQUARE] = 1;
}

static weft_view square(const double *data) {
  return weft_matrix(data, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, SIDE, SIDE);
}

TEST(a_repeated_plain_call_still_heeds_every_argument) {
  weft_space *space = open_space("serial,gemm_generate=1");
  const weft_scalar one = weft_real(1), zero = weft_real(0);
  const weft_view a = square(memory[0]), b = square(memory[2]), c = square(memory[4]);
  fill_with_ones();
  memory[0][1] = 5;
  for (int i = 0; i < 3; i++) assert_ok(weft_gemm(space, one, a, b, one, c));
  assert_true(memory[4][0] == 22 && memory[4][SIDE] == 10);
  assert_refused(weft_gemm(space, one, a, b, one, square(memory[0] + SQUARE - 1)), "overlaps a");
  assert_refused(weft_gemm(space, one, a, b, one, square(memory[1] + 1)), "overlaps b");
  assert_refused(weft_gemm(space, one, a, b, one, weft_read_only(c)), "weft_read_only");
  assert_refused(weft_gemm(space, one, a, square(NULL), one, c), "b has NULL data");
  assert_refused(weft_gemm(space, weft_complex(1, 1), a, b, one, c), "alpha");
  assert_true(memory[4][0] == 22 && memory[1][1] == 1);
  for (int i = 0; i < 3; i++) assert_ok(weft_gemm(space, one, a, b, zero, c));
  assert_true(memory[4][0] == 7);
  assert_ok(weft_gemm(space, one, weft_transpose(a), b, zero, c));
  assert_true(memory[4][0] == 3 && memory[4][SIDE] == 7);
  assert_ok(weft_gemm(space, weft_real(2), a, b, zero, square(memory[1])));
  assert_true(memory[1][0] == 14);
  weft_space_destroy(space);
}

TEST(a_repeated_plan_still_checks_its_pointers) {
  weft_space *space = open_space("serial");
  const weft_scalar one = weft_real(1);
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create(space, square(NULL), square(NULL), square(NULL), &plan));
  fill_with_ones();
  for (int i = 0; i < 3; i++)
    assert_ok(weft_gemm_plan_run(plan, one, memory[0], memory[2], one, memory[1]));
  assert_refused(weft_gemm_plan_run(plan, one, memory[0], memory[2], one, memory[1] + 1),
                 "overlaps b");
  assert_refused(weft_gemm_plan_run(plan, one, memory[0] + 1, memory[2], one, memory[1]),
                 "overlaps a");
  assert_refused(weft_gemm_plan_run(plan, one, memory[0], memory[2], one, NULL), "c has NULL data");
  assert_true(memory[1][0] == 10 && memory[1][SQUARE - 1] == 10);
  weft_gemm_plan_destroy(plan);
  weft_space_destroy(space);
}

/* The arrays stay where they are, and one pointer or scalar at a time goes bad. */
static void check_changes(weft_space *space) {
  const weft_gemm_group group = {
      .count = ENTRIES, .a = square(NULL), .b = square(NULL), .c = square(NULL)};
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create_grouped(space, 1, &group, &plan));
  for (int is_sorted = 0; is_sorted < 2; is_sorted++) {
    void *lists[3][ENTRIES];
    for (int i = 0; i < 3 * ENTRIES; i++)
      lists[i % 3][is_sorted ? i / 3 : ENTRIES - 1 - i / 3] = memory[i];
    weft_scalar alpha = weft_real(1);
    const weft_scalar one = alpha;
#define RUN                                                                                        \
  weft_gemm_plan_run_grouped(plan, &alpha, (const void **)lists[0], (const void **)lists[1], &one, \
                             lists[2])
    fill_with_ones();
    for (int o = 0; o < 3; o++) {
      void *const good = lists[o][1];
      assert_ok(RUN);
      assert_ok(RUN);
      lists[o][1] = (double *)lists[2][3] + 1;
      assert_refused(RUN, "overlaps");
      assert_refused(RUN, "overlaps");
      lists[o][1] = NULL;
      assert_refused(RUN, "[1] is NULL");
      lists[o][1] = good;
    }
    assert_ok(RUN);
    alpha = weft_scalar_at(weft_vector(lists[2][2], WEFT_F64, WEFT_HOST, 1));
    assert_refused(RUN, "overlaps alpha");
    alpha = one;
    assert_ok(RUN);
    lists[2][3] = lists[2][0];
    assert_ok(RUN);
    assert_ok(RUN);
    assert_true(*(double *)lists[2][1] == 1 + 10 * SIDE && *(double *)lists[2][0] == 1 + 12 * SIDE);
  }
  weft_gemm_plan_destroy(plan);
}

TEST(a_grouped_plan_notices_whatever_has_changed) { for_each_blas_space("", check_changes); }

RUN_TESTS(cmocka_unit_test(a_repeated_plain_call_still_heeds_every_argument),
          cmocka_unit_test(a_repeated_plan_still_checks_its_pointers),
          cmocka_unit_test(a_grouped_plan_notices_whatever_has_changed))
