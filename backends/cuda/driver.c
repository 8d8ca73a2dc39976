#include "backends/cuda/driver.h"

#include <pthread.h>

weft_status weft_cuda_fail(const char *operation, const char *doing, cudaError_t error) {
  cudaGetLastError(); /* clear it, so that a program that shares our runtime does not see it */
  weft_set_error(operation, "%s failed: %s (%s)", doing, cudaGetErrorString(error),
                 cudaGetErrorName(error));
  switch (error) {
    case cudaErrorMemoryAllocation:
      return WEFT_ERROR_MEMORY;
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorNoDevice:
      weft_append_error("; there is no GPU here with a driver for CUDA %d, so use space \"host\"",
                        CUDART_VERSION / 1000);
      return WEFT_ERROR_UNSUPPORTED;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      weft_append_error("; build with this GPU in WEFT_CUDA_ARCHITECTURES");
      return WEFT_ERROR_UNSUPPORTED;
    case cudaErrorNotSupported:
      return WEFT_ERROR_UNSUPPORTED;
    default:
      return WEFT_ERROR_DEVICE;
  }
}

/* cuCtxGetCurrent, cuCtxSetCurrent, cuCtxGetId, cuStreamGetCtx and cuPointerGetAttributes. They are
   looked up at run time, because linking them would make Weft need a driver to load. */
static int (*get_current)(weft_cuda_context *);
static int (*set_current)(weft_cuda_context);
static int (*get_id)(weft_cuda_context, unsigned long long *);
static int (*stream_context)(cudaStream_t, weft_cuda_context *);
static int (*pointer_attributes)(unsigned count, int *names, void **values, uintptr_t pointer);
static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

enum { DRIVER_INTERFACE = 12000 /* the version whose prototypes those are */ };

static cudaError_t find(const char *name, void **function) {
  if (*function) return cudaSuccess;
  const cudaError_t error =
      cudaGetDriverEntryPointByVersion(name, function, DRIVER_INTERFACE, cudaEnableDefault, NULL);
  return error == cudaSuccess && !*function ? cudaErrorInsufficientDriver : error;
}

weft_status weft_cuda_load_driver(const char *operation) {
  pthread_mutex_lock(&loading);
  cudaError_t error = find("cuCtxGetCurrent", (void **)&get_current);
  if (error == cudaSuccess) error = find("cuCtxSetCurrent", (void **)&set_current);
  if (error == cudaSuccess) error = find("cuCtxGetId", (void **)&get_id);
  if (error == cudaSuccess) error = find("cuStreamGetCtx", (void **)&stream_context);
  if (error == cudaSuccess) error = find("cuPointerGetAttributes", (void **)&pointer_attributes);
  pthread_mutex_unlock(&loading);
  return weft_cuda_status(operation, "loading the driver", error);
}

/* get_current and set_current are not checked. They fail only while the driver is shutting down,
   and then the call between weft_cuda_enter() and weft_cuda_leave() fails too. */
weft_cuda_context weft_cuda_current_context(void) {
  weft_cuda_context context = NULL;
  get_current(&context);
  return context;
}

weft_cuda_context weft_cuda_enter(weft_cuda_context context) {
  weft_cuda_context callers = weft_cuda_current_context();
  if (callers != context) set_current(context);
  return callers;
}

void weft_cuda_leave(weft_cuda_context callers) { weft_cuda_enter(callers); }

uint64_t weft_cuda_id_of(weft_cuda_context context) {
  unsigned long long id = 0;
  get_id(context, &id);
  return id + 1;
}

weft_status weft_cuda_context_of(const char *operation, cudaStream_t stream,
                                 weft_cuda_context *context) {
  if (!stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread) {
    *context = weft_cuda_current_context();
    return WEFT_OK;
  }
  const int error = stream_context(stream, context);
  if (error == 0) return WEFT_OK;
  return WEFT_REFUSE(operation, "stream is %p, which the driver does not know (CUresult %d)",
                     (void *)stream, error);
}

weft_cuda_allocation weft_cuda_allocation_of(const void *data) {
  /* Of CUpointer_attribute, and of CUmemorytype. */
  enum { MEMORY_TYPE = 2, IS_MANAGED = 8, DEVICE_ORDINAL = 9, RANGE_START = 11, RANGE_SIZE = 12 };
  enum { TYPE_DEVICE = 2 };
  int64_t start = 0, size = 0;
  int type = 0, is_managed = 0, device = -1;
  int names[] = {MEMORY_TYPE, IS_MANAGED, DEVICE_ORDINAL, RANGE_START, RANGE_SIZE};
  if (pointer_attributes(WEFT_COUNT_OF(names), names,
                         (void *[]){&type, &is_managed, &device, &start, &size}, (uintptr_t)data)) {
    return (weft_cuda_allocation){.device = -1};
  }
  return (weft_cuda_allocation){{start, start + size},
                                type == TYPE_DEVICE && !is_managed ? device : -1};
}
