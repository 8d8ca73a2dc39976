/** @file
    All of libweft's interface except the kernel language, which is in <weft/kernel.h>.

    Weft is a performance-portable BLAS subset. This header is valid C11 and C++11. There is no call
    to initialise or finalise the library. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/elementwise.h>
#include <weft/event.h>
#include <weft/exact_sum.h>
#include <weft/gemm.h>
#include <weft/launch.h>
#include <weft/level1.h>
#include <weft/level2.h>
#include <weft/memory.h>
#include <weft/profiling.h>
#include <weft/scalar.h>
#include <weft/solvers.h>
#include <weft/space.h>
#include <weft/sparse.h>
#include <weft/status.h>
#include <weft/version.h>
#include <weft/view.h>

#endif
