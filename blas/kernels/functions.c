#define WEFT_WANTS_AVX512
#include "blas/elementwise/kernels/functions.h"

#include "blas/own_kernels.h"

WEFT_FUNCTION_KERNELS(WEFT_EXPORT_KERNEL)
