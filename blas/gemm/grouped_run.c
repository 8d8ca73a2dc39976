/* Checking one run of a grouped batch. A plan checks only the arrays of pointers that differ from
   those of its last run. */
#include <stdio.h>
#include <stdlib.h>

#include "blas/gemm/order.h"
#include "core/heap.h"

weft_status weft_gemm_in_group(weft_status status, int64_t group) {
  weft_append_error(" (in group %" PRId64 ")", group);
  return status;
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
  array->known = space->backend->allocation_around(first.data);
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

/* `arrays` is NULL if only the scalars are to be checked. */
static weft_status check_group(const char *operation, const weft_gemm_plan *plan, int64_t g,
                               const weft_gemm_list *list, pointer_array arrays[3]) {
  const weft_gemm_member *member = &plan->members[g];
  const weft_gemm_signature *signature = &plan->signatures[g];
  const weft_space *space = plan->space;
  if (weft_gemm_update_of(&list->alpha[g], &list->beta[g]) == WEFT_GEMM_GENERAL) {
    WEFT_TRY(weft_check_scalar(operation, "alpha", space, &list->alpha[g], signature->c->dtype));
    WEFT_TRY(weft_check_scalar(operation, "beta", space, &list->beta[g], signature->c->dtype));
  }
  if (member->empty || !arrays || (!space->backend->check_address && has_no_null(list, member)))
    return WEFT_OK;
  WEFT_TRY(check_pointers(operation, space, &arrays[0], member, signature->a, signature->spans.a));
  WEFT_TRY(check_pointers(operation, space, &arrays[1], member, signature->b, signature->spans.b));
  return check_pointers(operation, space, &arrays[2], member, signature->c, signature->spans.c);
}

static weft_status find_arrays(const char *operation, const weft_space *space,
                               const pointer_array arrays[3], bool *is_on_device) {
  for (int o = 0; o < 3; o++) {
    const weft_view first = {.data = (void *)arrays[o].data, .memory = WEFT_DEVICE};
    bool found = false;
    WEFT_TRY(space->backend->is_on_device(operation, space, first.data, &found));
    if (o > 0 && found != *is_on_device) {
      return WEFT_REFUSE(operation,
                         "the array %s is in device memory and the array %s is not; keep all three "
                         "on the device, or all on the host",
                         arrays[found ? o : 0].name, arrays[found ? 0 : o].name);
    }
    *is_on_device = found;
    if (!found) continue;
    WEFT_TRY(space->backend->check_address(operation, arrays[o].name, space, &first));
    if ((uintptr_t)first.data % sizeof(void *) != 0) {
      return WEFT_REFUSE(operation, "the array %s is at %p, which is not aligned for a pointer",
                         arrays[o].name, first.data);
    }
  }
  return WEFT_OK;
}

/* Returns which of the arrays are new, and keeps copies of those. */
static int compare_with(weft_gemm_last_run *last, const pointer_array arrays[3], int64_t count) {
  int news = 0;
  for (int o = 0; o < 3; o++) {
    const void **copy = last->pointers + o * count;
    if (last->has_passed && memcmp(copy, arrays[o].data, (size_t)count * sizeof *copy) == 0)
      continue;
    memcpy(copy, arrays[o].data, (size_t)count * sizeof *copy);
    news |= 1 << o;
  }
  return news;
}

/* Looking up every pointer again would take longer than the product. The allocations of the last
   matrices stand for the rest. */
static bool is_still_allocated(const weft_space *space, const weft_gemm_last_run *last) {
  for (int o = 0; o < 3 && space->backend->check_address; o++) {
    const weft_span before = last->allocations[o];
    if (weft_span_is_empty(before)) continue;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only looked up */
    const weft_span now = space->backend->allocation_around((const void *)before.low);
    if (now.low != before.low || now.high != before.high) return false;
  }
  return true;
}

/* `last` is NULL if the run has none to itself. It then sorts in a *room that the caller frees. */
static weft_status check(const char *operation, const weft_gemm_plan *plan, weft_gemm_list *list,
                         pointer_array arrays[3], weft_gemm_last_run *last, void **room) {
  int news = WEFT_ALL_NEW;
  if (list->is_on_device) {
    news = 0;
  } else if (last) {
    news = compare_with(last, arrays, plan->entry_count);
    if (!news && !is_still_allocated(plan->space, last)) news = WEFT_ALL_NEW;
  }
  bool has_scalar_views = false;
  for (int64_t g = 0; g < plan->group_count; g++) {
    if (!news && weft_gemm_update_of(&list->alpha[g], &list->beta[g]) != WEFT_GEMM_GENERAL)
      continue;
    const weft_status status = check_group(operation, plan, g, list, news ? arrays : NULL);
    if (status != WEFT_OK) return weft_gemm_in_group(status, g);
    has_scalar_views |= list->alpha[g].dtype | list->beta[g].dtype;
  }
  if (list->is_on_device) return WEFT_OK;
  if (last) {
    for (int o = 0; news && o < 3; o++) last->allocations[o] = arrays[o].known;
    list->edition = last->editions += news != 0;
  }
  weft_gemm_sections sections = {NULL, 0, 0};
  if (last && !(news & WEFT_NEW_C)) {
    list->length = last->list.length, list->order = last->list.order;
    list->has_chains = last->list.has_chains;
    sections = last->sections;
  } else if (!weft_gemm_is_in_order(plan, list->c)) {
    if (!last)
      *room = weft_heap_allocate(operation, "sorting the batch", plan->entry_count,
                                 WEFT_GEMM_SORT_BYTES);
    if (!last && !*room) return WEFT_ERROR_MEMORY;
    sections = weft_gemm_sort(plan, list, last ? last->pointers + 3 * plan->entry_count : *room);
  }
  if (last) last->list = *list, last->sections = sections;
  if (list->length == 0 || !(news || has_scalar_views) ||
      !weft_setting(plan->space, WEFT_KEY_CHECK_OVERLAP))
    return WEFT_OK;
  return weft_gemm_check_list(operation, plan, list, list->order ? &sections : NULL, news);
}

weft_status weft_gemm_check_and_run(const char *operation, weft_gemm_plan *plan,
                                    weft_gemm_list list) {
  pointer_array arrays[] = {{.name = "a", .data = list.a},
                            {.name = "b", .data = list.b},
                            {.name = "c", .data = (const void *const *)list.c}};
  if (plan->space->backend->is_on_device)
    WEFT_TRY(find_arrays(operation, plan->space, arrays, &list.is_on_device));
  if (list.is_on_device) list.edition = UINT64_MAX;
  weft_gemm_last_run *last = list.is_on_device ? NULL : plan->last_run;
  if (last && atomic_exchange(&last->is_busy, true)) last = NULL;
  void *room = NULL;
  weft_status status = check(operation, plan, &list, arrays, last, &room);
  if (last) last->has_passed = status == WEFT_OK;
  if (status == WEFT_OK && list.length > 0)
    status = plan->backend->run_grouped(operation, plan->state, &list);
  if (last) atomic_store_explicit(&last->is_busy, false, memory_order_release);
  free(room);
  return status;
}
