#ifndef WEFT_BACKENDS_HOST_SOLVE_JOBS_H
#define WEFT_BACKENDS_HOST_SOLVE_JOBS_H

#include "backends/host/runtime/host.h"

/* How many of the job's matrices are quicker with one in each lane. */
int64_t weft_count_across(const weft_host *host, const weft_solver_job *job);

/* Returns false if the solves are not for a job. */
bool weft_make_triangular_job(const weft_host *host, const weft_triangular *s,
                              weft_solver_job *job);

/* As weft_solve_backend's `run`, but in the caller's floating-point state. */
weft_status weft_run_jobs(const char *operation, weft_host *host, const weft_solver_job *parts,
                          const weft_solver_job *job);

#endif
