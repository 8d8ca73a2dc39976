/* The portable elementwise functions, compiled for a CPU. */
#define WEFT_WANTS_AVX512
#include "backends/host/runtime/own_kernels.h"
#include "blas/elementwise/kernels/functions.h"

weft_kernels_by_type weft_host_functions = {WEFT_FUNCTION_KERNELS(WEFT_HOST_ROW)};
