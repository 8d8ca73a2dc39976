/* What the simulator and the CUDA space assume of a GPU and its runtime. The simulator passes these
   by construction; it is the run on hardware that says whether it is right to. */
#include "cuda/probes.h"

#include <cuda_runtime_api.h>

#include "support/spaces.h"

#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

enum { WORDS = 1024 };

/* Runs a probe on device memory that starts as `words`, and brings that back. */
static void run(probe_launch p, uint32_t words[WORDS]) {
  assert_cuda(cudaMalloc((void **)&p.out, BYTES(uint32_t, WORDS)));
  assert_cuda(cudaMemcpyAsync(p.out, words, BYTES(uint32_t, WORDS), cudaMemcpyDefault, NULL));
  assert_cuda(launch_probe(p));
  assert_cuda(cudaMemcpyAsync(words, p.out, BYTES(uint32_t, WORDS), cudaMemcpyDefault, NULL));
  assert_cuda(cudaStreamSynchronize(NULL));
  assert_cuda(cudaFree(p.out));
}

static probe_launch one_block(probe which, unsigned threads) {
  return (probe_launch){.which = which, .blocks = {1, 1, 1}, .threads = {threads, 1, 1}};
}

/* The block is 8 x 3 x 3, so its third warp has 8 lanes. */
static void check_warp_calls(uint32_t by, uint32_t width) {
  uint32_t out[WORDS] = {0};
  run((probe_launch){PROBE_WARP, {1, 1, 1}, {8, 3, 3}, .by = by, .width = width}, out);
  for (uint32_t rank = 0; rank < 72; rank++) {
    const uint32_t *own = out + (size_t)rank * 6, lane = rank % 32, within = lane % width;
    const uint32_t expected[] = {rank - within + by % width, by <= within ? rank - by : rank,
                                 within + by < width ? rank + by : rank,
                                 (lane ^ by) < lane - within + width ? rank ^ by : rank};
    for (int kind = 0; kind < 4; kind++) {
      if (expected[kind] < 72) assert_int_equal(own[kind], expected[kind]);
    }
    assert_int_equal(own[4], rank < 64 ? 0xAAAAAAAA : 0xAA);
    assert_int_equal(own[5], 0xFU << lane / 4 * 4);
  }
}

TEST(warps_are_runs_of_32_threads_and_shuffle_as_ptx_says) {
  for (uint32_t width = 1; width <= 32; width *= 2) {
    for (uint32_t by = 0; by < 32; by++) check_warp_calls(by, width);
  }
}

TEST(a_float_atomic_flushes_subnormals_and_nothing_else) {
  uint32_t words[WORDS] = {0, 0x007FFFFF};
  run(one_block(PROBE_FLOAT_ADD, 1), words);
  float sums[2];
  memcpy(sums, words, sizeof sums);
  assert_true(sums[0] == 0 && sums[1] == 1e-30F + 0x1.fffffcp-127F);
}

TEST(a_barrier_does_not_wait_for_threads_that_have_exited_and_their_report_arrives) {
  if (getenv("TEST_IS_SERIALISED")) skip(); /* synccheck objects to this on purpose */
  probe_launch p = one_block(PROBE_EXIT, 128);
  assert_cuda(cudaHostAlloc((void **)&p.out, sizeof(uint32_t),
                            cudaHostAllocPortable | cudaHostAllocMapped));
  *p.out = 0;
  assert_cuda(launch_probe(p));
  assert_cuda(cudaStreamSynchronize(NULL));
  assert_int_equal(*p.out, 1);
  assert_cuda(cudaFreeHost(p.out));
}

static void assert_launch_fails(probe_launch p) {
  assert_true(launch_probe(p) != cudaSuccess);
  assert_true(cudaGetLastError() != cudaSuccess);
  assert_cuda(cudaStreamSynchronize(NULL));
}

TEST(shared_memory_past_48_kib_must_be_asked_for_and_is_aligned) {
  uint32_t words[WORDS] = {0};
  probe_launch p = one_block(PROBE_SHARED, 100);
  p.shared_bytes = WEFT_MAX_SCRATCH_BYTES;
  assert_launch_fails(p);
  p.ask_for_shared = true;
  run(p, words);
  assert_int_equal(words[0], 42);
}

TEST(launches_have_these_limits) {
  uint32_t words[WORDS] = {0};
  run((probe_launch){PROBE_PLACE, {1, 65535, 1}, {1, 1, 1}, .by = 0}, words);
  run((probe_launch){PROBE_PLACE, {1, 1, 65535}, {1, 1, 1}, .by = 0}, words);
  run((probe_launch){PROBE_PLACE, {70000, 1, 1}, {1, 1, 1}, .by = 0}, words);
  run((probe_launch){PROBE_PLACE, {1, 1, 1}, {16, 1, 64}, .by = 0}, words);
  assert_int_equal(words[0], 2 * 65535 + 70000 + 1024);
  assert_launch_fails(one_block(PROBE_PLACE, 1025));
  assert_launch_fails(one_block(PROBE_PLACE, 0));
  assert_launch_fails((probe_launch){PROBE_PLACE, {1, 65536, 1}, {1, 1, 1}, .by = 0});
  assert_launch_fails((probe_launch){PROBE_PLACE, {1, 1, 1}, {1, 1, 65}, .by = 0});
}

