/* The two entry points of one rank-one update. The includer defines GER_NAME, GER_TEXT (its name
 * in messages, after the type's letter) and GER_CONJUGATES, and this file undefines them. */
void C_NAME(GER_NAME)(CBLAS_LAYOUT layout, int m, int n, SCALAR alpha, const ELEMENT *x, int incx,
                      const ELEMENT *y, int incy, ELEMENT *a, int lda) {
  weft_cblas_ger(__func__, MATRIX(layout, CblasNoTrans, m, n, lda), GER_CONJUGATES, ADDRESS(alpha),
                 VECTOR(x, incx), VECTOR(y, incy));
}

WEFT_API void FORTRAN_NAME(GER_NAME)(const int *m, const int *n, const ELEMENT *alpha,
                                     const ELEMENT *x, const int *incx, const ELEMENT *y,
                                     const int *incy, ELEMENT *a, const int *lda) {
  weft_cblas_ger(LETTER GER_TEXT, IN_FORTRAN('N', m, n), GER_CONJUGATES, alpha, VECTOR(x, *incx),
                 VECTOR(y, *incy));
}

#undef GER_NAME
#undef GER_TEXT
#undef GER_CONJUGATES
