/* A sparsity, and the steps that every way of making one goes through. */
#ifndef WEFT_BLAS_SPARSE_SPARSITY_H
#define WEFT_BLAS_SPARSE_SPARSITY_H

#include <weft/sparse.h>

#include "blas/sparse/indices.h"
#include "core/space/space.h"

/* How many matrices an operand must have, and the reason to give if it has fewer. */
typedef struct {
  int64_t count;
  char reason[96]; /* such as "b_index[17] is 9" */
} weft_need;

struct weft_sparsity {
  weft_space *space; /* NULL until the sparsity is finished */
  /* The starts, B's indices, A's if it has any, and the slack. It is on the heap until the sparsity
     is finished, and then in the space's memory. */
  int32_t *table;
  void *owner; /* of device memory */
  weft_memory memory;
  weft_indices indices;
  int64_t rows, terms, longest_row, bytes;
  int64_t first_a; /* is added to each of A's indices */
  bool has_empty_rows;
  bool a_may_repeat; /* A's indices came from the caller */
  weft_need a, b;
};

/* The lists of an unfinished sparsity, to be filled in. */
static inline int32_t *weft_b_list(const weft_sparsity *s) { return s->table + s->rows + 1; }
static inline int32_t *weft_a_list(const weft_sparsity *s) { return weft_b_list(s) + s->terms; }

/* Gives a sparsity, which starts as all zeros, a table for its rows and terms. */
weft_status weft_sparsity_start(const char *operation, weft_sparsity *s, bool has_a_list);

/* If `status` is WEFT_OK, measures the rows, moves the table to the space, and sets *result. On any
   failure it frees the table. */
weft_status weft_sparsity_finish(const char *operation, weft_space *space, weft_status status,
                                 weft_sparsity *s, weft_sparsity **result);

/* Refuses a sparsity that is NULL, or whose indices the space cannot reach. */
weft_status weft_check_sparsity(const char *operation, const weft_space *space,
                                const weft_sparsity *sparsity);

/* Refuses an operand that has too few `things`. */
weft_status weft_check_need(const char *operation, const weft_need *need, const char *name,
                            int64_t count, const char *things);

#endif
