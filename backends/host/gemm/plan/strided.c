/* Running a strided batch: on how many threads, and which part on each. Threads share out elements
   of C and never k, so the bits do not depend on their number. */
#include <stdlib.h>

#include "backends/host/gemm/plan/choose.h"
#include "backends/host/gemm/plan/grouped.h"
#include "backends/host/runtime/reserve.h"
#include "core/heap.h"

enum {
  EVEN_BATCH = 16, /* matrices a thread from which one more or less does not matter */
  LEAST_SIDE = 8   /* of the parts that a matrix is cut into */
};

typedef struct {
  weft_gemm_method method;
  weft_host *host;
  const weft_gemm_shape *shape;
  const weft_gemm_batch *batch;
  int threads;
  int row_parts, column_parts; /* of each matrix */
  double cycles;
} strided_plan;

/* Cuts each matrix of a short batch so that all threads get the same, in parts as square as can be,
   which is the least packing. */
static void cut_matrices(strided_plan *plan) {
  const int64_t count = plan->batch->count;
  const int64_t m = plan->shape->m.extent, n = plan->shape->n.extent;
  const int64_t most_row_parts = divide_up(m, 2 * (int64_t)LEAST_SIDE);
  const int64_t most_column_parts = divide_up(n, LEAST_SIDE);
  if (count >= (int64_t)EVEN_BATCH * plan->threads) return;
  for (int parts = plan->threads / (int)gcd_i64(count, plan->threads); parts > 1; parts--) {
    int64_t least = INT64_MAX;
    for (int rows = 1; rows <= parts && rows <= most_row_parts; rows++) {
      const int columns = parts / rows;
      if (rows * columns == parts && columns <= most_column_parts &&
          m / rows + n / columns < least) {
        least = m / rows + n / columns;
        plan->row_parts = rows;
        plan->column_parts = columns;
      }
    }
    if (least < INT64_MAX) break;
  }
  plan->threads = (int)min_i64(plan->threads, count * plan->row_parts * plan->column_parts);
}

WEFT_INLINE void fill_plan(weft_space *space, const weft_gemm_shape *shape,
                           const weft_gemm_batch *batch, strided_plan *plan) {
  plan->host = space->state;
  plan->shape = shape;
  plan->batch = batch;
  plan->row_parts = plan->column_parts = 1;
  plan->cycles = (double)batch->count * weft_gemm_cycles(shape);
  plan->threads = weft_host_threads_for(plan->host, plan->cycles);
  const weft_gemm_run run = {batch->axes[0], false,
                             (double)batch->count * weft_gemm_bytes(shape) / plan->threads};
  weft_gemm_choose(plan->host, shape, &run, &plan->method);
  if (plan->threads > 1) cut_matrices(plan);
}

/* Matrices `begin` to `end - 1`, as runs along the innermost batch axis. */
static void run_matrices(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                         const weft_gemm_batch *batch, weft_gemm_place start, int64_t begin,
                         int64_t end) {
  while (begin < end) {
    const int64_t first = begin % batch->axes[0].extent;
    const int64_t count = min_i64(batch->axes[0].extent - first, end - begin);
    weft_gemm_place at = weft_gemm_move(start, batch->axes[0].step, first);
    for (int64_t d = 1, rest = begin; d < batch->rank; d++) {
      rest /= batch->axes[d - 1].extent;
      at = weft_gemm_move(at, batch->axes[d].step, rest % batch->axes[d].extent);
    }
    weft_gemm_apply(method, epilogue, at, count);
    begin += count;
  }
}

typedef struct {
  const strided_plan *plan;
  int threads;
  weft_gemm_epilogue epilogue;
  weft_gemm_place start;
} team_job;

/* Rows are cut at whole cache lines, so that threads seldom write to the same one. */
static int64_t first_row(const strided_plan *plan, int64_t part) {
  const int64_t m = plan->shape->m.extent,
                line = WEFT_CACHE_LINE / weft_sum_bytes(&plan->method.piece);
  return min_i64(share_begin(divide_up(m, line), part, plan->row_parts) * line, m);
}

/* Returns the method for one part of a matrix, and moves *at to that part. */
static weft_gemm_method part_of(const strided_plan *plan, int64_t part, weft_gemm_place *at) {
  const int64_t down = part % plan->row_parts, across = part / plan->row_parts,
                n = plan->shape->n.extent;
  const int64_t row = first_row(plan, down), column = share_begin(n, across, plan->column_parts);
  weft_gemm_method method = plan->method;
  method.m.extent = first_row(plan, down + 1) - row;
  method.n.extent = share_begin(n, across + 1, plan->column_parts) - column;
  if (at) *at = weft_gemm_move(weft_gemm_move(*at, method.m.step, row), method.n.step, column);
  return method;
}

