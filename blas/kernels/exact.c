#include "blas/vector/kernels/exact.h"

#include "blas/own_kernels.h"

WEFT_EXPORT_KERNEL(weft_sum_exactly)
