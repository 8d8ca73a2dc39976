/* Running a grouped batch. The chains are laid end to end by their cost, and each thread takes an
   equal length. A costly chain that straddles two threads is shared by columns of its C, so one
   huge matrix, or a thousand products into one C, keeps every thread busy. */
#include "backends/host/gemm_method.h"
#include "core/heap.h"

enum { ENTRY_CYCLES = 40 /* to find an entry's matrices and call its kernel */ };

typedef struct {
  weft_gemm_method method;
  double cycles; /* of one entry */
} group_schedule;

typedef struct {
  weft_host *host;
  const weft_gemm_member *members;
  int64_t member_count;
  double cycles;
  int threads;
  int64_t workspace_bytes; /* for each thread, in whole cache lines */
  group_schedule groups[];
} grouped_schedule;

/* Where a thread's share begins: at this column of the chain that starts at this position. */
typedef struct {
  int64_t position, column;
} boundary;

typedef struct {
  const grouped_schedule *plan;
  const weft_gemm_list *list;
  const boundary *boundaries;
  char *workspace;
} team_job;

/* The boundaries come first in the borrowed block, then each thread's workspace. */
static int64_t boundary_bytes(const grouped_schedule *plan) {
  if (plan->threads == 1) return 0;
  return round_up((plan->threads + 1) * (int64_t)sizeof(boundary), WEFT_CACHE_LINE);
}

static int64_t block_bytes(const grouped_schedule *plan) {
  return boundary_bytes(plan) + plan->threads * plan->workspace_bytes;
}

weft_status weft_host_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, void **state) {
  grouped_schedule *plan = weft_heap_allocate(
      operation, "a plan", 1, sizeof *plan + (size_t)member_count * sizeof(group_schedule));
  if (!plan) return WEFT_ERROR_MEMORY;
  *state = plan;
  *plan =
      (grouped_schedule){.host = space->state, .members = members, .member_count = member_count};
  for (int64_t g = 0; g < member_count; g++) {
    if (members[g].empty) continue;
    group_schedule *group = &plan->groups[g];
    weft_gemm_choose(plan->host, &members[g].shape, &(weft_gemm_axis){.extent = 1}, 0,
                     &group->method);
    group->cycles = weft_gemm_cycles(&members[g].shape) + ENTRY_CYCLES;
    plan->cycles += (double)members[g].count * group->cycles;
    plan->workspace_bytes = max_i64(plan->workspace_bytes, group->method.workspace_bytes);
  }
  plan->threads = weft_host_threads_for(plan->host, plan->cycles);
  return weft_workspace_reserve(operation, &plan->host->pool, block_bytes(plan));
}

void weft_host_describe_grouped(const void *state, int64_t member, weft_gemm_info *info) {
  const grouped_schedule *plan = state;
  weft_gemm_describe_method(&plan->groups[member].method, info);
  info->threads = plan->threads;
  info->workspace_bytes = plan->workspace_bytes;
}

static int64_t chain_end(const weft_gemm_list *list, int64_t position) {
  const void *c = list->c[weft_gemm_entry_at(list, position)];
  do {
    position++;
  } while (position < list->length && list->c[weft_gemm_entry_at(list, position)] == c);
  return position;
}

static void find_boundaries(const grouped_schedule *plan, const weft_gemm_list *list,
                            boundary *boundaries) {
  const double share = plan->cycles / plan->threads;
  double before = 0;
  int next = 1;
  boundaries[0] = (boundary){0, 0};
  for (int64_t begin = 0, end = 0, g = 0; begin < list->length && next < plan->threads;
       begin = end) {
    double cycles = 0;
    end = chain_end(list, begin);
    for (int64_t p = begin; p < end; p++) {
      g = weft_gemm_member_of(plan->members, plan->member_count, weft_gemm_entry_at(list, p), g);
      cycles += plan->groups[g].cycles;
    }
    /* Sharing a chain doubles its calls, which pays only if they are a small part of it. */
    const bool shared = cycles > 8.0 * ENTRY_CYCLES * (double)(end - begin);
    const double columns = shared ? (double)plan->members[g].shape.n.extent : 0;
    for (; next < plan->threads && next * share < before + cycles; next++) {
      const int64_t column = (int64_t)(columns * (next * share - before) / cycles);
      boundaries[next] = (boundary){begin, column};
    }
    before += cycles;
  }
  for (; next <= plan->threads; next++) boundaries[next] = (boundary){list->length, 0};
}

/* Positions `begin` to `end - 1`; columns `first` to `last - 1` of each, or as many as it has. */
static void run_positions(const team_job *job, char *workspace, int64_t begin, int64_t end,
                          int64_t first, int64_t last) {
  const grouped_schedule *plan = job->plan;
  const weft_gemm_list *list = job->list;
  for (int64_t position = begin, g = 0; position < end;) {
    int64_t entry = weft_gemm_entry_at(list, position);
    g = weft_gemm_member_of(plan->members, plan->member_count, entry, g);
    const weft_gemm_member *member = &plan->members[g];
    weft_gemm_pass pass;
    weft_gemm_start_pass(&member->shape, &list->alpha[g], &list->beta[g], &pass);
    pass.workspace = workspace;

    const weft_gemm_method *method = &plan->groups[g].method;
    const int64_t columns = min_i64(last, method->n.extent) - first;
    if (columns <= 0) return;
    weft_gemm_method narrowed;
    if (columns < method->n.extent) {
      narrowed = *method;
      weft_gemm_resize(&narrowed, method->m.extent, columns);
      method = &narrowed;
    }
    do {
      const weft_gemm_place at =
          weft_gemm_start(&member->shape, list->a[entry], list->b[entry], list->c[entry]);
      weft_gemm_apply(method, &pass, weft_gemm_move(at, method->n.step, first), 1);
      if (++position == end) return;
      entry = weft_gemm_entry_at(list, position);
    } while (entry >= member->first && entry < member->first + member->count);
  }
}

static void run_share(void *context, int thread) {
  const team_job *job = context;
  char *workspace = job->workspace ? job->workspace + thread * job->plan->workspace_bytes : NULL;
  const boundary from = job->boundaries[thread], to = job->boundaries[thread + 1];
  int64_t position = from.position;
  if (from.column > 0) {
    position = chain_end(job->list, from.position);
    const bool same_chain = to.position == from.position;
    run_positions(job, workspace, from.position, position, from.column,
                  same_chain ? to.column : INT64_MAX);
    if (same_chain) return;
  }
  run_positions(job, workspace, position, to.position, 0, INT64_MAX);
  if (to.column > 0) {
    run_positions(job, workspace, to.position, chain_end(job->list, to.position), 0, to.column);
  }
}

weft_status weft_host_run_grouped(const char *operation, const void *state,
                                  const weft_gemm_list *list) {
  const grouped_schedule *plan = state;
  weft_workspace block;
  WEFT_TRY(weft_workspace_borrow(operation, &plan->host->pool, block_bytes(plan), &block));
  const boundary everything[2] = {{0, 0}, {list->length, 0}};
  team_job job = {plan, list, everything, block.memory};
  if (plan->threads > 1) {
    find_boundaries(plan, list, (boundary *)block.memory);
    job.boundaries = (boundary *)block.memory;
    job.workspace += boundary_bytes(plan);
  }
  weft_host_parallel(plan->host, plan->threads, run_share, &job);
  weft_workspace_return(block);
  return WEFT_OK;
}
