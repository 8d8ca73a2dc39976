#include "blas/elementwise/kernels/update.h"

#include "blas/own_kernels.h"

WEFT_UPDATE_KERNELS(WEFT_EXPORT_KERNEL)
