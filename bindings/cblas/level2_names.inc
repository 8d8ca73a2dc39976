/* One type's entry points of level 2, and trsm. */
#define MATRIX(layout, trans, m, n, lda) \
  ((weft_cblas_matrix){DTYPE, (int)(layout), (int)(trans), m, n, a, lda})
#define IN_FORTRAN(trans, m, n) MATRIX(CblasColMajor, weft_operation_of(trans), *(m), *(n), *lda)
#define UPLO_OF(letter) weft_choice_of(letter, "UL", CblasUpper)
#define DIAG_OF(letter) weft_choice_of(letter, "NU", CblasNonUnit)

void C_NAME(gemv)(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, int m, int n, SCALAR alpha,
                  const ELEMENT *a, int lda, const ELEMENT *x, int incx, SCALAR beta, ELEMENT *y,
                  int incy) {
  weft_cblas_gemv(__func__, MATRIX(layout, trans, m, n, lda), ADDRESS(alpha), VECTOR(x, incx),
                  ADDRESS(beta), VECTOR(y, incy));
}

void C_NAME(trsv)(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                  int n, const ELEMENT *a, int lda, ELEMENT *x, int incx) {
  weft_cblas_trsv(__func__, MATRIX(layout, trans, n, n, lda), (int)uplo, (int)diag,
                  VECTOR(x, incx));
}

void C_NAME(trsm)(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans,
                  CBLAS_DIAG diag, int m, int n, SCALAR alpha, const ELEMENT *a, int lda,
                  ELEMENT *b, int ldb) {
  weft_cblas_trsm(__func__, MATRIX(layout, trans, m, n, lda), (int)side, (int)uplo, (int)diag,
                  ADDRESS(alpha), b, ldb);
}

WEFT_API void FORTRAN_NAME(gemv)(const char *trans, const int *m, const int *n,
                                 const ELEMENT *alpha, const ELEMENT *a, const int *lda,
                                 const ELEMENT *x, const int *incx, const ELEMENT *beta, ELEMENT *y,
                                 const int *incy) {
  weft_cblas_gemv(LETTER "GEMV ", IN_FORTRAN(*trans, m, n), alpha, VECTOR(x, *incx), beta,
                  VECTOR(y, *incy));
}

WEFT_API void FORTRAN_NAME(trsv)(const char *uplo, const char *trans, const char *diag,
                                 const int *n, const ELEMENT *a, const int *lda, ELEMENT *x,
                                 const int *incx) {
  weft_cblas_trsv(LETTER "TRSV ", IN_FORTRAN(*trans, n, n), UPLO_OF(*uplo), DIAG_OF(*diag),
                  VECTOR(x, *incx));
}

WEFT_API void FORTRAN_NAME(trsm)(const char *side, const char *uplo, const char *trans,
                                 const char *diag, const int *m, const int *n, const ELEMENT *alpha,
                                 const ELEMENT *a, const int *lda, ELEMENT *b, const int *ldb) {
  weft_cblas_trsm(LETTER "TRSM ", IN_FORTRAN(*trans, m, n), weft_choice_of(*side, "LR", CblasLeft),
                  UPLO_OF(*uplo), DIAG_OF(*diag), alpha, b, *ldb);
}

#ifdef PART_PREFIX
#define GER_NAME geru
#define GER_TEXT "GERU "
#define GER_CONJUGATES false
#include "bindings/cblas/ger_names.inc"

#define GER_NAME gerc
#define GER_TEXT "GERC "
#define GER_CONJUGATES true
#include "bindings/cblas/ger_names.inc"
#else
#define GER_NAME ger
#define GER_TEXT "GER  "
#define GER_CONJUGATES false
#include "bindings/cblas/ger_names.inc"
#endif
