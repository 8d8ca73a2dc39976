/* The checks that every form of GEMM shares. A 4x4 product takes less time than the full checks
   in gemm_check.c do, so the usual case is recognised here first. */
#ifndef WEFT_BLAS_GEMM_CHECK_H
#define WEFT_BLAS_GEMM_CHECK_H

#include <string.h>

#include "blas/gemm_backend.h"
#include "core/overlap.h"
#include "core/scalar.h"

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

/* Has a high bit set unless the matrix is not empty, and is too small for its sizes to overflow. */
WEFT_INLINE uint64_t weft_gemm_size_bits(const weft_view *v) {
  return ((uint64_t)v->extents[0] - 1) | ((uint64_t)v->extents[1] - 1) | (uint64_t)v->strides[0] |
         (uint64_t)v->strides[1];
}

WEFT_INLINE weft_span weft_gemm_forward_span(const weft_view *v, int64_t size) {
  const int64_t last = (v->extents[0] - 1) * v->strides[0] + (v->extents[1] - 1) * v->strides[1];
  return (weft_span){0, (last + 1) * size};
}

/* Three single matrices that are plainly in order. A false answer only means "look closer". */
WEFT_INLINE bool weft_gemm_is_ordinary(const weft_space *space, const weft_view *a,
                                       const weft_view *b, const weft_view *c) {
  enum { SAFE_BITS = 24 };
  const size_t kind = offsetof(weft_view, dtype), kind_bytes = offsetof(weft_view, extents) - kind;
  return space->has_plain_policy && c->rank == 2 && !c->invalid && dtype_is_blas(c->dtype) &&
         c->memory == space->backend->memory &&
         memcmp((const char *)a + kind, (const char *)c + kind, kind_bytes) == 0 &&
         memcmp((const char *)b + kind, (const char *)c + kind, kind_bytes) == 0 &&
         (weft_gemm_size_bits(a) | weft_gemm_size_bits(b) | weft_gemm_size_bits(c)) >> SAFE_BITS ==
             0 &&
         weft_gemm_matrices_match(a->extents, b->extents, c->extents) &&
         ((c->strides[0] == 1 && c->strides[1] >= c->extents[0]) ||
          (c->strides[1] == 1 && c->strides[0] >= c->extents[1]));
}

/* Everything that does not depend on the views' data. */
WEFT_INLINE weft_status weft_gemm_check_views(const char *operation, const weft_space *space,
                                              const weft_gemm_views *views,
                                              weft_gemm_spans *spans) {
  if (WEFT_UNLIKELY(!weft_gemm_is_ordinary(space, views->a, views->b, views->c))) {
    return weft_gemm_check_any_views(operation, space, views, spans);
  }
  const int64_t size = dtype_size(views->c->dtype);
  spans->recipe = weft_gemm_plain_recipe(space, views->c->dtype);
  spans->a = weft_gemm_forward_span(views->a, size);
  spans->b = weft_gemm_forward_span(views->b, size);
  spans->c = weft_gemm_forward_span(views->c, size);
  return WEFT_OK;
}

/* Whether the pointers are plainly in order; again, false is not a refusal. */
WEFT_INLINE bool weft_gemm_is_apart(const weft_gemm_spans *spans, const void *a, const void *b,
                                    const void *c) {
  return WEFT_LIKELY(a) && WEFT_LIKELY(b) && WEFT_LIKELY(c) &&
         WEFT_LIKELY(!weft_ranges_meet(c, spans->c, a, spans->a)) &&
         WEFT_LIKELY(!weft_ranges_meet(c, spans->c, b, spans->b));
}

/* The same, on a space that may have to look addresses up. */
WEFT_INLINE bool weft_gemm_is_plain(const weft_space *space, const weft_gemm_spans *spans,
                                    const void *a, const void *b, const void *c) {
  return WEFT_LIKELY(!space->backend->check_address) && weft_gemm_is_apart(spans, a, b, c);
}

/* Everything that does depend on the data, and the scalars. */
weft_status weft_gemm_check_operands(const char *operation, const weft_space *space,
                                     const weft_gemm_views *views, const weft_gemm_spans *spans,
                                     const weft_gemm_operands *operands);

/* The views have passed weft_gemm_check_views(). */
void weft_gemm_normalise(const weft_gemm_views *views, weft_gemm_recipe recipe,
                         weft_gemm_shape *shape, weft_gemm_batch *batch);

#endif
