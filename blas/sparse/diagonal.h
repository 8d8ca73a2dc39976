/* The arguments of the portable kernel that takes out diagonal blocks. */
#ifndef WEFT_BLAS_SPARSE_DIAGONAL_H
#define WEFT_BLAS_SPARSE_DIAGONAL_H

#include "blas/sparse/indices.h"
#include "core/view/dtype_table.h"

typedef struct {
  char *data;
  int64_t steps[3]; /* in bytes: to the next matrix, row and column */
  weft_dtype dtype;
  int size, word; /* of an element, and its weft_widest_word */
} weft_block_list;

/* The kernel is a loop over rows and `shares`. A share is every shares-th element of a block. */
typedef struct {
  weft_indices indices;
  weft_block_list blocks, out;
  int64_t rows, terms, m, k;
  int64_t shares; /* for the back end to set */
  int conjugates, sums_in_f32;
} weft_diagonal_job;

#endif
