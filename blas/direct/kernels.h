/* The direct kernels. Each does one small problem of level 1 or 2, trsm or GEMM, on the calling
   thread and with the bits of the launched kernels. They take plain pointers, because describing
   and launching a small problem takes far longer than doing it.

   libweft_cblas includes this file too. The kernels check nothing: no length is 0, and pointers
   need no alignment. A kernel that returns false has done nothing, and its caller must launch. */
#ifndef WEFT_BLAS_DIRECT_KERNELS_H
#define WEFT_BLAS_DIRECT_KERNELS_H

#include "core/space/direct.h"

/* A vector and a matrix. `data` is the first element, and strides count elements. */
typedef struct {
  char *data;
  int64_t stride;
} weft_plain_vector;

typedef struct {
  char *data;
  int64_t rows, columns, row_stride, column_stride;
  bool conjugated;
} weft_plain_matrix;

typedef enum {
  WEFT_DIRECT_FILL,
  WEFT_DIRECT_COPY,
  WEFT_DIRECT_SWAP,
  WEFT_DIRECT_SCAL,
  WEFT_DIRECT_AXPY,
  WEFT_DIRECT_AXPBY,
  WEFT_DIRECT_ROT,
  WEFT_DIRECT_UPDATES
} weft_direct_update;

typedef enum {
  WEFT_DIRECT_DOT,
  WEFT_DIRECT_DOTC,
  WEFT_DIRECT_SUM,
  WEFT_DIRECT_ASUM,
  WEFT_DIRECT_NRM2,
  WEFT_DIRECT_IAMAX,
  WEFT_DIRECT_FOLDS
} weft_direct_fold;

struct weft_host_product;

/* One type's kernels. Each scalar points to an element of that type. */
typedef struct weft_direct_kernels {
  /* p and q are alpha and beta, or c and s. Fill and scal ignore x. An output with a stride of 0 is
     written again and again, in order. */
  void (*updates[WEFT_DIRECT_UPDATES])(int64_t n, weft_plain_vector x, weft_plain_vector y,
                                       const void *p, const void *q);
  /* Only the dots read y. iamax stores an int64_t, from 0. */
  bool (*folds[WEFT_DIRECT_FOLDS])(int64_t n, weft_plain_vector x, weft_plain_vector y,
                                   void *result);
  bool (*gemv)(const weft_plain_matrix *a, weft_plain_vector x, weft_plain_vector y,
               const void *alpha, const void *beta);
  /* Here a->conjugated asks for y's conjugate. */
  bool (*ger)(const weft_plain_matrix *a, weft_plain_vector x, weft_plain_vector y,
              const void *alpha);
  /* A is on the left. */
  void (*solve)(const weft_plain_matrix *a, const weft_plain_matrix *b, bool is_lower, bool is_unit,
                const void *alpha);
  bool (*gemm)(const weft_plain_matrix *a, const weft_plain_matrix *b, const weft_plain_matrix *c,
               const void *alpha, const void *beta);
  /* For users' kernels. */
  void (*chains)(const struct weft_host_product *product);
} weft_direct_kernels;

enum {
  /* No direct call does more than read this many bytes. Beside that a launch costs little. */
  WEFT_MOST_DIRECT_BYTES = 512 << 10,
  /* Longer rows go to the instruction set with the longest vectors. */
  WEFT_SHORT_ROW_BYTES = 256,
  /* A larger GEMM repays the search for its generated kernel. */
  WEFT_DEEPEST_DIRECT = 32,
  WEFT_LARGEST_DIRECT_PRODUCT = 128 << 10 /* m n k, in bytes */
};

WEFT_INLINE int weft_direct_size_log2(weft_dtype dtype) {
  return 3 - (dtype == WEFT_F32) + (dtype == WEFT_CF64);
}
WEFT_INLINE int64_t weft_direct_size(weft_dtype dtype) { return 1 << weft_direct_size_log2(dtype); }

/* The next functions return the kernels for a problem of f32, f64, cf32 or cf64, or NULL if it is
   empty or too large. Its extents are below 2^31. */
WEFT_INLINE const weft_direct_kernels *weft_direct_pick(const weft_direct *direct, weft_dtype dtype,
                                                        int64_t elements, int64_t row) {
  const int shift = weft_direct_size_log2(dtype);
  if (WEFT_UNLIKELY((uint64_t)elements - 1 >= (uint64_t)direct->most_bytes >> shift)) return NULL;
  return direct->kernels[row > WEFT_SHORT_ROW_BYTES >> shift][dtype];
}

WEFT_INLINE const weft_direct_kernels *weft_direct_for_vector(const weft_direct *direct,
                                                              weft_dtype dtype, int64_t n) {
  return weft_direct_pick(direct, dtype, n, n);
}

/* The kernels for long rows cannot sum half a warp's terms or fewer. */
WEFT_INLINE const weft_direct_kernels *weft_direct_for_gemv(const weft_direct *direct,
                                                            weft_dtype dtype,
                                                            const weft_plain_matrix *a) {
  return weft_direct_pick(direct, dtype, a->rows * a->columns, a->columns > 16 ? 4 * a->rows : 0);
}

WEFT_INLINE const weft_direct_kernels *weft_direct_for_ger(const weft_direct *direct,
                                                           weft_dtype dtype,
                                                           const weft_plain_matrix *a) {
  return weft_direct_pick(direct, dtype, a->rows * a->columns,
                          a->row_stride == 1 ? a->rows : a->columns);
}

/* Each element of B meets half a row of A, which is in a cache. */
WEFT_INLINE const weft_direct_kernels *weft_direct_for_solve(const weft_direct *direct,
                                                             weft_dtype dtype,
                                                             const weft_plain_matrix *b) {
  const int64_t elements = min_i64(b->rows * b->columns, WEFT_MOST_DIRECT_BYTES);
  return weft_direct_pick(direct, dtype, elements * (b->rows / 4 + 1),
                          b->columns == 1 ? b->rows : 4 * b->columns);
}

WEFT_INLINE weft_plain_matrix weft_plain_transpose(weft_plain_matrix a) {
  return (weft_plain_matrix){a.data,          a.columns,    a.rows,
                             a.column_stride, a.row_stride, a.conjugated};
}

/* Does C = alpha A B + beta C if that is small, and returns whether it did. */
WEFT_INLINE bool weft_direct_gemm(const weft_direct *direct, weft_dtype dtype, const void *alpha,
                                  weft_plain_matrix a, weft_plain_matrix b, const void *beta,
                                  weft_plain_matrix c) {
  const int64_t area = c.rows * c.columns, size = weft_direct_size(dtype);
  if (!direct->has_plain_policy || a.columns > WEFT_DEEPEST_DIRECT ||
      area > WEFT_LARGEST_DIRECT_PRODUCT || area * a.columns * size > WEFT_LARGEST_DIRECT_PRODUCT)
    return false;
  if (c.row_stride != 1 || (c.rows == 1 && c.column_stride == 1)) {
    const weft_plain_matrix left = weft_plain_transpose(b);
    b = weft_plain_transpose(a), a = left, c = weft_plain_transpose(c);
  }
  const weft_direct_kernels *kernels =
      weft_direct_pick(direct, dtype, area * a.columns, 8 * c.rows);
  return kernels && kernels->gemm(&a, &b, &c, alpha, beta);
}

#endif
