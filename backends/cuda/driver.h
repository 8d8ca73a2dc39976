/* CUDA's errors as statuses, and what only the driver's own interface can do. */
#ifndef WEFT_BACKENDS_CUDA_DRIVER_H
#define WEFT_BACKENDS_CUDA_DRIVER_H

#include <cuda_runtime_api.h>

#include "core/view/view.h"

struct CUctx_st;
typedef struct CUctx_st *weft_cuda_context;

/* Sets the message "<doing> failed: <CUDA's reason>", and returns the nearest status. */
WEFT_COLD weft_status weft_cuda_fail(const char *operation, const char *doing, cudaError_t error);

static inline weft_status weft_cuda_status(const char *operation, const char *doing,
                                           cudaError_t error) {
  return error == cudaSuccess ? WEFT_OK : weft_cuda_fail(operation, doing, error);
}

/* Looks up the driver's functions. It must have succeeded before any function below is called. */
weft_status weft_cuda_load_driver(const char *operation);

/* The runtime works on the calling thread's current context, which Weft must leave as it found it.
   weft_cuda_enter() switches to a context and returns the caller's, for weft_cuda_leave() to
   restore. cudaSetDevice() could not switch back: it would start device 0 in a process that had no
   use for it. */
weft_cuda_context weft_cuda_enter(weft_cuda_context context);
void weft_cuda_leave(weft_cuda_context callers);
weft_cuda_context weft_cuda_current_context(void);

/* A number that is not 0, and that no other context has in the life of the program. */
uint64_t weft_cuda_id_of(weft_cuda_context context);

/* Finds a stream's context, which is NULL for a default stream on a thread that has no context. */
weft_status weft_cuda_context_of(const char *operation, cudaStream_t stream,
                                 weft_cuda_context *context);

typedef struct {
  weft_span range; /* empty if the driver does not know the address */
  int device;      /* -1 unless it is known to be plain device memory */
} weft_cuda_allocation;

/* The allocation that holds `data`. Unlike the runtime's call, this one starts no device on a
   thread that has no context. If the driver will not answer such a thread, nothing is known. */
weft_cuda_allocation weft_cuda_allocation_of(const void *data);

#endif
