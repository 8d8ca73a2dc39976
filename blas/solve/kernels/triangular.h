/* The kernels weft_solve_by_rows_* and weft_solve_by_columns_*. */
#ifndef WEFT_BLAS_SOLVE_KERNELS_TRIANGULAR_H
#define WEFT_BLAS_SOLVE_KERNELS_TRIANGULAR_H

#include "blas/solve/backend.h"
#include "blas/solve/kernels/divisor.h"

#define TEMPLATE "blas/solve/kernels/triangular.inc"
#include "blas/operands/four_types.inc"

#endif
