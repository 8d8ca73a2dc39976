/* What each call asks of the driver, on a thread that has no context. */
#include <cuda_simulator.h>

#include "cuda/kernels.h"
#include "cuda/tower.h"

#define COUNTS_OF(call) (cuda_simulator_start_counting(false), count_after(call))

static cuda_simulator_counts count_after(weft_status status) {
  assert_ok(status);
  return cuda_simulator_stop_counting();
}

/* It enters the context once, leaves it once, and asks nothing about a kernel. */
static void assert_lean(cuda_simulator_counts counts, int64_t most_calls) {
  assert_int_equal(counts.context_switches, 2);
  assert_int_equal(counts.kernel_queries, 0);
  assert_in_range(counts.driver_calls, 1, most_calls);
}

SPACE_TEST(a_call_switches_context_once_and_readies_a_kernel_only_the_first_time) {
  const tower t = make_tower(space, WEFT_F64, 2, 64);
  const weft_view x = weft_vector(t.a.data, WEFT_F64, WEFT_DEVICE, 8192),
                  y = weft_vector(t.c.data, WEFT_F64, WEFT_DEVICE, 8192);
  const counters c = {space_zeros(space, BYTES(int, 5000)), 1};
  const weft_league league = weft_teams(1, 32, 60 << 10);
  double dot = 0;
  int sum = 0;
  assert_int_equal(COUNTS_OF(add_by_call(space, &t, 1)).kernel_queries, 3);
  assert_int_equal(COUNTS_OF(pass_through_scratch(space, league, c)).kernel_queries, 2);
  assert_lean(COUNTS_OF(add_by_call(space, &t, 1)), 4); /* three addresses and the launch */
  assert_lean(COUNTS_OF(pass_through_scratch(space, league, c)), 1);
  assert_lean(COUNTS_OF(advance(space, weft_upto(1), c)), 1);
  assert_lean(COUNTS_OF(weft_axpy(space, weft_real(2), x, y)), 4);
  assert_lean(COUNTS_OF(add_up(space, weft_upto(5000), c, &sum)), 7);
  assert_int_equal(sum, 5);
  const weft_view result = weft_select(weft_vector(t.b.data, WEFT_F64, WEFT_DEVICE, 1), 0, 0);
  assert_lean(COUNTS_OF(weft_dot(space, x, y, result)), 7);
  assert_ok(weft_deep_copy(space, weft_vector(&dot, WEFT_F64, WEFT_HOST, 1), result));
  assert_true(dot == 4096 * (2 * 64 + 2));
  assert_lean(COUNTS_OF(weft_inverse(space, t.a, t.c, weft_vector(c.x, WEFT_I32, WEFT_DEVICE, 2))),
              6);
}

SPACE_TEST(a_plan_sends_only_what_has_changed_and_never_waits) {
  enum { GROUPS = 600, SIZES = 20 };
  static weft_gemm_group groups[GROUPS];
  static weft_scalar alpha[GROUPS], ones[GROUPS];
  static const void *a[GROUPS], *b[GROUPS];
  static void *c[GROUPS];
  tower towers[SIZES];
  for (int s = 0; s < SIZES; s++) towers[s] = make_tower(space, WEFT_F64, GROUPS / SIZES, s + 1);
  for (int g = 0; g < GROUPS; g++) {
    const tower *t = &towers[g % SIZES];
    groups[g] = t->group, groups[g].count = 1, alpha[g] = ones[g] = weft_real(1);
    a[g] = t->a_list[g / SIZES], b[g] = t->b_list[g / SIZES], c[g] = t->c_list[g / SIZES];
  }
  const int64_t kernels =
      COUNTS_OF(weft_gemm_grouped(space, GROUPS, groups, ones, a, b, ones, c)).launches;
  assert_in_range(kernels, 1, 3);

  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create_grouped(space, GROUPS, groups, &plan));
  for (int run = 0; run < 5; run++) {
    const bool changes = run != 2;
    if (run != 1) assert_ok(weft_fence(space)); /* so that run finds its pinned memory in use */
    if (run == 1 || run == 3) b[run] = towers[run].b_list[1]; /* which is all ones too */
    for (int g = 0; g < GROUPS && run == 4; g++) alpha[g] = weft_real(10);
    const cuda_simulator_counts counts =
        COUNTS_OF(weft_gemm_plan_run_grouped(plan, alpha, a, b, ones, c));
    assert_true(counts.allocations == 0 && counts.waits == 0);
    assert_int_equal(counts.copies, changes && run != 1);
    assert_in_range(counts.launches, kernels, kernels + (run == 1 ? 16 : changes));
    if (!changes) assert_lean(counts, kernels + 10); /* not one for each entry */
  }
  weft_gemm_plan_destroy(plan);
  for (int s = 0; s < SIZES; s++) assert_height(space, &towers[s], 15);
}

