/* Versions in AVX2 of the library's own kernels, for the operands on which a compiler's are slow:
   short vectors, complex numbers, and vectors that lie across each other. Each takes the arguments
   and indices of the loop in blas/kernels/ that it stands for, and gives its bits. */
#ifndef WEFT_BACKENDS_HOST_VECTORS_VECTORS_H
#define WEFT_BACKENDS_HOST_VECTORS_VECTORS_H

#include "blas/own_kernels.h"

/* Each is NULL if it has no version of that kernel for these arguments. */
weft_host_entry weft_vectors_f32(weft_own which, const void *arguments);
weft_host_entry weft_vectors_f64(weft_own which, const void *arguments);
weft_host_entry weft_vectors_cf32(weft_own which, const void *arguments);
weft_host_entry weft_vectors_cf64(weft_own which, const void *arguments);

#endif
