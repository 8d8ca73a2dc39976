/* Planning a grouped batch, and running each thread's share of it. */
#include "backends/host/gemm/grouped.h"

#include "backends/host/gemm/layout.h"
#include "core/heap.h"

enum {
  LEAST_RUN = 8, /* evenly spaced entries that repay choosing a method for them together */
  PREFETCHED_BYTES = 8 << 10 /* of each operand of the next entry; more would crowd level 1 */
};

typedef struct {
  const grouped_plan *plan;
  const weft_gemm_list *list;
  const boundary *boundaries;
  char *workspace;
} team_job;

/* The boundaries come first in the borrowed block, then each thread's workspace. */
static int64_t boundary_bytes(int threads) {
  return threads == 1 ? 0 : round_up((threads + 1) * (int64_t)sizeof(boundary), WEFT_CACHE_LINE);
}

static int64_t block_bytes(const grouped_plan *plan, int threads) {
  return boundary_bytes(threads) + threads * plan->workspace_bytes;
}

weft_status weft_host_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, bool once, void **state) {
  (void)once;
  grouped_plan *plan = weft_heap_allocate(
      operation, "a plan", 1, sizeof *plan + (size_t)member_count * sizeof(planned_group));
  if (!plan) return WEFT_ERROR_MEMORY;
  *state = plan;
  *plan = (grouped_plan){.host = space->state, .members = members, .member_count = member_count};
  double bytes = 0;
  for (int64_t g = 0; g < member_count; g++) {
    if (members[g].empty) continue;
    planned_group *group = &plan->groups[g];
    weft_gemm_choose(plan->host, &members[g].shape, &(weft_gemm_axis){.extent = 1}, 0,
                     &group->method);
    group->cycles = weft_gemm_cycles(&members[g].shape) + ENTRY_CYCLES;
    bytes += (double)members[g].count * (double)matrix_bytes(&group->method);
    plan->cycles += (double)members[g].count * group->cycles;
    plan->workspace_bytes = max_i64(plan->workspace_bytes, group->method.workspace_bytes);
  }
  plan->threads = weft_host_threads_for(plan->host, plan->cycles);
  plan->streaming = weft_gemm_streams(plan->host, bytes / plan->threads);
  return weft_workspace_reserve(operation, &plan->host->pool, block_bytes(plan, plan->threads));
}

void weft_host_describe_grouped(const void *state, int64_t member, weft_gemm_info *info) {
  const grouped_plan *plan = state;
  weft_gemm_describe_method(&plan->groups[member].method, info);
  info->prefetch = plan->streaming;
  info->threads = plan->threads;
  info->workspace_bytes = plan->workspace_bytes;
}

static void prefetch_bytes(const char *from, int64_t bytes) {
  for (int64_t at = 0; at < bytes; at += WEFT_CACHE_LINE) __builtin_prefetch(from + at);
}

/* The bytes from an operand's first element to its last, if it runs forwards. */
static int64_t prefetched_bytes(int64_t rows, int64_t row_step, int64_t columns,
                                int64_t column_step) {
  if (row_step < 0 || column_step < 0) return 0;
  return min_i64((rows - 1) * row_step + (columns - 1) * column_step + 1, PREFETCHED_BYTES);
}

static void prefetch_entry(const weft_gemm_shape *shape, weft_gemm_place at) {
  const weft_gemm_axis *m = &shape->m, *n = &shape->n, *k = &shape->k;
  prefetch_bytes(at.a, prefetched_bytes(m->extent, m->step.a, k->extent, k->step.a));
  prefetch_bytes(at.b, prefetched_bytes(k->extent, k->step.b, n->extent, n->step.b));
  prefetch_bytes(at.c, prefetched_bytes(m->extent, m->step.c, n->extent, n->step.c));
}

WEFT_INLINE weft_gemm_place place_of(const weft_gemm_list *list, const weft_gemm_shape *shape,
                                     int64_t position) {
  const int64_t entry = weft_gemm_entry_at(list, position);
  return weft_gemm_start(shape, list->a[entry], list->b[entry], list->c[entry]);
}

WEFT_INLINE weft_gemm_offsets distance(weft_gemm_place from, weft_gemm_place to) {
  return (weft_gemm_offsets){(int64_t)((uintptr_t)to.a - (uintptr_t)from.a),
                             (int64_t)((uintptr_t)to.b - (uintptr_t)from.b),
                             (int64_t)((uintptr_t)to.c - (uintptr_t)from.c)};
}

/* The entries from `begin` that lie evenly spaced, each with a C of its own. There are two or more
   before `end`. */
static weft_gemm_axis even_run(const weft_gemm_list *list, const weft_gemm_shape *shape,
                               int64_t begin, int64_t end) {
  weft_gemm_place last = place_of(list, shape, begin + 1);
  weft_gemm_axis run = {2, distance(place_of(list, shape, begin), last)};
  if (run.step.c <= 0) return (weft_gemm_axis){.extent = 1};
  for (; begin + run.extent < end; run.extent++) {
    const weft_gemm_place next = place_of(list, shape, begin + run.extent);
    const weft_gemm_offsets step = distance(last, next);
    if (step.a != run.step.a || step.b != run.step.b || step.c != run.step.c) break;
    last = next;
  }
  return run;
}

/* Some of one member's positions, and from which of each C's lines. */
typedef struct {
  const weft_gemm_shape *shape;
  const weft_gemm_method *method;
  const weft_gemm_epilogue *epilogue;
  weft_gemm_offsets skipped;
} stretch;

