/* Ranges for NVIDIA's profilers. NVTX is all in its header, and loads the profiler's library
   itself. */
#include <nvtx3/nvToolsExt.h>

#include "core/profiling/watch.h"

static void push(const char *label) { nvtxRangePushA(label); }
static void pop(void) { nvtxRangePop(); }

const weft_range_marker weft_nvtx_marker = {push, pop};
