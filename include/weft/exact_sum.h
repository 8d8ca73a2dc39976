/* A sum with no rounding error, whose value cannot depend on the order of its terms or on how they
   were divided among threads, devices or MPI ranks. It is a fixed-point number as wide as the whole
   range of a double. One thread may use a sum at a time.

   Sums are merged by adding their words as integers, so MPI needs no operation of your own:
     MPI_Allreduce(MPI_IN_PLACE, sum.words, WEFT_EXACT_SUM_WORDS, MPI_INT64_T, MPI_SUM, comm);
   Up to 2^30 may be merged that way between calls on this page. */
#ifndef WEFT_EXACT_SUM_H
#define WEFT_EXACT_SUM_H

#include <stdint.h>
#include <weft/api.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

#define WEFT_EXACT_SUM_WORDS 72

/* All zero bytes are the empty sum. Word w counts units of 2^(32 w - 1074), but the last three
   count the terms that were +infinity, -infinity and NaN. */
typedef struct weft_exact_sum {
  int64_t words[WEFT_EXACT_SUM_WORDS];
} weft_exact_sum;

/* Adds every element of x, which is f16, bf16, f32 or f64, and waits. For complex numbers, keep a
   sum of weft_real_part and one of weft_imag_part. A view of more than 2^38 elements is refused. On
   failure the sum is unchanged. */
WEFT_API weft_status weft_exact_sum_add(weft_space *space, weft_view x, weft_exact_sum *sum);

/* *sum += *other */
WEFT_API weft_status weft_exact_sum_merge_into(const weft_exact_sum *other, weft_exact_sum *sum);

/* Rounded once, to nearest with ties to even, whatever the floating-point modes. A zero is +0. It
   is NaN if a term was, or if there were both infinities, or for NULL. */
WEFT_API double weft_exact_sum_value(const weft_exact_sum *sum);

#endif
