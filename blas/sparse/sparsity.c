/* A sparsity's memory and life. */
#include "blas/sparse/sparsity.h"

#include <stdlib.h>
#include <string.h>

#include "core/heap.h"

static int64_t table_length(const weft_sparsity *s) {
  return s->rows + 1 + s->terms * (s->indices.a ? 2 : 1) + WEFT_INDEX_SLACK;
}

static void point_at_table(weft_sparsity *s, bool has_a_list) {
  s->indices = (weft_indices){s->table, has_a_list ? weft_a_list(s) : NULL, weft_b_list(s)};
  s->bytes = table_length(s) * (int64_t)sizeof *s->table;
}

weft_status weft_sparsity_start(const char *operation, weft_sparsity *s, bool has_a_list) {
  const int64_t length = s->rows + 1 + s->terms * (1 + has_a_list);
  s->table =
      weft_heap_allocate(operation, "a sparsity", length + WEFT_INDEX_SLACK, sizeof *s->table);
  if (!s->table) return WEFT_ERROR_MEMORY;
  memset(s->table + length, 0, WEFT_INDEX_SLACK * sizeof *s->table);
  point_at_table(s, has_a_list);
  return WEFT_OK;
}

static void measure_rows(weft_sparsity *s) {
  for (int64_t i = 0; i < s->rows; i++) {
    const int64_t length = s->table[i + 1] - s->table[i];
    s->longest_row = max_i64(s->longest_row, length);
    s->has_empty_rows |= length == 0;
  }
}

/* Blocks that lie in the order of their terms need no indices, and are quicker without. */
static void drop_consecutive_indices(weft_sparsity *s) {
  const int32_t *a = s->indices.a;
  if (!a || s->terms == 0) return;
  for (int64_t e = 1; e < s->terms; e++) {
    if (a[e] != a[0] + e) return;
  }
  s->first_a = a[0];
  s->indices.a = NULL;
  int32_t *shorter = realloc(s->table, (size_t)table_length(s) * sizeof *s->table);
  if (shorter) s->table = shorter;
  point_at_table(s, false);
}

/* Waits for the copy, because the sparsity may next be used on another queue. */
static weft_status move_to_space(const char *operation, weft_space *space, weft_sparsity *s) {
  const weft_backend *backend = space->backend;
  const weft_view from = weft_vector(s->table, WEFT_I32, WEFT_HOST, table_length(s));
  weft_view to = from;
  to.memory = backend->memory;
  WEFT_TRY(backend->allocate(operation, space, "a sparsity", to.memory,
                             from.extents[0] * (int64_t)sizeof *s->table, &to.data, &s->owner));
  weft_status status = backend->copy(operation, space, &to, &from);
  if (status == WEFT_OK) status = backend->fence(operation, space);
  if (status != WEFT_OK) {
    backend->release(to.memory, to.data, s->owner);
    return status;
  }
  free(s->table);
  s->table = to.data, s->memory = to.memory;
  point_at_table(s, s->indices.a != NULL);
  return WEFT_OK;
}

weft_status weft_sparsity_finish(const char *operation, weft_space *space, weft_status status,
                                 weft_sparsity *s, weft_sparsity **result) {
  weft_sparsity *made = NULL;
  if (status == WEFT_OK) {
    measure_rows(s);
    drop_consecutive_indices(s);
    made = weft_heap_allocate(operation, "a sparsity", 1, sizeof *made);
    if (!made) status = WEFT_ERROR_MEMORY;
  }
  if (made && space->backend->memory != WEFT_HOST) status = move_to_space(operation, space, s);
  if (status != WEFT_OK) {
    free(made);
    free(s->table);
    return status;
  }
  weft_space_retain(space);
  s->space = space;
  *made = *s;
  *result = made;
  return WEFT_OK;
}

void weft_sparsity_destroy(weft_sparsity *sparsity) {
  if (!sparsity) return;
  weft_space *space = sparsity->space;
  if (sparsity->memory == WEFT_HOST) {
    free(sparsity->table);
  } else {
    space->backend->drain(space);
    space->backend->release(sparsity->memory, sparsity->table, sparsity->owner);
  }
  weft_space_release(space);
  free(sparsity);
}

weft_status weft_sparsity_describe(const weft_sparsity *sparsity, weft_sparsity_info *info) {
  WEFT_REQUIRE_POINTER(__func__, sparsity);
  WEFT_REQUIRE_POINTER(__func__, info);
  *info = (weft_sparsity_info){.rows = sparsity->rows,
                               .entries = sparsity->terms,
                               .longest_row = sparsity->longest_row,
                               .a_count = sparsity->a.count,
                               .b_count = sparsity->b.count,
                               .bytes = sparsity->bytes};
  return WEFT_OK;
}

weft_status weft_check_sparsity(const char *operation, const weft_space *space,
                                const weft_sparsity *sparsity) {
  WEFT_REQUIRE_POINTER(operation, space);
  WEFT_REQUIRE_POINTER(operation, sparsity);
  if (sparsity->memory != space->backend->memory) {
    return WEFT_REFUSE(operation,
                       "the sparsity was created on the %s space, and this is the %s space; create "
                       "one on each",
                       weft_space_name(sparsity->space), weft_space_name(space));
  }
  if (space->state == sparsity->space->state || !space->backend->check_address) return WEFT_OK;
  const weft_view table = {.data = sparsity->table, .memory = sparsity->memory};
  return space->backend->check_address(operation, "the sparsity", space, &table);
}

weft_status weft_check_need(const char *operation, const weft_need *need, const char *name,
                            int64_t count, const char *things) {
  if (count >= need->count) return WEFT_OK;
  return WEFT_REFUSE(operation, "%s, but %s has only %" PRId64 " %s", need->reason, name, count,
                     things);
}
