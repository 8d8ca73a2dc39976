/* The sparsities that take a sort: from pairs, and transposed. It is a counting sort, which is
   linear and keeps each row's terms in their order. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "blas/sparse/index_list.h"
#include "core/heap.h"

/* Sets the starts one place late, given each term's row. Taking every term's place from them then
   leaves them right. */
static void count_rows(weft_sparsity *s, const int32_t *row_of) {
  int32_t *starts = s->table;
  memset(starts, 0, (size_t)(s->rows + 1) * sizeof *starts);
  for (int64_t e = 0; e < s->terms; e++) starts[row_of[e] + 1]++;
  for (int64_t i = 1, before = 0; i <= s->rows; i++) {
    const int32_t length = starts[i];
    starts[i] = (int32_t)before;
    before += length;
  }
}

static int32_t take_place(weft_sparsity *s, int32_t row) { return s->table[row + 1]++; }

/* `scratch` holds the pairs' rows, and then their columns. */
static weft_status sort_pairs(const weft_index_list *rows, const weft_index_list *columns,
                              int32_t *scratch, weft_sparsity *s) {
  weft_need highest_row = {0};
  WEFT_TRY(weft_read_indices(rows, 0, s->terms, scratch, &highest_row));
  WEFT_TRY(weft_check_need(rows->operation, &highest_row, "the matrix", s->rows, "rows of blocks"));
  WEFT_TRY(weft_sparsity_start(rows->operation, s, true));
  int32_t *a = weft_a_list(s), *b = weft_b_list(s);
  count_rows(s, scratch);
  for (int32_t e = 0; e < s->terms; e++) a[take_place(s, scratch[e])] = e;
  WEFT_TRY(weft_read_indices(columns, 0, s->terms, scratch, &s->b));
  for (int64_t e = 0; e < s->terms; e++) b[e] = scratch[a[e]];
  s->a.count = s->terms;
  snprintf(s->a.reason, sizeof s->a.reason, "there are %" PRId64 " pairs", s->terms);
  return WEFT_OK;
}

weft_status weft_sparsity_create_from_pairs(weft_space *space, int base, int64_t row_count,
                                            weft_view rows, weft_view columns,
                                            weft_sparsity **sparsity) {
  WEFT_REQUIRE_POINTER(__func__, sparsity);
  *sparsity = NULL;
  WEFT_REQUIRE_POINTER(__func__, space);
  weft_index_list lists[] = {{__func__, space, base, "rows", rows},
                             {__func__, space, base, "columns", columns}};
  WEFT_TRY(weft_check_count(__func__, "row_count", row_count));
  WEFT_TRY(weft_check_index_list(&lists[0]));
  WEFT_TRY(weft_check_index_list(&lists[1]));
  if (rows.extents[0] != columns.extents[0]) {
    return WEFT_REFUSE(__func__,
                       "rows has %" PRId64 " elements and columns has %" PRId64
                       "; they must have the same number",
                       rows.extents[0], columns.extents[0]);
  }
  WEFT_TRY(weft_check_count(__func__, "the number of pairs", rows.extents[0]));
  weft_sparsity s = {.rows = row_count, .terms = rows.extents[0]};
  int32_t *scratch = weft_heap_allocate(__func__, "sorting pairs", s.terms, sizeof *scratch);
  const weft_status status =
      scratch ? sort_pairs(&lists[0], &lists[1], scratch, &s) : WEFT_ERROR_MEMORY;
  free(scratch);
  return weft_sparsity_finish(__func__, space, status, &s, sparsity);
}

/* The host can read the table of `from`. */
static weft_status transpose(const char *operation, const weft_sparsity *from, weft_sparsity *s) {
  WEFT_TRY(weft_sparsity_start(operation, s, true));
  int32_t *a = weft_a_list(s), *b = weft_b_list(s);
  const int32_t *columns = weft_b_list(from), *blocks = from->indices.a ? weft_a_list(from) : NULL;
  count_rows(s, columns);
  for (int32_t row = 0; row < from->rows; row++) {
    for (int32_t e = from->table[row]; e < from->table[row + 1]; e++) {
      const int32_t place = take_place(s, columns[e]);
      a[place] = blocks ? blocks[e] : (int32_t)from->first_a + e;
      b[place] = row;
      s->b.count = (int64_t)row + 1;
    }
  }
  s->a = from->a;
  snprintf(s->b.reason, sizeof s->b.reason,
           "row %" PRId64 " of the sparsity that was transposed has a block", s->b.count - 1);
  return WEFT_OK;
}

static weft_status download_and_transpose(const char *operation, weft_space *space,
                                          const weft_sparsity *from, weft_sparsity *s) {
  weft_sparsity copy = {.rows = from->rows, .terms = from->terms};
  WEFT_TRY(weft_sparsity_start(operation, &copy, from->indices.a != NULL));
  copy.first_a = from->first_a, copy.a = from->a;
  const int64_t length = copy.bytes / (int64_t)sizeof *copy.table;
  const weft_view on_host = weft_vector(copy.table, WEFT_I32, WEFT_HOST, length);
  const weft_view on_device = weft_vector(from->table, WEFT_I32, from->memory, length);
  weft_status status = space->backend->copy(operation, space, &on_host, &on_device);
  if (status == WEFT_OK) status = transpose(operation, &copy, s);
  free(copy.table);
  return status;
}

weft_status weft_sparsity_create_transposed(weft_space *space, const weft_sparsity *sparsity,
                                            int64_t column_count, weft_sparsity **transposed) {
  WEFT_REQUIRE_POINTER(__func__, transposed);
  *transposed = NULL;
  WEFT_TRY(weft_check_sparsity(__func__, space, sparsity));
  WEFT_TRY(weft_check_count(__func__, "column_count", column_count));
  WEFT_TRY(
      weft_check_need(__func__, &sparsity->b, "the matrix", column_count, "columns of blocks"));
  weft_sparsity s = {
      .rows = column_count, .terms = sparsity->terms, .a_may_repeat = sparsity->a_may_repeat};
  const weft_status status = sparsity->memory == WEFT_HOST
                                 ? transpose(__func__, sparsity, &s)
                                 : download_and_transpose(__func__, space, sparsity, &s);
  return weft_sparsity_finish(__func__, space, status, &s, transposed);
}
