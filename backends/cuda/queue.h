/* The state of a CUDA space: a stream on a device, and what belongs to it. Every function in this
   back end that takes a queue needs the queue's context entered. */
#ifndef WEFT_BACKENDS_CUDA_QUEUE_H
#define WEFT_BACKENDS_CUDA_QUEUE_H

#include <pthread.h>

#include "backends/cuda/driver.h"
#include "core/space/space.h"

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
  _Atomic(weft_cuda_block *) blocks; /* every block that has been lent to a graph */
  weft_abilities abilities;
  pthread_mutex_t cublas_lock;
  weft_cublas *cublas; /* NULL until it is looked for */
  char name[160];
} weft_cuda_queue;

/* Waits for the queue's work, and reports an abandoned team. */
weft_status weft_cuda_wait(const char *operation, weft_cuda_queue *queue);

#endif
