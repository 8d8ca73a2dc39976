/* Calls that are captured in a CUDA graph: what the graph holds, and who may be watching. */
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>

#include "cuda/tower.h"

#ifdef WEFT_CUDA_IS_SIMULATED
#include <cuda_simulator.h>
#endif

#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

static void begin_capture(weft_space *space) {
  assert_cuda(cudaStreamBeginCapture(weft_space_stream(space), cudaStreamCaptureModeGlobal));
}

static cudaGraphExec_t end_capture(weft_space *space) {
  cudaGraph_t graph = NULL;
  cudaGraphExec_t replay = NULL;
  assert_cuda(cudaStreamEndCapture(weft_space_stream(space), &graph));
  assert_cuda(cudaGraphInstantiate(&replay, graph, 0));
  assert_cuda(cudaGraphDestroy(graph));
  return replay;
}

static void replay_and_destroy(weft_space *space, cudaGraphExec_t replay, int times) {
  for (; times > 0; times--) assert_cuda(cudaGraphLaunch(replay, weft_space_stream(space)));
  assert_ok(weft_fence(space));
  assert_cuda(cudaGraphExecDestroy(replay));
}

/* The last tower is cuBLAS's, if that is there, and the first has a table of many parcels. */
SPACE_TEST(runs_of_plans_are_captured_with_their_arguments_and_outlive_the_plans) {
  tower towers[] = {make_tower(space, WEFT_F32, 4000, 2), make_tower(space, WEFT_F16, 3, 24),
                    make_tower(space, WEFT_F64, 2, 66)};
  weft_gemm_plan *plans[COUNT_OF(towers)][2];
  for (int i = 0; i < COUNT_OF(towers); i++) {
    assert_ok(weft_gemm_plan_create(space, towers[i].a, towers[i].b, towers[i].c, &plans[i][0]));
    assert_ok(weft_gemm_plan_create_grouped(space, 1, &towers[i].group, &plans[i][1]));
  }
  assert_ok(add_by_plan(plans[2][0], &towers[2], 1)); /* cuBLAS loads its kernels at first use */
  assert_ok(add_by_plan(plans[2][0], &towers[2], -1));
  begin_capture(space);
  for (int i = 0; i < COUNT_OF(towers); i++) {
    assert_ok(add_by_plan(plans[i][0], &towers[i], 1));
    assert_ok(add_by_grouped_plan(plans[i][1], &towers[i], 2));
  }
  cudaGraphExec_t replay = end_capture(space);
  for (int i = 0; i < COUNT_OF(towers); i++) {
    assert_ok(add_by_grouped_plan(plans[i][1], &towers[i], -1)); /* which rewrites its table */
    memset(towers[i].c_list, 0, (size_t)BYTES(void *, towers[i].count));
    weft_gemm_plan_destroy(plans[i][0]);
    weft_gemm_plan_destroy(plans[i][1]);
  }
  replay_and_destroy(space, replay, 2);
  for (int i = 0; i < COUNT_OF(towers); i++) assert_height(space, &towers[i], 5);
}

/* The larger order's room is in workspace. Each replay reports its own bad matrix. */
SPACE_TEST(a_solver_is_captured_with_its_workspace_and_its_report) {
  for (int64_t n = 3; n < 100; n += 77) {
    double *values = host_zeros(BYTES(double, 2 * n * n));
    for (int64_t i = 0; i < n; i++) values[i * n + i] = 16;
    const weft_view a = weft_batch(to_space(space, values, BYTES(double, 2 * n * n)), WEFT_F64,
                                   WEFT_DEVICE, WEFT_ROW_MAJOR, 2, n, n);
    begin_capture(space);
    assert_ok(weft_cholesky(space, WEFT_UPPER, a, weft_none()));
    cudaGraphExec_t replay = end_capture(space);
    for (int turn = 0; turn < 2; turn++) {
      assert_cuda(cudaGraphLaunch(replay, weft_space_stream(space)));
      assert_fails(weft_fence(space), WEFT_ERROR_NUMERICAL, "weft_cholesky: matrix 1 ");
    }
    replay_and_destroy(space, replay, 0);
    assert_true(((double *)from_space(space, a.data, BYTES(double, n *n)))[n * n - 1] == 2);
  }
}

