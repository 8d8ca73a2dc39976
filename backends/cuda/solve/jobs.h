#ifndef WEFT_BACKENDS_CUDA_SOLVE_JOBS_H
#define WEFT_BACKENDS_CUDA_SOLVE_JOBS_H

#include "blas/solve/job.h"
#include "core/space/space.h"

/* weft_solve_backend's `run`. */
weft_status weft_cuda_run_jobs(const char *operation, weft_space *space,
                               const weft_solver_job *parts, const weft_solver_job *job);

#endif
