/* The elementwise operations on integers of one size, held as the unsigned type T. For a signed
   type, `top` is the sign bit: flipping it maps the values to unsigned values in the same order. */
WEFT_FN void SIZED(weft_compute)(WEFT_STRIP_PARAMETERS(T)) {
  const T top = op & WEFT_OF_SIGNED ? (T)((T)1 << (8 * sizeof(T) - 1)) : 0;
  op &= ~WEFT_OF_SIGNED;
  if (op == WEFT_FILL) WEFT_EACH(out[i] = p[0])
  if (op == WEFT_COPY) WEFT_EACH(out[i] = x[i])
  if (op == WEFT_SWAP) WEFT_EACH(const T u = x[i], v = y[i]; out[i] = v; second_out[i] = u)
  if (op == WEFT_MINIMUM) WEFT_EACH(out[i] = (T)(weft_min((T)(x[i] ^ top), (T)(y[i] ^ top)) ^ top))
  if (op == WEFT_MAXIMUM) WEFT_EACH(out[i] = (T)(weft_max((T)(x[i] ^ top), (T)(y[i] ^ top)) ^ top))
  if (op == WEFT_CLAMP) {
    WEFT_EACH(out[i] = (T)(weft_clamp((T)(x[i] ^ top), (T)(y[i] ^ top), (T)(p[i] ^ top)) ^ top))
  }
#ifdef SATURATES
  const int most = (T)-1, sign = op == WEFT_SUB_SATURATING ? -1 : 1;
  if (op == WEFT_ADD_SATURATING || op == WEFT_SUB_SATURATING) {
    WEFT_EACH(out[i] = (T)(weft_clamp((x[i] ^ top) + sign * ((y[i] ^ top) - top), 0, most) ^ top))
  }
#endif
}

#define KERNEL SIZED(weft_integers)
#define FAMILY WEFT_ARITHMETIC
#define COMPUTE SIZED(weft_compute)
#include "blas/elementwise/kernels/strip_kernel.inc"

#undef T
#undef SIZED
#undef SATURATES
