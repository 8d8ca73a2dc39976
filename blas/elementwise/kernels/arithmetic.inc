/* The elementwise operations that are about as quick as memory, for one floating-point type. */

#if T_PARTS == 1
WEFT_FN void TYPED(weft_compute)(WEFT_STRIP_PARAMETERS(T)) {
  if (op == WEFT_RECIPROCAL) WEFT_EACH(out[i] = 1 / x[i])
  if (op == WEFT_NEG) WEFT_EACH(out[i] = -x[i])
  if (op == WEFT_CONJ || op == WEFT_REAL) WEFT_EACH(out[i] = x[i])
  if (op == WEFT_SQUARE) WEFT_EACH(out[i] = x[i] * x[i])
  if (op == WEFT_ABS) WEFT_EACH(out[i] = OF_PART(fabs)(x[i]))
  if (op == WEFT_IMAG) WEFT_EACH(out[i] = 0)
  if (op == WEFT_ADD) WEFT_EACH(out[i] = x[i] + y[i])
  if (op == WEFT_SUB) WEFT_EACH(out[i] = x[i] - y[i])
  if (op == WEFT_MUL || op == WEFT_MUL_CONJ) WEFT_EACH(out[i] = x[i] * y[i])
  if (op == WEFT_DIV) WEFT_EACH(out[i] = x[i] / y[i])
  if (op == WEFT_MINIMUM) WEFT_EACH(out[i] = weft_min(x[i], y[i]))
  if (op == WEFT_MAXIMUM) WEFT_EACH(out[i] = weft_max(x[i], y[i]))
  if (op == WEFT_CLAMP) WEFT_EACH(out[i] = weft_clamp(x[i], y[i], p[i]))
}
#else
WEFT_FN void TYPED(weft_compute)(WEFT_STRIP_PARAMETERS(T)) {
  if (op == WEFT_NEG) WEFT_EACH(out[i] = OF_T(neg)(x[i]))
  if (op == WEFT_CONJ) WEFT_EACH(out[i] = OF_T(conj)(x[i]))
  if (op == WEFT_REAL) WEFT_EACH(STORE_REAL(i, x[i].re))
  if (op == WEFT_IMAG) WEFT_EACH(STORE_REAL(i, x[i].im))
  if (op == WEFT_ADD) WEFT_EACH(out[i] = OF_T(add)(x[i], y[i]))
  if (op == WEFT_SUB) WEFT_EACH(out[i] = OF_T(sub)(x[i], y[i]))
  if (op == WEFT_RECIPROCAL) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, creciprocal, WIDENED(x[i]));
  if (op == WEFT_SQUARE) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, csquare, WIDENED(x[i]));
  if (op == WEFT_ABS) WEFT_QUICK_THEN_CAREFUL(double, STORE_REAL, cabs, WIDENED(x[i]));
  if (op == WEFT_MUL) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, cmul, WIDENED(x[i]), WIDENED(y[i]));
  if (op == WEFT_MUL_CONJ)
    WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, cmul_conj, WIDENED(x[i]), WIDENED(y[i]));
  if (op == WEFT_DIV) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, cdiv, WIDENED(x[i]), WIDENED(y[i]));
}
#endif

#define KERNEL TYPED(weft_arithmetic)
#define FAMILY WEFT_ARITHMETIC
#define COMPUTE TYPED(weft_compute)
#include "blas/elementwise/kernels/strip_kernel.inc"
