/* One type's GEMM entry points. */

#define PRODUCT                                                                                 \
  (&(weft_cblas_product){DTYPE, (int)layout, (int)transa, (int)transb, m, n, k, ADDRESS(alpha), \
                         ADDRESS(beta), lda, ldb, ldc})

void C_NAME(gemm)(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, int m, int n,
                  int k, SCALAR alpha, const ELEMENT *a, int lda, const ELEMENT *b, int ldb,
                  SCALAR beta, ELEMENT *c, int ldc) {
  weft_cblas_gemm(__func__, PRODUCT, a, b, c);
}

void C_NAME(gemm_batch_strided)(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb,
                                int m, int n, int k, SCALAR alpha, const ELEMENT *a, int lda,
                                int stridea, const ELEMENT *b, int ldb, int strideb, SCALAR beta,
                                ELEMENT *c, int ldc, int stridec, int batch_size) {
  weft_cblas_gemm_strided(__func__, PRODUCT, a, stridea, b, strideb, c, stridec, batch_size);
}

void C_NAME(gemm_batch)(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                        const CBLAS_TRANSPOSE *transb, const int *m, const int *n, const int *k,
                        const ELEMENT *alpha, const ELEMENT **a, const int *lda, const ELEMENT **b,
                        const int *ldb, const ELEMENT *beta, ELEMENT **c, const int *ldc,
                        int group_count, const int *group_size) {
  weft_cblas_gemm_grouped(
      __func__, &(weft_cblas_groups){DTYPE, (int)layout, transa, transb, m, n, k, alpha,
                                     (const void *const *)a, lda, (const void *const *)b, ldb, beta,
                                     (void *const *)c, ldc, group_count, group_size});
}

/* Fortran also passes the two strings' lengths, after the other arguments. C callers often omit
   them, so they are not declared. */
WEFT_API void FORTRAN_NAME(gemm)(const char *transa, const char *transb, const int *m, const int *n,
                                 const int *k, const ELEMENT *alpha, const ELEMENT *a,
                                 const int *lda, const ELEMENT *b, const int *ldb,
                                 const ELEMENT *beta, ELEMENT *c, const int *ldc) {
  weft_fortran_gemm(
      LETTER "GEMM ",
      (weft_cblas_product){DTYPE, 0, *transa, *transb, *m, *n, *k, alpha, beta, *lda, *ldb, *ldc},
      a, b, c);
}

#undef PRODUCT
