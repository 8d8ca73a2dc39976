/* Scalar arguments, such as GEMM's alpha and beta: a number, or the place to read one. */
#ifndef WEFT_SCALAR_H
#define WEFT_SCALAR_H

#include <stdint.h>
#include <weft/api.h>
#include <weft/view.h>

/* Make one with the functions below. All zero bytes are the number 0. */
typedef struct weft_scalar {
  double re, im; /* if `dtype` is 0 */
  uint8_t dtype, memory, conjugated;
  uint8_t invalid; /* nonzero: made from a bad view */
  uint32_t reserved;
  const void *data; /* where the value is read, if `dtype` is not 0 */
} weft_scalar;

/* An operation on real types refuses a scalar whose imaginary part is not zero, or that is read
   from a complex view. These two are inline for speed, and exported as well. */
WEFT_API inline weft_scalar weft_complex(double re, double im) {
  weft_scalar scalar = {re, im, 0, 0, 0, 0, 0, NULL};
  return scalar;
}
WEFT_API inline weft_scalar weft_real(double re) { return weft_complex(re, 0.0); }

/* The one element of v, of type f32, f64, cf32, cf64 or i32. It is read in queue order by the call
   that takes the scalar, not now, so a solver need not synchronise to use an earlier result. */
WEFT_API weft_scalar weft_scalar_at(weft_view v);

/* A value for each vector or matrix of a batch, in the calls of <weft/level1.h> and
   <weft/level2.h>. The view is broadcast to the batch's dimensions. It has the operands' type or
   its real part, or f32 where they have 16 bits. *v must last until the call that takes the scalar
   returns. */
WEFT_API weft_scalar weft_scalar_each(const weft_view *v);

#endif
