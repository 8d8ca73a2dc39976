/* Strided batches, which are one launch, and the back end's table. */
#include <stdlib.h>

#include "backends/cuda/gemm/race.h"
#include "core/heap.h"

typedef struct {
  weft_cuda_destructor destroy;
  weft_cuda_queue *queue;
  const weft_gemm_shape *shape;
  const weft_gemm_batch *batch;
  weft_cuda_race *race;
  atomic_bool by_cublas; /* whether cuBLAS took the last run, or is expected to take the first */
  weft_cuda_method method;
} strided_plan;

static void destroy(void *state) {
  strided_plan *plan = state;
  weft_cuda_context callers = weft_cuda_enter(plan->queue->context);
  weft_cuda_race_close(plan->race);
  weft_cuda_leave(callers);
  free(plan);
}

static weft_status make(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                        const weft_gemm_batch *batch, bool once, strided_plan *plan) {
  weft_cuda_queue *queue = space->state;
  plan->destroy = destroy, plan->queue = queue, plan->race = NULL;
  plan->shape = shape, plan->batch = batch;
  const int64_t outer_count = batch->count / batch->axes->extent;
  const weft_cuda_request request = {
      .along = *batch->axes,
      .least_tiles = divide_up(
          (int64_t)queue->multiprocessors * WEFT_LEAST_TILES_PER_MULTIPROCESSOR, outer_count),
      .is_pipelined = true};
  weft_cuda_method *method = &plan->method;
  weft_cuda_choose(space, shape, &request, method);
  if (batch->rank == 1) method->cublas = weft_cublas_call_for(space, shape, request.along, false);
  WEFT_TRY(weft_cuda_prepare(operation, queue, method));
  atomic_init(&plan->by_cublas, method->cublas.count > 0);
  if (once) return WEFT_OK;
  return weft_cuda_race_open(operation, space, shape, &request, method, outer_count, &plan->race);
}

static weft_status launch(const char *operation, strided_plan *plan,
                          const weft_gemm_operands *operands) {
  const weft_gemm_place at = weft_gemm_start(plan->shape, operands->a, operands->b, operands->c);
  weft_cuda_work work = {.data = {(char *)at.a, (char *)at.b, at.c}};
  weft_cuda_set_scalars(&work.job, operands->alpha, operands->beta);
  bool ran = false;
  WEFT_TRY(weft_cublas_try(operation, plan->queue, &plan->method.cublas, &work, &ran));
  plan->by_cublas = ran;
  if (ran) return WEFT_OK;
  for (int i = 1; i < plan->batch->rank; i++) {
    const weft_gemm_axis axis = plan->batch->axes[i];
    work.outer[work.outer_count++] =
        (weft_cuda_outer_loop){axis.extent, {axis.step.a, axis.step.b, axis.step.c}};
  }
  return weft_cuda_race_launch(operation, plan->queue, plan->race, &plan->method, &work);
}

static weft_status run(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                       const weft_gemm_batch *batch, const weft_gemm_operands *operands) {
  strided_plan plan;
  weft_cuda_context callers = weft_cuda_enter(((weft_cuda_queue *)space->state)->context);
  weft_status status = make(operation, space, shape, batch, true, &plan);
  if (status == WEFT_OK) status = launch(operation, &plan, operands);
  weft_cuda_leave(callers);
  return status;
}

static weft_status plan(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                        const weft_gemm_batch *batch, bool once, void **state) {
  *state = weft_heap_allocate(operation, "a plan", 1, sizeof(strided_plan));
  if (!*state) return WEFT_ERROR_MEMORY;
  weft_cuda_context callers = weft_cuda_enter(((weft_cuda_queue *)space->state)->context);
  const weft_status status = make(operation, space, shape, batch, once, *state);
  weft_cuda_leave(callers);
  return status;
}

static weft_status run_plan(const char *operation, void *state,
                            const weft_gemm_operands *operands) {
  weft_cuda_context callers = weft_cuda_enter(((strided_plan *)state)->queue->context);
  const weft_status status = launch(operation, state, operands);
  weft_cuda_leave(callers);
  return status;
}

static void describe_plan(const void *state, const weft_gemm_operands *scalars,
                          weft_gemm_info *info) {
  (void)scalars;
  const strided_plan *made = state;
  weft_cuda_race_describe(made->race, &made->method, made->by_cublas, info);
}

static void destroy_plan(void *state) { (*(weft_cuda_destructor *)state)(state); }

const weft_gemm_backend weft_cuda_gemm = {.run = run,
                                          .plan = plan,
                                          .run_plan = run_plan,
                                          .describe_plan = describe_plan,
                                          .plan_grouped = weft_cuda_plan_grouped,
                                          .run_grouped = weft_cuda_run_grouped,
                                          .describe_grouped = weft_cuda_describe_grouped,
                                          .destroy_plan = destroy_plan};
