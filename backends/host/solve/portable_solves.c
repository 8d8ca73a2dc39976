/* The portable triangular solves, compiled for a CPU. */
#include "backends/host/runtime/own_kernels.h"
#include "blas/solve/kernels/triangular.h"

weft_kernels_by_type weft_host_solve_loops = {WEFT_SOLVE_LOOPS(WEFT_HOST_ROW)};
