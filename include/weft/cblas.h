/* The standard BLAS names that libweft_cblas exports, with 32-bit integers. A program that has a
   cblas.h of its own may use that instead; do not include both. The batch calls have the signatures
   of Intel MKL's. The Fortran names sgemm_, dgemm_, cgemm_ and zgemm_ are exported too.

   These calls check what the BLAS standard does and no more, so operands must not overlap. They
   report a bad argument to cblas_xerbla (the Fortran ones to xerbla_) and return with C unchanged.
   The library's own handlers print a line on stderr; a program may define its own. */
#ifndef WEFT_CBLAS_H
#define WEFT_CBLAS_H

#include <weft/api.h>

typedef enum CBLAS_LAYOUT { CblasRowMajor = 101, CblasColMajor = 102 } CBLAS_LAYOUT;
#define CBLAS_ORDER CBLAS_LAYOUT
typedef enum CBLAS_TRANSPOSE {
  CblasNoTrans = 111,
  CblasTrans = 112,
  CblasConjTrans = 113
} CBLAS_TRANSPOSE;

WEFT_API void cblas_xerbla(int position, const char *routine, const char *format, ...);

/* C = alpha op(A) op(B) + beta C */
WEFT_API void cblas_sgemm(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb,
                          int m, int n, int k, float alpha, const float *a, int lda, const float *b,
                          int ldb, float beta, float *c, int ldc);
WEFT_API void cblas_dgemm(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb,
                          int m, int n, int k, double alpha, const double *a, int lda,
                          const double *b, int ldb, double beta, double *c, int ldc);
WEFT_API void cblas_cgemm(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb,
                          int m, int n, int k, const void *alpha, const void *a, int lda,
                          const void *b, int ldb, const void *beta, void *c, int ldc);
WEFT_API void cblas_zgemm(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb,
                          int m, int n, int k, const void *alpha, const void *a, int lda,
                          const void *b, int ldb, const void *beta, void *c, int ldc);

/* The same on matrices a fixed number of elements apart. A stride of 0 uses one matrix for the
   whole batch; for C, the products are then applied in order. */
WEFT_API void cblas_sgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa,
                                        CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha,
                                        const float *a, int lda, int stridea, const float *b,
                                        int ldb, int strideb, float beta, float *c, int ldc,
                                        int stridec, int batch_size);
WEFT_API void cblas_dgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa,
                                        CBLAS_TRANSPOSE transb, int m, int n, int k, double alpha,
                                        const double *a, int lda, int stridea, const double *b,
                                        int ldb, int strideb, double beta, double *c, int ldc,
                                        int stridec, int batch_size);
WEFT_API void cblas_cgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa,
                                        CBLAS_TRANSPOSE transb, int m, int n, int k,
                                        const void *alpha, const void *a, int lda, int stridea,
                                        const void *b, int ldb, int strideb, const void *beta,
                                        void *c, int ldc, int stridec, int batch_size);
WEFT_API void cblas_zgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa,
                                        CBLAS_TRANSPOSE transb, int m, int n, int k,
                                        const void *alpha, const void *a, int lda, int stridea,
                                        const void *b, int ldb, int strideb, const void *beta,
                                        void *c, int ldc, int stridec, int batch_size);

/* Groups of products. a, b and c have an entry for each product, and the other arrays one for each
   group. Products that name the same C are applied in order. */
WEFT_API void cblas_sgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                                const CBLAS_TRANSPOSE *transb, const int *m, const int *n,
                                const int *k, const float *alpha, const float **a, const int *lda,
                                const float **b, const int *ldb, const float *beta, float **c,
                                const int *ldc, int group_count, const int *group_size);
WEFT_API void cblas_dgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                                const CBLAS_TRANSPOSE *transb, const int *m, const int *n,
                                const int *k, const double *alpha, const double **a, const int *lda,
                                const double **b, const int *ldb, const double *beta, double **c,
                                const int *ldc, int group_count, const int *group_size);
WEFT_API void cblas_cgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                                const CBLAS_TRANSPOSE *transb, const int *m, const int *n,
                                const int *k, const void *alpha, const void **a, const int *lda,
                                const void **b, const int *ldb, const void *beta, void **c,
                                const int *ldc, int group_count, const int *group_size);
WEFT_API void cblas_zgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                                const CBLAS_TRANSPOSE *transb, const int *m, const int *n,
                                const int *k, const void *alpha, const void **a, const int *lda,
                                const void **b, const int *ldb, const void *beta, void **c,
                                const int *ldc, int group_count, const int *group_size);

#endif
