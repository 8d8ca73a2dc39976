/* The state of a CUDA space: a stream on a device, and what belongs to it. Every function in this
   back end that takes a queue needs the queue's context entered. */
#ifndef WEFT_BACKENDS_CUDA_QUEUE_H
#define WEFT_BACKENDS_CUDA_QUEUE_H

#include <pthread.h>

#include "backends/cuda/driver.h"
#include "core/space/space.h"

typedef struct weft_cublas weft_cublas;
typedef struct weft_cuda_block weft_cuda_block;

/* What kernels tell the host, in pinned memory. Each is 0 if there is nothing to tell. */
typedef struct {
  uint64_t fault;      /* see weft_pass */
  uint64_t bad_matrix; /* the greatest of the calls' marks less a bad matrix's index */
} weft_cuda_reports;

/* A space's state, which derived spaces share. */
typedef struct {
  atomic_long references;
  int device, multiprocessors, most_shared_bytes;
  weft_cuda_context context;
  cudaStream_t stream;
  bool owns_stream;
  cudaMemPool_t pool; /* of workspace, lent in stream order so that callers need no lock */
  weft_cuda_reports *reports;
  atomic_uint marks;                 /* that have been taken since the last wait */
  _Atomic(weft_cuda_block *) blocks; /* every block that has been lent to a graph */
  weft_abilities abilities;
  pthread_mutex_t cublas_lock;
  weft_cublas *cublas; /* NULL until it is looked for */
  char name[160];
} weft_cuda_queue;

/* A solver's mark. An earlier call's is greater, so the first bad matrix is the one reported. */
uint64_t weft_cuda_take_mark(weft_cuda_queue *queue, int solver);

/* Waits for the queue's work, and reports an abandoned team or else a bad matrix. */
weft_status weft_cuda_wait(const char *operation, weft_cuda_queue *queue);

#endif
