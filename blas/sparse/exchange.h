/* The arguments of the portable kernels that gather and scatter. */
#ifndef WEFT_BLAS_SPARSE_EXCHANGE_H
#define WEFT_BLAS_SPARSE_EXCHANGE_H

#include "blas/sparse/indices.h"
#include "core/view/dtype_table.h"

/* An item is what one index names: `width` elements. */
typedef struct {
  char *data;
  int64_t item_step, element_step; /* in bytes */
} weft_item_list;

/* A gather is a loop over terms, and a scatter a loop over rows. Each of those has `shares`
   indices, and a share is every shares-th element of an item. */
typedef struct {
  weft_indices indices;
  weft_item_list from, to;
  int64_t rows, terms, width;
  int64_t shares; /* for the back end to set */
  weft_dtype dtype;
  int size, word; /* of an element, and the lesser of the two lists' weft_widest_word */
  int gathers, conjugates;
} weft_exchange_job;

#endif
