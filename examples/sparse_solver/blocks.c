/* From a sorted list of entries to block-sparse rows (BSR). */
#include <stdlib.h>
#include <string.h>

#include "sparse_solver.h"

/* Lists each row's columns of blocks as they are first met, since Weft takes them in any order. It
   notes each entry's block, and returns the number of blocks. */
static int32_t find_blocks(const entries *list, int block, int64_t rows, int32_t *starts,
                           int32_t *columns, int32_t *block_of) {
  int32_t count = 0, *latest = resized(NULL, rows, sizeof *latest); /* block in each column */
  for (int64_t j = 0; j < rows; j++) latest[j] = -1;
  for (int64_t i = 0, e = 0; i <= rows; i++) {
    starts[i] = count;
    for (; e < list->count && list->at[e].row / block == i; e++) {
      const int32_t j = list->at[e].column / block;
      if (latest[j] < starts[i]) columns[count] = j, latest[j] = count++;
      block_of[e] = latest[j];
    }
  }
  free(latest);
  return count;
}

block_matrix group_into_blocks(weft_space *space, const entries *list, int block) {
  if (list->count > INT32_MAX) fail("%s has 2^31 entries or more", list->name);
  const int64_t rows = (list->order + block - 1) / block, area = (int64_t)block * block;
  int32_t *starts = resized(NULL, rows + 1, sizeof *starts);
  int32_t *columns = resized(NULL, list->count, sizeof *columns);
  int32_t *block_of = resized(NULL, list->count, sizeof *block_of);
  const int64_t count = find_blocks(list, block, rows, starts, columns, block_of);
  block_matrix a = {.order = rows * block};
  require(weft_sparsity_create(space, weft_vector(starts, WEFT_I32, WEFT_HOST, rows + 1),
                               weft_none(), weft_vector(columns, WEFT_I32, WEFT_HOST, count),
                               &a.sparsity));

  double *values = resized(NULL, count * area, sizeof *values);
  memset(values, 0, (size_t)(count * area) * sizeof *values);
  for (int64_t e = 0; e < list->count; e++) {
    const entry *x = &list->at[e];
    values[block_of[e] * area + (int64_t)(x->row % block) * block + x->column % block] = x->value;
  }
  double *corner =
      values + block_of[list->count - 1] * area; /* the last entry is on the diagonal */
  for (int64_t i = block - (a.order - list->order); i < block; i++) corner[i * block + i] = 1;
  require(weft_view_allocate(space, "blocks", WEFT_F64, weft_space_memory(space), WEFT_ROW_MAJOR, 3,
                             (int64_t[]){count, block, block}, &a.blocks));
  require(
      weft_deep_copy(space, a.blocks,
                     weft_batch(values, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, count, block, block)));
  free(starts), free(columns), free(block_of), free(values);
  return a;
}
