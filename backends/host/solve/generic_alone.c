/* The solvers for a CPU with no vectors that Weft knows. */
#include "backends/host/solve/alone.h"
#include "blas/operands/loops.h"

#define TILE_ROWS 1
#define TILE_PIECES 1
#define BLOCK 8
#define GEMM_KERNELS WEFT_PASTE(weft_kernels_generic_fused_, TYPE)
#define ENTRY_NAME WEFT_PASTE(weft_alone_generic_, TYPE)

#define WEFT_SOLVERS_USE generic
#define TEMPLATE "backends/host/solve/alone.inc"
#include <weft/kernel/detail/solvers/four_types.inc>

#define ROW(dtype, name) [dtype] = (name),
const weft_room_kernels weft_generic_rooms = {
    .alone = {WEFT_OF_BLAS_TYPES(ROW, weft_alone_generic)}};
