/* cuBLAS, loaded when a queue first has a use for it. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_CUBLAS_H
#define WEFT_BACKENDS_CUDA_GEMM_CUBLAS_H

#include "backends/cuda/gemm/job.h"
#include "backends/cuda/queue.h"
#include "blas/gemm/backend.h"

/* A product in cuBLAS's terms. Sizes are in elements. */
typedef struct {
  int m, n, k, count; /* a count of 0 means that the product is not for cuBLAS */
  int operations[2], leading[WEFT_OPERANDS];
  long long strides[WEFT_OPERANDS];
  weft_gemm_recipe recipe;
  bool conjugate_scalars;
} weft_cublas_call;

/* Returns the call for a batch of products. Its count is 0 unless the policy and the crossover give
   the batch to cuBLAS. If it `is_one_of_many` calls, it must be large enough to fill the device. */
weft_cublas_call weft_cublas_call_for(const weft_space *space, const weft_gemm_shape *shape,
                                      weft_gemm_axis along, bool is_one_of_many);

/* The low bits that must be 0 in an operand's address. */
uintptr_t weft_cublas_alignment_mask(const weft_cublas_call *call, int operand, bool in_array);

/* Loads the library for this queue if that has not been tried. Its absence is no error. */
weft_status weft_cublas_open(const char *operation, weft_cuda_queue *queue, bool *present);
void weft_cublas_close(weft_cuda_queue *queue);

/* Runs the call if cuBLAS can take the work's operands and scalars, and sets *ran to whether it
   did. If the work is by pointers, its arrays start at the call's first matrix, are swapped as its
   shape is, and hold aligned pointers. */
weft_status weft_cublas_try(const char *operation, weft_cuda_queue *queue,
                            const weft_cublas_call *call, const weft_cuda_work *work, bool *ran);

#endif
