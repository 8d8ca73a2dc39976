/* The operations of level 1 that write vectors, and ger, for one floating-point type. */

/* c x + s y, where only c's real part counts. */
WEFT_FN T TYPED(weft_turned)(T x, T c, T y, T s) {
#if T_PARTS == 1
  return OF_T(mul_add)(y, s, x * c);
#else
  const T first = OF_T(of)(x.re * c.re, x.im * c.re);
  return OF_T(add_imaginary_term)(s.im == 0, y, s, OF_T(add_real_term)(false, y, s, first));
#endif
}

/* alpha x, or +0 if alpha is 0. */
WEFT_FN T TYPED(weft_term)(T x, T alpha) {
#define KEPT(part) OF_PART_TYPE(either)(OF_T(is_zero)(alpha), 0, part)
  return OF_T(scaled)(OF_PARTS(KEPT(RE(x)), KEPT(IM(x))), OF_PARTS(KEPT(RE(alpha)), IM(alpha)));
#undef KEPT
}

/* With `is_uniform` a constant, the tests of the factors are lifted out of the loops. */
WEFT_FN void TYPED(weft_update_with)(WEFT_STRIP_PARAMETERS(T)) {
  const T first_p = p[0], first_q = op > WEFT_AXPY ? q[0] : weft_identity(T);
#define P (is_uniform ? first_p : p[i])
#define Q (is_uniform ? first_q : q[i])
  if (op == WEFT_FILL) WEFT_EACH(out[i] = P)
  if (op == WEFT_SCAL) WEFT_EACH(out[i] = OF_T(scaled)(x[i], P))
  if (op == WEFT_AXPY) WEFT_EACH(out[i] = OF_T(plus_scaled)(y[i], x[i], P))
  if (op == WEFT_AXPBY) {
    WEFT_EACH(out[i] = OF_T(plus_scaled)(TYPED(weft_term)(y[i], Q), x[i], P))
  }
  if (op == WEFT_ROT) {
    WEFT_EACH(const T u = x[i], v = y[i], back = OF_T(neg)(OF_T(conj)(Q));
              out[i] = TYPED(weft_turned)(u, P, v, Q);
              second_out[i] = TYPED(weft_turned)(v, P, u, back))
  }
  /* Both forms of ger compute A + x (alpha y), with alpha in Q. */
  if (op == WEFT_GER_DOWN) {
    WEFT_EACH(out[i] = OF_T(mul_add_unless)(OF_T(is_zero)(Q), x[i], TYPED(weft_term)(P, Q), y[i]))
  }
  if (op == WEFT_GER_ALONG) {
    WEFT_EACH(out[i] = OF_T(mul_add_unless)(OF_T(is_zero)(Q), P, TYPED(weft_term)(x[i], Q), y[i]))
  }
#undef P
#undef Q
}

WEFT_FN void TYPED(weft_update)(WEFT_STRIP_PARAMETERS(T)) {
  if (op == WEFT_COPY) {
    WEFT_EACH(out[i] = x[i])
  } else if (op == WEFT_SWAP) {
    WEFT_EACH(const T u = x[i], v = y[i]; out[i] = v; second_out[i] = u)
  } else if (WEFT_MAY_BE_UNIFORM && is_uniform) {
    TYPED(weft_update_with)(op, count, true, x, y, p, q, out, second_out);
  } else {
    TYPED(weft_update_with)(op, count, false, x, y, p, q, out, second_out);
  }
}

#define KERNEL TYPED(weft_updates)
#define FAMILY WEFT_UPDATES
#define COMPUTE TYPED(weft_update)
#include "blas/elementwise/kernels/strip_kernel.inc"