WEFT_INLINE void run_singly(const team_job *job, const stretch *work, int64_t begin, int64_t end) {
  for (int64_t position = begin; position < end; position++) {
    if (job->plan->streaming && position + 1 < end)
      prefetch_entry(work->shape, place_of(job->list, work->shape, position + 1));
    const weft_gemm_place at = place_of(job->list, work->shape, position);
    weft_gemm_apply(work->method, work->epilogue, weft_gemm_move(at, work->skipped, 1), 1);
  }
}

/* Pointers often lead into one array, and then the entries are a strided batch. */
static void run_in_batches(const team_job *job, const stretch *work, int64_t begin, int64_t end) {
  int64_t waiting = begin;
  for (int64_t position = begin; position + LEAST_RUN <= end;) {
    const weft_gemm_axis run = even_run(job->list, work->shape, position, end);
    weft_gemm_method method;
    if (run.extent >= LEAST_RUN)
      weft_gemm_choose(job->plan->host, work->shape, &run, run.extent, &method);
    if (run.extent < LEAST_RUN || method.workspace_bytes > work->method->workspace_bytes) {
      position += max_i64(run.extent - 1, 1);
      continue;
    }
    run_singly(job, work, waiting, position);
    weft_gemm_apply(&method, work->epilogue, place_of(job->list, work->shape, position),
                    run.extent);
    waiting = position += run.extent;
  }
  run_singly(job, work, waiting, end);
}

/* The first position from `begin` that is not this member's, or `end`. */
static int64_t stretch_end(const weft_gemm_list *list, const weft_gemm_member *member,
                           int64_t begin, int64_t end) {
  if (!list->order) return min_i64(member->first + member->count, end);
  while (begin < end &&
         (uint64_t)(list->order[begin].entry - member->first) < (uint64_t)member->count)
    begin++;
  return begin;
}

/* Lines `first` to `last - 1` of each C, or as many as it has. */
static WEFT_NOINLINE void run_lines(const team_job *job, stretch work, int64_t begin, int64_t end,
                                    int64_t first, int64_t last) {
  const weft_gemm_shape *shape = work.shape;
  const bool by_rows = is_cut_by_rows(shape);
  const weft_gemm_axis cut = by_rows ? shape->m : shape->n;
  const int64_t lines = min_i64(last, cut.extent) - first;
  if (lines <= 0) return;
  weft_gemm_method part = *work.method;
  weft_gemm_resize(&part, by_rows ? lines : shape->m.extent, by_rows ? shape->n.extent : lines);
  work.method = &part;
  work.skipped = (weft_gemm_offsets){first * cut.step.a, first * cut.step.b, first * cut.step.c};
  run_singly(job, &work, begin, end);
}

/* Positions `begin` to `end - 1`; lines `first` to `last - 1` of each. */
static void run_positions(const team_job *job, char *workspace, int64_t begin, int64_t end,
                          int64_t first, int64_t last) {
  const grouped_plan *plan = job->plan;
  const weft_gemm_list *list = job->list;
  for (int64_t position = begin, g = 0, next; position < end; position = next) {
    g = weft_gemm_member_of(plan->members, plan->member_count, weft_gemm_entry_at(list, position),
                            g);
    const weft_gemm_shape *shape = &plan->members[g].shape;
    const weft_gemm_method *method = &plan->groups[g].method;
    next = stretch_end(list, &plan->members[g], position, end);

    const set_aside_state aside = weft_gemm_set_aside(shape->recipe);
    const weft_gemm_update update = weft_gemm_update_of(&list->alpha[g], &list->beta[g]);
    stretch work = {shape, method, &weft_gemm_plain_epilogues[update], {0, 0, 0}};
    weft_gemm_epilogue epilogue;
    if (update == WEFT_GEMM_GENERAL || method->workspace_bytes > 0 || shape->conjugate_a ||
        shape->conjugate_b) {
      weft_gemm_start_epilogue(shape, &list->alpha[g], &list->beta[g], &epilogue);
      epilogue.workspace = workspace;
      work.epilogue = &epilogue;
    }
    if (first > 0 || last < INT64_MAX) {
      run_lines(job, work, position, next, first, last);
    } else if (next - position >= LEAST_RUN) {
      run_in_batches(job, &work, position, next);
    } else {
      run_singly(job, &work, position, next);
    }
    put_back(&aside);
  }
}

static void run_share(void *context, int thread) {
  const team_job *job = context;
  char *workspace = job->workspace ? job->workspace + thread * job->plan->workspace_bytes : NULL;
  const boundary from = job->boundaries[thread], to = job->boundaries[thread + 1];
  int64_t position = from.position;
  if (from.line > 0) {
    position = chain_end(job->list, from.position);
    const bool same_chain = to.position == from.position;
    run_positions(job, workspace, from.position, position, from.line,
                  same_chain ? to.line : INT64_MAX);
    if (same_chain) return;
  }
  run_positions(job, workspace, position, to.position, 0, INT64_MAX);
  if (to.line > 0) {
    run_positions(job, workspace, to.position, chain_end(job->list, to.position), 0, to.line);
  }
}

weft_status weft_host_run_grouped(const char *operation, void *state, const weft_gemm_list *list) {
  const grouped_plan *plan = state;
  const int threads = weft_host_threads_now(plan->host, plan->threads);
  weft_workspace block;
  WEFT_TRY(weft_workspace_borrow(operation, &plan->host->pool, block_bytes(plan, threads), &block));
  const boundary everything[2] = {{0, 0}, {list->length, 0}};
  team_job job = {plan, list, everything, block.memory};
  if (threads > 1) {
    weft_host_share_grouped(plan, list, threads, (boundary *)block.memory);
    job.boundaries = (boundary *)block.memory;
    job.workspace += boundary_bytes(threads);
  }
  weft_host_parallel(plan->host, threads, run_share, &job);
  weft_workspace_return(block);
  return WEFT_OK;
}
