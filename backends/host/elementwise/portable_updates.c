/* The portable updates of vectors, compiled for a CPU. */
#include "backends/host/runtime/own_kernels.h"
#include "blas/elementwise/kernels/update.h"

weft_kernels_by_type weft_host_updates = {WEFT_UPDATE_KERNELS(WEFT_HOST_ROW)};
