/** @file
    Elementwise operations, such as out[i] = x[i] + y[i].

    docs/elementwise.md has the table of types and the error bounds. <weft/kernel.h> has the same
    operations as functions of single numbers.

    What holds for every call here:
    - The views may have any strides, and the inputs are broadcast to `out`, as in NumPy.
    - All the inputs have the same type. `out` has that type too, except that WEFT_ABS, WEFT_ARG,
      WEFT_REAL and WEFT_IMAG give a real result, and WEFT_POLAR gives a complex result.
    - f16 and bf16 are computed as f32, and then rounded.
    - The bits of an element depend only on its inputs, NaN payloads aside.
    - `out` may be exactly one of the inputs.
    - Many threads may make calls at once. On CUDA the calls are queued.

    After either of these errors, `out` is unchanged:
    - WEFT_ERROR_ARGUMENT: shapes or types that do not match, or an `out` that overlaps itself, or
      overlaps an input without being exactly that input.
    - WEFT_ERROR_UNSUPPORTED: an operation that the type does not have. */
#ifndef WEFT_ELEMENTWISE_H
#define WEFT_ELEMENTWISE_H

#include <weft/api.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

/** Operations on one real or complex number. Unary, binary and ternary operations all have
    different values. */
typedef enum weft_unary_op {
  WEFT_RECIPROCAL = 1,
  WEFT_NEG = 2,
  WEFT_CONJ = 3,
  WEFT_SQUARE = 4,
  WEFT_ABS = 5,  /**< the modulus, which is real */
  WEFT_ARG = 6,  /**< the angle, which is real */
  WEFT_REAL = 7, /**< the real part */
  WEFT_IMAG = 8, /**< the imaginary part, as a real number */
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

/** Operations on two numbers. They take real and complex types, unless their comment says
    otherwise. */
typedef enum weft_binary_op {
  WEFT_ADD = 101,
  WEFT_SUB = 102,
  WEFT_MUL = 103,
  WEFT_MUL_CONJ = 104, /**< x times the conjugate of y */
  WEFT_DIV = 105,
  WEFT_POW = 106,
  WEFT_POLAR = 107, /**< x e^(i y), from f32 to cf32 or from f64 to cf64 */
  WEFT_ATAN2 = 108, /**< C's atan2(x, y), for real types */
  /** @{ For real and integer types. If either input is NaN the result is NaN, and -0 is less than
      +0. */
  WEFT_MINIMUM = 109,
  WEFT_MAXIMUM = 110,
  /** @} */
  /** @{ For 8- and 16-bit integers. */
  WEFT_ADD_SATURATING = 111,
  WEFT_SUB_SATURATING = 112
  /** @} */
} weft_binary_op;

/** Operations on three numbers. */
typedef enum weft_ternary_op {
  WEFT_CLAMP = 201 /**< minimum(maximum(x, y), z): x limited to the range from y to z */
} weft_ternary_op;

/** out[i] = op(x[i]) */
WEFT_API weft_status weft_unary(weft_space *space, weft_unary_op op, weft_view x, weft_view out);

/** out[i] = op(x[i], y[i]) */
WEFT_API weft_status weft_binary(weft_space *space, weft_binary_op op, weft_view x, weft_view y,
                                 weft_view out);

/** out[i] = op(x[i], y[i], z[i]) */
WEFT_API weft_status weft_ternary(weft_space *space, weft_ternary_op op, weft_view x, weft_view y,
                                  weft_view z, weft_view out);

#endif
