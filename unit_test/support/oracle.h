/* What a product must be, by the definition, on integers small enough to be exact. */
#ifndef WEFT_UNIT_TEST_SUPPORT_ORACLE_H
#define WEFT_UNIT_TEST_SUPPORT_ORACLE_H

#include "support/operand.h"

/* The values of alpha A B + beta C, last index fastest, in memory that the caller frees. A and B
   are broadcast. A zero scalar drops its term. */
number *expected_product(number alpha, weft_view a, weft_view b, number beta, weft_view c);

/* Fails with `what` and the first difference. Frees `expected`. */
void assert_values(weft_view v, number *expected, const char *what);

/* weft_gemm gives the exact answer, and leaves alone the gaps of C, which is in SLOT_C. With beta
   of 0, C starts as NaN. The scalars' imaginary parts are dropped for a real type. */
void check_gemm(weft_space *space, number alpha, weft_view a, weft_view b, number beta,
                weft_view c);

/* check_gemm on new operands of `count` matrices. */
typedef struct {
  int64_t count, m, n, k;
} batch_size;
void check_batch(weft_space *space, weft_dtype dtype, batch_size size, const layout how[3],
                 number alpha, number beta);
void check_mixed_batch(weft_space *space, type_set types, batch_size size, const layout how[3],
                       number alpha, number beta);

#endif
