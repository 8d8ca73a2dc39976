/* The CUDA space. Every file here but the kernels' is C, on CUDA's runtime interface. */
#ifndef WEFT_BACKENDS_CUDA_QUEUE_H
#define WEFT_BACKENDS_CUDA_QUEUE_H

#include <cuda_runtime_api.h>
#include <pthread.h>

#include "backends/cuda/gemm/job.h"
#include "core/space/space.h"

struct CUctx_st;
typedef struct CUctx_st *weft_cuda_context;
typedef struct weft_cublas weft_cublas;
typedef struct weft_cuda_block weft_cuda_block;

/* A space's state, which derived spaces share. */
typedef struct {
  atomic_long references;
  int device, multiprocessors, most_shared_bytes;
  weft_cuda_context context;
  cudaStream_t stream;
  bool owns_stream;
  cudaMemPool_t pool; /* of workspace, lent in stream order so that callers need no lock */
  uint64_t *fault;    /* pinned: see weft_pass */
  _Atomic(weft_cuda_block *) blocks; /* all that has been lent to graphs */
  weft_abilities abilities;
  pthread_mutex_t cublas_lock;
  weft_cublas *cublas; /* NULL until it is looked for */
  char name[160];
} weft_cuda_queue;

/* Sets the message "<doing> failed: <CUDA's reason>", and returns the nearest status. */
WEFT_COLD weft_status weft_cuda_fail(const char *operation, const char *doing, cudaError_t error);

static inline weft_status weft_cuda_status(const char *operation, const char *doing,
                                           cudaError_t error) {
  return error == cudaSuccess ? WEFT_OK : weft_cuda_fail(operation, doing, error);
}

/* Finds the driver's calls on contexts. It must have succeeded before the rest are used. */
weft_status weft_cuda_load_driver(const char *operation);

/* The runtime works on the calling thread's current context, which is the caller's to keep. These
   switch to a context and back. cudaSetDevice() cannot switch back: it would start device 0 in a
   process that had no use for it. */
weft_cuda_context weft_cuda_enter(weft_cuda_context context);
void weft_cuda_leave(weft_cuda_context callers);
weft_cuda_context weft_cuda_current_context(void);

/* NULL for a default stream on a thread that has no context. */
weft_status weft_cuda_context_of(const char *operation, cudaStream_t stream,
                                 weft_cuda_context *context);

/* The addresses of the allocation that holds `data`, or none if the driver does not know it. */
weft_span weft_cuda_range_of(const void *data);

/* The calls from here to weft_cuda_wait() need the queue's context entered. */
weft_status weft_cuda_take(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                           void **memory);
void weft_cuda_put_back(weft_cuda_queue *queue, void *memory);
weft_status weft_cuda_launch(weft_cuda_queue *queue, const weft_kernel *kernel,
                             const void *arguments, weft_pass *pass);
void weft_cublas_close(weft_cuda_queue *queue);

/* Copies from the host to the device in stream order, and has read `from` when it returns. It waits
   for a copy of over WEFT_CUDA_LONGEST_SHORT_UPLOAD bytes, unless the stream is being captured. */
enum { WEFT_CUDA_LONGEST_SHORT_UPLOAD = 2 * WEFT_PARCEL_BYTES };
weft_status weft_cuda_upload(const char *operation, weft_cuda_queue *queue, void *to,
                             const void *from, int64_t bytes);

typedef struct {
  bool is_under_way; /* and only then are the others set */
  unsigned long long id;
  cudaGraph_t graph;
} weft_cuda_capture;

weft_status weft_cuda_find_capture(const char *operation, const weft_cuda_queue *queue,
                                   weft_cuda_capture *capture);

/* Device memory that nothing else uses until the graph, and all that was made from it, is gone. The
   second call frees all of it, as the queue closes. */
weft_status weft_cuda_lend_to_graph(const char *operation, weft_cuda_queue *queue,
                                    cudaGraph_t graph, int64_t bytes, void **memory);
void weft_cuda_free_loans(weft_cuda_queue *queue);

/* It also reports an abandoned team. */
weft_status weft_cuda_wait(const char *operation, weft_cuda_queue *queue);

/* Launches a kernel that does nothing, to learn whether this build has code for the device. */
weft_status weft_cuda_try_kernel(const char *operation, weft_cuda_queue *queue);

/* The rest of weft_backend. */
weft_status weft_cuda_open(const char *operation, weft_space *space, const weft_origin *origin);
void weft_cuda_close(weft_space *space);
const char *weft_cuda_device_name(const weft_space *space);
void *weft_cuda_stream(const weft_space *space);
weft_status weft_cuda_fence(const char *operation, weft_space *space);
weft_status weft_cuda_fence_unless_captured(const char *operation, weft_space *space);
weft_status weft_cuda_allocate(const char *operation, weft_space *space, const char *label,
                               weft_memory memory, int64_t bytes, void **data, void **owner);
void weft_cuda_release(weft_memory memory, void *data, void *owner);
weft_status weft_cuda_check_address(const char *operation, const char *name,
                                    const weft_space *space, const weft_view *v);
weft_status weft_cuda_mark_for_copy(const char *operation, const weft_space *space, weft_view *v);
weft_span weft_cuda_allocation_around(const weft_space *space, const void *data);
weft_status weft_cuda_borrow(const char *operation, weft_space *space, int64_t bytes,
                             weft_loan *loan);
void weft_cuda_give_back(weft_space *space, weft_loan loan);
weft_status weft_cuda_copy(const char *operation, weft_space *space, const weft_view *dst,
                           const weft_view *src);
weft_status weft_cuda_run_pass(weft_space *space, const weft_kernel *kernel, const void *arguments,
                               weft_pass *pass);
extern const weft_device_entry weft_cuda_own_kernels[];
extern const struct weft_gemm_backend weft_cuda_gemm;

#endif
