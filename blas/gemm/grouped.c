/* Pointer-array and grouped batches. A plain call is a plan that is run once. */
#include <stdio.h>
#include <stdlib.h>

#include "blas/gemm/order.h"
#include "core/heap.h"

/* Adds the group's number to the message of a check that does not know it. */
static WEFT_COLD weft_status in_group(weft_status status, int64_t group) {
  weft_append_error(" (in group %" PRId64 ")", group);
  return status;
}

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
    if (status != WEFT_OK) return in_group(status, g);
  }
  return (*plan)->backend->plan_grouped(operation, space, group_count, (*plan)->members, once,
                                        &(*plan)->state);
}

static void *allocate_index(const char *operation, const weft_gemm_plan *plan) {
  return weft_heap_allocate(operation, "sorting the batch", plan->entry_count,
                            WEFT_GEMM_SORT_BYTES);
}

/* One of the three arrays of pointers. Looking an address up is slow, so `known` keeps the
   allocation that held the last address. */
typedef struct {
  const char *name;
  const void *const *data;
  weft_span known;
  weft_memory known_memory;
} pointer_array;

static weft_status look_up(const char *operation, const weft_space *space, pointer_array *array,
                           int64_t entry, const weft_view *v) {
  char name[32];
  snprintf(name, sizeof name, "%s[%" PRId64 "]", array->name, entry);
  const weft_view first = {.data = (void *)array->data[entry], .memory = v->memory};
  WEFT_TRY(space->backend->check_address(operation, name, space, &first));
  array->known = space->backend->allocation_around(space, first.data);
  array->known_memory = v->memory;
  return WEFT_OK;
}

static weft_status check_pointers(const char *operation, const weft_space *space,
                                  pointer_array *array, const weft_gemm_member *member,
                                  const weft_view *v, weft_span span) {
  if (weft_span_is_empty(span)) return WEFT_OK;
  const int64_t end = member->first + member->count;
  for (int64_t e = member->first; e < end; e++) {
    if (!array->data[e]) return WEFT_REFUSE(operation, "%s[%" PRId64 "] is NULL", array->name, e);
  }
  for (int64_t e = member->first; space->backend->check_address && e < end; e++) {
    const intptr_t at = (intptr_t)array->data[e];
    if (at >= array->known.low && at < array->known.high && v->memory == array->known_memory)
      continue;
    WEFT_TRY(look_up(operation, space, array, e, v));
  }
  return WEFT_OK;
}

static bool has_no_null(const weft_gemm_list *list, const weft_gemm_member *member) {
  for (int64_t e = member->first; e < member->first + member->count; e++) {
    if (!list->a[e] || !list->b[e] || !list->c[e]) return false;
  }
  return true;
}

static weft_status check_group(const char *operation, const weft_gemm_plan *plan, int64_t g,
                               const weft_gemm_list *list, pointer_array arrays[3]) {
  const weft_gemm_member *member = &plan->members[g];
  const weft_gemm_signature *signature = &plan->signatures[g];
  const weft_space *space = plan->space;
  if (weft_gemm_update_of(&list->alpha[g], &list->beta[g]) == WEFT_GEMM_GENERAL) {
    WEFT_TRY(weft_check_scalar(operation, "alpha", space, &list->alpha[g], signature->c->dtype));
    WEFT_TRY(weft_check_scalar(operation, "beta", space, &list->beta[g], signature->c->dtype));
  }
  if (member->empty || (!space->backend->check_address && has_no_null(list, member)))
    return WEFT_OK;
  WEFT_TRY(check_pointers(operation, space, &arrays[0], member, signature->a, signature->spans.a));
  WEFT_TRY(check_pointers(operation, space, &arrays[1], member, signature->b, signature->spans.b));
  return check_pointers(operation, space, &arrays[2], member, signature->c, signature->spans.c);
}

/* Other libraries take the pointer arrays in device memory. Reading such an array here would crash,
   so it is refused. */
