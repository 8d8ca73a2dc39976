/* The checks that every form of GEMM shares. They are inline because a 4x4 product takes less time
   than a few calls do; the messages are built out of line, in gemm_check.c. */
#ifndef WEFT_BLAS_GEMM_CHECK_H
#define WEFT_BLAS_GEMM_CHECK_H

#include "blas/gemm_backend.h"
#include "core/overlap.h"
#include "core/scalar.h"

typedef struct {
  const weft_view *a, *b, *c;
} weft_gemm_views;

typedef struct {
  weft_span a, b, c;
} weft_gemm_spans;

/* Finds which of the tests in weft_gemm_check_views() failed, and refuses with that. */
WEFT_COLD weft_status weft_gemm_explain_views(const char *operation, const weft_space *space,
                                              const weft_gemm_views *views);

/* The exact test of C against A and B. */
weft_status weft_gemm_check_overlap(const char *operation, const weft_gemm_views *views,
                                    const weft_gemm_operands *operands);

/* The first of v's batch dimensions that does not broadcast to c's, or -1. */
WEFT_INLINE int weft_gemm_batch_mismatch(const weft_view *v, const weft_view *c) {
  for (int d = 0; d < v->rank - 2; d++) {
    const int in_c = d + c->rank - v->rank;
    if (v->extents[d] != 1 && (in_c < 0 || v->extents[d] != c->extents[in_c])) return d;
  }
  return -1;
}

WEFT_INLINE bool weft_gemm_matrices_match(const weft_view *a, const weft_view *b,
                                          const weft_view *c) {
  return a->extents[a->rank - 2] == c->extents[c->rank - 2] &&
         b->extents[b->rank - 1] == c->extents[c->rank - 1] &&
         a->extents[a->rank - 1] == b->extents[b->rank - 2];
}

/* Whether a non-empty C is one matrix whose rows or columns plainly do not run into each other. */
WEFT_INLINE bool weft_gemm_is_plain_matrix(const weft_view *c) {
  if (c->rank != 2) return false;
  return (c->strides[0] == 1 && c->strides[1] >= c->extents[0]) ||
         (c->strides[1] == 1 && c->strides[0] >= c->extents[1]);
}

/* Everything that does not depend on the views' data. */
WEFT_INLINE weft_status weft_gemm_check_views(const char *operation, const weft_space *space,
                                              const weft_gemm_views *views,
                                              weft_gemm_spans *spans) {
  const weft_view *a = views->a, *b = views->b, *c = views->c;
  const bool good = weft_view_measure(a, &spans->a) && weft_view_measure(b, &spans->b) &&
                    weft_view_measure(c, &spans->c) && a->rank >= 2 && b->rank >= 2 &&
                    c->rank >= 2 && a->dtype == c->dtype && b->dtype == c->dtype &&
                    dtype_is_blas(c->dtype) &&
                    !((1U << a->memory | 1U << b->memory | 1U << c->memory) &
                      ~space->backend->computable) &&
                    weft_gemm_matrices_match(a, b, c) && weft_gemm_batch_mismatch(a, c) < 0 &&
                    weft_gemm_batch_mismatch(b, c) < 0;
  if (WEFT_UNLIKELY(!good)) {
    const weft_status status = weft_gemm_explain_views(operation, space, views);
    return status == WEFT_ERROR_UNSUPPORTED ? WEFT_ERROR_UNSUPPORTED : WEFT_ERROR_ARGUMENT;
  }
  if (weft_gemm_is_plain_matrix(c) || weft_span_is_empty(spans->c) ||
      !weft_setting(space, WEFT_KEY_CHECK_OVERLAP)) {
    return WEFT_OK;
  }
  return weft_refuse_overlap(operation, weft_find_self_overlap(c), "c", "itself");
}

/* Everything that does. */
WEFT_INLINE weft_status weft_gemm_check_operands(const char *operation, const weft_space *space,
                                                 const weft_gemm_views *views,
                                                 const weft_gemm_spans *spans,
                                                 const weft_gemm_operands *operands) {
  WEFT_TRY(weft_check_scalar(operation, "alpha", space, operands->alpha, views->c->dtype));
  WEFT_TRY(weft_check_scalar(operation, "beta", space, operands->beta, views->c->dtype));
  if (WEFT_UNLIKELY(weft_span_is_empty(spans->c))) return WEFT_OK;
  WEFT_TRY(weft_check_data(operation, "a", operands->a, spans->a));
  WEFT_TRY(weft_check_data(operation, "b", operands->b, spans->b));
  WEFT_TRY(weft_check_data(operation, "c", operands->c, spans->c));
  if (WEFT_UNLIKELY(weft_spans_meet(operands->c, spans->c, operands->a, spans->a) ||
                    weft_spans_meet(operands->c, spans->c, operands->b, spans->b)) &&
      weft_setting(space, WEFT_KEY_CHECK_OVERLAP)) {
    return weft_gemm_check_overlap(operation, views, operands);
  }
  return WEFT_OK;
}

/* The views have passed weft_gemm_check_views(). */
void weft_gemm_normalise(const weft_gemm_views *views, weft_gemm_shape *shape,
                         weft_gemm_batch *batch);

#endif
