/* Launching the portable kernels of blas/ on a GPU. */
#ifndef WEFT_BACKENDS_CUDA_BLAS_OWN_KERNELS_H
#define WEFT_BACKENDS_CUDA_BLAS_OWN_KERNELS_H

#include <weft/kernel.h>

#include "core/space/space.h"
#include "core/view/dtype_table.h"

/* For the lists of kernels in blas/<family>/backend.h: declarations, and rows of a table by type.
 */
#define WEFT_CUDA_DECLARE(dtype, name) WEFT_DECLARE_DEVICE_ENTRY(name)
#define WEFT_CUDA_ROW(dtype, name) [dtype] = WEFT_DEVICE_ENTRY(name),

/* Launch a loop of `rank` ranges, or a kernel of teams. Errors and watchers see the operation's
   name. */
weft_status weft_cuda_run_own_loop(const char *operation, weft_space *space,
                                   weft_device_entry entry, const void *arguments,
                                   int argument_size, int rank, const weft_range *ranges);
weft_status weft_cuda_run_own_teams(const char *operation, weft_space *space,
                                    weft_device_entry entry, const void *arguments,
                                    int argument_size, int64_t teams);

#endif