SPACE_TEST(a_plan_notices_that_its_matrices_have_been_freed) {
  const tower t = make_tower(space, WEFT_F32, 3, 2);
  weft_view brief;
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_view_mirror(space, NULL, t.c, WEFT_DEVICE, &brief));
  for (int e = 0; e < 3; e++) t.c_list[e] = weft_select(brief, 0, e).data;
  assert_ok(weft_gemm_plan_create_grouped(space, 1, &t.group, &plan));
  assert_ok(add_by_grouped_plan(plan, &t, 1));
  assert_ok(weft_view_free(space, brief));
  assert_refused(add_by_grouped_plan(plan, &t, 1), "c[0] is marked WEFT_DEVICE, but");
  weft_gemm_plan_destroy(plan);
}

TEST(arrays_on_the_device_are_not_uploaded_and_large_ones_are_one_call_to_cublas) {
  cuda_simulator_install_cublas(true);
  for (int checks = 0; checks <= 1; checks++) {
    weft_space *space = open_space("cuda,check_overlap=%d", checks);
    const tower tiny = with_device_arrays(space, make_tower(space, WEFT_F32, 4000, 2));
    cuda_simulator_counts counts = COUNTS_OF(add_by_pointers(space, &tiny, 1));
    assert_true(counts.launches == 1 + checks && counts.copies == 0 && counts.waits == 0);
    assert_int_equal(counts.context_switches, 2);
    const tower large = make_tower(space, WEFT_F32, 3, 65),
                moved = with_device_arrays(space, large);
    assert_int_equal(COUNTS_OF(add_by_pointers(space, &large, 1)).cublas_calls, 1);
    counts = COUNTS_OF(add_by_pointers(space, &moved, 1));
    assert_true(counts.cublas_calls == 1 && counts.copies == 0 && counts.waits == 0);
    assert_height(space, &tiny, 1);
    assert_height(space, &large, 2);
    release_memory(space);
    weft_space_destroy(space);
  }
}

TEST(large_entries_that_are_misaligned_for_a_batched_call_go_to_cublas_one_by_one) {
  cuda_simulator_install_cublas(true);
  weft_space *space = open_space("cuda,gemm_cublas=2");
  const tower t = make_tower(space, WEFT_F32, 3, 16);
  assert_int_equal(COUNTS_OF(add_by_pointers(space, &t, 1)).cublas_calls, 1);
  weft_view moved = weft_select(t.a, 0, 2);
  t.a_list[2] = moved.data = (float *)space_zeros(space, BYTES(float, 16 * 16 + 1)) + 1;
  assert_ok(weft_deep_copy(space, moved, weft_select(t.a, 0, 2)));
  assert_int_equal(COUNTS_OF(add_by_pointers(space, &t, 1)).cublas_calls, 3);
  assert_height(space, &t, 2);

  const tower aligned = with_device_arrays(space, make_tower(space, WEFT_F32, 3, 16));
  assert_int_equal(COUNTS_OF(add_by_pointers(space, &aligned, 1)).allocations, 2);
  assert_int_equal(COUNTS_OF(add_by_pointers(space, &aligned, 1)).allocations,
                   1); /* the decoy is kept */
  release_memory(space);
  weft_space_destroy(space);
}

RUN_TESTS(
    cmocka_unit_test(a_call_switches_context_once_and_readies_a_kernel_only_the_first_time),
    cmocka_unit_test(a_plan_sends_only_what_has_changed_and_never_waits),
    cmocka_unit_test(large_entries_that_are_misaligned_for_a_batched_call_go_to_cublas_one_by_one),
    cmocka_unit_test(a_plan_notices_that_its_matrices_have_been_freed),
    cmocka_unit_test(arrays_on_the_device_are_not_uploaded_and_large_ones_are_one_call_to_cublas))
