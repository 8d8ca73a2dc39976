#include "blas/gemm_check.h"

static weft_status check_operand(const char *operation, const char *name, const weft_space *space,
                                 const weft_view *v) {
  weft_span span;
  WEFT_TRY(weft_check_shape(operation, name, v, &span));
  if (v->rank < 2) {
    return WEFT_REFUSE(operation,
                       "%s has rank %d, and a matrix needs 2; make a vector n x 1 or 1 x n", name,
                       v->rank);
  }
  if (!(space->backend->computable >> v->memory & 1)) {
    weft_memory_explain(operation, name, v->memory, weft_space_name(space));
    return WEFT_ERROR_ARGUMENT;
  }
  return WEFT_OK;
}

weft_status weft_gemm_explain_views(const char *operation, const weft_space *space,
                                    const weft_gemm_views *views) {
  const weft_view *a = views->a, *b = views->b, *c = views->c;
  WEFT_TRY(check_operand(operation, "a", space, a));
  WEFT_TRY(check_operand(operation, "b", space, b));
  WEFT_TRY(check_operand(operation, "c", space, c));
  if (a->dtype != c->dtype || b->dtype != c->dtype) {
    return WEFT_REFUSE(operation, "a is %s, b is %s and c is %s; give all three one type",
                       weft_dtype_name(a->dtype), weft_dtype_name(b->dtype),
                       weft_dtype_name(c->dtype));
  }
  if (!dtype_is_blas(c->dtype)) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                     "the operands are %s; use f32, f64, cf32 or cf64", weft_dtype_name(c->dtype));
  }
  return WEFT_REFUSE(operation, "a is %s, b is %s and c is %s; %s", weft_view_shape_text(a).text,
                     weft_view_shape_text(b).text, weft_view_shape_text(c).text,
                     weft_gemm_matrices_match(a, b, c)
                         ? "each batch extent of a and b must be 1 or the same as c's"
                         : "the matrices must be m x k, k x n and m x n");
}

weft_status weft_gemm_check_overlap(const char *operation, const weft_gemm_views *views,
                                    const weft_gemm_operands *operands) {
  const weft_view *c = views->c;
  WEFT_TRY(weft_refuse_overlap(operation, weft_find_overlap(c, operands->c, views->a, operands->a),
                               "c", "a"));
  return weft_refuse_overlap(operation, weft_find_overlap(c, operands->c, views->b, operands->b),
                             "c", "b");
}
