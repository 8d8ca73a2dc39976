/* GEMM on GPUs of other kinds, and on one that fails. */
#include <cuda_simulator.h>

#include "cuda/tower.h"

enum { LEAST_KIBIBYTES = 64, USUAL_KIBIBYTES = 99 };

/* The plan names this unit, and tensor cores run exactly if it is theirs. */
static void check_unit(const char *settings, weft_dtype dtype, int64_t side, const char *unit) {
  weft_space *space = open_space("cuda,%s", settings);
  const tower t = make_tower(space, dtype, 2, side);
  assert_string_equal(info_of_tower(space, &t).unit, unit);
  cuda_simulator_start_counting(false);
  assert_done(space, add_by_call(space, &t, 1));
  assert_int_equal(cuda_simulator_stop_counting().tensor_instructions > 0,
                   strcmp(unit, "tensor") == 0);
  assert_height(space, &t, 1);
  release_memory(space);
  weft_space_destroy(space);
}

TEST(each_gpu_uses_its_tensor_cores_only_where_the_policy_allows) {
  static const struct {
    int capability;
    const char *automatic, *h100, *a100;
  } gpus[] = {{75, "fma", "h100_model", "a100_model"}, {80, "tensor", "h100_model", "tensor"},
              {86, "tensor", "h100_model", "tensor"},  {87, "tensor", "h100_model", "a100_model"},
              {89, "tensor", "h100_model", "tensor"},  {90, "tensor", "tensor", "a100_model"},
              {100, "tensor", "tensor", "a100_model"}, {120, "tensor", "h100_model", "a100_model"}};
  for (int g = 0; g < COUNT_OF(gpus); g++) {
    cuda_simulator_become(gpus[g].capability, LEAST_KIBIBYTES);
    check_unit("", WEFT_F16, 16, gpus[g].automatic);
    check_unit("", WEFT_CF64, 64, gpus[g].automatic);
    check_unit("precision=tf32", WEFT_CF32, 64, gpus[g].automatic);
    check_unit("math=h100", WEFT_BF16, 3, gpus[g].h100);
    check_unit("math=a100", WEFT_BF16, 3, gpus[g].a100);
    check_unit("", WEFT_F16, 4, "fma");
    check_unit("", WEFT_F32, 16, "fma");
    check_unit("math=h100", WEFT_F64, 16, "fma");
    check_unit("reproducible=1", WEFT_F16, 16, "fma");
  }
  check_unit("math=tensor", WEFT_F16, 2, "tensor");
  cuda_simulator_become(75, LEAST_KIBIBYTES);
  weft_space *space = open_space("cuda,math=tensor");
  const tower t = make_tower(space, WEFT_F16, 1, 16);
  assert_fails(add_by_call(space, &t, 1), WEFT_ERROR_UNSUPPORTED, "no tensor cores for f16");
  release_memory(space);
  weft_space_destroy(space);
  cuda_simulator_become(90, USUAL_KIBIBYTES);
}

static weft_status capture_plans(weft_space *space, weft_gemm_plan *strided, const tower *large,
                                 weft_gemm_plan *grouped, const tower *many) {
  cudaStream_t stream = weft_space_stream(space);
  assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  weft_status status = add_by_plan(strided, large, 1);
  if (!status) status = add_by_grouped_plan(grouped, many, 1);
  cudaGraph_t graph = NULL;
  assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  assert_int_equal(cudaGraphDestroy(graph), cudaSuccess);
  return status;
}

/* Stops at the first call that fails. */
static weft_status use_every_form(weft_space *space, const tower *many, const tower *large,
                                  const tower *on_device) {
  weft_gemm_plan *strided = NULL, *grouped = NULL;
  weft_status status = weft_gemm_plan_create(space, large->a, large->b, large->c, &strided);
  if (!status) status = weft_gemm_plan_create_grouped(space, 1, &many->group, &grouped);
  if (!status) status = add_by_plan(strided, large, 0);
  if (!status) status = add_by_call(space, large, 1);
  if (!status) status = add_by_pointers(space, large, -1);
  if (!status) status = add_by_grouped_plan(grouped, many, 0);
  if (!status) status = add_by_pointers(space, on_device, 0);
  if (!status) status = capture_plans(space, strided, large, grouped, many);
  const bool none_failed = status == WEFT_OK && cuda_simulator_fail_after(-1, cudaSuccess);
  weft_gemm_plan_destroy(strided);
  weft_gemm_plan_destroy(grouped);
  return status == WEFT_OK && !none_failed ? WEFT_ERROR_ARGUMENT : status;
}

TEST(each_call_to_cuda_or_cublas_fails_in_turn_with_a_status_and_no_leak) {
  cuda_simulator_install_cublas(true);
  weft_space *owner = open_space("cuda");
  const tower many = make_tower(owner, WEFT_F32, 2800, 1),
              large = make_tower(owner, WEFT_F32, 2, 9);
  const tower on_device = with_device_arrays(owner, large);
  const int objects = cuda_simulator_live_objects();
  weft_status status = WEFT_ERROR_MEMORY;
  int calls = 0;
  for (; status != WEFT_OK; calls++) {
    weft_space *space = open_space("cuda,gemm_cublas=9");
    cuda_simulator_fail_after(calls, cudaErrorMemoryAllocation);
    status = use_every_form(space, &many, &large, &on_device);
    if (status != WEFT_OK) assert_fails(status, WEFT_ERROR_MEMORY, "failed: simulated");
    weft_space_destroy(space);
    assert_int_equal(cuda_simulator_live_objects(), objects);
    assert_int_equal(cudaGetLastError(), cudaSuccess);
  }
  assert_true(calls > 30);
  release_memory(owner);
  weft_space_destroy(owner);
}

RUN_TESTS(cmocka_unit_test(each_gpu_uses_its_tensor_cores_only_where_the_policy_allows),
          cmocka_unit_test(each_call_to_cuda_or_cublas_fails_in_turn_with_a_status_and_no_leak))
