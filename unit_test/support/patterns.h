/* Block-sparse patterns, and what their products must be. */
#ifndef WEFT_UNIT_TEST_SUPPORT_PATTERNS_H
#define WEFT_UNIT_TEST_SUPPORT_PATTERNS_H

#include "support/oracle.h"

enum { MOST_PATTERN_ROWS = 400, MOST_PATTERN_ENTRIES = 4000 };

typedef struct {
  int64_t rows, a_count, b_count;
  int32_t starts[MOST_PATTERN_ROWS + 1], a[MOST_PATTERN_ENTRIES], b[MOST_PATTERN_ENTRIES];
  bool has_a_index; /* if not, a is 0, 1, 2, ... */
} pattern;

/* Rows of `shortest` to `longest` entries, whose indices are in no order and may repeat. The
   pattern stands until the next call. */
pattern *random_pattern(int64_t rows, int64_t shortest, int64_t longest, bool has_a_index);

weft_view i32_list(const int32_t *indices, int64_t count);
#define I32_LIST(...)                      \
  i32_list((const int32_t[]){__VA_ARGS__}, \
           (int64_t)(sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t)))

weft_sparsity *sparsity_of(weft_space *space, const pattern *p);

/* C's values after weft_gemm_indexed, in memory that the caller frees. The first is by the
   definition, and needs integers small enough to be exact. The second is by weft_gemm on `space`,
   a host space, with each row's matrices copied side by side. */
number *exact_indexed_product(const pattern *p, number alpha, weft_view a, weft_view b, number beta,
                              weft_view c);
number *product_side_by_side(weft_space *space, const pattern *p, number alpha, weft_view a,
                             weft_view b, number beta, weft_view c);

/* As assert_values(), but the signs of zeros count, and a NaN must be a NaN. */
void assert_bits(weft_view v, number *expected, const char *what);

#endif
