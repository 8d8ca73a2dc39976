/* cuBLAS, loaded when a queue first has a use for it. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_CUBLAS_H
#define WEFT_BACKENDS_CUDA_GEMM_CUBLAS_H

#include "backends/cuda/queue.h"

/* Loads the library for this queue if that has not been tried. Its absence is no error. */
weft_status weft_cublas_open(const char *operation, weft_cuda_queue *queue, bool *present);
void weft_cublas_close(weft_cuda_queue *queue);

#endif
