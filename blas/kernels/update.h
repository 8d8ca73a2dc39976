/* The kernels weft_updates_*. */
#ifndef WEFT_BLAS_KERNELS_UPDATE_H
#define WEFT_BLAS_KERNELS_UPDATE_H

#include "blas/kernels/strip.h"

#define TEMPLATE "blas/kernels/update.inc"
#include "blas/kernels/four_types.inc"

#endif
