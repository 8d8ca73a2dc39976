/* The portable kernels that follow a sparsity's indices, compiled for a CPU. */
#include "backends/host/runtime/own_kernels.h"
#include "blas/sparse/kernels/diagonal.h"
#include "blas/sparse/kernels/exchange.h"

const weft_kernel *weft_host_diagonal_kernel(void) { return weft_take_diagonal_weft_kernel(); }

const weft_kernel *weft_host_exchange_kernel(bool gathers) {
  return gathers ? weft_gather_items_weft_kernel() : weft_scatter_items_weft_kernel();
}
