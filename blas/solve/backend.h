/* A batch of triangular solves, as the kernels see it: A is lower triangular, and on the left. */
#ifndef WEFT_BLAS_SOLVE_BACKEND_H
#define WEFT_BLAS_SOLVE_BACKEND_H

#include "blas/operands/loops.h"

/* The first loop is over B's columns, and the others over the batch. X is A, P is alpha and OUT is
   B, and neither matrix's slot is conjugated. In every kernel, element i of a column starts as
   alpha b[i], takes mul_add(b[k], -a[i][k]) for ascending k, and is divided by a[i][i]. */
typedef struct {
  weft_loops loops;
  int64_t order;
  int64_t a_row, a_column, b_row; /* steps in bytes */
  bool is_unit, conjugates_a;
} weft_solve;

#define WEFT_TINY_DIVIDEND(single) ((single) ? 0x1p-110 : 0x1p-1000)

#define TEMPLATE "blas/solve/kernels/divisor.inc"
#include "blas/operands/four_types.inc"

#endif
