/* The portable elementwise arithmetic, compiled for a CPU. */
#define WEFT_WANTS_AVX512
#include "backends/host/runtime/own_kernels.h"
#include "blas/elementwise/kernels/arithmetic.h"

weft_kernels_by_type weft_host_arithmetic = {WEFT_ARITHMETIC_KERNELS(WEFT_HOST_ROW)};
