/* Launching the portable kernels of blas/ on a GPU. */
#ifndef WEFT_BACKENDS_CUDA_BLAS_OWN_KERNELS_H
#define WEFT_BACKENDS_CUDA_BLAS_OWN_KERNELS_H

#include <weft/kernel.h>

#include "blas/operands/loops.h"
#include "core/space/space.h"
#include "core/view/dtype_table.h"

/* For the kernel lists in blas/<family>/backend.h: declarations, and rows of a table by type. */
#define WEFT_CUDA_DECLARE(dtype, name) WEFT_DECLARE_DEVICE_ENTRY(name)
#define WEFT_CUDA_ROW(dtype, name) [dtype] = WEFT_DEVICE_ENTRY(name),

/* The kernels that read pieces have one more for f16 and bf16, which is listed under WEFT_F16. */
#define WEFT_WITH_HALVES(each, name) WEFT_OF_BLAS_TYPES(each, name) each(WEFT_F16, name##_halves)

static inline weft_dtype weft_cuda_piece_type(const weft_slot *slot) {
  return dtype_is_half(slot->stored) ? WEFT_F16 : (weft_dtype)slot->stored;
}

/* Whether a slot's elements can be read as they are stored, and a piece begins `offset` bytes into
   it at every index of the loops from `first_loop` on. */
bool weft_cuda_has_pieces(const weft_loops *loops, const weft_slot *slot, int first_loop,
                          int64_t offset);

/* Launch a loop of `rank` ranges, or a kernel of teams. Errors and watchers see the operation's
   name. */
weft_status weft_cuda_run_own_loop(const char *operation, weft_space *space,
                                   weft_device_entry entry, const void *arguments,
                                   int argument_size, int rank, const weft_range *ranges);
weft_status weft_cuda_run_own_teams(const char *operation, weft_space *space,
                                    weft_device_entry entry, const void *arguments,
                                    int argument_size, weft_league league);

#endif
