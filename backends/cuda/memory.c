/* Allocations, workspace, and whether an address is where its view says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/queue.h"
#include "core/heap.h"
#include "core/view.h"

/* The zeros are waited for, because the memory may next be used on another stream. */
static cudaError_t allocate_on_device(weft_cuda_queue *queue, size_t bytes, void **data) {
  cudaError_t error = cudaMalloc(data, bytes);
  if (error != cudaSuccess) return error;
  error = cudaMemsetAsync(*data, 0, bytes, queue->stream);
  if (error == cudaSuccess) error = cudaStreamSynchronize(queue->stream);
  if (error != cudaSuccess) cudaFree(*data);
  return error;
}

weft_status weft_cuda_allocate(const char *operation, weft_space *space, const char *label,
                               weft_memory memory, int64_t bytes, void **data, void **owner) {
  if (memory == WEFT_MANAGED) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                     "memory is WEFT_MANAGED, which Weft never allocates; use WEFT_DEVICE or "
                     "WEFT_PINNED, or wrap your own");
  }
  if (!label[0]) label = "a view";
  weft_cuda_queue *queue = space->state;
  const size_t size = (size_t)max_i64(bytes, 1); /* an empty view needs an address of its own */
  *owner = queue->context;
  if (memory == WEFT_HOST) {
    *data = weft_heap_allocate(operation, label, bytes, 1);
    if (!*data) return WEFT_ERROR_MEMORY;
  } else {
    weft_cuda_context callers = weft_cuda_enter(queue->context);
    const cudaError_t error =
        memory == WEFT_DEVICE
            ? allocate_on_device(queue, size, data)
            : cudaHostAlloc(data, size, cudaHostAllocPortable | cudaHostAllocMapped);
    char doing[WEFT_MESSAGE_SIZE / 2];
    snprintf(doing, sizeof doing, "allocating %" PRId64 " bytes of %s for %s", bytes,
             weft_memory_name(memory), label);
    const weft_status status = weft_cuda_status(operation, doing, error);
    weft_cuda_leave(callers);
    WEFT_TRY(status);
  }
  if (memory != WEFT_DEVICE) memset(*data, 0, (size_t)bytes);
  return WEFT_OK;
}

/* These fail only once the context is lost, and its memory with it. */
void weft_cuda_release(weft_memory memory, void *data, void *owner) {
  if (memory == WEFT_HOST) {
    free(data);
    return;
  }
  weft_cuda_context callers = weft_cuda_enter(owner);
  if ((memory == WEFT_DEVICE ? cudaFree(data) : cudaFreeHost(data)) != cudaSuccess) {
    cudaGetLastError();
  }
  weft_cuda_leave(callers);
}

/* A kernel that touches an address that is not the device's ends the context for good. */
weft_status weft_cuda_check_address(const char *operation, const char *name,
                                    const weft_space *space, const weft_view *v) {
  static const char *const kinds[] = {[cudaMemoryTypeUnregistered] = "ordinary host",
                                      [cudaMemoryTypeHost] = "pinned",
                                      [cudaMemoryTypeDevice] = "device",
                                      [cudaMemoryTypeManaged] = "managed"};
  const weft_cuda_queue *queue = space->state;
  struct cudaPointerAttributes found;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  const weft_status status = weft_cuda_status(operation, "looking up an address",
                                              cudaPointerGetAttributes(&found, v->data));
  weft_cuda_leave(callers);
  WEFT_TRY(status);
  const bool host_reaches = found.type != cudaMemoryTypeDevice;
  const bool device_reaches = found.type != cudaMemoryTypeUnregistered;
  if ((v->memory != WEFT_DEVICE && !host_reaches) || (v->memory != WEFT_HOST && !device_reaches)) {
    return WEFT_REFUSE(operation, "%s is marked %s, but %p is in %s memory", name,
                       weft_memory_name(v->memory), v->data, kinds[found.type]);
  }
  if (found.type == cudaMemoryTypeDevice && found.device != queue->device) {
    return WEFT_REFUSE(operation,
                       "%s is on device %d, and the space on device %d; copy it through the host",
                       name, found.device, queue->device);
  }
  return WEFT_OK;
}

weft_span weft_cuda_allocation_around(const weft_space *space, const void *data) {
  weft_cuda_context callers = weft_cuda_enter(((const weft_cuda_queue *)space->state)->context);
  const weft_span range = weft_cuda_range_of(data);
  weft_cuda_leave(callers);
  return range;
}

weft_status weft_cuda_take(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                           void **memory) {
  return weft_cuda_status(
      operation, "allocating workspace on the device",
      cudaMallocFromPoolAsync(memory, (size_t)bytes, queue->pool, queue->stream));
}

/* If this fails the stream is broken, which the next wait reports. */
void weft_cuda_put_back(weft_cuda_queue *queue, void *memory) {
  if (cudaFreeAsync(memory, queue->stream) != cudaSuccess) cudaGetLastError();
}

weft_status weft_cuda_borrow(const char *operation, weft_space *space, int64_t bytes,
                             weft_loan *loan) {
  weft_cuda_queue *queue = space->state;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  const weft_status status = weft_cuda_take(operation, queue, bytes, (void **)&loan->memory);
  weft_cuda_leave(callers);
  return status;
}

void weft_cuda_give_back(weft_space *space, weft_loan loan) {
  weft_cuda_queue *queue = space->state;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  weft_cuda_put_back(queue, loan.memory);
  weft_cuda_leave(callers);
}
