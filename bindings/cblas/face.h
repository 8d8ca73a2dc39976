/* What the files of libweft_cblas share. It reaches libweft through the public interface, and
   through the direct kernels. */
#ifndef WEFT_BINDINGS_CBLAS_FACE_H
#define WEFT_BINDINGS_CBLAS_FACE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <weft/cblas.h>
#include <weft/weft.h>

#include "blas/direct/kernels.h"

/* The process's one space, made at the first call. NULL if that failed. */
weft_space *weft_cblas_space(void);

/* That space's direct kernels. Until it is made, they take nothing. */
extern _Atomic(const weft_direct *) weft_cblas_direct __attribute__((visibility("hidden")));

/* Prints a failure that is no argument's fault, since the standard has no way to return one. */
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

typedef struct {
  const void *data;
  int increment;
} weft_cblas_vector;

/* With a negative increment, a vector starts from its far end. */
WEFT_INLINE weft_plain_vector weft_cblas_plain(weft_dtype dtype, int n, weft_cblas_vector x) {
  char *first = (char *)x.data;
  if (WEFT_UNLIKELY(x.increment < 0) && n > 0)
    first -= (int64_t)(n - 1) * x.increment * weft_direct_size(dtype);
  return (weft_plain_vector){first, x.increment};
}

/* The matrix of a call of level 2, or trsm's A. */
typedef struct {
  weft_dtype dtype;
  int layout, trans, m, n;
  const void *data;
  int leading;
} weft_cblas_matrix;

void weft_cblas_gemv(const char *routine, weft_cblas_matrix a, const void *alpha,
                     weft_cblas_vector x, const void *beta, weft_cblas_vector y);
void weft_cblas_ger(const char *routine, weft_cblas_matrix a, bool conjugates, const void *alpha,
                    weft_cblas_vector x, weft_cblas_vector y);
void weft_cblas_trsv(const char *routine, weft_cblas_matrix a, int uplo, int diag,
                     weft_cblas_vector x);

/* In this call a.m and a.n are the extents of B. */
void weft_cblas_trsm(const char *routine, weft_cblas_matrix a, int side, int uplo, int diag,
                     const void *alpha, void *b, int ldb);

#endif
