/** @file
    The standard BLAS names that libweft_cblas exports, with 32-bit integers.

    axpby and the batch calls have the same signatures as in Intel MKL. Every routine except the
    batch calls is also exported under its Fortran name, such as dgemm_.

    These calls check only what the BLAS standard checks. Operands must not overlap, and an overlap
    is not detected. A call with a bad argument leaves its output unchanged and reports the argument
    to the program's own cblas_xerbla, or for a Fortran name to xerbla_. If the program defines no
    such handler, the report goes to stderr.

    This header may be included before or after <cblas.h>. An enum can be declared only once, so if
    the system has a <cblas.h>, this header includes it and adds only the declarations that it may
    lack. Define WEFT_CBLAS_ALONE to leave <cblas.h> out. <mkl.h> and <gsl/gsl_cblas.h> must come
    before this header. */
#ifndef WEFT_CBLAS_H
#define WEFT_CBLAS_H

#include <stddef.h>
#include <weft/api.h>

#if defined(__has_include) && !defined(WEFT_CBLAS_ALONE) && !defined(__MKL_CBLAS_H__) && \
    !defined(__GSL_CBLAS_H__)
#if __has_include(<cblas.h>)
#include <cblas.h>
#endif
#endif

#if defined(CBLAS_H) || defined(__MKL_CBLAS_H__) || defined(__GSL_CBLAS_H__)
#ifdef MKL_ILP64
#error "libweft_cblas takes 32-bit integers, and MKL_ILP64 declares 64-bit ones"
#elif !defined(__MKL_CBLAS_H__)
/* If this declaration conflicts, the other BLAS header has 64-bit integers, which libweft_cblas
   cannot take. */
WEFT_API double cblas_ddot(int, const double *, int, const double *, int); /* NOLINT */
typedef enum CBLAS_ORDER CBLAS_LAYOUT;
#endif
typedef enum CBLAS_TRANSPOSE CBLAS_TRANSPOSE;
typedef enum CBLAS_UPLO CBLAS_UPLO;
typedef enum CBLAS_DIAG CBLAS_DIAG;
typedef enum CBLAS_SIDE CBLAS_SIDE;

/* Other BLAS headers lack these routines or give them other qualifiers. To avoid a conflict they
   are declared under weft_ names, which an asm label binds to the standard symbols. */
#define WEFT_CBLAS_SYMBOL(name) __asm__(name)
#define cblas_xerbla weft_cblas_xerbla
#define cblas_saxpby weft_cblas_saxpby
#define cblas_daxpby weft_cblas_daxpby
#define cblas_caxpby weft_cblas_caxpby
#define cblas_zaxpby weft_cblas_zaxpby
#define cblas_csrot weft_cblas_csrot
#define cblas_zdrot weft_cblas_zdrot
#define cblas_sgemm_batch_strided weft_cblas_sgemm_batch_strided
#define cblas_dgemm_batch_strided weft_cblas_dgemm_batch_strided
#define cblas_cgemm_batch_strided weft_cblas_cgemm_batch_strided
#define cblas_zgemm_batch_strided weft_cblas_zgemm_batch_strided
#define cblas_sgemm_batch weft_cblas_sgemm_batch
#define cblas_dgemm_batch weft_cblas_dgemm_batch
#define cblas_cgemm_batch weft_cblas_cgemm_batch
#define cblas_zgemm_batch weft_cblas_zgemm_batch
#else
/** @cond */
#define WEFT_CBLAS_SYMBOL(name)
/** @endcond */

/** Whether a matrix is stored by rows or by columns. */
typedef enum CBLAS_LAYOUT { CblasRowMajor = 101, CblasColMajor = 102 } CBLAS_LAYOUT;

/** The older name of CBLAS_LAYOUT. */
#define CBLAS_ORDER CBLAS_LAYOUT

/** Chooses op(A): A, the transpose of A, or the conjugate transpose of A. */
typedef enum CBLAS_TRANSPOSE {
  CblasNoTrans = 111,
  CblasTrans = 112,
  CblasConjTrans = 113
} CBLAS_TRANSPOSE;

