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
  uint64_t fault;       /* see weft_pass */
  uint64_t bad_matrix;  /* the greatest of the calls' marks less a bad matrix's index */
  uint64_t bad_pointer; /* see gemm/arrays.h */
} weft_cuda_reports;

/* A kernel that has been readied on the queue's device: see loaded.h. */
enum { WEFT_CUDA_MOST_LOADED = 64 /* more than there are GEMM kernels */ };
typedef struct {
  _Atomic(const void *) kernel;
  atomic_bool is_ready;
  /* By a block's warps, the blocks that fit a multiprocessor but for their shared memory, or 0. */
  atomic_int resident[WEFT_MOST_LOOP_THREADS / WEFT_WARP_SIZE];
} weft_cuda_loaded;

/* A space's state, which derived spaces share. */
typedef struct {
  atomic_long references;
  int device, multiprocessors;
  /* Of shared memory: the most for a block, a multiprocessor's, and CUDA's own in each block. */
  int most_shared_bytes, multiprocessor_bytes, reserved_bytes;
  weft_cuda_context context;
  uint64_t context_id;
  cudaStream_t stream;
  bool owns_stream;
  cudaMemPool_t pool; /* of workspace, lent in stream order so that callers need no lock */
  weft_cuda_reports *reports;
  atomic_uint marks;                 /* that have been taken since the last wait */
  _Atomic(weft_cuda_block *) blocks; /* every block that has been lent to a graph, or is a decoy */
  weft_abilities abilities;
  pthread_mutex_t cublas_lock;
  weft_cublas *cublas; /* NULL until it is looked for */
  weft_cuda_loaded loaded[WEFT_CUDA_MOST_LOADED];
  atomic_bool has_array_kernels; /* those of gemm/arrays.h are loaded */
  char name[160];
} weft_cuda_queue;

/* A solver's mark. An earlier call's is greater, so the first bad matrix is the one reported. */
uint64_t weft_cuda_take_mark(weft_cuda_queue *queue, int solver);

/* Waits for the queue's work, and reports an abandoned team, or else a bad pointer or matrix. */
weft_status weft_cuda_wait(const char *operation, weft_cuda_queue *queue);

#endif
