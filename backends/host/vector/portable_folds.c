/* The portable reductions of vectors, compiled for a CPU. */
#include "backends/host/runtime/own_kernels.h"
#include "blas/vector/kernels/fold.h"

weft_kernels_by_type weft_host_fold_loops = {WEFT_FOLD_LOOPS(WEFT_HOST_ROW)};
weft_kernels_by_type weft_host_fold_teams = {WEFT_FOLD_TEAMS(WEFT_HOST_ROW)};
