/* The contract of the block-sparse kernels, which both C and CUDA C++ read.

   A worker, which is a thread or a warp, sums a few elements of one matrix of C along the whole of
   its row. It reads A and B where they lie. A row's workers are neighbours, and a thread block
   takes whole rows if it can, so what they share crosses global memory once. */
#ifndef WEFT_BACKENDS_CUDA_SPARSE_JOB_H
#define WEFT_BACKENDS_CUDA_SPARSE_JOB_H

#include "backends/cuda/gemm/job.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { WEFT_SPARSE_THREADS = 256, WEFT_SPARSE_SHARED_BYTES = 32 /* for alpha and beta */ };

/* A or B. Its lines are A's rows or B's columns. Steps are in bytes. */
typedef struct {
  const char *data;
  const int32_t *indices; /* NULL means 0, 1, 2, ... */
  int64_t matrix_step, line_step, depth_step;
} weft_cuda_term_operand;

typedef struct {
  weft_cuda_term_operand inputs[2];
  char *c;
  int64_t c_step, c_line_steps[2];
  const int32_t *starts; /* NULL if one row has all the terms */
  int32_t rows, terms;
  int32_t extents[2], k;
  int32_t workers[2]; /* along m and n, in each row */
  /* A thread block takes several rows, or else a row takes several thread blocks. */
  int32_t rows_in_block;
  int64_t blocks_in_row, blocks;
  int32_t c_size;
  bool is_aligned; /* every element is, to its size */
  bool conjugate_a, conjugate_b, conjugate_scalars;
  weft_gemm_recipe recipe;
  weft_tensor_model model;
  weft_scalar alpha, beta;
} weft_cuda_sparse_job;

typedef struct {
  void (*entry)(weft_cuda_sparse_job);
  int threads, sides[2]; /* of a worker */
} weft_cuda_sparse_kernel;

weft_cuda_sparse_kernel weft_cuda_sparse_kernel_for(weft_gemm_recipe recipe, bool has_one_column);

cudaError_t weft_cuda_launch_sparse(const weft_cuda_sparse_kernel *kernel,
                                    const weft_cuda_sparse_job *job, unsigned blocks,
                                    cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
