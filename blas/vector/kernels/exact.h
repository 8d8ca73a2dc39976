/* The kernel weft_sum_exactly. */
#ifndef WEFT_BLAS_VECTOR_KERNELS_EXACT_H
#define WEFT_BLAS_VECTOR_KERNELS_EXACT_H

#include "blas/operands/access.h"
#include "blas/vector/backend.h"
#include "blas/vector/exact_words.h"

WEFT_FOR(weft_sum_exactly, weft_exact_job, job, index) {
  const weft_slot *x = &job->loops.slots[WEFT_X];
  int64_t words[WEFT_EXACT_SUM_WORDS] = {0};
  const int64_t end = weft_min((index + 1) * job->piece, job->count);
  for (int64_t e = index * job->piece; e < end;) {
    const char *at;
    for (const int64_t stop = weft_find_run(job, e, end, &at); e < stop; e++, at += x->steps[0])
      weft_add_exactly(words, weft_load_f64(x, at));
  }
  weft_hand_in(words, job->total);
}

#endif
