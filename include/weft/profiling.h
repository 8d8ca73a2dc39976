/** @file
    What a profiler sees.

    Weft reports kernels, BLAS calls, copies, allocations and the regions that a program marks. The
    reports go to the Kokkos Tools library that KOKKOS_TOOLS_LIBS names, and to NVIDIA's profilers
    as NVTX ranges. With no such library or profiler, the calls here do almost nothing.
    docs/profiling.md is the guide. */
#ifndef WEFT_PROFILING_H
#define WEFT_PROFILING_H

#include <weft/api.h>
#include <weft/space.h>
#include <weft/status.h>

/** Begins a labelled region on the calling thread. Regions nest, and the outermost 128 levels are
    reported. A NULL label is WEFT_ERROR_ARGUMENT. */
WEFT_API weft_status weft_region_begin(weft_space *space, const char *label);

/** Ends the calling thread's innermost region. Returns WEFT_ERROR_ARGUMENT if the thread has no
    region open. */
WEFT_API weft_status weft_region_end(weft_space *space);

/** Tells the Kokkos Tools library to write its report now. Weft sends the library nothing
    afterwards. Without this call the report is written at exit, which is too late for a tool that
    uses MPI. */
WEFT_API void weft_profiling_finish(void);

#endif
