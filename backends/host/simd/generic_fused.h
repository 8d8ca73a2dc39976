/* The operations of generic.h with a fused vec_fma, so that reproducible=1 gets the same bits as
   the other instruction sets. Where the CPU has no FMA the C library emulates it, slowly. */
#ifndef WEFT_BACKENDS_HOST_SIMD_GENERIC_FUSED_H
#define WEFT_BACKENDS_HOST_SIMD_GENERIC_FUSED_H

#include <math.h>

#define VEC_HAS_OWN_FMA
#include "backends/host/simd/generic.h"

static WEFT_NOINLINE __attribute__((unused)) vec vec_fma(vec x, vec y, vec z) {
#if REAL_BYTES == 4
  for (int l = 0; l < 4; l++) z[l] = fmaf(x[l], y[l], z[l]);
#else
  for (int l = 0; l < 2; l++) z[l] = fma(x[l], y[l], z[l]);
#endif
  return z;
}

#endif
