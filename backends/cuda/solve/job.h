/* The contract of the solvers' kernel, which both C and CUDA C++ read.

   A thread block is `members` threads across, which share a matrix and lie in one warp, and has a
   matrix for each of its rows. The whole block moves its matrices between memory and their rooms,
   so that neighbouring threads touch neighbouring addresses. */
#ifndef WEFT_BACKENDS_CUDA_SOLVE_JOB_H
#define WEFT_BACKENDS_CUDA_SOLVE_JOB_H

#include <cuda_runtime_api.h>

#include "blas/solve/job.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { WEFT_SOLVER_THREADS = 128 };

typedef struct {
  weft_solver_job of;
  int members, matrices;
  int64_t room_step; /* in reals */
  void *workspace;   /* NULL if the rooms are in shared memory */
  /* A bad matrix raises *report to `mark` less its index, if the job reports. See queue.h. */
  unsigned long long *report, mark;
} weft_cuda_solver_job;

cudaError_t weft_cuda_launch_eliminations(const weft_cuda_solver_job *job, unsigned blocks,
                                          size_t shared_bytes, cudaStream_t stream);
cudaError_t weft_cuda_launch_reflections(const weft_cuda_solver_job *job, unsigned blocks,
                                         size_t shared_bytes, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