/** The triangle of A that a solve reads. */
typedef enum CBLAS_UPLO { CblasUpper = 121, CblasLower = 122 } CBLAS_UPLO;

/** Whether a solve reads A's diagonal, or takes it to be all ones. */
typedef enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit = 132 } CBLAS_DIAG;

/** The side of B on which the inverse of op(A) stands. */
typedef enum CBLAS_SIDE { CblasLeft = 141, CblasRight = 142 } CBLAS_SIDE;

/** The type of an index that is returned. */
#define CBLAS_INDEX size_t

/** @{ copy sets y = x, and swap exchanges x and y. */
WEFT_API void cblas_scopy(int n, const float *x, int incx, float *y, int incy);
WEFT_API void cblas_sswap(int n, float *x, int incx, float *y, int incy);
WEFT_API void cblas_dcopy(int n, const double *x, int incx, double *y, int incy);
WEFT_API void cblas_dswap(int n, double *x, int incx, double *y, int incy);
WEFT_API void cblas_ccopy(int n, const void *x, int incx, void *y, int incy);
WEFT_API void cblas_cswap(int n, void *x, int incx, void *y, int incy);
WEFT_API void cblas_zcopy(int n, const void *x, int incx, void *y, int incy);
WEFT_API void cblas_zswap(int n, void *x, int incx, void *y, int incy);
/** @} */

/** @{ x = alpha x */
WEFT_API void cblas_sscal(int n, float alpha, float *x, int incx);
WEFT_API void cblas_dscal(int n, double alpha, double *x, int incx);
WEFT_API void cblas_cscal(int n, const void *alpha, void *x, int incx);
WEFT_API void cblas_csscal(int n, float alpha, void *x, int incx);
WEFT_API void cblas_zscal(int n, const void *alpha, void *x, int incx);
WEFT_API void cblas_zdscal(int n, double alpha, void *x, int incx);
/** @} */

/** @{ y = alpha x + y */
WEFT_API void cblas_saxpy(int n, float alpha, const float *x, int incx, float *y, int incy);
WEFT_API void cblas_daxpy(int n, double alpha, const double *x, int incx, double *y, int incy);
WEFT_API void cblas_caxpy(int n, const void *alpha, const void *x, int incx, void *y, int incy);
WEFT_API void cblas_zaxpy(int n, const void *alpha, const void *x, int incx, void *y, int incy);
/** @} */

/** @{ A plane rotation: (x, y) = (c x + s y, c y - s x) */
WEFT_API void cblas_srot(int n, float *x, int incx, float *y, int incy, float c, float s);
WEFT_API void cblas_drot(int n, double *x, int incx, double *y, int incy, double c, double s);
/** @} */

/** @{ The sum of x[i] y[i], or for dotc the sum of conj(x[i]) y[i]. */
WEFT_API float cblas_sdot(int n, const float *x, int incx, const float *y, int incy);
WEFT_API double cblas_ddot(int n, const double *x, int incx, const double *y, int incy);
WEFT_API void cblas_cdotu_sub(int n, const void *x, int incx, const void *y, int incy,
                              void *result);
WEFT_API void cblas_cdotc_sub(int n, const void *x, int incx, const void *y, int incy,
                              void *result);
WEFT_API void cblas_zdotu_sub(int n, const void *x, int incx, const void *y, int incy,
                              void *result);
WEFT_API void cblas_zdotc_sub(int n, const void *x, int incx, const void *y, int incy,
                              void *result);
/** @} */

/** @{ nrm2 is the Euclidean norm, asum is the sum of |re| + |im|, and amax is the index, from 0, of
    the element with the largest |re| + |im|. */
WEFT_API float cblas_snrm2(int n, const float *x, int incx);
WEFT_API float cblas_sasum(int n, const float *x, int incx);
WEFT_API CBLAS_INDEX cblas_isamax(int n, const float *x, int incx);
WEFT_API double cblas_dnrm2(int n, const double *x, int incx);
WEFT_API double cblas_dasum(int n, const double *x, int incx);
WEFT_API CBLAS_INDEX cblas_idamax(int n, const double *x, int incx);
WEFT_API float cblas_scnrm2(int n, const void *x, int incx);
WEFT_API float cblas_scasum(int n, const void *x, int incx);
WEFT_API CBLAS_INDEX cblas_icamax(int n, const void *x, int incx);
WEFT_API double cblas_dznrm2(int n, const void *x, int incx);
WEFT_API double cblas_dzasum(int n, const void *x, int incx);
WEFT_API CBLAS_INDEX cblas_izamax(int n, const void *x, int incx);
/** @} */

