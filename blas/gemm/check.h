/* The checks that every form of GEMM shares. A 4x4 product takes less time than the full checks
   in check.c do, so the usual case is recognised here first. */
#ifndef WEFT_BLAS_GEMM_CHECK_H
#define WEFT_BLAS_GEMM_CHECK_H

#include <string.h>

#include "blas/gemm/backend.h"
#include "core/view/overlap.h"
#include "core/view/scalar.h"

typedef struct {
  const weft_view *a, *b, *c;
} weft_gemm_views;

/* What checking the views finds. */
typedef struct {
  weft_span a, b, c;
  weft_gemm_recipe recipe;
} weft_gemm_spans;

/* weft_gemm_check_views() for any views at all. */
weft_status weft_gemm_check_any_views(const char *operation, const weft_space *space,
                                      const weft_gemm_views *views, weft_gemm_spans *spans);

WEFT_INLINE bool weft_gemm_matrices_match(const int64_t *a, const int64_t *b, const int64_t *c) {
  return a[0] == c[0] && b[1] == c[1] && a[1] == b[0];
}

/* ORs together the view's strides and its extents less one. If the result has no high bit set, the
   view is not empty, has no negative stride, and is too small for its sizes to overflow. */
WEFT_INLINE uint64_t weft_gemm_size_bits(const weft_view *v, const int rank) {
  uint64_t bits = 0;
  for (int d = 0; d < rank; d++) bits |= ((uint64_t)v->extents[d] - 1) | (uint64_t)v->strides[d];
  return bits;
}

WEFT_INLINE int64_t weft_gemm_last_offset(const weft_view *v, const int from, const int rank) {
  int64_t last = 0;
  for (int d = from; d < rank; d++) last += (v->extents[d] - 1) * v->strides[d];
  return last;
}

/* Whether the views are three single matrices, or three batches of one length, that are plainly
   valid; if so, it fills in *spans. False is not a refusal: it means that the full checks must
   run. */
WEFT_INLINE bool weft_gemm_is_ordinary(const weft_space *space, const weft_gemm_views *views,
                                       const int rank, weft_gemm_spans *spans) {
  const weft_view *a = views->a, *b = views->b, *c = views->c;
  const size_t kind = offsetof(weft_view, dtype), kind_bytes = offsetof(weft_view, extents) - kind;
  const int safe_bits = rank == 2 ? 24 : 20, row = rank - 2, column = rank - 1;
  const uint64_t size_bits =
      weft_gemm_size_bits(a, rank) | weft_gemm_size_bits(b, rank) | weft_gemm_size_bits(c, rank);
  const bool is_ordinary =
      space->direct.has_plain_policy && !(c->invalid | c->reserved[WEFT_READ_ONLY_WORD]) &&
      dtype_is_blas(c->dtype) && c->memory == space->backend->memory &&
      memcmp((const char *)a + kind, (const char *)c + kind, kind_bytes) == 0 &&
      memcmp((const char *)b + kind, (const char *)c + kind, kind_bytes) == 0 &&
      size_bits >> safe_bits == 0 &&
      weft_gemm_matrices_match(a->extents + row, b->extents + row, c->extents + row) &&
      ((c->strides[row] == 1 && c->strides[column] >= c->extents[row]) ||
       (c->strides[column] == 1 && c->strides[row] >= c->extents[column])) &&
      (rank == 2 || (a->extents[0] == c->extents[0] && b->extents[0] == c->extents[0] &&
                     c->strides[0] > weft_gemm_last_offset(c, row, rank)));
  if (WEFT_UNLIKELY(!is_ordinary)) return false;
  const int64_t size = dtype_size(c->dtype);
  spans->recipe = weft_gemm_plain_recipe(space, c->dtype);
  spans->a = (weft_span){0, (weft_gemm_last_offset(a, 0, rank) + 1) * size};
  spans->b = (weft_span){0, (weft_gemm_last_offset(b, 0, rank) + 1) * size};
  spans->c = (weft_span){0, (weft_gemm_last_offset(c, 0, rank) + 1) * size};
  return true;
}

/* Makes every check that does not depend on the views' data pointers. */
WEFT_INLINE weft_status weft_gemm_check_views(const char *operation, const weft_space *space,
                                              const weft_gemm_views *views,
                                              weft_gemm_spans *spans) {
  if (WEFT_LIKELY(views->c->rank == 2 && weft_gemm_is_ordinary(space, views, 2, spans)))
    return WEFT_OK;
  return weft_gemm_check_any_views(operation, space, views, spans);
}

/* Whether no pointer is NULL and C's address range meets neither A's nor B's. False is not a
   refusal: it means that the full checks must run. */
WEFT_INLINE bool weft_gemm_is_apart(const weft_gemm_spans *spans, const void *a, const void *b,
                                    const void *c) {
  return WEFT_LIKELY(a) && WEFT_LIKELY(b) && WEFT_LIKELY(c) &&
         WEFT_LIKELY(!weft_ranges_meet(c, spans->c, a, spans->a)) &&
         WEFT_LIKELY(!weft_ranges_meet(c, spans->c, b, spans->b));
}

/* As weft_gemm_is_apart(), but always false on a space that must look addresses up. */
WEFT_INLINE bool weft_gemm_is_plain(const weft_space *space, const weft_gemm_spans *spans,
                                    const void *a, const void *b, const void *c) {
  return WEFT_LIKELY(!space->backend->check_address) && weft_gemm_is_apart(spans, a, b, c);
}

/* Refuses a scalar that does not suit C's type, or that lies in C. */
weft_status weft_gemm_check_scalar(const char *operation, const char *name, const weft_space *space,
                                   const weft_scalar *scalar, const char *c_name,
                                   const weft_view *c, const void *c_data);

/* Checks the scalars, and everything that depends on the data pointers. */
weft_status weft_gemm_check_operands(const char *operation, const weft_space *space,
                                     const weft_gemm_views *views, const weft_gemm_spans *spans,
                                     const weft_gemm_operands *operands);

/* The views have passed weft_gemm_check_views(). */
void weft_gemm_normalise(const weft_gemm_views *views, weft_gemm_recipe recipe,
                         weft_gemm_shape *shape, weft_gemm_batch *batch);

#endif
