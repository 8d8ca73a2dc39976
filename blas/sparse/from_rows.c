/* A sparsity from starts and indices, as BSR and CSR have them. */
#include <stdio.h>

#include "blas/sparse/index_list.h"

typedef struct {
  weft_index_list starts, a, b;
} lists;

static bool has_a(const lists *given) { return !weft_is_none(&given->a.view); }

static weft_status check_lists(lists *given) {
  const char *operation = given->starts.operation;
  WEFT_TRY(weft_check_index_list(&given->starts));
  if (has_a(given)) WEFT_TRY(weft_check_index_list(&given->a));
  WEFT_TRY(weft_check_index_list(&given->b));
  const int64_t *a_length = given->a.view.extents, *b_length = given->b.view.extents;
  if (has_a(given) && *a_length != *b_length) {
    return WEFT_REFUSE(operation,
                       "a_index has %" PRId64 " elements and b_index has %" PRId64
                       "; they must have the same number",
                       *a_length, *b_length);
  }
  if (given->starts.view.extents[0] == 0)
    return WEFT_REFUSE(operation, "starts is empty; it needs one more element than there are rows");
  return weft_check_count(operation, "the number of rows", given->starts.view.extents[0] - 1);
}

/* The first and last starts say how long the table is, before the rest have been checked. */
static weft_status read_ends(const lists *given, int64_t rows, int32_t *first, int32_t *last) {
  const weft_index_list *starts = &given->starts;
  const int64_t length = given->b.view.extents[0];
  WEFT_TRY(weft_read_indices(starts, 0, 1, first, NULL));
  WEFT_TRY(weft_read_indices(starts, rows, 1, last, NULL));
  if (*last <= length) return WEFT_OK;
  weft_set_error(starts->operation,
                 "starts[%" PRId64 "] is %d, but b_index has only %" PRId64 " elements", rows,
                 *last + starts->base, length);
  if (starts->base == 0 && *first == 1 && *last == length + 1)
    weft_append_error("; for indices that count from 1, use weft_sparsity_create_based");
  return WEFT_ERROR_ARGUMENT;
}

static weft_status read_starts(const weft_index_list *list, int64_t rows, int32_t *starts) {
  WEFT_TRY(weft_read_indices(list, 0, rows + 1, starts, NULL));
  for (int64_t i = 0; i < rows; i++) {
    if (starts[i + 1] >= starts[i]) continue;
    return WEFT_REFUSE(list->operation,
                       "starts[%" PRId64 "] is %d, which is less than the %d before it", i + 1,
                       starts[i + 1] + list->base, starts[i] + list->base);
  }
  for (int64_t i = rows; i >= 0; i--) starts[i] -= starts[0];
  return WEFT_OK;
}

static weft_status fill(lists *given, weft_sparsity *s) {
  WEFT_TRY(check_lists(given));
  int32_t first = 0, last = 0;
  s->rows = given->starts.view.extents[0] - 1;
  WEFT_TRY(read_ends(given, s->rows, &first, &last));
  s->terms = max_i64(last - first, 0);
  WEFT_TRY(weft_sparsity_start(given->starts.operation, s, has_a(given)));
  WEFT_TRY(read_starts(&given->starts, s->rows, s->table));
  WEFT_TRY(weft_read_indices(&given->b, first, s->terms, weft_b_list(s), &s->b));
  s->a_may_repeat = has_a(given);
  if (has_a(given)) return weft_read_indices(&given->a, first, s->terms, weft_a_list(s), &s->a);
  s->first_a = first;
  s->a.count = s->terms > 0 ? last : 0;
  snprintf(s->a.reason, sizeof s->a.reason, "starts[%" PRId64 "] is %d%s", s->rows,
           last + given->starts.base, given->starts.base ? ", counting from 1" : "");
  return WEFT_OK;
}

static weft_status create(const char *operation, weft_space *space, int base,
                          const weft_view *starts, const weft_view *a_index,
                          const weft_view *b_index, weft_sparsity **sparsity) {
  WEFT_REQUIRE_POINTER(operation, sparsity);
  *sparsity = NULL;
  WEFT_REQUIRE_POINTER(operation, space);
  lists given = {{operation, space, base, "starts", *starts},
                 {operation, space, base, "a_index", *a_index},
                 {operation, space, base, "b_index", *b_index}};
  weft_sparsity s = {.space = NULL};
  return weft_sparsity_finish(operation, space, fill(&given, &s), &s, sparsity);
}

weft_status weft_sparsity_create(weft_space *space, weft_view starts, weft_view a_index,
                                 weft_view b_index, weft_sparsity **sparsity) {
  return create(__func__, space, 0, &starts, &a_index, &b_index, sparsity);
}

weft_status weft_sparsity_create_based(weft_space *space, int base, weft_view starts,
                                       weft_view a_index, weft_view b_index,
                                       weft_sparsity **sparsity) {
  return create(__func__, space, base, &starts, &a_index, &b_index, sparsity);
}