/** @{ y = alpha op(A) x + beta y */
WEFT_API void cblas_sgemv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, int m, int n, float alpha,
                          const float *a, int lda, const float *x, int incx, float beta, float *y,
                          int incy);
WEFT_API void cblas_dgemv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, int m, int n, double alpha,
                          const double *a, int lda, const double *x, int incx, double beta,
                          double *y, int incy);
WEFT_API void cblas_cgemv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, int m, int n,
                          const void *alpha, const void *a, int lda, const void *x, int incx,
                          const void *beta, void *y, int incy);
WEFT_API void cblas_zgemv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, int m, int n,
                          const void *alpha, const void *a, int lda, const void *x, int incx,
                          const void *beta, void *y, int incy);
/** @} */

/** @{ A[i][j] += alpha x[i] y[j], or for gerc A[i][j] += alpha x[i] conj(y[j]). */
WEFT_API void cblas_sger(CBLAS_LAYOUT layout, int m, int n, float alpha, const float *x, int incx,
                         const float *y, int incy, float *a, int lda);
WEFT_API void cblas_dger(CBLAS_LAYOUT layout, int m, int n, double alpha, const double *x, int incx,
                         const double *y, int incy, double *a, int lda);
WEFT_API void cblas_cgeru(CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x,
                          int incx, const void *y, int incy, void *a, int lda);
WEFT_API void cblas_cgerc(CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x,
                          int incx, const void *y, int incy, void *a, int lda);
WEFT_API void cblas_zgeru(CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x,
                          int incx, const void *y, int incy, void *a, int lda);
WEFT_API void cblas_zgerc(CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x,
                          int incx, const void *y, int incy, void *a, int lda);
/** @} */

/** @{ x = op(A)^-1 x */
WEFT_API void cblas_strsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans,
                          CBLAS_DIAG diag, int n, const float *a, int lda, float *x, int incx);
WEFT_API void cblas_dtrsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans,
                          CBLAS_DIAG diag, int n, const double *a, int lda, double *x, int incx);
WEFT_API void cblas_ctrsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans,
                          CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);
WEFT_API void cblas_ztrsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans,
                          CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);
/** @} */

/** @{ B = alpha op(A)^-1 B for CblasLeft, or B = alpha B op(A)^-1 for CblasRight. */
WEFT_API void cblas_strsm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                          CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int m, int n, float alpha,
                          const float *a, int lda, float *b, int ldb);
WEFT_API void cblas_dtrsm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                          CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int m, int n, double alpha,
                          const double *a, int lda, double *b, int ldb);
WEFT_API void cblas_ctrsm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                          CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int m, int n, const void *alpha,
                          const void *a, int lda, void *b, int ldb);
WEFT_API void cblas_ztrsm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                          CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int m, int n, const void *alpha,
                          const void *a, int lda, void *b, int ldb);
/** @} */

/** @{ C = alpha op(A) op(B) + beta C */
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
/** @} */
#endif

/** A handler that a program may define, to be told of bad arguments. The library does not define
    it. */
WEFT_API void cblas_xerbla(int position, const char *routine, const char *format, ...)
    WEFT_CBLAS_SYMBOL("cblas_xerbla");

/** @{ y = alpha x + beta y */
WEFT_API void cblas_saxpby(int n, float alpha, const float *x, int incx, float beta, float *y,
                           int incy) WEFT_CBLAS_SYMBOL("cblas_saxpby");
WEFT_API void cblas_daxpby(int n, double alpha, const double *x, int incx, double beta, double *y,
                           int incy) WEFT_CBLAS_SYMBOL("cblas_daxpby");
WEFT_API void cblas_caxpby(int n, const void *alpha, const void *x, int incx, const void *beta,
                           void *y, int incy) WEFT_CBLAS_SYMBOL("cblas_caxpby");
