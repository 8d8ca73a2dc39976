/* The elementwise functions, for one floating-point type. The long functions have no quick form and
   are computed in double anyway, so only the f64 and cf64 kernels have them. A complex
   trigonometric function shares its code with its hyperbolic twin. */

#if T_PARTS == 1
WEFT_FN void TYPED(weft_evaluate)(WEFT_STRIP_PARAMETERS(T)) {
  if (op == WEFT_SQRT) WEFT_EACH(out[i] = OF_PART(sqrt)(x[i]))
  if (op == WEFT_RSQRT) WEFT_EACH(out[i] = OF_T(rsqrt)(x[i]))
  if (op == WEFT_ARG)
    WEFT_EACH(STORE(i, isnan(x[i]) ? x[i] : copysign(1.0, x[i]) < 0 ? 2 * WEFT_HALF_PI : 0))
  if (op == WEFT_EXP) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, exp, x[i]);
  if (op == WEFT_LOG) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, log, x[i]);
  if (op == WEFT_SIN) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, sin, x[i]);
  if (op == WEFT_COS) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, cos, x[i]);
  if (op == WEFT_ATAN) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, atan2, x[i], 1);
  if (op == WEFT_ATAN2) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, atan2, x[i], y[i]);
#if !SINGLE
  if (op == WEFT_TAN) WEFT_EACH(out[i] = weft_f64_tan(x[i]))
  if (op == WEFT_SINH) WEFT_EACH(out[i] = weft_f64_sinh(x[i]))
  if (op == WEFT_COSH) WEFT_EACH(out[i] = weft_f64_cosh(x[i]))
  if (op == WEFT_TANH) WEFT_EACH(out[i] = weft_f64_tanh(x[i]))
  if (op == WEFT_ASIN) WEFT_EACH(out[i] = weft_f64_asin(x[i]))
  if (op == WEFT_ACOS) WEFT_EACH(out[i] = weft_f64_acos(x[i]))
  if (op == WEFT_ASINH) WEFT_EACH(out[i] = weft_f64_asinh(x[i]))
  if (op == WEFT_ACOSH) WEFT_EACH(out[i] = weft_f64_acosh(x[i]))
  if (op == WEFT_ATANH) WEFT_EACH(out[i] = weft_f64_atanh(x[i]))
  if (op == WEFT_POW) WEFT_EACH(out[i] = weft_f64_pow(x[i], y[i]))
#endif
}
#else
#if !SINGLE
/* The trigonometric and hyperbolic functions, by the identities in
   <weft/kernel/complex_trigonometry.h>. */
WEFT_FN weft_cf64 weft_trigonometric(int op, weft_cf64 z) {
  const bool exchanges = op == WEFT_SIN || op == WEFT_TAN || op == WEFT_ATAN || op == WEFT_ASINH;
  weft_cf64 w = exchanges ? weft_exchanged(z) : op == WEFT_COS ? weft_cf64_of(-z.im, z.re) : z;
  if (op == WEFT_TAN || op == WEFT_TANH) {
    w = weft_cf64_tanh(w);
  } else if (op == WEFT_ATAN || op == WEFT_ATANH) {
    w = weft_cf64_atanh(w);
  } else if (op < WEFT_ASIN) {
    w = weft_hyperbolic(w, op == WEFT_SIN || op == WEFT_SINH);
  } else {
    w = weft_arc(w, op == WEFT_ASIN || op == WEFT_ASINH);
  }
  if (op == WEFT_ACOSH) return weft_acosh_from_acos(z, w);
  return exchanges ? weft_exchanged(w) : w;
}
#endif

/* WEFT_POLAR's real inputs are held as the real parts of complex elements. */
WEFT_FN void TYPED(weft_evaluate)(WEFT_STRIP_PARAMETERS(T)) {
  if (op == WEFT_ARG) WEFT_QUICK_THEN_CAREFUL(double, STORE_REAL, carg, WIDENED(x[i]));
  if (op == WEFT_SQRT) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, csqrt, WIDENED(x[i]));
  if (op == WEFT_RSQRT) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, crsqrt, WIDENED(x[i]));
  if (op == WEFT_EXP) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, cexp, WIDENED(x[i]));
  if (op == WEFT_LOG) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, clog, WIDENED(x[i]));
  if (op == WEFT_POLAR) WEFT_QUICK_THEN_CAREFUL(WIDE, STORE, polar, x[i].re, y[i].re);
#if !SINGLE
  if (op >= WEFT_SIN && op <= WEFT_ATANH) WEFT_EACH(out[i] = weft_trigonometric(op, x[i]))
  if (op == WEFT_POW) WEFT_EACH(out[i] = weft_cf64_pow(x[i], y[i]))
#endif
}
#endif

#define KERNEL TYPED(weft_functions)
#define FAMILY WEFT_FUNCTIONS
#define COMPUTE TYPED(weft_evaluate)
#include "blas/elementwise/kernels/strip_kernel.inc"
