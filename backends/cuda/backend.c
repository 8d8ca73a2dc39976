/* The CUDA space's table of functions. Except for the kernels, this back end is C on CUDA's runtime
   interface. */
#include "backends/cuda/capture.h"
#include "backends/cuda/copy.h"
#include "backends/cuda/event.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/memory.h"
#include "backends/cuda/open.h"

extern const struct weft_gemm_backend weft_cuda_gemm;
extern const struct weft_elementwise_backend weft_cuda_elementwise;
extern const struct weft_vector_backend weft_cuda_vector;
extern const struct weft_solve_backend weft_cuda_solve;
extern const struct weft_sparse_backend weft_cuda_sparse;

static const char *device_name(const weft_space *space) {
  return ((const weft_cuda_queue *)space->state)->name;
}

static void *stream(const weft_space *space) {
  return ((const weft_cuda_queue *)space->state)->stream;
}

static void *enter(const weft_space *space) {
  return weft_cuda_enter(((const weft_cuda_queue *)space->state)->context);
}

static void leave(void *callers) { weft_cuda_leave(callers); }

static weft_status fence(const char *operation, weft_space *space) {
  weft_cuda_queue *queue = space->state;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  const weft_status status = weft_cuda_wait(operation, queue);
  weft_cuda_leave(callers);
  return status;
}

/* An error here has broken the stream for good, so the next fence finds it too. */
static void drain(weft_space *space) {
  weft_cuda_queue *queue = space->state;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  if (cudaStreamSynchronize(queue->stream) != cudaSuccess) cudaGetLastError();
  weft_cuda_leave(callers);
}

static weft_status fence_unless_captured(const char *operation, weft_space *space) {
  weft_cuda_queue *queue = space->state;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  weft_cuda_capture capture;
  weft_status status = weft_cuda_find_capture(operation, queue, &capture);
  if (status == WEFT_OK && !capture.is_under_way) status = weft_cuda_wait(operation, queue);
  weft_cuda_leave(callers);
  return status;
}

enum { REACHABLE = 1 << WEFT_DEVICE | 1 << WEFT_PINNED | 1 << WEFT_MANAGED };

const weft_backend weft_cuda_backend = {.kind = WEFT_SPACE_CUDA,
                                        .memory = WEFT_DEVICE,
                                        .computable = REACHABLE,
                                        .copyable = REACHABLE | 1 << WEFT_HOST,
                                        .open = weft_cuda_open,
                                        .close = weft_cuda_close,
                                        .fence = fence,
                                        .drain = drain,
                                        .fence_unless_captured = fence_unless_captured,
                                        .stream = stream,
                                        .device_name = device_name,
                                        .enter = enter,
                                        .leave = leave,
                                        .record_event = weft_cuda_record_event,
                                        .await_event = weft_cuda_await_event,
                                        .query_event = weft_cuda_query_event,
                                        .destroy_event = weft_cuda_destroy_event,
                                        .allocate = weft_cuda_allocate,
                                        .release = weft_cuda_release,
                                        .check_address = weft_cuda_check_address,
                                        .is_on_device = weft_cuda_is_on_device,
                                        .mark_for_copy = weft_cuda_mark_for_copy,
                                        .allocation_around = weft_cuda_allocation_around,
                                        .borrow = weft_cuda_borrow,
                                        .give_back = weft_cuda_give_back,
                                        .copy = weft_cuda_copy,
                                        .run_pass = weft_cuda_run_pass,

                                        .gemm = &weft_cuda_gemm,
                                        .elementwise = &weft_cuda_elementwise,
                                        .vector = &weft_cuda_vector,
                                        .solve = &weft_cuda_solve,
                                        .sparse = &weft_cuda_sparse};
