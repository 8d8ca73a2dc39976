/* Triangular solves on a CPU: choosing the kernel. */
#include "backends/host/runtime/host.h"
#include "backends/host/runtime/own_kernels.h"
#include "backends/host/solve/jobs.h"
#include "core/float_state.h"

static weft_status triangular(const char *operation, weft_space *space, const weft_triangular *s) {
  const weft_host *host = space->state;
  weft_solver_job job;
  if (weft_make_triangular_job(host, s, &job) &&
      weft_launch_jobs(operation, space, NULL, &job) == WEFT_OK)
    return WEFT_OK; /* Else it may have lacked workspace, which the kernels below do without. */
  const weft_slot *a = &s->loops.slots[WEFT_X];
  weft_range ranges[3];
  weft_list_ranges(&s->loops, 1, ranges);
  const double cycles = (double)s->order * (4 + (double)(s->order * a->size) / 64);
  weft_host_entry entry = NULL;
  for (const weft_simd_kernels *const *simd = host->isa.simd; *simd && !entry; simd++)
    entry = (*simd)->solves[a->held](s);
  const weft_kernel loop =
      weft_host_own_kernel(operation, weft_host_solve_loops[a->held](), entry, cycles);
  return weft_launch_loop(space, &loop, s, ranges);
}

static weft_status run(const char *operation, weft_space *space, const weft_solver_job *parts,
                       const weft_solver_job *job) {
  if (job->problem.solver == WEFT_SOLVER_TRIANGLE)
    return weft_run_jobs(operation, space->state, parts, job);
  const set_aside_state aside = set_aside(CALLERS_MODES | CALLERS_EXCEPTIONS);
  const weft_status status = weft_run_jobs(operation, space->state, parts, job);
  put_back(&aside);
  return status;
}

const weft_solve_backend weft_host_solve = {triangular, run};
