#include "blas/gemm/check.h"

static weft_status check_operand(const char *operation, const char *name, const weft_space *space,
                                 const weft_view *v, weft_span *span) {
  WEFT_TRY(weft_check_shape(operation, name, v, span));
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

static const int64_t *matrix_extents(const weft_view *v) { return v->extents + v->rank - 2; }

static bool batch_broadcasts(const weft_view *v, const weft_view *c) {
  for (int d = 0; d < v->rank - 2; d++) {
    const int in_c = d + c->rank - v->rank;
    if (v->extents[d] != 1 && (in_c < 0 || v->extents[d] != c->extents[in_c])) return false;
  }
  return true;
}

weft_status weft_gemm_check_any_views(const char *operation, const weft_space *space,
                                      const weft_gemm_views *views, weft_gemm_spans *spans) {
  const weft_view *a = views->a, *b = views->b, *c = views->c;
  if (c->rank == 3 && weft_gemm_is_ordinary(space, views, 3, spans)) return WEFT_OK;
  WEFT_TRY(check_operand(operation, "a", space, a, &spans->a));
  WEFT_TRY(check_operand(operation, "b", space, b, &spans->b));
  WEFT_TRY(check_operand(operation, "c", space, c, &spans->c));
  WEFT_TRY(weft_check_writable(operation, "c", c));
  static const char *const names[] = {"a", "b", "c"};
  WEFT_TRY(weft_gemm_choose_recipe(operation, names, &space->settings, &space->abilities, a->dtype,
                                   b->dtype, c->dtype, &spans->recipe));
  const bool match =
      weft_gemm_matrices_match(matrix_extents(a), matrix_extents(b), matrix_extents(c));
  if (!match || !batch_broadcasts(a, c) || !batch_broadcasts(b, c)) {
    return WEFT_REFUSE(operation, "a is %s, b is %s and c is %s; %s", weft_view_shape_text(a).text,
                       weft_view_shape_text(b).text, weft_view_shape_text(c).text,
                       match ? "each batch extent of a and b must be 1 or the same as c's"
                             : "the matrices must be m x k, k x n and m x n");
  }
  if (weft_span_is_empty(spans->c) || !weft_setting(space, WEFT_KEY_CHECK_OVERLAP)) return WEFT_OK;
  return weft_refuse_overlap(operation, weft_find_self_overlap(c), "c", "itself");
}

weft_status weft_gemm_check_scalar(const char *operation, const char *name, const weft_space *space,
                                   const weft_scalar *scalar, const char *c_name,
                                   const weft_view *c, const void *c_data) {
  WEFT_TRY(weft_check_scalar(operation, name, space, scalar, c->dtype));
  if (!scalar->dtype || !weft_setting(space, WEFT_KEY_CHECK_OVERLAP)) return WEFT_OK;
  const weft_view element = weft_scalar_view(scalar);
  return weft_refuse_overlap(operation, weft_find_overlap(c, c_data, &element, element.data),
                             c_name, name);
}

static weft_status check_data(const char *operation, const char *name, const weft_space *space,
                              const weft_view *v, const void *data, weft_span span) {
  const weft_view first = {.data = (void *)data, .memory = v->memory};
  return weft_check_reach(operation, name, space, &first, span, space->backend->computable);
}

weft_status weft_gemm_check_operands(const char *operation, const weft_space *space,
                                     const weft_gemm_views *views, const weft_gemm_spans *spans,
                                     const weft_gemm_operands *operands) {
  const weft_view *c = views->c;
  WEFT_TRY(weft_gemm_check_scalar(operation, "alpha", space, operands->alpha, "c", c, operands->c));
  WEFT_TRY(weft_gemm_check_scalar(operation, "beta", space, operands->beta, "c", c, operands->c));
  if (weft_span_is_empty(spans->c) ||
      weft_gemm_is_plain(space, spans, operands->a, operands->b, operands->c)) {
    return WEFT_OK;
  }
  WEFT_TRY(check_data(operation, "a", space, views->a, operands->a, spans->a));
  WEFT_TRY(check_data(operation, "b", space, views->b, operands->b, spans->b));
  WEFT_TRY(check_data(operation, "c", space, views->c, operands->c, spans->c));
  if (!weft_setting(space, WEFT_KEY_CHECK_OVERLAP)) return WEFT_OK;
  WEFT_TRY(weft_refuse_overlap(operation, weft_find_overlap(c, operands->c, views->a, operands->a),
                               "c", "a"));
  return weft_refuse_overlap(operation, weft_find_overlap(c, operands->c, views->b, operands->b),
                             "c", "b");
}
