/* The spaces that this build has. */
#include "core/profiling/watch.h"

extern const weft_backend weft_serial_backend;
extern const weft_backend weft_openmp_backend;
extern const weft_backend weft_cuda_backend;

const weft_backend *const weft_backends[] = {
    &weft_serial_backend,
#if WEFT_HAS_OPENMP
    &weft_openmp_backend,
#endif
#if WEFT_HAS_CUDA
    &weft_cuda_backend,
#endif
    NULL,
};

#ifdef WEFT_HAS_NVTX
extern const weft_range_marker weft_nvtx_marker;
const weft_range_marker *const weft_nvtx = &weft_nvtx_marker;
#else
const weft_range_marker *const weft_nvtx = NULL;
#endif
