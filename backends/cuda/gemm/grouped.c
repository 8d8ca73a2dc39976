/* Planning a grouped batch, and keeping its table up to date. */
#include "backends/cuda/gemm/grouped.h"

#include <stdlib.h>
#include <string.h>

#include "core/heap.h"

/* A member with this many bytes for each multiprocessor takes long enough to repay a launch. */
enum { BYTES_FOR_OWN_LAUNCH = 256 << 10 };

static void destroy(void *state) {
  weft_cuda_grouped *plan = state;
  weft_cuda_context callers = weft_cuda_enter(plan->queue->context);
  weft_cuda_table_close(&plan->table);
  for (int64_t g = 0; plan->states && g < plan->member_count; g++)
    weft_cuda_race_close(plan->states[g].race);
  weft_cuda_leave(callers);
  pthread_mutex_destroy(&plan->lock);
  free(plan->states);
  free(plan);
}

static weft_cuda_request request_for(const weft_cuda_grouped *plan, int64_t g) {
  const weft_gemm_member *member = &plan->members[g];
  const weft_gemm_shape *shape = &member->shape;
  if (plan->states[g].is_chained)
    return (weft_cuda_request){.along = {.extent = 1}, .by_pointers = true, .in_chains = true};
  const double m = (double)shape->m.extent, n = (double)shape->n.extent,
               k = (double)shape->k.extent;
  const double bytes =
      (m * n + (m + n) * k) * (double)member->count * (double)dtype_size(shape->recipe.a);
  const int64_t multiprocessors = plan->queue->multiprocessors;
  const bool is_alone =
      plan->busy_count == 1 || bytes >= (double)multiprocessors * BYTES_FOR_OWN_LAUNCH;
  const int64_t tiles = multiprocessors * WEFT_LEAST_TILES_PER_MULTIPROCESSOR;
  return (weft_cuda_request){
      .along = {.extent = member->count},
      .least_tiles = is_alone ? tiles : divide_up(tiles * member->count, plan->entry_count),
      .by_pointers = true,
      .is_pipelined = is_alone};
}

/* cuBLAS's batched call takes the caller's pointers as they are. */
static bool starts_at_pointers(const weft_gemm_shape *shape) {
  return !(shape->origin.a | shape->origin.b | shape->origin.c);
}

static weft_cublas_call call_for_entry(const weft_cuda_grouped *plan, int64_t g) {
  return weft_cublas_call_for(plan->space, &plan->members[g].shape, (weft_gemm_axis){.extent = 1},
                              true);
}

/* A chained member needs no kernel or library that it did not need when it was planned. */
static weft_status choose(const char *operation, weft_cuda_grouped *plan, int64_t g) {
  weft_cuda_member *state = &plan->states[g];
  const weft_gemm_shape *shape = &plan->members[g].shape;
  const weft_cuda_request request = request_for(plan, g);
  weft_cuda_choose(plan->space, shape, &request, &state->method);
  if (state->is_chained) {
    state->method.cublas = call_for_entry(plan, g);
  } else if (starts_at_pointers(shape)) {
    state->method.cublas =
        weft_cublas_call_for(plan->space, shape, request.along, plan->busy_count > 1);
  }
  const weft_status status = weft_cuda_prepare(operation, plan->queue, &state->method);
  state->by_cublas = state->method.cublas.count > 0;
  return status;
}

static weft_status open_table(const char *operation, weft_cuda_grouped *plan, bool has_arrays) {
  const int64_t segment = sizeof(weft_cuda_segment), pointers = WEFT_OPERANDS * sizeof(void *);
  const int64_t rest =
      has_arrays ? plan->entry_count * (pointers + segment) : plan->busy_count * segment;
  return weft_cuda_table_open(operation, plan->queue, weft_cuda_jobs_bytes(plan) + rest, plan->once,
                              &plan->table);
}

static weft_status make(const char *operation, weft_cuda_grouped *plan) {
  for (int64_t g = 0; g < plan->member_count; g++) {
    plan->entry_count += plan->members[g].count;
    plan->busy_count += !plan->members[g].empty;
  }
  if (plan->busy_count == 0) return WEFT_OK;
  if (plan->entry_count > INT32_MAX || plan->member_count > INT32_MAX) {
    return WEFT_REFUSE(operation, "the batch has %" PRId64 " entries, and a GPU takes under 2^31",
                       max_i64(plan->entry_count, plan->member_count));
  }
  for (int64_t g = 0; g < plan->member_count; g++) {
    if (plan->members[g].empty) continue;
    weft_cuda_member *state = &plan->states[g];
    WEFT_TRY(choose(operation, plan, g));
    if (call_for_entry(plan, g).count > 0)
      WEFT_TRY(weft_cublas_open(operation, plan->queue, &state->entries_suit_cublas));
    int known = 0;
    while (known < plan->kernel_count && plan->kernels[known] != state->method.kernel) known++;
    if (known == plan->kernel_count) plan->kernels[plan->kernel_count++] = state->method.kernel;
    if (plan->once || !state->method.job.is_pipelined) continue;
    const weft_cuda_request request = request_for(plan, g);
    WEFT_TRY(weft_cuda_race_open(operation, plan->space, &plan->members[g].shape, &request,
                                 &state->method, 1, &state->race));
  }
  if (plan->once) return WEFT_OK;
  WEFT_TRY(weft_cuda_load_inspection(operation, plan->queue));
  return open_table(operation, plan, true);
}

