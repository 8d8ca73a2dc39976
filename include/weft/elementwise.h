/* Elementwise operations: out[i] = op(x[i], ...). docs/elementwise.md has the table of types and
   the error bounds, and <weft/kernel.h> has them as functions of numbers.

   What holds for every call here:
   - The views have any strides, and the inputs are broadcast to `out` as NumPy does.
   - The inputs have one type. So does `out`, but for the four operations whose result is real, and
     WEFT_POLAR. f16 and bf16 are computed as f32, and rounded.
   - An element's bits depend on nothing but its inputs, NaN payloads aside.
   - `out` may be exactly one of the inputs.
   - WEFT_ERROR_ARGUMENT: shapes or types that do not match, or any other overlap with `out`.
     WEFT_ERROR_UNSUPPORTED: an operation that the type does not have. `out` is then unchanged.
   - Calls may be made from many threads at once. On CUDA they are queued. */
#ifndef WEFT_ELEMENTWISE_H
#define WEFT_ELEMENTWISE_H

#include <weft/api.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

/* For real and complex types. No two kinds of operation share a value. */
typedef enum weft_unary_op {
  WEFT_RECIPROCAL = 1,
  WEFT_NEG = 2,
  WEFT_CONJ = 3,
  WEFT_SQUARE = 4,
  WEFT_ABS = 5, /* this and the next three give a real result */
  WEFT_ARG = 6,
  WEFT_REAL = 7,
  WEFT_IMAG = 8,
  WEFT_SQRT = 9,
  WEFT_RSQRT = 10,
  WEFT_EXP = 11,
  WEFT_LOG = 12,
  WEFT_SIN = 13,
  WEFT_COS = 14,
  WEFT_TAN = 15,
  WEFT_SINH = 16,
  WEFT_COSH = 17,
  WEFT_TANH = 18,
  WEFT_ASIN = 19,
  WEFT_ACOS = 20,
  WEFT_ATAN = 21,
  WEFT_ASINH = 22,
  WEFT_ACOSH = 23,
  WEFT_ATANH = 24
} weft_unary_op;

typedef enum weft_binary_op {
  /* For real and complex types. */
  WEFT_ADD = 101,
  WEFT_SUB = 102,
  WEFT_MUL = 103,
  WEFT_MUL_CONJ = 104, /* x times the conjugate of y */
  WEFT_DIV = 105,
  WEFT_POW = 106,
  WEFT_POLAR = 107, /* x e^(i y), from f32 to cf32 or from f64 to cf64 */
  WEFT_ATAN2 = 108, /* C's atan2(x, y), for real types */
  /* For real and integer types. A NaN in gives a NaN out, and -0 is less than +0. */
  WEFT_MINIMUM = 109,
  WEFT_MAXIMUM = 110,
  /* For 8- and 16-bit integers. */
  WEFT_ADD_SATURATING = 111,
  WEFT_SUB_SATURATING = 112
} weft_binary_op;

typedef enum weft_ternary_op {
  WEFT_CLAMP = 201 /* the minimum of z and the maximum of x and y */
} weft_ternary_op;

WEFT_API weft_status weft_unary(weft_space *space, weft_unary_op op, weft_view x, weft_view out);
WEFT_API weft_status weft_binary(weft_space *space, weft_binary_op op, weft_view x, weft_view y,
                                 weft_view out);
WEFT_API weft_status weft_ternary(weft_space *space, weft_ternary_op op, weft_view x, weft_view y,
                                  weft_view z, weft_view out);

#endif
