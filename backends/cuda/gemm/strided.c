/* Strided batches, which are one launch, and the back end's table. */
#include <stdlib.h>

#include "backends/cuda/gemm/method.h"
#include "core/heap.h"

typedef struct {
  weft_cuda_destructor destroy;
  weft_cuda_queue *queue;
  const weft_gemm_shape *shape;
  const weft_gemm_batch *batch;
  weft_cuda_method method;
} strided_plan;

static weft_status make(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                        const weft_gemm_batch *batch, bool once, strided_plan *plan) {
  plan->destroy = free;
  plan->queue = space->state;
  plan->shape = shape;
  plan->batch = batch;
  weft_cuda_choose(space, shape, batch, &plan->method);
  if (batch->rank == 1) plan->method.cublas = weft_cublas_call_for(space, shape, batch->axes);
  return weft_cuda_prepare(operation, plan->queue, once, &plan->method);
}

static weft_status launch(const char *operation, strided_plan *plan,
                          const weft_gemm_operands *operands) {
  weft_cuda_method *method = &plan->method;
  weft_cuda_work work = {
      .entry_count = 1,
      .blocks = method->tile_count,
      .job = method->job,
      .entry = weft_cuda_entry_of(plan->shape, operands->a, operands->b, operands->c)};
  weft_cuda_set_scalars(&work.job, operands->alpha, operands->beta);
  bool ran = false;
  WEFT_TRY(weft_cublas_try(operation, plan->queue, method, &work.job, &work.entry, &ran));
  if (ran) return WEFT_OK;
  for (int i = 1; i < plan->batch->rank; i++) {
    const weft_gemm_axis axis = plan->batch->axes[i];
    work.outer[work.outer_count++] =
        (weft_cuda_outer_loop){axis.extent, {axis.step.a, axis.step.b, axis.step.c}};
    work.blocks *= axis.extent;
  }
  work.entry.end = work.blocks;
  return weft_cuda_launch_work(operation, plan->queue, method->kernel, method->threads,
                               method->shared_bytes, &work);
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
  (void)once;
  *state = weft_heap_allocate(operation, "a plan", 1, sizeof(strided_plan));
  if (!*state) return WEFT_ERROR_MEMORY;
  weft_cuda_context callers = weft_cuda_enter(((weft_cuda_queue *)space->state)->context);
  const weft_status status = make(operation, space, shape, batch, false, *state);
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
  weft_cuda_describe(&((const strided_plan *)state)->method, info);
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