static void run_share(void *context, int thread) {
  const team_job *job = context;
  const strided_plan *plan = job->plan;
  weft_gemm_epilogue epilogue = job->epilogue;
  if (epilogue.workspace) epilogue.workspace += thread * plan->method.workspace_bytes;
  const int64_t parts = (int64_t)plan->row_parts * plan->column_parts;
  const int64_t begin = share_begin(plan->batch->count * parts, thread, job->threads);
  const int64_t end = share_begin(plan->batch->count * parts, thread + 1, job->threads);
  if (parts == 1) {
    run_matrices(&plan->method, &epilogue, plan->batch, job->start, begin, end);
    return;
  }
  for (int64_t task = begin; task < end; task++) {
    weft_gemm_place at = job->start;
    const weft_gemm_method method = part_of(plan, task % parts, &at);
    if (method.m.extent > 0)
      run_matrices(&method, &epilogue, plan->batch, at, task / parts, task / parts + 1);
  }
}

static weft_status run_fully(const char *operation, void *state,
                             const weft_gemm_operands *operands) {
  const strided_plan *plan = state;
  team_job job;
  job.plan = plan;
  job.threads = weft_host_threads_now(plan->host, plan->cycles, plan->threads);
  weft_workspace workspace;
  const int64_t bytes = plan->method.workspace_bytes;
  const bool uses_reserve = weft_workspace_borrow(operation, &plan->host->pool, job.threads * bytes,
                                                  &workspace) != WEFT_OK;
  if (uses_reserve) {
    job.threads = 1;
    workspace.memory = weft_reserve_take(bytes);
    if (!workspace.memory) return WEFT_ERROR_MEMORY;
  }
  const set_aside_state aside = weft_gemm_set_aside(plan->shape->recipe);
  job.start = weft_gemm_start(plan->shape, operands->a, operands->b, operands->c);
  weft_gemm_start_epilogue(plan->shape, operands->alpha, operands->beta, &job.epilogue);
  job.epilogue.workspace = workspace.memory;
  const bool is_one_call =
      plan->threads == 1 && plan->batch->rank == 1 && weft_is_one_piece(&plan->method);
  if (WEFT_LIKELY(is_one_call) && WEFT_LIKELY(job.epilogue.alpha.kind != WEFT_FACTOR_ZERO)) {
    weft_descriptor d = plan->method.piece;
    const weft_gemm_code code =
        weft_gemm_multiply(&plan->method, &d, &job.epilogue, job.start, plan->batch->count);
    if (weft_gemm_may_shortcut(plan->shape)) *operands->shortcut = code;
  } else {
    weft_host_parallel(plan->host, job.threads, run_share, &job);
  }
  put_back(&aside);
  if (uses_reserve) {
    weft_reserve_give_back();
  } else {
    weft_workspace_return(workspace);
  }
  return WEFT_OK;
}

static weft_status run(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                       const weft_gemm_batch *batch, const weft_gemm_operands *operands) {
  strided_plan plan;
  fill_plan(space, shape, batch, &plan);
  return run_fully(operation, &plan, operands);
}

static weft_status make_plan(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                             const weft_gemm_batch *batch, bool once, void **state) {
  strided_plan *plan = weft_heap_allocate(operation, "a plan", 1, sizeof *plan);
  if (!plan) return WEFT_ERROR_MEMORY;
  *state = plan;
  fill_plan(space, shape, batch, plan);
  plan->method.is_planned = !once;
  for (int part = 0; part < plan->row_parts * plan->column_parts; part++) {
    const weft_gemm_method method = part_of(plan, part, NULL);
    weft_gemm_prepare(&method);
  }
  return weft_workspace_reserve(operation, &plan->host->pool,
                                plan->threads * plan->method.workspace_bytes);
}

static void describe_plan(const void *state, const weft_gemm_operands *scalars,
                          weft_gemm_info *info) {
  const strided_plan *plan = state;
  const weft_gemm_method first = part_of(plan, 0, NULL);
  weft_gemm_describe_method(&first, plan->shape, scalars, info);
  info->threads = plan->threads;
  info->workspace_bytes = plan->method.workspace_bytes;
}

const weft_gemm_backend weft_host_gemm = {
    .run = run,
    .plan = make_plan,
    .run_plan = run_fully,
    .describe_plan = describe_plan,
    .plan_grouped = weft_host_plan_grouped,
    .run_grouped = weft_host_run_grouped,
    .describe_grouped = weft_host_describe_grouped,
    .destroy_plan = free,
};
