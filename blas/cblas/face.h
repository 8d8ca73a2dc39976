/* What the files of libweft_cblas share. It reaches libweft only through the public interface. */
#ifndef WEFT_BLAS_CBLAS_FACE_H
#define WEFT_BLAS_CBLAS_FACE_H

#include <stdbool.h>
#include <weft/cblas.h>
#include <weft/weft.h>

WEFT_API void xerbla_(const char *routine, const int *position, size_t routine_length);

/* The process's one space, made at the first call. NULL if that failed. */
weft_space *weft_cblas_space(void);

/* The standard has no way to return a failure that is no argument's fault, so it is printed. */
void weft_cblas_report(const char *routine, const char *reason);

/* A product as the standard describes one. */
typedef struct {
  weft_dtype dtype;
  int layout, transa, transb;
  int m, n, k;
  const void *alpha, *beta; /* of type dtype */
  int lda, ldb, ldc;
} weft_cblas_product;

/* `routine` is the name that the error handler gets. */
void weft_cblas_gemm(const char *routine, const weft_cblas_product *product, const void *a,
                     const void *b, void *c);

/* Ignores the product's layout, and takes transa and transb as letters. */
void weft_fortran_gemm(const char *routine, weft_cblas_product product, const void *a,
                       const void *b, void *c);

void weft_cblas_gemm_strided(const char *routine, const weft_cblas_product *product, const void *a,
                             int stridea, const void *b, int strideb, void *c, int stridec,
                             int batch_size);

/* The arrays of a grouped call, in the order of its arguments. */
typedef struct {
  weft_dtype dtype;
  int layout;
  const CBLAS_TRANSPOSE *transa, *transb;
  const int *m, *n, *k;
  const void *alpha;
  const void *const *a;
  const int *lda;
  const void *const *b;
  const int *ldb;
  const void *beta;
  void *const *c;
  const int *ldc;
  int group_count;
  const int *group_size;
} weft_cblas_groups;

void weft_cblas_gemm_grouped(const char *routine, const weft_cblas_groups *call);

#endif
