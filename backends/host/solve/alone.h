/* The part of <weft/kernel/detail/solvers/lanes.h> that is the same wherever a matrix has a core to
   itself. */
#ifndef WEFT_BACKENDS_HOST_SOLVE_ALONE_H
#define WEFT_BACKENDS_HOST_SOLVE_ALONE_H

#include <weft/kernel/detail/solvers/lanes.h>
#include <weft/kernel/detail/solvers/one_lane.h>
#include <weft/kernel/real.h>

#include "backends/host/gemm/kernels/compiled.h"
#include "backends/host/solve/rooms.h"

#define PIVOT WHOLE
#define SIZE int64_t
#define STEP int32_t
#define ROUTINE static WEFT_NOINLINE
#define RARE ROUTINE
#define ALONG(m) 1
#define MEMBER 0
#define MEMBERS 1
#define SYNC() (void)0
#define SWEPT_ROWS 0
#define HAS_GEMM

#endif
