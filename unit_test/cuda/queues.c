/* The CUDA space's devices, streams and memory. */
#include <cuda_runtime_api.h>

#include "cuda/kernels.h"
#include "support/spaces.h"

weft_status launch_host_only_kernel(weft_space *space);

static int first_of(weft_space *space, counters c) {
  return *(int *)from_space(space, c.x, sizeof(int));
}

SPACE_TEST(the_space_describes_itself) {
  assert_string_equal(weft_space_name(space), "cuda");
  assert_int_equal(weft_space_memory(space), WEFT_DEVICE);
  assert_true(weft_space_stream(space) != NULL && weft_space_device(space) >= 0);
  weft_space *again = NULL, *chosen = open_space("auto"), *host = open_space("host");
  assert_ok(weft_space_create(weft_space_settings(space), &again));
  assert_string_equal(weft_space_settings(again), weft_space_settings(space));
  assert_string_equal(weft_space_name(chosen), "cuda");
  assert_true(weft_space_stream(host) == NULL && weft_space_device(host) == -1);
  weft_space_destroy(again);
  weft_space_destroy(chosen);
  weft_space_destroy(host);
}

TEST(the_device_follows_the_setting_and_then_the_local_rank) {
  int count = 0;
  assert_int_equal(cudaGetDeviceCount(&count), cudaSuccess);
  setenv("SLURM_LOCALID", "2", 1);
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "5", 1);
  weft_space *by_rank = open_space("cuda"), *by_setting = open_space("cuda,device_id=0"),
             *none = NULL;
  unsetenv("SLURM_LOCALID");
  unsetenv("OMPI_COMM_WORLD_LOCAL_RANK");
  assert_int_equal(weft_space_device(by_rank), 5 % count);
  assert_int_equal(weft_space_device(by_setting), 0);
  assert_fails(weft_space_create("cuda,device_id=999", &none), WEFT_ERROR_CONFIG,
               "is 999, but this process sees");
  assert_fails(weft_space_create("auto,device_id=999", &none), WEFT_ERROR_CONFIG, "is 999");
  assert_fails(weft_space_derive(by_setting, "device_id=1", &none), WEFT_ERROR_CONFIG,
               "shares the queue");
  assert_fails(weft_space_derive(by_setting, "host", &none), WEFT_ERROR_CONFIG, "shares the queue");
  weft_space_destroy(by_rank);
  weft_space_destroy(by_setting);
}

TEST(a_derived_space_shares_the_queue_and_outlives_its_parent) {
  weft_space *parent = open_space("cuda"), *child = NULL;
  assert_ok(weft_space_derive(parent, "team_size=3", &child));
  int *x = space_zeros(parent, sizeof(int));
  assert_ok(advance(parent, weft_upto(1), (counters){x, 1}));
  assert_ok(advance(child, weft_upto(1), (counters){x, 10}));
  assert_ok(advance(parent, weft_upto(1), (counters){x, 100}));
  assert_int_equal(first_of(child, (counters){x, 0}), 124);
  weft_space_destroy(parent);
  assert_ok(advance(child, weft_upto(1), (counters){x, 0}));
  assert_int_equal(first_of(child, (counters){x, 0}), 248);
  weft_space_destroy(child);
  release_memory(NULL);
}

static void work_in_order_with(cudaStream_t stream) {
  weft_space *space = NULL;
  assert_ok(weft_space_create_on_stream(NULL, stream, &space));
  assert_true(weft_space_stream(space) == stream);
  const counters c = {space_zeros(space, sizeof(int)), 1};
  int result = 0;
  assert_int_equal(cudaMemsetAsync(c.x, 1, sizeof(int), stream), cudaSuccess);
  assert_ok(advance(space, weft_upto(1), c));
  assert_int_equal(cudaMemcpyAsync(&result, c.x, sizeof result, cudaMemcpyDefault, stream),
                   cudaSuccess);
  assert_int_equal(cudaStreamSynchronize(stream), cudaSuccess);
  assert_int_equal(result, 0x02020203);
  release_memory(space);
  weft_space_destroy(space);
}

