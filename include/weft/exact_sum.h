/** @file
    A sum with no rounding error.

    The value cannot depend on the order of the terms, or on how they were divided among threads,
    devices or MPI ranks. The sum is a fixed-point number as wide as the whole range of a double.
    Only one thread may use a sum at a time.

    Sums are merged by adding their words as integers, so MPI needs no custom operation:

        MPI_Allreduce(MPI_IN_PLACE, sum.words, WEFT_EXACT_SUM_WORDS, MPI_INT64_T, MPI_SUM, comm);

    Up to 2^30 sums may be merged that way. Before merging more, pass the result through
    weft_exact_sum_merge_into(), which propagates the carries between the words. */
#ifndef WEFT_EXACT_SUM_H
#define WEFT_EXACT_SUM_H

#include <stdint.h>
#include <weft/api.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

/** The number of words in a sum. @showinitializer */
#define WEFT_EXACT_SUM_WORDS 72

/** An exact sum. A struct whose bytes are all zero is the empty sum. */
typedef struct weft_exact_sum {
  /** Word w counts units of 2^(32 w - 1074), except that the last three words count the terms that
      were +infinity, -infinity and NaN. */
  int64_t words[WEFT_EXACT_SUM_WORDS];
} weft_exact_sum;

/** Adds every element of x to the sum, and waits for the result. x is f16, bf16, f32 or f64. For
    complex numbers, keep one sum for weft_real_part() and another for weft_imag_part(). A view of
    more than 2^38 elements is refused. On failure the sum is unchanged. */
WEFT_API weft_status weft_exact_sum_add(weft_space *space, weft_view x, weft_exact_sum *sum);

/** Adds `*other` to `*sum`. */
WEFT_API weft_status weft_exact_sum_merge_into(const weft_exact_sum *other, weft_exact_sum *sum);

/** The sum as a double. It is rounded once, to nearest with ties to even, whatever the
    floating-point modes. A zero sum is +0. The result is NaN if any term was NaN, if the terms
    included both infinities, or if `sum` is NULL. */
WEFT_API double weft_exact_sum_value(const weft_exact_sum *sum);

#endif
