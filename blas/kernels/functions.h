/* The kernels weft_functions_*. */
#ifndef WEFT_BLAS_KERNELS_FUNCTIONS_H
#define WEFT_BLAS_KERNELS_FUNCTIONS_H

#include "blas/kernels/strip.h"

#define TEMPLATE "blas/kernels/functions.inc"
#include "blas/kernels/four_types.inc"

#endif
