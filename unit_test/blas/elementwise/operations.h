/* The floating-point operations, each with its public function of numbers and its bound. */
#ifndef WEFT_UNIT_TEST_ELEMENTWISE_OPERATIONS_H
#define WEFT_UNIT_TEST_ELEMENTWISE_OPERATIONS_H

#include "support/operand.h"

typedef struct {
  const char *name;
  int op;
  double real_ulps, complex_ulps; /* negative if it does not take that kind of type */
} operation;

extern const operation operations[];
extern const int operation_count;

bool takes(const operation *o, weft_dtype dtype);
weft_dtype result_type(int op, weft_dtype dtype);

/* weft_unary or weft_binary. */
weft_status apply(weft_space *space, int op, weft_view x, weft_view y, weft_view out);

/* By the functions of <weft/kernel.h>. The 16-bit types get an f32's result. */
number apply_to_numbers(int op, weft_dtype dtype, number x, number y);

/* From all over the type's range, and often near where some function is hard. It is finite. */
number awkward_number(weft_dtype dtype);

/* Zeros, infinities, NaN and a few others, of both signs. */
enum { SPECIAL_COUNT = 13 };
double special_value(int i);

/* NaNs are alike, and zeros' signs are not. */
bool is_same_part(double x, double y);

#endif
