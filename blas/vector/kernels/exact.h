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
    int64_t rest = e;
    const int64_t k = weft_take_digit(&rest, job->loops.extents[0]),
                  j = weft_take_digit(&rest, job->loops.extents[1]);
    char *at[WEFT_SLOTS];
    weft_locate(&job->loops, rest, j, k, at);
    for (const int64_t stop = weft_min(e + job->loops.extents[0] - k, end); e < stop;
         e++, at[WEFT_X] += x->steps[0]) {
      weft_add_exactly(words, weft_load_f64(x, at[WEFT_X]));
    }
  }
  weft_carry(words, INT32_MIN);
  for (int w = 0; w < WEFT_EXACT_SUM_WORDS; w++) {
    if (words[w]) weft_atomic_add(&job->total[w], words[w]);
  }
}

#endif
