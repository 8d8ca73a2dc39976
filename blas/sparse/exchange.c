/* weft_gather and weft_scatter_add: the checks, and the kernels' arguments. */
#include "blas/operands/operands.h"
#include "blas/sparse/backend.h"
#include "blas/sparse/sparsity.h"
#include "core/view/convert.h"
#include "core/view/overlap.h"

/* What both calls ask of their input and output. */
static weft_status check(const char *operation, const weft_space *space, const weft_sparsity *s,
                         const char *from_name, const weft_view *from, const char *to_name,
                         const weft_view *to) {
  WEFT_TRY(weft_check_sparsity(operation, space, s));
  WEFT_TRY(weft_check_operand(operation, from_name, space, from, 0));
  WEFT_TRY(weft_check_operand(operation, to_name, space, to, 0));
  WEFT_TRY(weft_check_writable(operation, to_name, to));
  if (from->rank != to->rank || to->rank < 1 || to->rank > 2 ||
      (to->rank == 2 && from->extents[1] != to->extents[1])) {
    return WEFT_REFUSE(
        operation,
        "%s is %s and %s is %s; both must be vectors, or matrices with the same number of columns",
        from_name, weft_view_shape_text(from).text, to_name, weft_view_shape_text(to).text);
  }
  if (from->dtype != to->dtype) {
    return WEFT_REFUSE(operation, "%s is %s and %s is %s; give both one type", from_name,
                       weft_dtype_name(from->dtype), to_name, weft_dtype_name(to->dtype));
  }
  if (!weft_setting(space, WEFT_KEY_CHECK_OVERLAP) || weft_is_empty(to)) return WEFT_OK;
  WEFT_TRY(weft_refuse_overlap(operation, weft_find_self_overlap(to), to_name, "itself"));
  return weft_refuse_overlap(operation, weft_find_overlap(to, to->data, from, from->data), to_name,
                             from_name);
}

static weft_item_list items_of(const weft_view *v, int64_t first) {
  const int64_t step = weft_byte_stride(v, 0);
  return (weft_item_list){(char *)v->data + first * step, step,
                          v->rank == 2 ? weft_byte_stride(v, 1) : 0};
}

static weft_status exchange(const char *operation, weft_space *space, const weft_sparsity *s,
                            bool gathers, const weft_view *from, const weft_view *to) {
  if (s->terms == 0 || weft_is_empty(to)) return WEFT_OK;
  const int64_t size = dtype_size(to->dtype);
  weft_exchange_job job = {
      .indices = s->indices,
      .from = items_of(from, gathers ? 0 : s->first_a),
      .to = items_of(to, gathers ? s->first_a : 0),
      .rows = s->rows,
      .terms = s->terms,
      .width = to->rank == 2 ? to->extents[1] : 1,
      .dtype = to->dtype,
      .size = (int)size,
      .word = (int)min_i64(weft_widest_word(from->data, size), weft_widest_word(to->data, size)),
      .gathers = gathers,
      .conjugates = dtype_is_complex(to->dtype) && !to->conjugated != !from->conjugated};
  return space->backend->sparse->exchange(operation, space, &job);
}

weft_status weft_gather(weft_space *space, const weft_sparsity *sparsity, weft_view x,
                        weft_view values) {
  WEFT_TRY(check(__func__, space, sparsity, "x", &x, "values", &values));
  if (sparsity->a_may_repeat) {
    return WEFT_REFUSE(__func__,
                       "the sparsity was given an a_index, so two entries might write the same "
                       "value; make it with weft_none() for a_index, or from pairs");
  }
  WEFT_TRY(weft_check_need(__func__, &sparsity->b, "x", x.extents[0], "items"));
  WEFT_TRY(weft_check_need(__func__, &sparsity->a, "values", values.extents[0], "items"));
  return exchange(__func__, space, sparsity, true, &x, &values);
}

weft_status weft_scatter_add(weft_space *space, const weft_sparsity *transposed, weft_view values,
                             weft_view y) {
  WEFT_TRY(check(__func__, space, transposed, "values", &values, "y", &y));
  if (!dtype_is_blas(y.dtype)) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, __func__,
                     "y is %s, and this call takes only f32 f64 cf32 cf64",
                     weft_dtype_name(y.dtype));
  }
  if (y.extents[0] != transposed->rows) {
    return WEFT_REFUSE(__func__,
                       "y has %" PRId64 " items, but the sparsity has %" PRId64
                       " rows; give the transpose of the sparsity that gathers",
                       y.extents[0], transposed->rows);
  }
  WEFT_TRY(weft_check_need(__func__, &transposed->a, "values", values.extents[0], "items"));
  return exchange(__func__, space, transposed, false, &values, &y);
}