TEST(ordinary_host_memory_is_read_before_a_copy_returns) {
  for (size_t bytes = 4; bytes <= 64 << 20; bytes *= 64) {
    char *host = host_zeros((int64_t)bytes), *device = NULL;
    assert_cuda(cudaMalloc((void **)&device, bytes));
    memset(host, 1, bytes);
    assert_cuda(cudaMemcpyAsync(device, host, bytes, cudaMemcpyDefault, NULL));
    host[bytes - 1] = 2;
    assert_cuda(cudaMemcpyAsync(host, device + bytes - 1, 1, cudaMemcpyDefault, NULL));
    assert_cuda(cudaStreamSynchronize(NULL));
    assert_int_equal(host[0], 1);
    assert_cuda(cudaFree(device));
  }
  release_memory(NULL);
}

static void assert_kind(const void *data, enum cudaMemoryType type) {
  struct cudaPointerAttributes found;
  assert_cuda(cudaPointerGetAttributes(&found, (const char *)data + 3));
  assert_int_equal(found.type, type);
  assert_true(type == cudaMemoryTypeUnregistered || (uintptr_t)data % 64 == 0);
}

TEST(an_address_tells_its_kind_of_memory) {
  void *device = NULL, *pinned = NULL, *managed = NULL, *pooled = NULL;
  cudaMemPool_t pool = NULL;
  const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                              .location = {.type = cudaMemLocationTypeDevice}};
  assert_cuda(cudaMalloc(&device, 5));
  assert_cuda(cudaHostAlloc(&pinned, 5, cudaHostAllocPortable | cudaHostAllocMapped));
  assert_cuda(cudaMallocManaged(&managed, 5, cudaMemAttachGlobal));
  assert_cuda(cudaMemPoolCreate(&pool, &properties));
  assert_cuda(cudaMallocFromPoolAsync(&pooled, 5, pool, NULL));
  assert_kind(&pool, cudaMemoryTypeUnregistered);
  assert_kind(device, cudaMemoryTypeDevice);
  assert_kind(pinned, cudaMemoryTypeHost);
  assert_kind(managed, cudaMemoryTypeManaged);
  assert_kind(pooled, cudaMemoryTypeDevice);
  assert_cuda(cudaFreeAsync(pooled, NULL));
  assert_cuda(cudaFree(device));
  assert_cuda(cudaFree(managed));
  assert_cuda(cudaFreeHost(pinned));
  assert_cuda(cudaMemPoolDestroy(pool));
}

/* On a GPU this program and libweft each have a copy of the runtime, and must agree through the
   driver. The last device is used, so that with several it is not the one chosen by default. */
TEST(the_runtime_follows_the_drivers_current_context) {
  int (*get_current)(void **) = NULL, (*set_current)(void *) = NULL,
                          (*context_of)(void *, void **) = NULL;
  assert_cuda(cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", (void **)&get_current, 12000,
                                               cudaEnableDefault, NULL));
  assert_cuda(cudaGetDriverEntryPointByVersion("cuCtxSetCurrent", (void **)&set_current, 12000,
                                               cudaEnableDefault, NULL));
  assert_cuda(cudaGetDriverEntryPointByVersion("cuStreamGetCtx", (void **)&context_of, 12000,
                                               cudaEnableDefault, NULL));
  int count = 0, device = -1;
  void *context = &count;
  assert_cuda(cudaGetDeviceCount(&count));
  assert_cuda(set_current(NULL));
  weft_space *space = open_space("cuda,device_id=%d", count - 1);
  assert_cuda(get_current(&context));
  assert_null(context);
  assert_cuda(context_of(weft_space_stream(space), &context));
  assert_cuda(set_current(context));
  assert_cuda(cudaGetDevice(&device));
  assert_int_equal(device, count - 1);
  assert_cuda(cudaStreamSynchronize(weft_space_stream(space)));
  weft_space_destroy(space);
}

RUN_SPACE_TESTS(
    cmocka_unit_test(warps_are_runs_of_32_threads_and_shuffle_as_ptx_says),
    cmocka_unit_test(a_float_atomic_flushes_subnormals_and_nothing_else),
    cmocka_unit_test(a_barrier_does_not_wait_for_threads_that_have_exited_and_their_report_arrives),
    cmocka_unit_test(shared_memory_past_48_kib_must_be_asked_for_and_is_aligned),
    cmocka_unit_test(launches_have_these_limits),
    cmocka_unit_test(ordinary_host_memory_is_read_before_a_copy_returns),
    cmocka_unit_test(an_address_tells_its_kind_of_memory),
    cmocka_unit_test(the_runtime_follows_the_drivers_current_context))
