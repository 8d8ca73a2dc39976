/* Rows whose operands must be converted. Their terms are copied side by side, as much of k at a
   time as GEMM's converted path takes, and that path does the rest. */
#ifndef WEFT_BACKENDS_HOST_SPARSE_GATHERED_H
#define WEFT_BACKENDS_HOST_SPARSE_GATHERED_H

#include "backends/host/gemm/drivers/method.h"
#include "blas/sparse/backend.h"

/* The method is for one tile of C, from the copies. Its workspace includes those. */
void weft_choose_gathered(const weft_host *host, const weft_gemm_shape *term,
                          weft_gemm_method *method);

/* One row, from terms `first` to `end - 1`, of which there may be none. `d` is a term's shape. */
void weft_multiply_gathered(const weft_gemm_method *method, const weft_descriptor *d,
                            const weft_gemm_epilogue *epilogue, const weft_term_lists *lists,
                            int64_t first, int64_t end, char *c);

#endif
