/* Launching one run of a grouped batch. The front end has entered the space's context. */
#include "backends/cuda/gemm/grouped.h"

typedef struct {
  const char *operation;
  weft_cuda_grouped *plan;
  const weft_gemm_list *list;
  char *arrays[WEFT_OPERANDS]; /* on the device */
  weft_cuda_inspection inspection;
} run;

static weft_cuda_work work_of(const run *r, int64_t g) {
  weft_cuda_work work = {.data = {r->arrays[0], r->arrays[1], r->arrays[2]},
                         .verdict = r->inspection.verdict,
                         .by_pointers = true};
  weft_cuda_set_scalars(&work.job, &r->list->alpha[g], &r->list->beta[g]);
  return work;
}

/* Offers cuBLAS one entry, by its own pointers. */
static weft_status offer_entry(const run *r, int64_t g, int64_t e) {
  weft_cuda_member *state = &r->plan->states[g];
  const weft_gemm_list *list = r->list;
  const weft_gemm_place at =
      weft_gemm_start(&r->plan->members[g].shape, list->a[e], list->b[e], list->c[e]);
  weft_cuda_work work = {.data = {(char *)at.a, (char *)at.b, at.c}};
  weft_cuda_set_scalars(&work.job, &list->alpha[g], &list->beta[g]);
  return weft_cublas_try(r->operation, r->plan->queue, &state->method.cublas, &work,
                         &state->by_cublas);
}

static weft_status offer_member(const run *r, int64_t g) {
  weft_cuda_member *state = &r->plan->states[g];
  const weft_gemm_member *member = &r->plan->members[g];
  const weft_cublas_call *call = &state->method.cublas;
  const bool is_on_device = r->list->is_on_device;
  state->by_cublas = false;
  if (call->count == 1 && !is_on_device) return offer_entry(r, g, member->first);
  if (!(is_on_device ? weft_cuda_can_guard(call) : state->is_aligned)) return WEFT_OK;
  weft_cuda_work work = work_of(r, g);
  for (int o = 0; o < WEFT_OPERANDS; o++) {
    const int from = o == WEFT_OPERAND_C ? o : o ^ member->shape.swapped;
    work.data[o] = r->arrays[from] + member->first * (int64_t)sizeof(void *);
  }
  if (is_on_device)
    WEFT_TRY(weft_cuda_guard(r->operation, r->plan->queue, &r->inspection, call->count, work.data));
  return weft_cublas_try(r->operation, r->plan->queue, call, &work, &state->by_cublas);
}

static weft_status launch_member(const run *r, int64_t g) {
  weft_cuda_member *state = &r->plan->states[g];
  WEFT_TRY(offer_member(r, g));
  if (state->by_cublas && !r->list->is_on_device) return WEFT_OK;
  weft_cuda_work work = work_of(r, g);
  work.segment.first = (int32_t)r->plan->members[g].first;
  work.only_if_misaligned = state->by_cublas;
  return weft_cuda_race_launch(r->operation, r->plan->queue, state->race, &state->method, &work);
}

/* Launches the segments from *first up to the next that opens a launch, and moves *first there. */
static weft_status launch_segments(const run *r, int64_t *first) {
  const weft_cuda_grouped *plan = r->plan;
  const int64_t offset = plan->segments_offset + *first * (int64_t)sizeof(weft_cuda_segment);
  const weft_cuda_segment *head = (const weft_cuda_segment *)(plan->table.host + offset);
  const weft_cuda_member *state = &plan->states[head->job];
  weft_cuda_work work = work_of(r, head->job);
  work.jobs = (const weft_cuda_job *)plan->table.sent;
  work.segments = (const weft_cuda_segment *)(plan->table.sent + offset);
  int64_t threads = 0, shared_bytes = 0;
  do {
    const weft_cuda_segment *segment = &head[work.segment_count++];
    threads = max_i64(threads, plan->states[segment->job].method.threads);
    shared_bytes = max_i64(shared_bytes, plan->states[segment->job].method.shared_bytes);
    work.blocks = segment->end;
  } while (++*first < plan->segment_count && !head[work.segment_count].opens_launch);
  if (state->method.cublas.count > 0) WEFT_TRY(offer_entry(r, head->job, head->first));
  if (state->by_cublas) return WEFT_OK;
  return weft_cuda_status(
      r->operation, "the launch",
      weft_cuda_launch_tiles(state->method.kernel, &work,
                             weft_cuda_grid_of(plan->queue, work.blocks), (unsigned)threads,
                             (size_t)shared_bytes, plan->queue->stream));
}

static weft_status launch_all(run *r) {
  weft_cuda_grouped *plan = r->plan;
  WEFT_TRY(weft_cuda_update_table(r->operation, plan, r->list));
  if (r->list->is_on_device) {
    WEFT_TRY(weft_cuda_inspect(r->operation, plan, r->arrays, &r->inspection));
  } else {
    char *const first = plan->table.sent + weft_cuda_jobs_bytes(plan);
    for (int o = 0; o < WEFT_OPERANDS; o++)
      r->arrays[o] = first + o * plan->entry_count * (int64_t)sizeof(void *);
  }
  for (int64_t g = 0; g < plan->member_count; g++) {
    if (weft_cuda_has_own_launch(&plan->states[g])) WEFT_TRY(launch_member(r, g));
  }
  for (int64_t first = 0; first < plan->segment_count;) WEFT_TRY(launch_segments(r, &first));
  return WEFT_OK;
}

weft_status weft_cuda_run_grouped(const char *operation, void *state, const weft_gemm_list *list) {
  weft_cuda_grouped *plan = state;
  if (plan->busy_count == 0) return WEFT_OK;
  run r = {operation, plan, list, .arrays = {(char *)list->a, (char *)list->b, (char *)list->c}};
  pthread_mutex_lock(&plan->lock);
  const weft_status status = launch_all(&r);
  weft_cuda_end_inspection(plan->queue, &r.inspection);
  pthread_mutex_unlock(&plan->lock);
  return status;
}
