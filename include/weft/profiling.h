/* What a profiler sees. Kernels, BLAS calls, copies, allocations and these regions are reported to
   the Kokkos Tools library that KOKKOS_TOOLS_LIBS names, and as NVTX ranges under NVIDIA's
   profilers. docs/profiling.md is the guide. With neither, these calls do next to nothing. */
#ifndef WEFT_PROFILING_H
#define WEFT_PROFILING_H

#include <weft/api.h>
#include <weft/space.h>
#include <weft/status.h>

/* Regions nest, on each thread; the outermost 128 are reported. WEFT_ERROR_ARGUMENT: a NULL label,
   or an end with no beginning. */
WEFT_API weft_status weft_region_begin(weft_space *space, const char *label);
WEFT_API weft_status weft_region_end(weft_space *space);

/* Has the Kokkos Tools library write its report now, and sends it nothing more. Otherwise that
   happens at exit, which is too late for a tool that uses MPI. */
WEFT_API void weft_profiling_finish(void);

#endif
