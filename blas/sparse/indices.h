/* A sparsity's indices as kernels read them. A GPU's compiler reads this file too. */
#ifndef WEFT_BLAS_SPARSE_INDICES_H
#define WEFT_BLAS_SPARSE_INDICES_H

#include <stdint.h>

/* Row i has terms starts[i] to starts[i + 1] - 1, and starts[0] is 0. Term e multiplies matrix a[e]
   of A by matrix b[e] of B. A list that is NULL means matrix e. */
typedef struct {
  const int32_t *starts, *a, *b;
} weft_indices;

/* So that a kernel can prefetch, this many more numbers may be read past the end of each list. */
enum { WEFT_INDEX_SLACK = 128 };

#endif
