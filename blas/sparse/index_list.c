#include "blas/sparse/index_list.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/heap.h"

enum { CHUNK = 1 << 15 }; /* indices that are copied at a time, so that memory does not grow */

weft_status weft_check_index_list(weft_index_list *list) {
  const weft_backend *backend = list->space->backend;
  weft_view *v = &list->view;
  weft_span span;
  if (list->base != 0 && list->base != 1)
    return WEFT_REFUSE(list->operation, "base is %d; indices count from 0 or 1", list->base);
  WEFT_TRY(weft_check_shape(list->operation, list->name, v, &span));
  if (v->rank != 1 || (v->dtype != WEFT_I32 && v->dtype != WEFT_I64)) {
    return WEFT_REFUSE(list->operation, "%s is %s of rank %d; it must be a vector of i32 or i64",
                       list->name, weft_dtype_name(v->dtype), v->rank);
  }
  if (backend->mark_for_copy) WEFT_TRY(backend->mark_for_copy(list->operation, list->space, v));
  return weft_check_reach(list->operation, list->name, list->space, v, span, backend->copyable);
}

weft_status weft_check_count(const char *operation, const char *name, int64_t count) {
  if (count >= 0 && count <= INT32_MAX) return WEFT_OK;
  return WEFT_REFUSE(operation, "%s is %" PRId64 "; it must be from 0 to 2^31 - 1", name, count);
}

static weft_status refuse_index(const weft_index_list *list, int64_t position, int64_t value) {
  const char *rule = value > INT32_MAX ? "and an index must be less than 2^31"
                     : list->base      ? "and these indices count from 1"
                                       : "which is negative";
  return WEFT_REFUSE(list->operation, "%s[%" PRId64 "] is %" PRId64 ", %s", list->name, position,
                     value, rule);
}

/* `room` has space for `count` of i64. */
static weft_status read_chunk(const weft_index_list *list, int64_t first, int64_t count, void *room,
                              int32_t *to) {
  const weft_view from = weft_slice(list->view, 0, first, first + count, 1);
  const weft_view copy = weft_vector(room, from.dtype, WEFT_HOST, count);
  WEFT_TRY(list->space->backend->copy(list->operation, list->space, &copy, &from));
  for (int64_t i = 0; i < count; i++) {
    const int64_t value = from.dtype == WEFT_I32 ? ((int32_t *)room)[i] : ((int64_t *)room)[i];
    if (value < list->base || value > INT32_MAX) return refuse_index(list, first + i, value);
    to[i] = (int32_t)(value - list->base);
  }
  return WEFT_OK;
}

static void find_need(const weft_index_list *list, int64_t first, int64_t count,
                      const int32_t *indices, weft_need *need) {
  int64_t position = 0;
  for (int64_t i = 1; i < count; i++) {
    if (indices[i] > indices[position]) position = i;
  }
  need->count = (int64_t)indices[position] + 1;
  snprintf(need->reason, sizeof need->reason, "%s[%" PRId64 "] is %d%s", list->name,
           first + position, indices[position] + list->base, list->base ? ", counting from 1" : "");
}

weft_status weft_read_indices(const weft_index_list *list, int64_t first, int64_t count,
                              int32_t *to, weft_need *need) {
  if (count == 0) return WEFT_OK;
  void *room =
      weft_heap_allocate(list->operation, "reading indices", min_i64(count, CHUNK), sizeof count);
  weft_status status = room ? WEFT_OK : WEFT_ERROR_MEMORY;
  for (int64_t done = 0; done < count && status == WEFT_OK; done += CHUNK)
    status = read_chunk(list, first + done, min_i64(count - done, CHUNK), room, to + done);
  free(room);
  if (status == WEFT_OK && need) find_need(list, first, count, to, need);
  return status;
}
