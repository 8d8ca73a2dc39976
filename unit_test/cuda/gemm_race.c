/* Self-tuning, with a clock that the tests set. */
#include <cuda_simulator.h>

#include "cuda/tower.h"

static double favour_small(cuda_simulator_launch l) { return (double)l.shared_bytes; }
static double favour_large(cuda_simulator_launch l) { return 1e6 / (double)(1 + l.shared_bytes); }
static double favour_many_blocks(cuda_simulator_launch l) { return 1e6 / (double)l.blocks; }

enum {
  RUNS = 14 /* enough for three trials of four tilings, if each has finished before the next */
};

static weft_gemm_info info_of(const weft_gemm_plan *plan) {
  weft_gemm_info info;
  assert_ok(weft_gemm_plan_info(plan, 0, &info));
  return info;
}

/* Returns the last launch. Each run is one launch that never waits, and adds its product once. */
static cuda_simulator_launch settle(const char *settings, bool by_pointers, const char *kernel) {
  weft_space *space = open_space("cuda,check_overlap=0,%s", settings);
  const tower t = with_device_arrays(space, make_tower(space, WEFT_F64, 1100, 4));
  weft_gemm_plan *plan = NULL;
  assert_ok(by_pointers ? weft_gemm_plan_create_grouped(space, 1, &t.group, &plan)
                        : weft_gemm_plan_create(space, t.a, t.b, t.c, &plan));
  const weft_gemm_info first = info_of(plan);
  assert_string_equal(first.kernel, "compiled");
  cuda_simulator_counts counts;
  for (int run = 0; run < RUNS; run++) {
    cuda_simulator_start_counting(false);
    assert_ok(by_pointers ? add_by_grouped_plan(plan, &t, 1) : add_by_plan(plan, &t, 1));
    counts = cuda_simulator_stop_counting();
    assert_true(counts.launches == 1 && counts.waits == 0 && counts.allocations == 0);
    assert_ok(weft_fence(space));
  }
  assert_height(space, &t, RUNS);
  assert_string_equal(info_of(plan).kernel, kernel);
  assert_string_equal(info_of(plan).unit, first.unit);
  assert_int_equal(info_of(plan).workspace_bytes, counts.last_launch.shared_bytes);
  weft_gemm_plan_destroy(plan);
  release_memory(space);
  weft_space_destroy(space);
  assert_int_equal(cuda_simulator_live_objects(), 0);
  return counts.last_launch;
}

TEST(a_plan_keeps_the_quickest_tiling_and_its_unit) {
  cuda_simulator_set_cost(favour_small);
  const cuda_simulator_launch usual = settle("gemm_race=0", false, "compiled");
  assert_true(settle("", false, "raced").shared_bytes < usual.shared_bytes);
  cuda_simulator_set_cost(favour_large);
  assert_true(settle("", true, "raced").shared_bytes > 48 << 10);
  cuda_simulator_set_cost(favour_many_blocks);
  assert_true(settle("", false, "raced").blocks > 2 * usual.blocks);
  cuda_simulator_set_cost(NULL);
  assert_int_equal(settle("", false, "raced").shared_bytes, usual.shared_bytes);
}

SPACE_TEST(a_race_ends_when_the_first_run_assigns_and_the_rest_add) {
  const tower t = make_tower(space, WEFT_F64, 1100, 4);
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create(space, t.a, t.b, t.c, &plan));
  for (int run = 0; run < RUNS + 2; run++) {
    assert_done(space, weft_gemm_plan_run(plan, weft_real(1), t.a.data, t.b.data,
                                          weft_real(run > 0), t.c.data));
  }
  assert_string_equal(info_of(plan).kernel, "raced");
  weft_gemm_plan_destroy(plan);
  assert_height(space, &t, RUNS + 2);
}

SPACE_TEST(nothing_is_timed_in_a_capture_and_another_streams_capture_is_unharmed) {
  const tower t = make_tower(space, WEFT_F64, 1100, 4);
  weft_space *other = open_space("cuda");
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create(space, t.a, t.b, t.c, &plan));
  const int64_t usual = info_of(plan).workspace_bytes;
  for (int turn = 0; turn < 2; turn++) {
    cudaStream_t stream = weft_space_stream(turn ? other : space);
    cudaGraph_t graph = NULL;
    assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    int rivals = 0;
    for (int run = 0; run < 3; run++) {
      cuda_simulator_start_counting(false);
      assert_ok(add_by_plan(plan, &t, 1));
      rivals += cuda_simulator_stop_counting().last_launch.shared_bytes != usual;
    }
    assert_int_equal(rivals, 2 * turn);
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    assert_int_equal(cudaGraphDestroy(graph), cudaSuccess);
  }
  weft_gemm_plan_destroy(plan);
  weft_space_destroy(other);
  assert_height(space, &t, 3);
}

int main(void) {
  cuda_simulator_set_multiprocessors(1);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_plan_keeps_the_quickest_tiling_and_its_unit),
      cmocka_unit_test(a_race_ends_when_the_first_run_assigns_and_the_rest_add),
      cmocka_unit_test(nothing_is_timed_in_a_capture_and_another_streams_capture_is_unharmed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
