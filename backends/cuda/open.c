#include "backends/cuda/open.h"

#include <stdio.h>
#include <stdlib.h>

#include "backends/cuda/capture.h"
#include "backends/cuda/deliver.h"
#include "backends/cuda/gemm/cublas.h"
#include "core/heap.h"
#include "core/machine/ranks.h"

/* The workspace that the pool keeps across a wait. Calls that need less than this never go back to
   the system for memory. */
static const uint64_t kept_workspace_bytes = UINT64_C(64) << 20;

/* Sets the queue's device and context, and leaves that context current. `wanted` is a device's
   number, or -1 to choose automatically. */
static weft_status choose_device(const char *operation, weft_cuda_queue *queue, int wanted,
                                 int device_count) {
  if (queue->context) {
    weft_cuda_enter(queue->context);
    WEFT_TRY(weft_cuda_status(operation, "finding the device", cudaGetDevice(&queue->device)));
    if (wanted < 0 || wanted == queue->device) return WEFT_OK;
    return WEFT_FAIL(WEFT_ERROR_CONFIG, operation,
                     "device_id (WEFT_DEVICE_ID) is %d, but the stream is on device %d", wanted,
                     queue->device);
  }
  if (wanted >= device_count) {
    return WEFT_FAIL(
        WEFT_ERROR_CONFIG, operation,
        "device_id (WEFT_DEVICE_ID) is %d, but this process sees %d GPU%s; use 0 to %d", wanted,
        device_count, device_count == 1 ? "" : "s", device_count - 1);
  }
  queue->device = wanted >= 0 ? wanted : (int)(weft_local_rank() % max_i64(device_count, 1));
  WEFT_TRY(weft_cuda_status(operation, "starting the device", cudaSetDevice(queue->device)));
  queue->context = weft_cuda_current_context();
  return WEFT_OK;
}

/* Code that was compiled for a GPU before Ampere has no tensor-core instructions, wherever it runs.
   Only the kinds of GPU whose records match a tensor-core model are assumed to have its bits. */
static weft_abilities abilities_of(int capability, int compiled) {
  static const struct {
    int capability;
    weft_math math;
  } recorded[] = {{80, WEFT_MATH_A100},
                  {86, WEFT_MATH_A100}, /* A2 */
                  {89, WEFT_MATH_A100}, /* Ada, L40S */
                  {90, WEFT_MATH_H100},
                  {100, WEFT_MATH_H100}}; /* B200 */
  weft_abilities found = {.tensor_formats = compiled >= 80 ? WEFT_AMPERE_FORMATS : 0};
  for (int r = 0; r < WEFT_COUNT_OF(recorded); r++) {
    if (recorded[r].capability == capability) found.tensor_math = recorded[r].math;
  }
  return found;
}

static weft_status describe_device(const char *operation, weft_cuda_queue *queue) {
  struct cudaDeviceProp facts;
  int compiled = 0;
  WEFT_TRY(weft_cuda_status(operation, "asking about the device",
                            cudaGetDeviceProperties(&facts, queue->device)));
  WEFT_TRY(
      weft_cuda_status(operation, "loading a kernel", weft_cuda_compiled_capability(&compiled)));
  queue->multiprocessors = facts.multiProcessorCount;
  queue->most_shared_bytes = (int)facts.sharedMemPerBlockOptin;
  queue->multiprocessor_bytes = (int)facts.sharedMemPerMultiprocessor;
  queue->reserved_bytes = (int)facts.reservedSharedMemPerBlock;
  queue->context_id = weft_cuda_id_of(queue->context);
  queue->abilities = abilities_of(10 * facts.major + facts.minor, compiled);
  snprintf(queue->name, sizeof queue->name,
           "%.64s, compute capability %d.%d, %d multiprocessors, %zu MiB", facts.name, facts.major,
           facts.minor, queue->multiprocessors, facts.totalGlobalMem >> 20);
  return WEFT_OK;
}

