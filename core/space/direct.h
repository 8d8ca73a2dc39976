/* What a space tells the calls that skip the launch. libweft_cblas includes this file too. */
#ifndef WEFT_CORE_SPACE_DIRECT_H
#define WEFT_CORE_SPACE_DIRECT_H

#include <weft/space.h>

#include "core/support.h"

typedef struct {
  int64_t most_bytes; /* less than repays a second thread; 0 if every call must be launched */
  /* For short and long rows, by dtype: see blas/direct/kernels.h. */
  const struct weft_direct_kernels *kernels[2][WEFT_CF64 + 1];
  bool has_plain_policy; /* GEMM gives the BLAS types to FMAs as they are stored */
} weft_direct;

/* For libweft_cblas, and not for programs. Unless the space was given a number of threads, it will
   now ask `most_threads` before it wakes any. Returns NULL if `layout` is not this libweft's. Raise
   WEFT_DIRECT_LAYOUT with any change to weft_direct or to the kernels' types. */
enum { WEFT_DIRECT_LAYOUT = 1 };
WEFT_API const weft_direct *weft_space_serve_cblas(weft_space *space, int layout,
                                                   int (*most_threads)(double cycles));

#endif
