#include "blas/vector/kernels/fold.h"

#include "blas/own_kernels.h"

WEFT_FOLD_KERNELS(WEFT_EXPORT_KERNEL)
