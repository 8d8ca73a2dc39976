/* The kernels weft_functions_*. */
#ifndef WEFT_BLAS_ELEMENTWISE_KERNELS_FUNCTIONS_H
#define WEFT_BLAS_ELEMENTWISE_KERNELS_FUNCTIONS_H

#include "blas/elementwise/kernels/strip.h"

#define TEMPLATE "blas/elementwise/kernels/functions.inc"
#include "blas/operands/four_types.inc"

#endif
