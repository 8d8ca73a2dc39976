/* Reading and checking a caller's vector of indices, wherever it lies. */
#ifndef WEFT_BLAS_SPARSE_INDEX_LIST_H
#define WEFT_BLAS_SPARSE_INDEX_LIST_H

#include "blas/sparse/sparsity.h"

typedef struct {
  const char *operation;
  weft_space *space;
  int base;
  const char *name;
  weft_view view;
} weft_index_list;

/* Refuses a bad base, or a view that is not a vector of indices which the space can copy. */
weft_status weft_check_index_list(weft_index_list *list);

/* Copies `count` indices from position `first`, less the base. It refuses one that is less than
   the base or does not fit. If `need` is not NULL, it is set from the highest. */
weft_status weft_read_indices(const weft_index_list *list, int64_t first, int64_t count,
                              int32_t *to, weft_need *need);

/* Refuses a number of rows or blocks that is negative, or 2^31 or more. */
weft_status weft_check_count(const char *operation, const char *name, int64_t count);

#endif
