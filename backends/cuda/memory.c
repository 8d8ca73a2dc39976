#include "backends/cuda/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "backends/cuda/capture.h"
#include "core/heap.h"
#include "core/view/view.h"

/* Waits for the memory to be cleared, because it may next be used on another stream. */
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

/* Errors are ignored: freeing fails only once the context is lost, and its memory with it. */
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

/* Finds which memory holds an address. An address that CUDA does not know counts as ordinary host
   memory. */
static cudaError_t look_up(const void *data, struct cudaPointerAttributes *found) {
  const cudaError_t error = cudaPointerGetAttributes(found, data);
  if (error != cudaErrorInvalidValue) return error;
  cudaGetLastError();
  *found = (struct cudaPointerAttributes){.type = cudaMemoryTypeUnregistered};
  return cudaSuccess;
}

/* Returns 0 if the host can read the address, EFAULT if it cannot, or another errno if the
   operating system will not say. Simply reading an invalid address would crash. */
static int try_to_read(const void *data) {
  char byte;
  const struct iovec to = {&byte, 1}, from = {(void *)data, 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 ? 0 : errno;
}

/* During a capture, cudaMallocAsync gives an address that has no memory until the graph runs, and
   CUDA does not promise to know it. So an unknown address that is not the host's is trusted. */
static weft_status identify(const char *operation, const weft_cuda_queue *queue, const weft_view *v,
                            struct cudaPointerAttributes *found) {
  WEFT_TRY(weft_cuda_status(operation, "looking up an address", look_up(v->data, found)));
  if (found->type != cudaMemoryTypeUnregistered || v->memory != WEFT_DEVICE) return WEFT_OK;
  weft_cuda_capture capture;
  WEFT_TRY(weft_cuda_find_capture(operation, queue, &capture));
  if (capture.is_under_way && try_to_read(v->data) != 0) {
    found->type = cudaMemoryTypeDevice;
    found->device = queue->device;
  }
  return WEFT_OK;
}

/* Registered and write-combined memory may have one address on the host and another in kernels. */
static weft_status check_pinned_address(const char *operation, const char *name, const weft_view *v,
                                        const struct cudaPointerAttributes *found) {
  if (v->memory != WEFT_HOST && found->devicePointer != v->data) {
    if (!found->devicePointer) {
      return WEFT_REFUSE(operation,
                         "%s is in pinned memory that this GPU cannot reach; register it as "
                         "portable and mapped, or copy it to the device",
                         name);
    }
    return WEFT_REFUSE(operation,
                       "%s is at %p in pinned memory that kernels reach at %p; give that address, "
                       "from cudaHostGetDevicePointer, marked WEFT_DEVICE",
                       name, v->data, found->devicePointer);
  }
  if (v->memory != WEFT_DEVICE && found->hostPointer != v->data) {
    return WEFT_REFUSE(operation,
                       "%s is marked %s, but %p is the device's address for pinned memory; mark it "
                       "WEFT_DEVICE",
                       name, weft_memory_name(v->memory), v->data);
  }
  return WEFT_OK;
}

/* Addresses are checked before a launch because a kernel that touches an address that is not the
   device's ends the context for good. */
weft_status weft_cuda_check_address(const char *operation, const char *name,
                                    const weft_space *space, const weft_view *v) {
  const weft_cuda_queue *queue = space->state;
  if (v->memory == WEFT_DEVICE && weft_cuda_allocation_of(v->data).device == queue->device)
    return WEFT_OK; /* the usual case, which needs no change of context */
  struct cudaPointerAttributes found;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  const weft_status status = identify(operation, queue, v, &found);
  weft_cuda_leave(callers);
  WEFT_TRY(status);
  if (found.type == cudaMemoryTypeHost) return check_pinned_address(operation, name, v, &found);
  const bool on_device = found.type == cudaMemoryTypeDevice;
  if (found.type != cudaMemoryTypeManaged && v->memory != (on_device ? WEFT_DEVICE : WEFT_HOST)) {
    return WEFT_REFUSE(operation, "%s is marked %s, but %p is in %s memory", name,
                       weft_memory_name(v->memory), v->data,
                       on_device ? "device" : "ordinary host");
  }
  if (on_device && found.device != queue->device) {
    return WEFT_REFUSE(operation,
                       "%s is on device %d, and the space on device %d; copy it through the host",
                       name, found.device, queue->device);
  }
  return WEFT_OK;
}

/* An address that CUDA does not know is the host's, unless it is surely a capture's. */
weft_status weft_cuda_is_on_device(const char *operation, const weft_space *space, const void *data,
                                   bool *answer) {
  const weft_cuda_allocation allocation = weft_cuda_allocation_of(data);
  *answer = allocation.device >= 0;
  if (*answer) return WEFT_OK;
  if (weft_span_is_empty(allocation.range)) {
    weft_cuda_capture capture;
    WEFT_TRY(weft_cuda_find_capture(operation, space->state, &capture));
    *answer = capture.is_under_way && try_to_read(data) == EFAULT;
    return WEFT_OK;
  }
  struct cudaPointerAttributes found;
  WEFT_TRY(weft_cuda_status(operation, "looking up an address", look_up(data, &found)));
  *answer = found.type == cudaMemoryTypeHost && found.hostPointer != data;
  return WEFT_OK;
}

weft_status weft_cuda_mark_for_copy(const char *operation, const weft_space *space, weft_view *v) {
  if (v->memory != WEFT_PINNED) return WEFT_OK;
  struct cudaPointerAttributes found;
  weft_cuda_context callers = weft_cuda_enter(((const weft_cuda_queue *)space->state)->context);
  const weft_status status = identify(operation, space->state, v, &found);
  weft_cuda_leave(callers);
  WEFT_TRY(status);
  if (found.type == cudaMemoryTypeHost && found.hostPointer == v->data &&
      found.devicePointer != v->data) {
    v->memory = WEFT_HOST;
  }
  return WEFT_OK;
}

weft_span weft_cuda_allocation_around(const void *data) {
  return weft_cuda_allocation_of(data).range;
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

/* The context stays entered while the loan lasts, which spares each launch in between a switch. */
weft_status weft_cuda_borrow(const char *operation, weft_space *space, int64_t bytes,
                             weft_loan *loan) {
  weft_cuda_queue *queue = space->state;
  loan->ticket = weft_cuda_enter(queue->context);
  const weft_status status = weft_cuda_take(operation, queue, bytes, (void **)&loan->memory);
  if (status != WEFT_OK) weft_cuda_leave(loan->ticket);
  return status;
}

void weft_cuda_give_back(weft_space *space, weft_loan loan) {
  weft_cuda_put_back(space->state, loan.memory);
  weft_cuda_leave(loan.ticket);
}
