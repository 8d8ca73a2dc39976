/* Streams that are being captured, and device memory that belongs to a graph. A graph may be
   replayed on any stream at any time, so it cannot share workspace with the space. */
#ifndef WEFT_BACKENDS_CUDA_CAPTURE_H
#define WEFT_BACKENDS_CUDA_CAPTURE_H

#include "backends/cuda/queue.h"

typedef struct {
  bool is_under_way; /* the other fields are set only if this is true */
  unsigned long long id;
  cudaGraph_t graph;
} weft_cuda_capture;

weft_status weft_cuda_find_capture(const char *operation, const weft_cuda_queue *queue,
                                   weft_cuda_capture *capture);

/* Sets this thread's mode, and returns the old one. While any stream is being captured, allocating
   or asking after an event spoils the capture unless the mode is relaxed, which says that no replay
   depends on repeating the call. */
enum cudaStreamCaptureMode weft_cuda_swap_capture_mode(enum cudaStreamCaptureMode mode);

/* Lends device memory that nothing else uses until the graph, and everything made from the graph,
   is gone. weft_cuda_free_loans() frees all such memory as the queue closes. */
weft_status weft_cuda_lend_to_graph(const char *operation, weft_cuda_queue *queue,
                                    cudaGraph_t graph, int64_t bytes, void **memory);
void weft_cuda_free_loans(weft_cuda_queue *queue);

/* Device memory whose contents never matter, so that all runs and graphs share it. It lasts as long
   as the loans do. */
weft_status weft_cuda_find_decoy(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                                 void **memory);

#endif
