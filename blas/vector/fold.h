/* Running a reduction over a batch of vectors, one level of the fixed tree at a time. */
#ifndef WEFT_BLAS_VECTOR_FOLD_H
#define WEFT_BLAS_VECTOR_FOLD_H

#include "blas/operands/operands.h"
#include "blas/vector/backend.h"

/* The views are valid and their types suit `op`, but the output may be in any memory that the space
   copies to. The vectors are the inputs' last dimension, of which `length` elements count. */
weft_status weft_run_fold(const char *operation, weft_space *space, int op, int64_t length,
                          const weft_argument *arguments);

#endif
