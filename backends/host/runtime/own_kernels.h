/* The portable kernels of blas/, as compiled for a CPU. Each table is indexed by weft_dtype. */
#ifndef WEFT_BACKENDS_HOST_RUNTIME_OWN_KERNELS_H
#define WEFT_BACKENDS_HOST_RUNTIME_OWN_KERNELS_H

#include "core/view/dtype_table.h"

typedef const weft_kernel *(*const weft_kernels_by_type[WEFT_DTYPE_END])(void);

extern weft_kernels_by_type weft_host_arithmetic, weft_host_functions, weft_host_updates,
    weft_host_fold_loops, weft_host_fold_teams, weft_host_solve_loops;
const weft_kernel *weft_host_diagonal_kernel(void);
const weft_kernel *weft_host_exchange_kernel(bool gathers);

/* For the lists of kernels in blas/<family>/backend.h: a row of such a table. */
#define WEFT_HOST_ROW(dtype, name) [dtype] = name##_weft_kernel,

/* Returns the portable kernel under the operation's name, where an index or a team costs about
   `cycles`. If `simd` is not NULL, that SIMD kernel runs in place of the portable loop: it takes
   the same indices, and gives the same bits. */
static inline weft_kernel weft_host_own_kernel(const char *operation, const weft_kernel *portable,
                                               weft_host_entry simd, double cycles) {
  weft_kernel kernel = *portable;
  kernel.name = operation;
  kernel.cycles = cycles;
  for (int v = 0; simd && v < WEFT_HOST_VARIANTS; v++) kernel.host[v] = simd;
  return kernel;
}

#endif
