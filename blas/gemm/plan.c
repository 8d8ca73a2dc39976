#include "blas/gemm/plan.h"

#include <stdlib.h>

#include "core/heap.h"

weft_status weft_gemm_plan_allocate(const char *operation, weft_space *space, int64_t group_count,
                                    bool keeps_views, weft_gemm_plan **plan) {
  weft_gemm_member *members =
      weft_heap_allocate(operation, "a plan's groups", group_count, sizeof *members);
  if (!members) return WEFT_ERROR_MEMORY;
  const size_t group_bytes =
      sizeof(weft_gemm_signature) + (keeps_views ? 3 * sizeof(weft_view) : 0);
  weft_gemm_plan *made =
      weft_heap_allocate(operation, "a plan", 1, sizeof *made + (size_t)group_count * group_bytes);
  if (!made) {
    free(members);
    return WEFT_ERROR_MEMORY;
  }
  *made =
      (weft_gemm_plan){.space = space,
                       .backend = space->backend->gemm,
                       .group_count = group_count,
                       .members = members,
                       .views = keeps_views ? (weft_view *)(made->signatures + group_count) : NULL};
  weft_space_retain(space);
  *plan = made;
  return WEFT_OK;
}

weft_status weft_gemm_plan_add(const char *operation, weft_gemm_plan *plan, int64_t group,
                               const weft_gemm_views *views, weft_gemm_batch *batch) {
  weft_gemm_signature *signature = &plan->signatures[group];
  WEFT_TRY(weft_gemm_check_views(operation, plan->space, views, &signature->spans));
  signature->a = views->a, signature->b = views->b, signature->c = views->c;
  if (plan->views) {
    weft_view *kept = plan->views + 3 * group;
    kept[0] = *signature->a, kept[1] = *signature->b, kept[2] = *signature->c;
    signature->a = &kept[0], signature->b = &kept[1], signature->c = &kept[2];
  }
  weft_gemm_member *member = &plan->members[group];
  weft_gemm_normalise(views, signature->spans.recipe, &member->shape, batch);
  member->empty = batch->count == 0;
  return WEFT_OK;
}

void weft_gemm_plan_destroy(weft_gemm_plan *plan) {
  if (!plan) return;
  if (plan->state) plan->backend->destroy_plan(plan->state);
  weft_space_release(plan->space);
  free(plan->last_run);
  free(plan->members);
  free(plan);
}

static weft_status check_as_planned(const char *operation, const char *name, const weft_view *v,
                                    const weft_view *planned) {
  weft_span span;
  WEFT_TRY(weft_check_shape(operation, name, v, &span));
  bool has_shape = v->rank == planned->rank && v->dtype == planned->dtype,
       has_layout = v->memory == planned->memory && !v->conjugated == !planned->conjugated;
  for (int d = 0; has_shape && d < v->rank; d++) {
    has_shape = v->extents[d] == planned->extents[d];
    has_layout &=
        weft_span_is_empty(span) || weft_byte_stride(v, d) == weft_byte_stride(planned, d);
  }
  if (has_shape && has_layout) return WEFT_OK;
  return WEFT_REFUSE(operation, "%s is %s of %s, and the plan is for %s of %s%s; make another plan",
                     name, weft_view_shape_text(v).text, weft_dtype_name(v->dtype),
                     weft_view_shape_text(planned).text, weft_dtype_name(planned->dtype),
                     has_shape ? " with other strides, memory or conjugation" : "");
}

weft_status weft_gemm_plan_run_views(weft_gemm_plan *plan, weft_scalar alpha, weft_view a,
                                     weft_view b, weft_scalar beta, weft_view c) {
  WEFT_REQUIRE_POINTER(__func__, plan);
  if (plan->grouped)
    return WEFT_REFUSE(__func__, "plan is grouped; use weft_gemm_plan_run_grouped");
  WEFT_TRY(check_as_planned(__func__, "a", &a, plan->signatures->a));
  WEFT_TRY(check_as_planned(__func__, "b", &b, plan->signatures->b));
  WEFT_TRY(check_as_planned(__func__, "c", &c, plan->signatures->c));
  WEFT_TRY(weft_check_writable(__func__, "c", &c));
  return weft_gemm_plan_run(plan, alpha, a.data, b.data, beta, c.data);
}

void weft_gemm_describe(const weft_gemm_plan *plan, int64_t group, const weft_scalar *alpha,
                        const weft_scalar *beta, weft_gemm_info *info) {
  *info = (weft_gemm_info){
      .path = "empty",
      .isa = weft_setting_word(WEFT_KEY_ISA, weft_setting(plan->space, WEFT_KEY_ISA)),
      .kernel = "compiled"};
  const weft_gemm_shape *shape = &plan->members[group].shape;
  const weft_gemm_operands scalars = {.alpha = alpha, .beta = beta};
  weft_gemm_describe_recipe(&shape->recipe, shape->k.extent, info);
  if (plan->members[group].empty) return;
  if (plan->grouped) {
    plan->backend->describe_grouped(plan->state, group, &scalars, info);
  } else {
    plan->backend->describe_plan(plan->state, &scalars, info);
  }
}

weft_status weft_gemm_plan_info(const weft_gemm_plan *plan, int64_t group, weft_gemm_info *info) {
  WEFT_REQUIRE_POINTER(__func__, plan);
  WEFT_REQUIRE_POINTER(__func__, info);
  if (group < 0 || group >= plan->group_count) {
    return WEFT_REFUSE(__func__, "group is %" PRId64 ", but the plan has %" PRId64 " of them",
                       group, plan->group_count);
  }
  const weft_scalar one = weft_real(1);
  weft_gemm_describe(plan, group, &one, &one, info);
  return WEFT_OK;
}
