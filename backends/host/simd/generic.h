/* Vector operations for any CPU, in the compiler's own 16-byte vectors. This file and lanewise.h
   are the reference for what each header here provides. The includer has defined `real`
   (float or double) and REAL_BYTES. A `vec` takes the operators +, - and *. Addresses are bytes,
   with no alignment. */
#ifndef WEFT_BACKENDS_HOST_SIMD_GENERIC_H
#define WEFT_BACKENDS_HOST_SIMD_GENERIC_H

#define VEC_BYTES 16
#define VEC_REGISTERS 15 /* that a tile may fill; here one more holds each product */

typedef real vec __attribute__((vector_size(VEC_BYTES)));

#include "backends/host/simd/lanewise.h"

/* x * y + z. The other headers fuse it. This CPU may have no FMA, so here the product is
   rounded. */
#ifndef VEC_HAS_OWN_FMA
WEFT_INLINE vec vec_fma(vec x, vec y, vec z) { return x * y + z; }
#endif

#endif
