/* What the files of libweft_cblas share. It reaches libweft only through the public interface. */
#ifndef WEFT_BINDINGS_CBLAS_FACE_H
#define WEFT_BINDINGS_CBLAS_FACE_H

#include <stdbool.h>
#include <weft/cblas.h>
#include <weft/weft.h>

/* The process's one space, made at the first call. NULL if that failed. */
weft_space *weft_cblas_space(void);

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

/* The level 1 calls that write vectors. alpha and beta have the type `of_scalars`; for a rotation
   they are c and s. */
typedef enum {
  WEFT_CBLAS_COPY,
  WEFT_CBLAS_SWAP,
  WEFT_CBLAS_SCAL,
  WEFT_CBLAS_AXPY,
  WEFT_CBLAS_AXPBY,
  WEFT_CBLAS_ROT
} weft_cblas_update_kind;
void weft_cblas_update(const char *routine, weft_cblas_update_kind kind, weft_dtype dtype, int n,
                       weft_cblas_vector x, weft_cblas_vector y, weft_dtype of_scalars,
                       const void *alpha, const void *beta);

/* If one of these fails, its result is NaN, or 0 for weft_cblas_iamax. */
void weft_cblas_dot(const char *routine, weft_dtype dtype, bool conjugates, int n,
                    weft_cblas_vector x, weft_cblas_vector y, void *result);
void weft_cblas_size(const char *routine, weft_dtype dtype, bool is_nrm2, int n,
                     weft_cblas_vector x, void *result);
int weft_cblas_iamax(const char *routine, weft_dtype dtype, int n,
                     weft_cblas_vector x); /* from 1 */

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
