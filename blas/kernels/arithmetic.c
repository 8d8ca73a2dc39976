#define WEFT_WANTS_AVX512
#include "blas/elementwise/kernels/arithmetic.h"

#include "blas/own_kernels.h"

WEFT_ARITHMETIC_KERNELS(WEFT_EXPORT_KERNEL)
