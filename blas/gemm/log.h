/* What the log's lines for dense and sparse products share. */
#ifndef WEFT_BLAS_GEMM_LOG_H
#define WEFT_BLAS_GEMM_LOG_H

#include <weft/gemm.h>

typedef struct {
  char text[320];
} weft_run_text;

/* The fields from `space` to `ns`. */
weft_run_text weft_gemm_run_text(const weft_space *space, const weft_gemm_info *info,
                                 int64_t nanoseconds);

#endif
