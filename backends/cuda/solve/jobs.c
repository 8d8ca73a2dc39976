/* A solver's jobs on a GPU: how many threads share a matrix, and where its room is. */
#include "backends/cuda/solve/jobs.h"

#include "backends/cuda/memory.h"
#include "backends/cuda/solve/job.h"

enum {
  LARGEST_FOR_A_THREAD = 4,   /* order */
  SHARED_BYTES = 47 << 10,    /* that any kernel may have without asking */
  WORKSPACE_BYTES = 64 << 20, /* which a queue's pool keeps; but one block may need more */
  BLOCKS_PER_MULTIPROCESSOR = 16
};

typedef struct {
  weft_cuda_solver_job job;
  int64_t blocks, block_bytes;
  bool is_in_shared;
} plan;

static void make_plan(const weft_cuda_queue *queue, const weft_solver_job *job, plan *p) {
  const int64_t order = min_i64(job->problem.m, job->problem.n);
  const int members = order <= LARGEST_FOR_A_THREAD
                          ? 1
                          : (int)weft_power_of_two_from(min_i64(order, WEFT_WARP_SIZE));
  const int64_t step = job->problem.room | 1, bytes = step * job->real_bytes;
  const int64_t in_warp = WEFT_WARP_SIZE / members, warps = SHARED_BYTES / (bytes * in_warp);
  int64_t matrices = min_i64(warps * in_warp, WEFT_SOLVER_THREADS / members);
  p->is_in_shared = matrices > 0;
  if (!p->is_in_shared) matrices = max_i64(min_i64(in_warp, WORKSPACE_BYTES / bytes), 1);
  matrices = min_i64(matrices, job->count);
  p->job = (weft_cuda_solver_job){*job, members, (int)matrices, .room_step = step};
  p->block_bytes = matrices * bytes;
  p->blocks = min_i64(divide_up(job->count, matrices),
                      (int64_t)queue->multiprocessors * BLOCKS_PER_MULTIPROCESSOR);
  if (!p->is_in_shared)
    p->blocks = max_i64(min_i64(p->blocks, WORKSPACE_BYTES / p->block_bytes), 1);
}

static weft_status launch(const char *operation, weft_cuda_queue *queue, plan *p, void *workspace) {
  const weft_solver solver = p->job.of.problem.solver;
  p->job.workspace = p->is_in_shared ? NULL : workspace;
  p->job.report = (unsigned long long *)&queue->reports->bad_matrix;
  if (p->job.of.reports) p->job.mark = weft_cuda_take_mark(queue, solver);
  const size_t shared_bytes = p->is_in_shared ? (size_t)p->block_bytes : 0;
  return weft_cuda_status(
      operation, "the launch",
      (solver < WEFT_SOLVER_QR ? weft_cuda_launch_eliminations : weft_cuda_launch_reflections)(
          &p->job, (unsigned)p->blocks, shared_bytes, queue->stream));
}

weft_status weft_cuda_run_jobs(const char *operation, weft_space *space,
                               const weft_solver_job *parts, const weft_solver_job *job) {
  weft_cuda_queue *queue = space->state;
  plan plans[2], *const last = plans + (parts != NULL);
  int64_t bytes = 0;
  for (plan *p = plans; p <= last; p++) {
    make_plan(queue, p == last ? job : parts, p);
    if (!p->is_in_shared) bytes = max_i64(bytes, p->blocks * p->block_bytes);
  }
  weft_loan loan = {.memory = NULL};
  if (bytes > 0) WEFT_TRY(weft_cuda_borrow(operation, space, bytes, &loan));
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  weft_status status = WEFT_OK;
  for (plan *p = plans; p <= last && status == WEFT_OK; p++)
    status = launch(operation, queue, p, loan.memory);
  weft_cuda_leave(callers);
  if (bytes > 0) weft_cuda_give_back(space, loan);
  return status;
}
