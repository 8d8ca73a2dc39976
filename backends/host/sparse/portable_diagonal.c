/* The portable kernel for diagonal blocks, compiled for a CPU. */
#include "backends/host/runtime/own_kernels.h"
#include "blas/sparse/kernels/diagonal.h"

const weft_kernel *weft_host_diagonal_kernel(void) { return weft_take_diagonal_weft_kernel(); }
