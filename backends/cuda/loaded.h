/* What the driver must be told or asked about a GEMM kernel. A queue does each only once. */
#ifndef WEFT_BACKENDS_CUDA_LOADED_H
#define WEFT_BACKENDS_CUDA_LOADED_H

#include "backends/cuda/queue.h"

/* Loads the kernel, which its first launch would otherwise stop to do, and lets it have as much
   shared memory as the device allows. Finds how many of these blocks the device runs at once. */
weft_status weft_cuda_load(const char *operation, weft_cuda_queue *queue, const void *kernel,
                           int threads, int shared_bytes, int *resident_blocks);

#endif
