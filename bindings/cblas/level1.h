/* The standard's level 1. Each entry point inlines the way to a direct kernel, which is all that a
   short vector needs. level1.c has the way through views, for the other calls. */
#ifndef WEFT_BINDINGS_CBLAS_LEVEL1_H
#define WEFT_BINDINGS_CBLAS_LEVEL1_H

#include "bindings/cblas/arguments.h"

/* alpha and beta have the vectors' type; for a rotation they are c and s. Scal has x as y. */
WEFT_COLD void weft_cblas_update_views(const char *routine, weft_direct_update kind,
                                       weft_dtype dtype, int n, weft_cblas_vector x,
                                       weft_cblas_vector y, const void *alpha, const void *beta);

/* Calls other than the dots have x as y. A failure's result is NaN, or -1 from iamax. */
WEFT_COLD void weft_cblas_fold_views(const char *routine, weft_direct_fold kind, weft_dtype dtype,
                                     int n, weft_cblas_vector x, weft_cblas_vector y, void *result);

WEFT_INLINE void weft_cblas_update(const char *routine, weft_direct_update kind, weft_dtype dtype,
                                   int n, weft_cblas_vector x, weft_cblas_vector y,
                                   const void *alpha, const void *beta) {
  if (kind == WEFT_DIRECT_SCAL && x.increment <= 0) return;
  const weft_direct_kernels *kernels = weft_direct_for_vector(weft_cblas_direct, dtype, n);
  /* With an alpha of 0 the standard lets x be anything. */
  const bool scales_by_zero = (kind == WEFT_DIRECT_AXPY || kind == WEFT_DIRECT_AXPBY) && n > 0 &&
                              weft_cblas_is(dtype, alpha, 0);
  if (WEFT_LIKELY(kernels && x.data && y.data && !scales_by_zero)) {
    kernels->updates[kind](n, weft_cblas_plain(dtype, n, x), weft_cblas_plain(dtype, n, y), alpha,
                           beta);
  } else if (n > 0 && !(scales_by_zero && kind == WEFT_DIRECT_AXPY)) {
    weft_cblas_update_views(routine, kind, dtype, n, scales_by_zero ? y : x, y, alpha, beta);
  }
}

WEFT_INLINE void weft_cblas_fold(const char *routine, weft_direct_fold kind, weft_dtype dtype,
                                 int n, weft_cblas_vector x, weft_cblas_vector y, void *result) {
  if ((kind == WEFT_DIRECT_ASUM || kind == WEFT_DIRECT_IAMAX) && x.increment <= 0) n = 0;
  const weft_direct_kernels *kernels = weft_direct_for_vector(weft_cblas_direct, dtype, n);
  if (WEFT_LIKELY(kernels && x.data && y.data &&
                  kernels->folds[kind](n, weft_cblas_plain(dtype, n, x),
                                       weft_cblas_plain(dtype, n, y), result)))
    return;
  if (n > 0) {
    weft_cblas_fold_views(routine, kind, dtype, n, x, y, result);
  } else if (kind == WEFT_DIRECT_IAMAX) {
    *(int64_t *)result = -1;
  } else {
    const bool is_real = kind == WEFT_DIRECT_ASUM || kind == WEFT_DIRECT_NRM2;
    memset(result, 0, (size_t)weft_direct_size(dtype) >> (is_real && dtype >= WEFT_CF32));
  }
}

#endif
