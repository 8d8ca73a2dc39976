/* Pointer-array and grouped batches. A plain call is a plan that is run once. */
#include "blas/gemm/order.h"
#include "core/heap.h"

static weft_status add_group(const char *operation, weft_gemm_plan *plan, int64_t g,
                             const weft_gemm_group *group) {
  if (group->count < 0 || group->count > WEFT_SIZE_LIMIT - plan->entry_count) {
    return WEFT_REFUSE(operation, "count is %" PRId64 "; counts are from 0, and 2^60 in all",
                       group->count);
  }
  if (group->reserved[0] | group->reserved[1] | group->reserved[2]) {
    return WEFT_REFUSE(operation, "reserved is not zero; start each group from zeros");
  }
  weft_gemm_batch batch;
  WEFT_TRY(weft_gemm_plan_add(operation, plan, g,
                              &(weft_gemm_views){&group->a, &group->b, &group->c}, &batch));
  if (group->a.rank != 2 || group->b.rank != 2 || group->c.rank != 2) {
    return WEFT_REFUSE(operation,
                       "a, b and c have ranks %d, %d and %d; a group's views are single matrices",
                       group->a.rank, group->b.rank, group->c.rank);
  }
  weft_gemm_member *member = &plan->members[g];
  member->first = plan->entry_count;
  member->count = group->count;
  member->empty |= group->count == 0;
  if (!member->empty) plan->signatures[g].written = weft_footprint_of(&group->c);
  plan->entry_count += group->count;
  return WEFT_OK;
}

/* On failure, *plan may still need destroying. */
static weft_status build_plan(const char *operation, weft_space *space, int64_t group_count,
                              const weft_gemm_group *groups, bool once, weft_gemm_plan **plan) {
  WEFT_REQUIRE_POINTER(operation, space);
  if (group_count < 0) {
    return WEFT_REFUSE(operation, "group_count is %" PRId64 ", which is negative", group_count);
  }
  if (group_count > 0) WEFT_REQUIRE_POINTER(operation, groups);
  WEFT_TRY(weft_gemm_plan_allocate(operation, space, group_count, !once, plan));
  (*plan)->grouped = true;
  for (int64_t g = 0; g < group_count; g++) {
    const weft_status status = add_group(operation, *plan, g, &groups[g]);
    if (status != WEFT_OK) return weft_gemm_in_group(status, g);
  }
  return (*plan)->backend->plan_grouped(operation, space, group_count, (*plan)->members, once,
                                        &(*plan)->state);
}

static weft_status check_and_run(const char *operation, weft_gemm_plan *plan,
                                 const weft_scalar *alpha, const void *const *a,
                                 const void *const *b, const weft_scalar *beta, void *const *c) {
  if (plan->entry_count == 0) return WEFT_OK;
  WEFT_REQUIRE_POINTER(operation, alpha);
  WEFT_REQUIRE_POINTER(operation, a);
  WEFT_REQUIRE_POINTER(operation, b);
  WEFT_REQUIRE_POINTER(operation, beta);
  WEFT_REQUIRE_POINTER(operation, c);
  return weft_gemm_check_and_run(
      operation, plan, (weft_gemm_list){alpha, beta, a, b, c, .length = plan->entry_count});
}

static weft_status run_plan(const char *operation, weft_gemm_plan *plan, const weft_scalar *alpha,
                            const void *const *a, const void *const *b, const weft_scalar *beta,
                            void *const *c) {
  if (WEFT_LIKELY(!plan->space->watchers))
    return check_and_run(operation, plan, alpha, a, b, beta, c);
  weft_watch watch = weft_watch_kernel(plan->space, WEFT_PATTERN_FOR, operation);
  return weft_gemm_end_watch(plan, &watch, alpha, beta,
                             check_and_run(operation, plan, alpha, a, b, beta, c));
}

static weft_status run_once(const char *operation, weft_space *space, int64_t group_count,
                            const weft_gemm_group *groups, const weft_scalar *alpha,
                            const void *const *a, const void *const *b, const weft_scalar *beta,
                            void *const *c) {
  WEFT_REQUIRE_POINTER(operation, space);
  const weft_backend *backend = space->backend;
  void *callers = backend->enter ? backend->enter(space) : NULL;
  weft_gemm_plan *plan = NULL;
  weft_status status = build_plan(operation, space, group_count, groups, true, &plan);
  if (status == WEFT_OK) status = run_plan(operation, plan, alpha, a, b, beta, c);
  weft_gemm_plan_destroy(plan);
  if (backend->leave) backend->leave(callers);
  return status;
}

weft_status weft_gemm_grouped(weft_space *space, int64_t group_count, const weft_gemm_group *groups,
                              const weft_scalar *alpha, const void *const *a, const void *const *b,
                              const weft_scalar *beta, void *const *c) {
  return run_once(__func__, space, group_count, groups, alpha, a, b, beta, c);
}

weft_status weft_gemm_pointers(weft_space *space, const weft_gemm_group *group, weft_scalar alpha,
                               const void *const *a, const void *const *b, weft_scalar beta,
                               void *const *c) {
  WEFT_REQUIRE_POINTER(__func__, group);
  return run_once(__func__, space, 1, group, &alpha, a, b, &beta, c);
}

weft_status weft_gemm_plan_create_grouped(weft_space *space, int64_t group_count,
                                          const weft_gemm_group *groups, weft_gemm_plan **plan) {
  WEFT_REQUIRE_POINTER(__func__, plan);
  *plan = NULL;
  weft_gemm_plan *made = NULL;
  weft_status status = build_plan(__func__, space, group_count, groups, false, &made);
  if (status == WEFT_OK) {
    static_assert(sizeof *made->last_run <= 3 * (size_t)WEFT_GEMM_SORT_BYTES, "its head fits");
    made->last_run = weft_heap_allocate(__func__, "checking the batch", made->entry_count + 3,
                                        3 * sizeof(void *) + WEFT_GEMM_SORT_BYTES);
    if (made->last_run) *made->last_run = (weft_gemm_last_run){.has_passed = false};
    if (!made->last_run) status = WEFT_ERROR_MEMORY;
  }
  if (status == WEFT_OK) {
    *plan = made;
  } else {
    weft_gemm_plan_destroy(made);
  }
  return status;
}

weft_status weft_gemm_plan_run_grouped(weft_gemm_plan *plan, const weft_scalar *alpha,
                                       const void *const *a, const void *const *b,
                                       const weft_scalar *beta, void *const *c) {
  WEFT_REQUIRE_POINTER(__func__, plan);
  if (!plan->grouped) return WEFT_REFUSE(__func__, "the plan is strided; use weft_gemm_plan_run");
  const weft_backend *backend = plan->space->backend;
  void *callers = backend->enter ? backend->enter(plan->space) : NULL;
  const weft_status status = run_plan(__func__, plan, alpha, a, b, beta, c);
  if (backend->leave) backend->leave(callers);
  return status;
}
