/* Division by an element of a triangle's diagonal, with the same bits in every kernel. */
#ifndef WEFT_BLAS_SOLVE_KERNELS_DIVISOR_H
#define WEFT_BLAS_SOLVE_KERNELS_DIVISOR_H

#include "blas/operands/access.h"

#define WEFT_TINY_DIVIDEND(single) ((single) ? 0x1p-110 : 0x1p-1000)

#define TEMPLATE "blas/solve/kernels/divisor.inc"
#include "blas/operands/four_types.inc"

#endif
