/* Vector versions of the library's own kernels, for the operands on which a compiler's are slow:
   short vectors, complex numbers, and vectors that lie across each other. Each takes the arguments
   and indices of the loop in blas/kernels/ that it stands for, and gives its bits. All are in AVX2,
   and those for long rows in AVX-512 too. */
#ifndef WEFT_BACKENDS_HOST_VECTORS_VECTORS_H
#define WEFT_BACKENDS_HOST_VECTORS_VECTORS_H

#include "blas/own_kernels.h"

/* NULL if it has no version of that kernel for these arguments. */
typedef weft_host_entry weft_vector_finder(weft_own which, const void *arguments);
weft_vector_finder weft_vectors_avx2_f32, weft_vectors_avx2_f64, weft_vectors_avx2_cf32,
    weft_vectors_avx2_cf64;
weft_vector_finder weft_vectors_avx512_f32, weft_vectors_avx512_f64, weft_vectors_avx512_cf32,
    weft_vectors_avx512_cf64;

#endif