static weft_status equip(const char *operation, weft_cuda_queue *queue, bool needs_stream) {
  WEFT_TRY(describe_device(operation, queue));
  if (needs_stream) {
    WEFT_TRY(weft_cuda_status(operation, "creating a stream",
                              cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking)));
    queue->owns_stream = true;
  }
  const struct cudaMemPoolProps properties = {
      .allocType = cudaMemAllocationTypePinned,
      .location = {.type = cudaMemLocationTypeDevice, .id = queue->device}};
  WEFT_TRY(weft_cuda_status(operation, "creating a memory pool",
                            cudaMemPoolCreate(&queue->pool, &properties)));
  uint64_t kept = kept_workspace_bytes;
  WEFT_TRY(weft_cuda_status(
      operation, "sizing a memory pool",
      cudaMemPoolSetAttribute(queue->pool, cudaMemPoolAttrReleaseThreshold, &kept)));
  WEFT_TRY(weft_cuda_status(operation, "allocating pinned memory",
                            cudaHostAlloc((void **)&queue->reports, sizeof *queue->reports,
                                          cudaHostAllocPortable | cudaHostAllocMapped)));
  *queue->reports = (weft_cuda_reports){0};
  return WEFT_OK;
}

/* Errors are ignored, since no caller is left to tell. At exit, CUDA may have shut down, and then
   every call here fails and does nothing. */
static void dismantle(weft_cuda_queue *queue) {
  if (queue->context) {
    weft_cuda_context callers = weft_cuda_enter(queue->context);
    if (queue->reports) {
      cudaStreamSynchronize(queue->stream);
      cudaFreeHost(queue->reports);
    }
    weft_cublas_close(queue);
    weft_cuda_free_loans(queue);
    if (queue->pool) cudaMemPoolDestroy(queue->pool);
    if (queue->owns_stream) cudaStreamDestroy(queue->stream);
    cudaGetLastError();
    weft_cuda_leave(callers);
  }
  pthread_mutex_destroy(&queue->cublas_lock);
  free(queue);
}

static weft_status create_queue(const char *operation, const weft_origin *origin, int wanted,
                                weft_cuda_queue **result) {
  int device_count = 0;
  cudaError_t error = cudaGetDeviceCount(&device_count);
  WEFT_TRY(
      weft_cuda_status(operation, "space (WEFT_SPACE) is \"cuda\", but looking for a GPU", error));
  WEFT_TRY(weft_cuda_load_driver(operation));
  weft_cuda_context context = NULL;
  if (origin->parent) context = ((weft_cuda_queue *)origin->parent->state)->context;
  if (origin->stream == cudaStreamPerThread) {
    return WEFT_REFUSE(operation,
                       "stream is cudaStreamPerThread, but a space is one queue for all threads; "
                       "create a stream");
  }
  if (origin->on_stream) WEFT_TRY(weft_cuda_context_of(operation, origin->stream, &context));

  weft_cuda_queue *queue = weft_heap_allocate(operation, "a space", 1, sizeof *queue);
  if (!queue) return WEFT_ERROR_MEMORY;
  *queue = (weft_cuda_queue){.references = 1, .context = context, .stream = origin->stream};
  pthread_mutex_init(&queue->cublas_lock, NULL);
  weft_cuda_context callers = weft_cuda_current_context();
  weft_status status = choose_device(operation, queue, wanted, device_count);
  if (status == WEFT_OK) status = equip(operation, queue, !origin->on_stream);
  weft_cuda_leave(callers);
  if (status == WEFT_OK) {
    *result = queue;
  } else {
    dismantle(queue);
  }
  return status;
}

weft_status weft_cuda_open(const char *operation, weft_space *space, const weft_origin *origin) {
  int *value = space->settings.value;
  const int wanted = value[WEFT_KEY_DEVICE_ID] - 1;
  weft_cuda_queue *queue = NULL;
  if (origin->parent && !origin->is_part) {
    queue = origin->parent->state;
    if (wanted >= 0 && wanted != queue->device) {
      return WEFT_FAIL(WEFT_ERROR_CONFIG, operation,
                       "device_id is %d, but a derived space shares the queue of its parent, on "
                       "device %d; use weft_space_create",
                       wanted, queue->device);
    }
    queue->references++;
  } else {
    WEFT_TRY(create_queue(operation, origin, wanted, &queue));
  }
  space->state = queue;
  space->abilities = queue->abilities;
  value[WEFT_KEY_DEVICE_ID] = queue->device + 1;
  value[WEFT_KEY_NUM_THREADS] = 1;
  value[WEFT_KEY_BIND] = WEFT_BIND_NONE;
  return WEFT_OK;
}

void weft_cuda_close(weft_space *space) {
  weft_cuda_queue *queue = space->state;
  if (--queue->references == 0) dismantle(queue);
}
