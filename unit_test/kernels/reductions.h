#include <weft/kernel.h>

typedef struct {
  const void *x;
  int64_t first;
} elements;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define ELEMENT(type) ((const type *)a->x)[i - a->first]
#define REDUCTION(name, reducer, ...)                   \
  WEFT_REDUCE(name, elements, a, i, reducer, partial) { \
    weft_accumulate(reducer, partial, __VA_ARGS__);     \
  }
#define ORDERED_REDUCTIONS(type)                                      \
  REDUCTION(sum_of_##type, WEFT_SUM_OF(type), ELEMENT(type))          \
  REDUCTION(product_of_##type, WEFT_PRODUCT_OF(type), ELEMENT(type))  \
  REDUCTION(min_of_##type, WEFT_MIN_OF(type), ELEMENT(type))          \
  REDUCTION(max_of_##type, WEFT_MAX_OF(type), ELEMENT(type))          \
  REDUCTION(minmax_of_##type, WEFT_MINMAX_OF(type), ELEMENT(type))    \
  REDUCTION(minloc_of_##type, WEFT_MINLOC_OF(type), ELEMENT(type), i) \
  REDUCTION(maxloc_of_##type, WEFT_MAXLOC_OF(type), ELEMENT(type), i)
/* NOLINTEND(bugprone-macro-parentheses) */

ORDERED_REDUCTIONS(double)
ORDERED_REDUCTIONS(int16_t)
REDUCTION(all_of, WEFT_ALL_OF(int), ELEMENT(int))
REDUCTION(any_of, WEFT_ANY_OF(int), ELEMENT(int))
REDUCTION(and_of, WEFT_BIT_AND_OF(uint64_t), ELEMENT(uint64_t))
REDUCTION(or_of, WEFT_BIT_OR_OF(uint8_t), ELEMENT(uint8_t))
REDUCTION(min_of_float, WEFT_MIN_OF(float), ELEMENT(float))
REDUCTION(complex_sum, weft_cf64, ELEMENT(weft_cf64))
REDUCTION(complex_product, WEFT_PRODUCT_OF(weft_cf32), ELEMENT(weft_cf32))

/* It needs no memory, so it can be long. */
WEFT_FN double made_up(int64_t i) { return (double)(i * 7919 % 1009 - 504) / (double)(i % 13 + 3); }
WEFT_REDUCE(sum_made_up, elements, a, i, double, sum) { *sum += made_up(i); }

typedef struct {
  int32_t counts[5];
  double sum;
} histogram;

WEFT_FN histogram empty_histogram(void) {
  const histogram empty = {{0, 0, 0, 0, 0}, 0};
  return empty;
}

WEFT_FN histogram merge_histograms(histogram x, histogram y) {
  for (int bin = 0; bin < 5; bin++) x.counts[bin] += y.counts[bin];
  x.sum += y.sum;
  return x;
}

WEFT_REDUCER(binning, histogram, empty_histogram, merge_histograms)

WEFT_REDUCE(bin_elements, elements, a, i, binning, h) {
  h->counts[i % 5]++;
  h->sum += ELEMENT(double);
}
