/* The checks and the normal form that every block-sparse product shares. */
#ifndef WEFT_BLAS_SPARSE_PRODUCT_H
#define WEFT_BLAS_SPARSE_PRODUCT_H

#include "blas/sparse/backend.h"
#include "blas/sparse/sparsity.h"

enum { WEFT_SPARSE_A, WEFT_SPARSE_B, WEFT_SPARSE_C, WEFT_SPARSE_OPERANDS };

typedef struct {
  const char *operation;
  weft_space *space;
  const weft_sparsity *sparsity; /* NULL for one row that has every matrix */
  const char *const *names;
  /* The caller's views, each with valid fields. Before the call is run or described, they are made
     batches of rank 3 that match each other and the sparsity. */
  weft_view views[WEFT_SPARSE_OPERANDS];
} weft_sparse_call;

weft_status weft_run_sparse_call(const weft_sparse_call *call, const weft_scalar *alpha,
                                 const weft_scalar *beta);
weft_status weft_describe_sparse_call(const weft_sparse_call *call, weft_gemm_info *info);

#endif