WEFT_API void cblas_zaxpby(int n, const void *alpha, const void *x, int incx, const void *beta,
                           void *y, int incy) WEFT_CBLAS_SYMBOL("cblas_zaxpby");
/** @} */

/** @{ A plane rotation of complex vectors, with real c and s. */
WEFT_API void cblas_csrot(int n, void *x, int incx, void *y, int incy, float c, float s)
    WEFT_CBLAS_SYMBOL("cblas_csrot");
WEFT_API void cblas_zdrot(int n, void *x, int incx, void *y, int incy, double c, double s)
    WEFT_CBLAS_SYMBOL("cblas_zdrot");
/** @} */

/** @{ GEMM on a batch of matrices that lie a fixed number of elements apart. A stride of 0 uses one
    matrix for the whole batch. If C's stride is 0, the products are applied to that C in order. */
WEFT_API void cblas_sgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa,
                                        CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha,
                                        const float *a, int lda, int stridea, const float *b,
                                        int ldb, int strideb, float beta, float *c, int ldc,
                                        int stridec, int batch_size)
    WEFT_CBLAS_SYMBOL("cblas_sgemm_batch_strided");
WEFT_API void cblas_dgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa,
                                        CBLAS_TRANSPOSE transb, int m, int n, int k, double alpha,
                                        const double *a, int lda, int stridea, const double *b,
                                        int ldb, int strideb, double beta, double *c, int ldc,
                                        int stridec, int batch_size)
    WEFT_CBLAS_SYMBOL("cblas_dgemm_batch_strided");
WEFT_API void cblas_cgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa,
                                        CBLAS_TRANSPOSE transb, int m, int n, int k,
                                        const void *alpha, const void *a, int lda, int stridea,
                                        const void *b, int ldb, int strideb, const void *beta,
                                        void *c, int ldc, int stridec, int batch_size)
    WEFT_CBLAS_SYMBOL("cblas_cgemm_batch_strided");
WEFT_API void cblas_zgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa,
                                        CBLAS_TRANSPOSE transb, int m, int n, int k,
                                        const void *alpha, const void *a, int lda, int stridea,
                                        const void *b, int ldb, int strideb, const void *beta,
                                        void *c, int ldc, int stridec, int batch_size)
    WEFT_CBLAS_SYMBOL("cblas_zgemm_batch_strided");
/** @} */

/** @{ GEMM on groups of products. a, b and c have an entry for each product, and the other arrays
    have an entry for each group. Products that name the same C are applied in order. */
WEFT_API void cblas_sgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                                const CBLAS_TRANSPOSE *transb, const int *m, const int *n,
                                const int *k, const float *alpha, const float **a, const int *lda,
                                const float **b, const int *ldb, const float *beta, float **c,
                                const int *ldc, int group_count, const int *group_size)
    WEFT_CBLAS_SYMBOL("cblas_sgemm_batch");
WEFT_API void cblas_dgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                                const CBLAS_TRANSPOSE *transb, const int *m, const int *n,
                                const int *k, const double *alpha, const double **a, const int *lda,
                                const double **b, const int *ldb, const double *beta, double **c,
                                const int *ldc, int group_count, const int *group_size)
    WEFT_CBLAS_SYMBOL("cblas_dgemm_batch");
WEFT_API void cblas_cgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                                const CBLAS_TRANSPOSE *transb, const int *m, const int *n,
                                const int *k, const void *alpha, const void **a, const int *lda,
                                const void **b, const int *ldb, const void *beta, void **c,
                                const int *ldc, int group_count, const int *group_size)
    WEFT_CBLAS_SYMBOL("cblas_cgemm_batch");
WEFT_API void cblas_zgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE *transa,
                                const CBLAS_TRANSPOSE *transb, const int *m, const int *n,
                                const int *k, const void *alpha, const void **a, const int *lda,
                                const void **b, const int *ldb, const void *beta, void **c,
                                const int *ldc, int group_count, const int *group_size)
    WEFT_CBLAS_SYMBOL("cblas_zgemm_batch");
/** @} */

#endif