static weft_status check_on_host(const char *operation, const weft_space *space,
                                 const pointer_array *array) {
  const weft_view first = {.data = (void *)array->data, .memory = WEFT_HOST};
  if (!space->backend->check_address) return WEFT_OK;
  const weft_status status = space->backend->check_address(operation, array->name, space, &first);
  if (status != WEFT_ERROR_ARGUMENT) return status;
  return WEFT_REFUSE(operation,
                     "the array %s is in device memory; keep the pointers on the host, and only "
                     "the matrices on the device",
                     array->name);
}

static weft_status run_ordered(const char *operation, const weft_gemm_plan *plan,
                               const weft_gemm_list *list, const weft_gemm_sections *sections) {
  if (list->length == 0) return WEFT_OK;
  if (weft_setting(plan->space, WEFT_KEY_CHECK_OVERLAP)) {
    WEFT_TRY(weft_gemm_check_list(operation, plan, list, sections));
  }
  return plan->backend->run_grouped(operation, plan->state, list);
}

static weft_status order_and_run(const char *operation, weft_gemm_plan *plan,
                                 weft_gemm_list *list) {
  if (weft_gemm_is_in_order(plan, list->c)) return run_ordered(operation, plan, list, NULL);
  const bool own = plan->index.room && !atomic_exchange(&plan->index.busy, true);
  void *room = own ? plan->index.room : allocate_index(operation, plan);
  if (!room) return WEFT_ERROR_MEMORY;
  const weft_gemm_sections sections = weft_gemm_sort(plan, list, room);
  const weft_status status = run_ordered(operation, plan, list, &sections);
  if (own) {
    atomic_store(&plan->index.busy, false);
  } else {
    free(room);
  }
  return status;
}

static weft_status check_and_run(const char *operation, weft_gemm_plan *plan,
                                 const weft_scalar *alpha, const void *const *a,
                                 const void *const *b, const weft_scalar *beta, void *const *c) {
  if (plan->entry_count > 0) {
    WEFT_REQUIRE_POINTER(operation, alpha);
    WEFT_REQUIRE_POINTER(operation, a);
    WEFT_REQUIRE_POINTER(operation, b);
    WEFT_REQUIRE_POINTER(operation, beta);
    WEFT_REQUIRE_POINTER(operation, c);
    weft_gemm_list list = {alpha, beta, a, b, c, plan->entry_count, NULL};
    pointer_array arrays[] = {{.name = "a", .data = a},
                              {.name = "b", .data = b},
                              {.name = "c", .data = (const void *const *)c}};
    for (int o = 0; o < 3; o++) WEFT_TRY(check_on_host(operation, plan->space, &arrays[o]));
    for (int64_t g = 0; g < plan->group_count; g++) {
      const weft_status status = check_group(operation, plan, g, &list, arrays);
      if (status != WEFT_OK) return in_group(status, g);
    }
    WEFT_TRY(order_and_run(operation, plan, &list));
  }
  return WEFT_OK;
}

static weft_status run_plan(const char *operation, weft_gemm_plan *plan, const weft_scalar *alpha,
                            const void *const *a, const void *const *b, const weft_scalar *beta,
                            void *const *c) {
  if (WEFT_LIKELY(!plan->space->watchers))
    return check_and_run(operation, plan, alpha, a, b, beta, c);
  weft_watch watch = weft_watch_kernel(plan->space, WEFT_PATTERN_FOR, operation);
  return weft_gemm_end_watch(plan, &watch, check_and_run(operation, plan, alpha, a, b, beta, c));
}

static weft_status run_once(const char *operation, weft_space *space, int64_t group_count,
                            const weft_gemm_group *groups, const weft_scalar *alpha,
                            const void *const *a, const void *const *b, const weft_scalar *beta,
                            void *const *c) {
  weft_gemm_plan *plan = NULL;
  weft_status status = build_plan(operation, space, group_count, groups, true, &plan);
  if (status == WEFT_OK) status = run_plan(operation, plan, alpha, a, b, beta, c);
  weft_gemm_plan_destroy(plan);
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
    made->index.room = allocate_index(__func__, made);
    if (!made->index.room) status = WEFT_ERROR_MEMORY;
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
  return run_plan(__func__, plan, alpha, a, b, beta, c);
}
