/* Planning a grouped batch, and running each thread's share of it. */
#include "backends/host/gemm/plan/grouped.h"

#include "core/heap.h"

enum { GATHERED = 64 /* entries whose pointers are put in order at a time */ };

typedef struct {
  grouped_plan *plan;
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
  grouped_plan *plan = weft_heap_allocate(
      operation, "a plan", 1, sizeof *plan + (size_t)member_count * sizeof(planned_group));
  if (!plan) return WEFT_ERROR_MEMORY;
  *state = plan;
  *plan = (grouped_plan){.host = space->state, .members = members, .member_count = member_count};
  double bytes = 0;
  for (int64_t g = 0; g < member_count; g++) {
    planned_group *group = &plan->groups[g];
    for (int u = 0; u < WEFT_GEMM_UPDATES; u++) atomic_init(&group->shortcuts[u], NULL);
    group->end = plan->entry_count += members[g].count;
    group->swapped = members[g].shape.swapped;
    if (members[g].empty) continue;
    group->cycles = weft_gemm_cycles(&members[g].shape) + ENTRY_CYCLES;
    plan->cycles += (double)members[g].count * group->cycles;
    bytes += (double)members[g].count * weft_gemm_bytes(&members[g].shape);
  }
  plan->threads = weft_host_threads_for(plan->host, plan->cycles);
  const weft_gemm_run run = {{.extent = 1}, true, bytes / plan->threads};
  for (int64_t g = 0; g < member_count; g++) {
    if (members[g].empty) continue;
    planned_group *group = &plan->groups[g];
    weft_gemm_choose(plan->host, &members[g].shape, &run, &group->method);
    group->method.is_planned = !once;
    weft_gemm_prepare(&group->method);
    plan->workspace_bytes = max_i64(plan->workspace_bytes, group->method.workspace_bytes);
  }
  return weft_workspace_reserve(operation, &plan->host->pool, block_bytes(plan, plan->threads));
}

void weft_host_describe_grouped(const void *state, int64_t member,
                                const weft_gemm_operands *scalars, weft_gemm_info *info) {
  const grouped_plan *plan = state;
  weft_gemm_describe_method(&plan->groups[member].method, &plan->members[member].shape, scalars,
                            info);
  info->threads = plan->threads;
  info->workspace_bytes = plan->workspace_bytes;
}

WEFT_INLINE weft_gemm_place place_of(const weft_gemm_list *list, const weft_gemm_shape *shape,
                                     int64_t position) {
  const int64_t entry = weft_gemm_entry_at(list, position);
  return weft_gemm_start(shape, list->a[entry], list->b[entry], list->c[entry]);
}

/* Positions `begin` to `end - 1` of the list, which are all one member's. */
typedef struct {
  const weft_gemm_list *list;
  const weft_gemm_shape *shape;
  int64_t begin, end;
} stretch;

/* Lines `first` to `last - 1` of each C, or as many as it has. */
static void run_singly(const stretch *work, weft_gemm_method method,
                       const weft_gemm_epilogue *epilogue, int64_t first, int64_t last) {
  weft_gemm_axis *cut = is_cut_by_rows(work->shape) ? &method.m : &method.n;
  cut->extent = min_i64(last, cut->extent) - first;
  if (method.piece.addressing == WEFT_BY_POINTERS) method.piece.addressing = WEFT_ALONE;
  for (int64_t position = work->begin; position < work->end && cut->extent > 0; position++) {
    weft_gemm_apply(&method, epilogue,
                    weft_gemm_move(place_of(work->list, work->shape, position), cut->step, first),
                    1);
  }
}

/* The caller's own arrays, as a kernel takes them. */
WEFT_INLINE weft_gemm_place arrays_of(const weft_gemm_list *list, bool swapped, int64_t entry) {
  const void *a = list->a + entry, *b = list->b + entry;
  return (weft_gemm_place){swapped ? b : a, swapped ? a : b, (char *)(list->c + entry)};
}

/* Runs entries from `begin`, which is in group g, for as long as their groups have shortcuts.
   Returns the first entry that is left. */
