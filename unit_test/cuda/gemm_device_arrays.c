/* Arrays of pointers in device memory. With cuBLAS, the 16 x 16 matrices here go to it. */
#include <cuda_runtime_api.h>

#include "cuda/tower.h"

#ifdef WEFT_CUDA_IS_SIMULATED
#include <cuda_simulator.h>
#endif

static void set_pointer(weft_space *space, const void *array, int64_t entry, const void *pointer) {
  assert_ok(weft_deep_copy(space, weft_vector((uint64_t *)array + entry, WEFT_U64, WEFT_DEVICE, 1),
                           weft_vector((void *)&pointer, WEFT_U64, WEFT_HOST, 1)));
}

static void check_stream_order(weft_space *space) {
  for (int side = 3; side <= 16; side += 13) {
    const tower t = make_tower(space, WEFT_F32, 40, side),
                other = make_tower(space, WEFT_F32, 40, side);
    const tower d = with_device_arrays(space, t);
    weft_gemm_plan *plan = NULL;
    assert_ok(weft_gemm_plan_create_grouped(space, 1, &t.group, &plan));
    assert_ok(add_by_pointers(space, &d, 1));
    assert_ok(add_by_grouped_plan(plan, &t, 2));
    assert_ok(add_by_grouped_plan(plan, &d, 4));
    for (int64_t e = 0; e < t.count; e++) set_pointer(space, (void *)d.c_list, e, other.c_list[e]);
    assert_ok(add_by_grouped_plan(plan, &d, 16));
    assert_ok(add_by_grouped_plan(plan, &t, 8));
    weft_gemm_plan_destroy(plan);
    assert_height(space, &t, 15);
    assert_height(space, &other, 16);
  }
}

TEST(the_arrays_are_read_in_queue_order_and_a_plan_takes_either_kind) {
  for_each_space("gemm_cublas=16", check_stream_order);
  for_each_space("gemm_cublas=16,check_overlap=0", check_stream_order);
}

static void check_refusals(weft_space *space) {
  for (int side = 3; side <= 16; side += 13) {
    const tower t = make_tower(space, WEFT_F64, 600, side), d = with_device_arrays(space, t);
    const struct {
      const void *array, *bad, *good;
      const char *message;
    } cases[] = {{(void *)d.a_list, NULL, t.a_list[500], "a[500] is NULL"},
                 {(void *)d.b_list, NULL, t.b_list[500], "b[500] is NULL"},
                 {(void *)d.c_list, NULL, t.c_list[500], "c[500] is NULL"},
                 {(void *)d.c_list, t.c_list[3], t.c_list[500], "another entry's c"},
                 {(void *)d.a_list, t.c_list[500], t.a_list[500], "c[500] is also that entry's a"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
      set_pointer(space, cases[i].array, 500, cases[i].bad);
      assert_ok(add_by_pointers(space, &d, 1));
      assert_refused(weft_fence(space), cases[i].message);
      set_pointer(space, cases[i].array, 500, cases[i].good);
    }
    assert_done(space, add_by_pointers(space, &d, 2));
    assert_height(space, &t, 2);
    tower odd = d;
    odd.b_list = (const void **)((const char *)d.b_list + 4);
    assert_refused(add_by_pointers(space, &odd, 1), "not aligned for a pointer");
  }
}

TEST(a_null_or_repeated_pointer_is_refused_at_the_next_wait_and_nothing_is_written) {
  for_each_space("gemm_cublas=16", check_refusals);
}

static void check_misaligned(weft_space *space) {
  const tower t = make_tower(space, WEFT_F32, 5, 16);
  weft_view moved = weft_select(t.a, 0, 4);
  moved.data = (float *)space_zeros(space, BYTES(float, 16 * 16 + 1)) + 1;
  assert_ok(weft_deep_copy(space, moved, weft_select(t.a, 0, 4)));
  t.a_list[4] = moved.data;
  const tower d = with_device_arrays(space, t);
  assert_ok(add_by_pointers(space, &t, 1));
  assert_ok(add_by_pointers(space, &d, 2));
  assert_height(space, &t, 3);
}

TEST(a_pointer_that_is_misaligned_for_cublas_never_reaches_it) {
  for_each_space("gemm_cublas=16", check_misaligned);
  for_each_space("gemm_cublas=16,check_overlap=0", check_misaligned);
}

SPACE_TEST(pointers_that_are_not_used_may_be_null) {
  const tower t = make_tower(space, WEFT_F32, 9, 4);
  weft_gemm_group groups[] = {t.group, t.group, t.group};
  groups[0].count = groups[1].count = groups[2].count = 3;
  groups[0].a.extents[1] = groups[0].b.extents[0] = 0; /* k */
  groups[1].a.extents[0] = groups[1].c.extents[0] = 0; /* m */
  for (int e = 0; e < 6; e++) t.a_list[e] = t.b_list[e] = NULL;
  for (int e = 3; e < 6; e++) t.c_list[e] = NULL;
  const tower d = with_device_arrays(space, t);
  const weft_scalar ones[] = {weft_real(1), weft_real(1), weft_real(1)};
  assert_done(space, weft_gemm_grouped(space, 3, groups, ones, d.a_list, d.b_list, ones, d.c_list));
  const float *c = from_space(space, t.c.data, BYTES(float, t.count * 16));
  for (int i = 0; i < 9 * 16; i++) assert_true(c[i] == (i / 16 < 6 ? 0 : (float)(i / 16 % 7 * 4)));
}

static void check_replays(weft_space *space) {
  const tower t = make_tower(space, WEFT_F32, 7, 16), other = make_tower(space, WEFT_F32, 7, 16);
  const tower d = with_device_arrays(space, t);
  weft_gemm_plan *plan = NULL;
  cudaStream_t stream = weft_space_stream(space);
  cudaGraph_t graph = NULL;
  cudaGraphExec_t replay = NULL;
  assert_ok(weft_gemm_plan_create_grouped(space, 1, &t.group, &plan));
  assert_ok(add_by_grouped_plan(plan, &d, 1));
  assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  assert_ok(add_by_grouped_plan(plan, &d, 2));
  assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  assert_int_equal(cudaGraphInstantiate(&replay, graph, 0), cudaSuccess);
  assert_int_equal(cudaGraphLaunch(replay, stream), cudaSuccess);
  for (int64_t e = 0; e < t.count; e++) set_pointer(space, (void *)d.c_list, e, other.c_list[e]);
  assert_int_equal(cudaGraphLaunch(replay, stream), cudaSuccess);
  assert_height(space, &t, 3);
  assert_height(space, &other, 2);
  assert_int_equal(cudaGraphExecDestroy(replay), cudaSuccess);
  assert_int_equal(cudaGraphDestroy(graph), cudaSuccess);
  weft_gemm_plan_destroy(plan);
}

TEST(a_graph_reads_the_arrays_at_each_replay) {
  for_each_space("", check_replays);
  for_each_space("gemm_cublas=16", check_replays);
}

int main(void) {
  skip_without_gpu();
#ifdef WEFT_CUDA_IS_SIMULATED
  cuda_simulator_install_cublas(true);
#endif
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_arrays_are_read_in_queue_order_and_a_plan_takes_either_kind),
      cmocka_unit_test(
          a_null_or_repeated_pointer_is_refused_at_the_next_wait_and_nothing_is_written),
      cmocka_unit_test(a_pointer_that_is_misaligned_for_cublas_never_reaches_it),
      cmocka_unit_test(pointers_that_are_not_used_may_be_null),
      cmocka_unit_test(a_graph_reads_the_arrays_at_each_replay)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
