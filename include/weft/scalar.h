/** @file
    Scalar arguments, such as GEMM's alpha and beta.

    A scalar holds a number, or says where to read the number. An operation on real types refuses a
    scalar whose imaginary part is not zero, or that is read from a complex view. */
#ifndef WEFT_SCALAR_H
#define WEFT_SCALAR_H

#include <stdint.h>
#include <weft/api.h>
#include <weft/view.h>

/** A scalar argument. Make it with the functions of <weft/scalar.h>. A scalar whose bytes are all
    zero is the number 0. */
typedef struct weft_scalar {
  /** @{ The number, if `dtype` is 0. */
  double re, im;
  /** @} */
  /** @{ As in the view that the value is read from. */
  uint8_t dtype, memory, conjugated;
  /** @} */
  uint8_t invalid;   /**< nonzero: made from a bad view */
  uint32_t reserved; /**< for the library */
  const void *data;  /**< where the value is read, if `dtype` is not 0 */
} weft_scalar;

/** The number re + i im. Inline for speed, and exported as well. */
WEFT_API inline weft_scalar weft_complex(double re, double im) {
  weft_scalar scalar = {re, im, 0, 0, 0, 0, 0, NULL};
  return scalar;
}

/** A real number. Inline for speed, and exported as well. */
WEFT_API inline weft_scalar weft_real(double re) { return weft_complex(re, 0.0); }

/** A scalar that is read from v. The view has exactly one element, of type f32, f64, cf32, cf64 or
    i32. The element is not read now: the call that takes the scalar reads it, in queue order. So a
    solver need not synchronise to use an earlier result. */
WEFT_API weft_scalar weft_scalar_at(weft_view v);

/** A separate value for each vector or matrix of a batch, for the calls of <weft/level1.h> and
    <weft/level2.h>. The view is broadcast to the batch's dimensions. Its type is the operands'
    type, or the type of their real part, or f32 if the operands have 16 bits. The struct `*v` must
    stay valid until the call that takes the scalar returns. */
WEFT_API weft_scalar weft_scalar_each(const weft_view *v);

#endif
