/* The kernels weft_updates_*. */
#ifndef WEFT_BLAS_ELEMENTWISE_KERNELS_UPDATE_H
#define WEFT_BLAS_ELEMENTWISE_KERNELS_UPDATE_H

#include "blas/elementwise/kernels/strip.h"

#define TEMPLATE "blas/elementwise/kernels/update.inc"
#include "blas/operands/four_types.inc"

#endif