TEST(a_space_works_in_order_on_the_callers_stream) {
  cudaStream_t stream = NULL;
  weft_space *none = NULL;
  assert_int_equal(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  setenv("WEFT_SPACE", "serial", 1);
  work_in_order_with(stream);
  unsetenv("WEFT_SPACE");
  work_in_order_with(NULL);
  assert_fails(weft_space_create_on_stream("serial", stream, &none), WEFT_ERROR_CONFIG,
               "only \"cuda\"");
  assert_fails(weft_space_create_on_stream("device_id=7", stream, &none), WEFT_ERROR_CONFIG,
               "the stream is on device 0");
  assert_refused(weft_space_create_on_stream("", cudaStreamPerThread, &none),
                 "cudaStreamPerThread");
  assert_int_equal(cudaStreamDestroy(stream), cudaSuccess);
}

/* The kernel that was launched first sees the flag only if the other can overtake it. */
SPACE_TEST(spaces_on_one_device_run_concurrently) {
  if (getenv("TEST_IS_SERIALISED")) skip();
  weft_space *parts[2];
  assert_ok(weft_space_split(space, 2, NULL, parts));
  int *flags = space_zeros(space, 2 * sizeof(int));
  for (int real = 0; real <= 1; real++) { /* loading a kernel for the first time waits for others */
    assert_ok(wait_for_flag(parts[0], weft_upto(1), (counters){flags, real * 5000000}));
    assert_ok(raise_flag(parts[1], weft_upto(1), (counters){flags, real}));
    assert_ok(weft_fence(parts[1]));
    assert_ok(weft_fence(parts[0]));
  }
  assert_int_equal(first_of(space, (counters){flags + 1, 0}), 1);
  weft_space_destroy(parts[0]);
  weft_space_destroy(parts[1]);
}

SPACE_TEST(kernels_reach_pinned_and_managed_memory) {
  weft_view pinned, none;
  void *managed = NULL;
  assert_ok(weft_view_allocate(space, "pinned", WEFT_I32, WEFT_PINNED, WEFT_ROW_MAJOR, 1, LIST(3),
                               &pinned));
  assert_int_equal(cudaMallocManaged(&managed, sizeof(int), cudaMemAttachGlobal), cudaSuccess);
  assert_ok(advance(space, weft_upto(3), (counters){pinned.data, 7}));
  assert_ok(add_up_into(space, weft_upto(3), (counters){pinned.data, 0},
                        weft_vector(managed, WEFT_I32, WEFT_MANAGED, 1)));
  assert_ok(weft_fence(space));
  assert_true(((int *)pinned.data)[2] == 7 && *(int *)managed == 21);
  assert_ok(weft_view_free(space, pinned));
  assert_int_equal(cudaFree(managed), cudaSuccess);

  assert_fails(
      weft_view_allocate(space, NULL, WEFT_U8, WEFT_MANAGED, WEFT_ROW_MAJOR, 1, LIST(3), &none),
      WEFT_ERROR_UNSUPPORTED, "never allocates");
  assert_fails(weft_view_allocate(space, "the sea", WEFT_U8, WEFT_DEVICE, WEFT_ROW_MAJOR, 1,
                                  LIST(INT64_C(1) << 50), &none),
               WEFT_ERROR_MEMORY, "bytes of WEFT_DEVICE for the sea");
}

SPACE_TEST(what_the_device_cannot_use_is_refused) {
  double on_host = 1;
  const weft_view host = weft_matrix(&on_host, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 1, 1);
  weft_view device = host, mismarked = host;
  device.memory = mismarked.memory = WEFT_DEVICE;
  device.data = space_zeros(space, sizeof(double));
  assert_refused(weft_gemm(space, weft_real(1), host, device, weft_real(0), device),
                 "a is in WEFT_HOST memory, which the cuda space cannot use");
  assert_refused(weft_deep_copy(space, device, mismarked), "src is marked WEFT_DEVICE, but");
  mismarked = device;
  mismarked.memory = WEFT_HOST;
  assert_refused(weft_deep_copy(space, mismarked, host), "is in device memory");
  assert_fails(launch_host_only_kernel(space), WEFT_ERROR_UNSUPPORTED,
               "stay_at_home: the kernel was not compiled for CUDA");

  assert_refused(disagree(space, weft_upto(1), (two_faced){0}), "one size for nvcc and another");
}

RUN_SPACE_TESTS(cmocka_unit_test(the_space_describes_itself),
                cmocka_unit_test(the_device_follows_the_setting_and_then_the_local_rank),
                cmocka_unit_test(a_derived_space_shares_the_queue_and_outlives_its_parent),
                cmocka_unit_test(a_space_works_in_order_on_the_callers_stream),
                cmocka_unit_test(spaces_on_one_device_run_concurrently),
                cmocka_unit_test(kernels_reach_pinned_and_managed_memory),
                cmocka_unit_test(what_the_device_cannot_use_is_refused))
