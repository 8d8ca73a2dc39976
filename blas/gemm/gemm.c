/* Strided batches: check, normalise, and hand over to the space's back end. */
#include "blas/direct/calls.h"
#include "blas/gemm/plan.h"

static weft_status create_plan(const char *operation, weft_space *space,
                               const weft_gemm_views *views, bool once, weft_gemm_plan **result) {
  weft_gemm_plan *plan = NULL;
  WEFT_TRY(weft_gemm_plan_allocate(operation, space, 1, true, &plan));
  weft_status status = weft_gemm_plan_add(operation, plan, 0, views, &plan->batch);
  if (status == WEFT_OK && !plan->members->empty) {
    status = plan->backend->plan(operation, space, &plan->members->shape, &plan->batch, once,
                                 &plan->state);
    weft_gemm_start_shortcut(&plan->shortcut, space, &plan->signatures->spans,
                             &plan->members->shape, plan->batch.count);
  }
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
  return weft_gemm_end_watch(plan, &watch, operands->alpha, operands->beta,
                             run_plan(operation, plan, operands));
}

/* Runs a watched call through a plan, because the log names the path that ran and only a plan can
   report that. */
static WEFT_COLD weft_status run_watched(const char *operation, weft_space *space,
                                         const weft_gemm_views *views,
                                         const weft_gemm_operands *operands) {
  weft_gemm_plan *plan = NULL;
  WEFT_TRY(create_plan(operation, space, views, true, &plan));
  const weft_status status = run_plan_watched(operation, plan, operands);
  weft_gemm_plan_destroy(plan);
  return status;
}

static WEFT_NOINLINE weft_status run_plainly(weft_space *space, const weft_scalar *alpha,
                                             const weft_view *a, const weft_view *b,
                                             const weft_scalar *beta, const weft_view *c) {
  const char *operation = "weft_gemm";
  WEFT_REQUIRE_POINTER(operation, space);
  weft_gemm_code code = NULL;
  const weft_gemm_views views = {a, b, c};
  const weft_gemm_operands operands = {alpha, beta, a->data, b->data, c->data, &code};
  if (WEFT_UNLIKELY(space->watchers)) return run_watched(operation, space, &views, &operands);

  weft_gemm_spans spans;
  const weft_gemm_update update = weft_gemm_update_of(alpha, beta);
  WEFT_TRY(weft_gemm_check_views(operation, space, &views, &spans));
  if (WEFT_UNLIKELY(update == WEFT_GEMM_GENERAL || weft_span_is_empty(spans.c) ||
                    !weft_gemm_is_plain(space, &spans, a->data, b->data, c->data))) {
    WEFT_TRY(weft_gemm_check_operands(operation, space, &views, &spans, &operands));
    if (weft_span_is_empty(spans.c)) return WEFT_OK;
  }

  weft_gemm_shape shape;
  weft_gemm_batch batch;
  weft_gemm_normalise(&views, spans.recipe, &shape, &batch);
  WEFT_TRY(space->backend->gemm->run(operation, space, &shape, &batch, &operands));
  if (code && update != WEFT_GEMM_GENERAL && c->rank == 2 && a->rank == 2 && b->rank == 2) {
    weft_gemm_shortcut *shortcut = weft_gemm_remember(space, &views, &spans, &shape);
    if (shortcut && !shortcut->code[update]) shortcut->code[update] = code;
  }
  return WEFT_OK;
}

weft_status weft_gemm(weft_space *space, weft_scalar alpha, weft_view a, weft_view b,
                      weft_scalar beta, weft_view c) {
  const weft_gemm_update update = weft_gemm_update_of(&alpha, &beta);
  if (WEFT_UNLIKELY(update == WEFT_GEMM_GENERAL) &&
      weft_gemm_directly(space, &alpha, &a, &b, &beta, &c))
    return WEFT_OK;
  const weft_gemm_shortcut *shortcut =
      space ? weft_gemm_recall(space, &(weft_gemm_views){&a, &b, &c}) : NULL;
  const weft_gemm_code code =
      shortcut ? weft_gemm_shortcut_for(shortcut, update, a.data, b.data, c.data) : NULL;
  if (WEFT_LIKELY(code)) return weft_gemm_take(shortcut, code, a.data, b.data, c.data);
  return run_plainly(space, &alpha, &a, &b, &beta, &c);
}

weft_status weft_gemm_plan_create(weft_space *space, weft_view a, weft_view b, weft_view c,
                                  weft_gemm_plan **plan) {
  WEFT_REQUIRE_POINTER(__func__, plan);
  *plan = NULL;
  WEFT_REQUIRE_POINTER(__func__, space);
  return create_plan(__func__, space, &(weft_gemm_views){&a, &b, &c}, false, plan);
}

static WEFT_NOINLINE weft_status run_any_plan(weft_gemm_plan *plan, const weft_scalar *alpha,
                                              const void *a, const void *b, const weft_scalar *beta,
                                              void *c) {
  const char *operation = "weft_gemm_plan_run";
  WEFT_REQUIRE_POINTER(operation, plan);
  if (plan->grouped)
    return WEFT_REFUSE(operation, "the plan is grouped; use weft_gemm_plan_run_grouped");
  weft_gemm_code code = NULL;
  const weft_gemm_operands operands = {alpha, beta, a, b, c, &code};
  if (plan->space->watchers) return run_plan_watched(operation, plan, &operands);
  WEFT_TRY(run_plan(operation, plan, &operands));
  const weft_gemm_update update = weft_gemm_update_of(alpha, beta);
  if (code && update != WEFT_GEMM_GENERAL && !plan->shortcut.code[update])
    plan->shortcut.code[update] = code;
  return WEFT_OK;
}

weft_status weft_gemm_plan_run(weft_gemm_plan *plan, weft_scalar alpha, const void *a,
                               const void *b, weft_scalar beta, void *c) {
  const weft_gemm_code code =
      plan ? weft_gemm_shortcut_for(&plan->shortcut, weft_gemm_update_of(&alpha, &beta), a, b, c)
           : NULL;
  if (WEFT_LIKELY(code)) return weft_gemm_take(&plan->shortcut, code, a, b, c);
  return run_any_plan(plan, &alpha, a, b, &beta, c);
}