SPACE_TEST(a_replay_on_another_stream_runs_beside_the_spaces_own_work) {
  enum { TURNS = 3 };
  weft_space *other = open_space("cuda,device_id=%d", weft_space_device(space));
  const tower replayed = make_tower(space, WEFT_F32, 40, 5),
              live = make_tower(space, WEFT_F32, 40, 5);
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create_grouped(space, 1, &live.group, &plan));
  begin_capture(space);
  assert_ok(add_by_grouped_plan(plan, &replayed, 1));
  cudaGraphExec_t replay = end_capture(space);
  for (int turn = 0; turn < TURNS; turn++) {
    assert_cuda(cudaGraphLaunch(replay, weft_space_stream(other)));
    assert_ok(add_by_grouped_plan(plan, &live, 2));
  }
  replay_and_destroy(other, replay, 0);
  assert_height(space, &replayed, TURNS);
  assert_height(space, &live, 2 * TURNS);
  weft_gemm_plan_destroy(plan);
  weft_space_destroy(other);
}

SPACE_TEST(a_sparse_product_is_captured_by_fmas_and_by_tensor_cores) {
  const tower towers[] = {make_tower(space, WEFT_F64, 3, 5), make_tower(space, WEFT_F16, 3, 9)};
  const weft_view starts = weft_vector((int32_t[]){0, 1, 2, 3}, WEFT_I32, WEFT_HOST, 4);
  weft_sparsity *sparsity = NULL;
  assert_ok(
      weft_sparsity_create(space, starts, weft_none(), weft_slice(starts, 0, 0, 3, 1), &sparsity));
  begin_capture(space);
  for (const tower *t = towers; t < towers + COUNT_OF(towers); t++)
    assert_ok(weft_gemm_indexed(space, sparsity, weft_real(2), t->a, t->b, weft_real(1), t->c));
  replay_and_destroy(space, end_capture(space), 3);
  for (int i = 0; i < COUNT_OF(towers); i++) assert_height(space, &towers[i], 6);
  weft_sparsity_destroy(sparsity);
}

#ifdef WEFT_CUDA_IS_SIMULATED
static const void *workspace_of_run(weft_gemm_plan *plan, const tower *t) {
  assert_ok(add_by_plan(plan, t, 1));
  return cuda_simulator_cublas_workspace();
}

TEST(each_graph_has_its_own_workspace_for_cublas_which_comes_back_with_the_graph) {
  cuda_simulator_install_cublas(true);
  const int objects = cuda_simulator_live_objects();
  weft_space *space = open_space("cuda,gemm_cublas=on");
  const tower t = make_tower(space, WEFT_F32, 2, 4);
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create(space, t.a, t.b, t.c, &plan));
  const void *own = workspace_of_run(plan, &t), *lent[3];
  cudaGraphExec_t replays[COUNT_OF(lent)];
  for (int g = 0; g < COUNT_OF(lent); g++) {
    if (g == 2) replay_and_destroy(space, replays[0], 1);
    begin_capture(space);
    lent[g] = workspace_of_run(plan, &t);
    assert_ptr_equal(workspace_of_run(plan, &t), lent[g]);
    replays[g] = end_capture(space);
    assert_ptr_equal(workspace_of_run(plan, &t), own);
  }
  assert_true(own && lent[0] != own && lent[1] != own && lent[1] != lent[0] && lent[2] == lent[0]);
  replay_and_destroy(space, replays[1], 1);
  assert_int_equal(cudaGraphLaunch(replays[2], weft_space_stream(space)), cudaSuccess);
  assert_height(space, &t, 10);
  weft_gemm_plan_destroy(plan);
  release_memory(space);
  weft_space_destroy(space);
  assert_int_equal(cudaGraphExecDestroy(replays[2]), cudaSuccess); /* as late as CUDA may notice */
  assert_int_equal(cuda_simulator_live_objects(), objects);
}
#endif

/* A short source, a long one, and one that crosses through a temporary on each side. */
SPACE_TEST(a_host_source_is_captured_as_it_was) {
  const int64_t count = 30001;
  int *source = host_zeros(BYTES(int, 2 * count)),
      *copies = space_zeros(space, BYTES(int, 3 * count));
  for (int i = 0; i < 2 * count; i++) source[i] = i;
  const weft_view from = weft_vector(source, WEFT_I32, WEFT_HOST, 2 * count),
                  to = weft_matrix(copies, WEFT_I32, WEFT_DEVICE, WEFT_ROW_MAJOR, 3, count);
  begin_capture(space);
  assert_ok(weft_deep_copy(space, weft_slice(weft_select(to, 0, 0), 0, 0, 3, 1),
                           weft_slice(from, 0, 0, 3, 1)));
  assert_ok(weft_deep_copy(space, weft_select(to, 0, 1), weft_slice(from, 0, 0, count, 1)));
  assert_ok(weft_deep_copy(space, weft_slice(weft_select(to, 0, 2), 0, count - 1, -1, -1),
                           weft_slice(from, 0, 0, from.extents[0], 2)));
  cudaGraphExec_t replay = end_capture(space);
  memset(source, 0xFF, BYTES(int, 2 * count));
  replay_and_destroy(space, replay, 2);
  const int *found = from_space(space, copies, BYTES(int, 3 * count));
  for (int i = 0; i < count; i++) {
    assert_true(found[i] == (i < 3 ? i : 0) && found[count + i] == i &&
                found[3 * count - 1 - i] == 2 * i);
  }
}

