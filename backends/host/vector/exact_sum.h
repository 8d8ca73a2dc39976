/* Exact sums on a CPU. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_EXACT_SUM_H
#define WEFT_BACKENDS_HOST_VECTOR_EXACT_SUM_H

#include "blas/vector/backend.h"

weft_status weft_host_sum_exactly(const char *operation, weft_space *space, weft_exact_job *job);

#endif