static int64_t take_shortcuts(const team_job *job, int64_t g, int64_t begin, int64_t end) {
  const weft_gemm_list *list = job->list;
  for (; begin < end; g++) {
    const planned_group *group = &job->plan->groups[g];
    const weft_gemm_update update = weft_gemm_update_of(&list->alpha[g], &list->beta[g]);
    const weft_gemm_code code =
        atomic_load_explicit(&group->shortcuts[update], memory_order_acquire);
    if (!code) break;
    const weft_gemm_place at = arrays_of(list, group->swapped, begin);
    const int64_t next = min_i64(group->end, end);
    code(NULL, at.a, at.b, at.c, next - begin);
    begin = next;
  }
  return begin;
}

/* Returns the code that is a shortcut for the stretch, or NULL. */
static weft_gemm_code run_by_pointers(const stretch *work, const weft_gemm_method *method,
                                      const weft_gemm_epilogue *epilogue) {
  weft_descriptor d = method->piece;
  if (!work->list->order && weft_gemm_may_shortcut(work->shape))
    return weft_gemm_multiply(method, &d, epilogue,
                              arrays_of(work->list, work->shape->swapped, work->begin),
                              work->end - work->begin);
  for (int64_t position = work->begin; position < work->end; position += GATHERED) {
    const char *pointers[3][GATHERED];
    const int64_t count = min_i64(work->end - position, GATHERED);
    for (int64_t i = 0; i < count; i++) {
      const weft_gemm_place at = place_of(work->list, work->shape, position + i);
      pointers[0][i] = at.a, pointers[1][i] = at.b, pointers[2][i] = at.c;
    }
    weft_gemm_multiply(
        method, &d, epilogue,
        (weft_gemm_place){(char *)pointers[0], (char *)pointers[1], (char *)pointers[2]}, count);
  }
  return NULL;
}

/* Positions `begin` to `end - 1`; lines `first` to `last - 1` of each. */
static void run_positions(const team_job *job, char *workspace, int64_t begin, int64_t end,
                          int64_t first, int64_t last) {
  grouped_plan *plan = job->plan;
  const weft_gemm_list *list = job->list;
  const bool is_whole = first == 0 && last == INT64_MAX;
  for (int64_t position = begin, g = 0; position < end;) {
    g = weft_gemm_member_of(plan->members, plan->member_count, weft_gemm_entry_at(list, position),
                            g);
    const int64_t left =
        is_whole && !list->order ? take_shortcuts(job, g, position, end) : position;
    if (left > position) {
      position = left;
      continue;
    }
    planned_group *group = &plan->groups[g];
    const stretch work = {list, &plan->members[g].shape, position,
                          stretch_end(list, &plan->members[g], position, end)};
    position = work.end;
    const weft_gemm_update update = weft_gemm_update_of(&list->alpha[g], &list->beta[g]);
    const set_aside_state aside = weft_gemm_set_aside(work.shape->recipe);
    weft_gemm_epilogue epilogue;
    weft_gemm_start_epilogue(work.shape, &list->alpha[g], &list->beta[g], &epilogue);
    epilogue.workspace = workspace;
    if (is_whole && group->method.piece.addressing == WEFT_BY_POINTERS &&
        epilogue.alpha.kind != WEFT_FACTOR_ZERO) {
      const weft_gemm_code code = run_by_pointers(&work, &group->method, &epilogue);
      if (update != WEFT_GEMM_GENERAL)
        atomic_store_explicit(&group->shortcuts[update], code, memory_order_release);
    } else {
      run_singly(&work, group->method, &epilogue, first, last);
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
  grouped_plan *plan = state;
  const int threads = weft_host_threads_now(plan->host, plan->cycles, plan->threads);
  weft_workspace block;
  WEFT_TRY(weft_workspace_borrow(operation, &plan->host->pool, block_bytes(plan, threads), &block));
  /* The order is needed only to leave entries out, and to keep each chain on one thread. */
  weft_gemm_list own = *list;
  if (list->length == plan->entry_count && (threads == 1 || !list->has_chains)) own.order = NULL;
  const boundary everything[2] = {{0, 0}, {list->length, 0}};
  team_job job = {plan, &own, everything, block.memory};
  if (threads > 1) {
    weft_host_share_grouped(plan, &own, threads, (boundary *)block.memory);
    job.boundaries = (boundary *)block.memory;
    job.workspace += boundary_bytes(threads);
  }
  weft_host_parallel(plan->host, threads, run_share, &job);
  weft_workspace_return(block);
  return WEFT_OK;
}
