/* Strided batches: check, normalise, and hand over to the space's back end. */
#include "blas/gemm/plan.h"

static weft_status create_plan(const char *operation, weft_space *space,
                               const weft_gemm_views *views, weft_gemm_plan **result) {
  weft_gemm_plan *plan = NULL;
  WEFT_TRY(weft_gemm_plan_allocate(operation, space, 1, true, &plan));
  weft_status status = weft_gemm_plan_add(operation, plan, 0, views, &plan->batch);
  if (status == WEFT_OK && !plan->members->empty) {
    status = plan->backend->plan(operation, space, &plan->members->shape, &plan->batch,
                                 &plan->state, &plan->shortcut);
  }
  if (space->watchers) plan->shortcut = NULL;
  if (status == WEFT_OK) {
    *result = plan;
  } else {
    weft_gemm_plan_destroy(plan);
  }
  return status;
}

static weft_status run_plan(const char *operation, const weft_gemm_plan *plan,
                            const weft_gemm_operands *operands) {
  const weft_gemm_signature *signature = plan->signatures;
  WEFT_TRY(weft_gemm_check_operands(operation, plan->space,
                                    &(weft_gemm_views){signature->a, signature->b, signature->c},
                                    &signature->spans, operands));
  if (weft_span_is_empty(signature->spans.c)) return WEFT_OK;
  return plan->backend->run_plan(operation, plan->state, operands);
}

static WEFT_COLD weft_status run_plan_watched(const char *operation, const weft_gemm_plan *plan,
                                              const weft_gemm_operands *operands) {
  weft_watch watch = weft_watch_kernel(plan->space, WEFT_PATTERN_FOR, operation);
  return weft_gemm_end_watch(plan, &watch, run_plan(operation, plan, operands));
}

/* Runs a watched call through a plan, because the log names the path that ran and only a plan can
   report that. */
static WEFT_COLD weft_status run_watched(const char *operation, weft_space *space,
                                         const weft_gemm_views *views,
                                         const weft_gemm_operands *operands) {
  weft_gemm_plan *plan = NULL;
  WEFT_TRY(create_plan(operation, space, views, &plan));
  const weft_status status = run_plan_watched(operation, plan, operands);
  weft_gemm_plan_destroy(plan);
  return status;
}

weft_status weft_gemm(weft_space *space, weft_scalar alpha, weft_view a, weft_view b,
                      weft_scalar beta, weft_view c) {
  WEFT_REQUIRE_POINTER(__func__, space);
  const weft_gemm_views views = {&a, &b, &c};
  const weft_gemm_operands operands = {&alpha, &beta,  a.data,
                                       b.data, c.data, weft_gemm_update_of(&alpha, &beta)};
  if (WEFT_UNLIKELY(space->watchers)) {
    return run_watched(__func__, space, &views, &operands);
  }

  weft_gemm_spans spans;
  WEFT_TRY(weft_gemm_check_views(__func__, space, &views, &spans));
  if (WEFT_UNLIKELY(operands.update == WEFT_GEMM_GENERAL || weft_span_is_empty(spans.c) ||
                    !weft_gemm_is_plain(space, &spans, a.data, b.data, c.data))) {
    WEFT_TRY(weft_gemm_check_operands(__func__, space, &views, &spans, &operands));
    if (weft_span_is_empty(spans.c)) return WEFT_OK;
  }

  weft_gemm_shape shape;
  weft_gemm_batch batch;
  weft_gemm_normalise(&views, spans.recipe, &shape, &batch);
  return space->backend->gemm->run(__func__, space, &shape, &batch, &operands);
}

weft_status weft_gemm_plan_create(weft_space *space, weft_view a, weft_view b, weft_view c,
                                  weft_gemm_plan **plan) {
  WEFT_REQUIRE_POINTER(__func__, plan);
  *plan = NULL;
  WEFT_REQUIRE_POINTER(__func__, space);
  return create_plan(__func__, space, &(weft_gemm_views){&a, &b, &c}, plan);
}

static WEFT_NOINLINE weft_status run_any_plan(const weft_gemm_plan *plan, const weft_scalar *alpha,
                                              const void *a, const void *b, const weft_scalar *beta,
                                              void *c) {
  const char *operation = "weft_gemm_plan_run";
  WEFT_REQUIRE_POINTER(operation, plan);
  if (plan->grouped)
    return WEFT_REFUSE(operation, "the plan is grouped; use weft_gemm_plan_run_grouped");
  const weft_gemm_operands operands = {alpha, beta, a, b, c, WEFT_GEMM_GENERAL};
  return (plan->space->watchers ? run_plan_watched : run_plan)(operation, plan, &operands);
}

weft_status weft_gemm_plan_run(weft_gemm_plan *plan, weft_scalar alpha, const void *a,
                               const void *b, weft_scalar beta, void *c) {
  if (WEFT_LIKELY(plan && plan->shortcut &&
                  weft_gemm_is_apart(&plan->signatures->spans, a, b, c))) {
    const weft_gemm_update update = weft_gemm_update_of(&alpha, &beta);
    if (WEFT_LIKELY(update != WEFT_GEMM_GENERAL))
      return plan->shortcut(plan->state, update, a, b, c);
  }
  return run_any_plan(plan, &alpha, a, b, &beta, c);
}
