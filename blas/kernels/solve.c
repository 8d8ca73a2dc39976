#include "blas/solve/kernels/solve.h"

#include "blas/own_kernels.h"

WEFT_SOLVE_KERNELS(WEFT_EXPORT_KERNEL)
