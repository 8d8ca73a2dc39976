/* What a back end provides for block-sparse matrices. */
#ifndef WEFT_BLAS_SPARSE_BACKEND_H
#define WEFT_BLAS_SPARSE_BACKEND_H

#include "blas/gemm/backend.h"
#include "blas/sparse/diagonal.h"
#include "blas/sparse/exchange.h"

/* Each row adds its terms to one matrix of C, and C is not empty. A and B are swapped wherever the
   shape's are. */
typedef struct {
  weft_gemm_shape shape;  /* of one term. Its k is 0 if there is nothing to multiply */
  weft_gemm_offsets step; /* to the next matrix of each operand */
  weft_indices indices;   /* in the space's memory. With no starts, one row has all the terms */
  int64_t rows, terms, longest_row;
  bool has_empty_rows;

  weft_gemm_place start; /* not set for a product that is only described */
  const weft_scalar *alpha, *beta;
} weft_sparse_product;

typedef struct weft_sparse_backend {
  weft_status (*multiply)(const char *operation, weft_space *space, const weft_sparse_product *p);
  /* `info` already describes the shape's recipe. */
  void (*describe)(const weft_space *space, const weft_sparse_product *p, weft_gemm_info *info);
  /* The output is not empty. */
  weft_status (*diagonal)(const char *operation, weft_space *space, weft_diagonal_job *job);
  /* The job has terms, and its width is not 0. */
  weft_status (*exchange)(const char *operation, weft_space *space, weft_exchange_job *job);
} weft_sparse_backend;

static inline int64_t weft_longest_depth(const weft_sparse_product *p) {
  return p->longest_row * p->shape.k.extent;
}

#endif
