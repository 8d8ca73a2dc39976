#include "backends/cuda/capture.h"

#include <stdlib.h>

#include "core/heap.h"

weft_status weft_cuda_find_capture(const char *operation, const weft_cuda_queue *queue,
                                   weft_cuda_capture *capture) {
  enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  *capture = (weft_cuda_capture){.graph = NULL};
#if CUDART_VERSION >= 13000
  const cudaError_t error = cudaStreamGetCaptureInfo(queue->stream, &status, &capture->id,
                                                     &capture->graph, NULL, NULL, NULL);
#else
  const cudaError_t error =
      cudaStreamGetCaptureInfo(queue->stream, &status, &capture->id, &capture->graph, NULL, NULL);
#endif
  capture->is_under_way = status != cudaStreamCaptureStatusNone;
  return weft_cuda_status(operation, "asking whether the stream is being captured", error);
}

/* It fails only if CUDA has, and then so does the call that it is for. */
enum cudaStreamCaptureMode weft_cuda_swap_capture_mode(enum cudaStreamCaptureMode mode) {
  cudaThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

/* CUDA reports that a graph is gone through a callback, which must not call CUDA and may come after
   the space is gone. So the callback only drops the graph's hold on the block, and the last holder
   frees this record. */
struct weft_cuda_block {
  weft_cuda_block *next;
  void *memory;
  int64_t bytes;
  bool is_decoy;
  atomic_int holders; /* the queue, and a graph while the block is lent */
};

static void let_go(void *block) {
  if (--((weft_cuda_block *)block)->holders == 0) free(block);
}

static weft_cuda_block *reuse(const weft_cuda_queue *queue, int64_t bytes) {
  for (weft_cuda_block *b = queue->blocks; b; b = b->next) {
    if (b->bytes == bytes && !b->is_decoy &&
        atomic_compare_exchange_strong(&b->holders, &(int){1}, 2))
      return b;
  }
  return NULL;
}

static weft_status add_block(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                             bool is_decoy, weft_cuda_block **added) {
  weft_cuda_block *b = weft_heap_allocate(operation, "workspace", 1, sizeof *b);
  if (!b) return WEFT_ERROR_MEMORY;
  *b = (weft_cuda_block){
      .next = queue->blocks, .bytes = bytes, .is_decoy = is_decoy, .holders = is_decoy ? 1 : 2};
  const enum cudaStreamCaptureMode mode = weft_cuda_swap_capture_mode(cudaStreamCaptureModeRelaxed);
  const cudaError_t error = cudaMalloc(&b->memory, (size_t)bytes);
  weft_cuda_swap_capture_mode(mode);
  const weft_status status =
      weft_cuda_status(operation, "allocating workspace on the device", error);
  if (status != WEFT_OK) {
    free(b);
    return status;
  }
  while (!atomic_compare_exchange_weak(&queue->blocks, &b->next, b)) continue;
  *added = b;
  return WEFT_OK;
}

/* An allocation node would be simpler, but a graph that has one cannot be cloned, nested or
   instantiated twice. */
weft_status weft_cuda_lend_to_graph(const char *operation, weft_cuda_queue *queue,
                                    cudaGraph_t graph, int64_t bytes, void **memory) {
  const int64_t size = weft_power_of_two_from(bytes); /* so that a block suits many requests */
  weft_cuda_block *b = reuse(queue, size);
  if (!b) WEFT_TRY(add_block(operation, queue, size, false, &b));
  *memory = b->memory;
  cudaUserObject_t loan = NULL;
  cudaError_t error = cudaUserObjectCreate(&loan, b, let_go, 1, cudaUserObjectNoDestructorSync);
  if (error == cudaSuccess) {
    error = cudaGraphRetainUserObject(graph, loan, 1, 0);
    cudaUserObjectRelease(loan, 1);
  } else {
    let_go(b);
  }
  return weft_cuda_status(operation, "giving a graph its workspace", error);
}

weft_status weft_cuda_find_decoy(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                                 void **memory) {
  weft_cuda_block *b = queue->blocks;
  while (b && !(b->is_decoy && b->bytes >= bytes)) b = b->next;
  if (!b) WEFT_TRY(add_block(operation, queue, weft_power_of_two_from(bytes), true, &b));
  *memory = b->memory;
  return WEFT_OK;
}

void weft_cuda_free_loans(weft_cuda_queue *queue) {
  for (weft_cuda_block *b = queue->blocks, *next = NULL; b; b = next) {
    next = b->next;
    cudaFree(b->memory);
    let_go(b);
  }
}
