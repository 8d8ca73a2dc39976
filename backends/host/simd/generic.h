/* Vector operations for any CPU, in the compiler's own 16-byte vectors. This file and lanewise.h
   are the reference for what each header here provides. The includer has defined `real`
   (float or double) and REAL_BYTES. A `vec` takes the operators +, - and *. Addresses are bytes,
   with no alignment. */
#ifndef WEFT_BACKENDS_HOST_SIMD_GENERIC_H
#define WEFT_BACKENDS_HOST_SIMD_GENERIC_H

#define VEC_IS_PORTABLE /* only here */
#define VEC_BYTES 16
#define VEC_REGISTERS 16
#define VEC_FMA_BROADCASTS 0  /* 1 if an FMA can fetch one number for all lanes; needs masks.h */
#define VEC_SMALL_KERNELS 0   /* 1 to build gemm/kernels/small.inc */
#define VEC_PERMUTE_SOURCES 0 /* how many registers vec_permute can draw on; 0 if there is none */

typedef real vec __attribute__((vector_size(VEC_BYTES)));

#include "backends/host/simd/lanewise.h"

/* x * y + z. The other headers fuse it. This CPU may have no FMA, so here the product is
   rounded. */
#ifndef VEC_HAS_OWN_FMA
WEFT_INLINE vec vec_fma(vec x, vec y, vec z) { return x * y + z; }
#endif

#endif