SPACE_TEST(memory_that_the_capture_allocates_is_an_operand_and_host_memory_still_is_not) {
  const tower t = make_tower(space, WEFT_F64, 9, 3);
  tower fresh = t, mismarked = t;
  mismarked.a.data = host_zeros(BYTES(double, t.count * 9));
  begin_capture(space);
  assert_cuda(cudaMallocAsync(&fresh.a.data, BYTES(double, t.count * 9), weft_space_stream(space)));
  fresh.a_list = host_zeros(BYTES(void *, 9));
  for (int i = 0; i < 9; i++) fresh.a_list[i] = weft_select(fresh.a, 0, i).data;
  assert_ok(weft_deep_copy(space, fresh.a, t.a));
  assert_ok(weft_scal(space, weft_real(2), fresh.a));
  assert_ok(add_by_call(space, &fresh, 1));
  assert_ok(add_by_pointers(space, &fresh, 3));
  assert_refused(add_by_call(space, &mismarked, 1), "is in ordinary host memory");
  assert_cuda(cudaFreeAsync(fresh.a.data, weft_space_stream(space)));
  replay_and_destroy(space, end_capture(space), 2);
  assert_height(space, &t, 16);
}

/* A GEMM, a launch and a copy, each of which its watcher would otherwise wait for. */
static void capture_watched_calls(const char *settings) {
  weft_space *space = NULL, *quiet = open_space("cuda");
  assert_ok(weft_space_create_on_stream(settings, weft_space_stream(quiet), &space));
  const tower t = make_tower(quiet, WEFT_F32, 9, 4), copy = make_tower(quiet, WEFT_F32, 9, 4);
  begin_capture(space);
  assert_ok(add_by_call(space, &t, 1));
  assert_ok(weft_scal(space, weft_real(2), t.c));
  assert_ok(weft_deep_copy(space, copy.c, t.c));
  replay_and_destroy(space, end_capture(space), 2);
  assert_height(quiet, &copy, 6);
#ifdef WEFT_CUDA_IS_SIMULATED
  cuda_simulator_start_counting(false);
  assert_ok(add_by_call(space, &t, 1));
  assert_int_equal(cuda_simulator_stop_counting().waits, 1); /* as the capture is over */
#endif
  weft_space_destroy(space);
  release_memory(quiet);
  weft_space_destroy(quiet);
}

static void capture_with_log(void) { capture_watched_calls("env=0,verbose=2"); }

TEST(the_log_does_not_break_a_capture) {
  const char *log = captured_stderr(capture_with_log);
  assert_non_null(strstr(log, "weft: weft_gemm type=f32 "));
  assert_non_null(strstr(log, "weft: kernel name=weft_scal "));
}

TEST(a_kokkos_tool_does_not_break_a_capture) {
  char program[PATH_MAX], tool[PATH_MAX];
  assert_non_null(realpath("/proc/self/exe", program));
  snprintf(tool, sizeof tool, "%s/libweft_counting_tool.so", dirname(program));
  setenv("KOKKOS_TOOLS_LIBS", tool, 1);
  capture_watched_calls("kokkos_tools=1,verbose=0");
  unsetenv("KOKKOS_TOOLS_LIBS");
  const int *kernels_seen = dlsym(RTLD_DEFAULT, "kernels_seen_by_tool");
  assert_true(kernels_seen && *kernels_seen >= 2);
}

int main(void) {
  skip_without_gpu();
  const struct CMUnitTest tests[] = {
#ifdef WEFT_CUDA_IS_SIMULATED
      cmocka_unit_test(each_graph_has_its_own_workspace_for_cublas_which_comes_back_with_the_graph),
#endif
      cmocka_unit_test(runs_of_plans_are_captured_with_their_arguments_and_outlive_the_plans),
      cmocka_unit_test(a_replay_on_another_stream_runs_beside_the_spaces_own_work),
      cmocka_unit_test(a_sparse_product_is_captured_by_fmas_and_by_tensor_cores),
      cmocka_unit_test(a_solver_is_captured_with_its_workspace_and_its_report),
      cmocka_unit_test(a_host_source_is_captured_as_it_was),
      cmocka_unit_test(
          memory_that_the_capture_allocates_is_an_operand_and_host_memory_still_is_not),
      cmocka_unit_test(the_log_does_not_break_a_capture),
      cmocka_unit_test(a_kokkos_tool_does_not_break_a_capture)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
