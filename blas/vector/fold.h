/* Running a reduction over a batch of vectors, one level of the fixed tree at a time. */
#ifndef WEFT_BLAS_VECTOR_FOLD_H
#define WEFT_BLAS_VECTOR_FOLD_H

#include "blas/operands/operands.h"
#include "blas/vector/backend.h"

/* Reduces each vector with `op`. The caller has checked that the views are valid and that their
   types suit `op`. The output may be in any memory that the space can copy to. The vectors are the
   inputs' last dimension, and only their first `length` elements are used. */
weft_status weft_run_fold(const char *operation, weft_space *space, int op, int64_t length,
                          const weft_argument *arguments);

#endif