weft_status weft_cuda_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, bool once, void **state) {
  weft_cuda_grouped *plan = *state = weft_heap_allocate(operation, "a plan", 1, sizeof *plan);
  if (!plan) return WEFT_ERROR_MEMORY;
  *plan = (weft_cuda_grouped){.destroy = destroy,
                              .space = space,
                              .queue = space->state,
                              .once = once,
                              .member_count = member_count,
                              .members = members};
  pthread_mutex_init(&plan->lock, NULL);
  plan->states =
      weft_heap_allocate(operation, "a plan's groups", member_count, sizeof *plan->states);
  if (!plan->states) return WEFT_ERROR_MEMORY;
  memset(plan->states, 0, (size_t)member_count * sizeof *plan->states);
  weft_cuda_context callers = weft_cuda_enter(plan->queue->context);
  const weft_status status = make(operation, plan);
  weft_cuda_leave(callers);
  return status;
}

static bool suits_cublas(const weft_gemm_member *member, const weft_cublas_call *call,
                         const weft_gemm_list *list) {
  uintptr_t inputs = 0, outputs = 0;
  for (int64_t e = member->first; e < member->first + member->count; e++) {
    inputs |= (uintptr_t)list->a[e] | (uintptr_t)list->b[e];
    outputs |= (uintptr_t)list->c[e];
  }
  return !(inputs & weft_cublas_alignment_mask(call, WEFT_OPERAND_A, true)) &&
         !(outputs & weft_cublas_alignment_mask(call, WEFT_OPERAND_C, true));
}

static weft_status write_table(const char *operation, weft_cuda_grouped *plan,
                               const weft_gemm_list *list) {
  plan->edition = 0;
  weft_cuda_job *jobs = (weft_cuda_job *)plan->table.host;
  weft_cuda_find_chains(plan, list);
  for (int64_t g = 0; g < plan->member_count; g++) {
    weft_cuda_member *state = &plan->states[g];
    if (state->entries_suit_cublas && !list->is_on_device) {
      const weft_cublas_call call = call_for_entry(plan, g);
      state->will_be_chained |= !starts_at_pointers(&plan->members[g].shape) ||
                                !suits_cublas(&plan->members[g], &call, list);
    }
    if (state->is_chained != state->will_be_chained) {
      state->is_chained = state->will_be_chained;
      WEFT_TRY(choose(operation, plan, g));
    }
    jobs[g] = state->method.job;
    state->is_aligned = state->method.cublas.count > 0 && !list->is_on_device &&
                        suits_cublas(&plan->members[g], &state->method.cublas, list);
  }
  const void *const arrays[] = {(const void *)list->a, (const void *)list->b,
                                (const void *)list->c};
  const size_t array_bytes = (size_t)plan->entry_count * sizeof(void *);
  char *end = plan->table.host + weft_cuda_jobs_bytes(plan);
  for (int o = 0; o < WEFT_OPERANDS && !list->is_on_device; o++, end += array_bytes)
    memcpy(end, arrays[o], array_bytes);
  plan->segments_offset = end - plan->table.host;
  plan->segment_count = weft_cuda_list_segments(plan, list, (weft_cuda_segment *)end);
  plan->table.stale_bytes = INT64_MAX;
  plan->edition = list->edition;
  return WEFT_OK;
}

static bool is_same_scalar(const weft_scalar *x, const weft_scalar *y) {
  /* NOLINTNEXTLINE(*memory-comparison,cert-exp42-c,cert-flp37-c): the bits are what matter */
  return memcmp(x, y, sizeof *x) == 0;
}

weft_status weft_cuda_update_table(const char *operation, weft_cuda_grouped *plan,
                                   const weft_gemm_list *list) {
  if (plan->once) {
    bool has_segments = false;
    for (int64_t g = 0; g < plan->member_count; g++)
      has_segments |= !plan->members[g].empty && !weft_cuda_has_own_launch(&plan->states[g]);
    if (list->is_on_device && !has_segments) return WEFT_OK;
    WEFT_TRY(open_table(operation, plan, !list->is_on_device));
  }
  if (!list->edition || list->edition != plan->edition)
    WEFT_TRY(write_table(operation, plan, list));
  if (list->is_on_device && plan->segment_count == 0) return WEFT_OK;
  weft_cuda_job *jobs = (weft_cuda_job *)plan->table.host;
  for (int64_t g = 0; g < plan->member_count; g++) {
    if (plan->members[g].empty || weft_cuda_has_own_launch(&plan->states[g])) continue;
    const weft_scalar alpha = jobs[g].alpha, beta = jobs[g].beta;
    weft_cuda_set_scalars(&jobs[g], &list->alpha[g], &list->beta[g]);
    if (!is_same_scalar(&alpha, &jobs[g].alpha) || !is_same_scalar(&beta, &jobs[g].beta))
      plan->table.stale_bytes = max_i64(plan->table.stale_bytes, (g + 1) * (int64_t)sizeof *jobs);
  }
  return weft_cuda_table_send(
      operation, &plan->table,
      plan->segments_offset + plan->segment_count * (int64_t)sizeof(weft_cuda_segment));
}

void weft_cuda_describe_grouped(const void *state, int64_t member,
                                const weft_gemm_operands *scalars, weft_gemm_info *info) {
  (void)scalars;
  weft_cuda_grouped *plan = (weft_cuda_grouped *)state;
  const weft_cuda_member *own = &plan->states[member];
  pthread_mutex_lock(&plan->lock);
  weft_cuda_race_describe(own->is_chained ? NULL : own->race, &own->method, own->by_cublas, info);
  pthread_mutex_unlock(&plan->lock);
}
