/* The arithmetic that docs/blas.md states, a step at a time, and operands to try it on. Nothing
   here uses the library's arithmetic. A `dtype` of 16 bits computes as f32. */
#ifndef WEFT_UNIT_TEST_SUPPORT_STEPS_H
#define WEFT_UNIT_TEST_SUPPORT_STEPS_H

#include "support/operand.h"

double rounded(weft_dtype dtype, double x);
double fused(weft_dtype dtype, double x, double y, double z);
number conjugate(number x);
number mul_add(weft_dtype dtype, number x, number y, number z);
number scaled(weft_dtype dtype, number x, number alpha);
number plus_scaled(weft_dtype dtype, number z, number x, number alpha);
bool is_zero(number x);

weft_dtype part_of(weft_dtype dtype);

/* A batch's dimensions, and then those of a vector or a matrix. */
typedef struct {
  int rank;
  int64_t extents[WEFT_MAX_RANK];
} shape;

/* Up to three dimensions, of about `most` elements at most. */
shape random_batch(int64_t most);
shape with(shape batch, int64_t extent);

/* Full of fractions, dense or in a random layout. An input may lack some of the batch. */
weft_view random_output(int slot, weft_dtype dtype, shape s);
weft_view random_input(int slot, weft_dtype dtype, shape s, int inner_rank);
weft_view dense_vector(int slot, weft_dtype dtype, int64_t length);

/* The values of a view, broadcast. The caller frees them. */
number *values_over(weft_view v, shape s);

/* A scalar in one of its forms, and its value for each member of the batch. */
typedef struct {
  weft_scalar scalar;
  weft_view view;
  number *values;
} factor;
void random_factor(int slot, weft_dtype dtype, shape batch, factor *f);

/* The view holds these, as its type rounds them, and its gaps are untouched. Frees them. */
void assert_holds(const char *what, weft_space *space, int slot, weft_view v, number *expected);

/* For small cases. The values may be NULL. */
weft_view vector_of(int slot, weft_dtype dtype, int64_t length, const number *values);
number only_value(weft_view v);

#endif
