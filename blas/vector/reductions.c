/* The calls that reduce vectors, gemv among them: their shapes and types. */
#include "blas/direct/calls.h"
#include "blas/vector/fold.h"
#include "core/view/scalar.h"

static weft_status check_result_type(const char *operation, int op, const weft_argument *x,
                                     const weft_argument *out) {
  const weft_dtype dtype = x->view->dtype;
  weft_dtype usual = op == WEFT_ASUM || op == WEFT_NRM2 ? dtype_part(dtype) : dtype,
             wide = dtype_held(usual);
  if (dtype_is_integer(dtype) && (op == WEFT_SUM || op == WEFT_PRODUCT))
    wide = dtype_is_signed(dtype) ? WEFT_I64 : WEFT_U64;
  if (weft_gives_place(op)) usual = wide = WEFT_I64;
  if (out->view->dtype == usual || out->view->dtype == wide) return WEFT_OK;
  weft_set_error(operation, "%s is %s, but for %s of %s it must be %s", out->name,
                 weft_dtype_name(out->view->dtype), x->name, weft_dtype_name(dtype),
                 weft_dtype_name(usual));
  if (wide != usual) weft_append_error(" or %s", weft_dtype_name(wide));
  return WEFT_ERROR_ARGUMENT;
}

/* Each of out's extents must be 1 or come from an input's batch. Otherwise out would hold the same
   result many times over, which is probably a mistake. */
static weft_status check_result_shape(const char *operation, const weft_view *x, const weft_view *y,
                                      const weft_view *out) {
  for (int back = 1; back <= out->rank; back++) {
    const int64_t extent = weft_last_extent(out, back);
    if (extent == 1 || extent == weft_last_extent(x, back + 1) ||
        (y && extent == weft_last_extent(y, back + 1)))
      continue;
    return WEFT_REFUSE(operation,
                       "x is %s%s%s and out is %s; out needs one element for each vector, which is "
                       "the last dimension",
                       weft_view_shape_text(x).text, y ? ", y is " : "",
                       y ? weft_view_shape_text(y).text : "", weft_view_shape_text(out).text);
  }
  return WEFT_OK;
}

/* `y` is NULL except for a dot. */
static weft_status reduce(const char *operation, weft_space *space, int op, const weft_view *x,
                          const weft_view *y, const weft_view *out) {
  const weft_argument arguments[WEFT_SLOTS] = {
      {"x", x, .inner = 1}, {"y", y, .inner = 1}, [WEFT_OUT] = {.name = "out", .view = out}};
  WEFT_TRY(weft_check_operand(operation, "x", space, x, 1));
  if (y) WEFT_TRY(weft_check_operand(operation, "y", space, y, 1));
  weft_span span;
  WEFT_TRY(weft_check_shape(operation, "out", out, &span));
  WEFT_TRY(weft_check_reach(operation, "out", space, out, span, space->backend->copyable));

  if (y) WEFT_TRY(weft_check_same_type(operation, &arguments[WEFT_X], &arguments[WEFT_Y]));
  if (op >= WEFT_DOT) WEFT_TRY(weft_check_floating(operation, arguments));
  if (op >= WEFT_MIN && op <= WEFT_ARGMAX && dtype_is_complex(x->dtype)) {
    return WEFT_FAIL(
        WEFT_ERROR_UNSUPPORTED, operation,
        "x is %s, which has no order; reduce its WEFT_ABS or weft_real_part, or use weft_iamax",
        weft_dtype_name(x->dtype));
  }
  WEFT_TRY(check_result_type(operation, op, arguments, &arguments[WEFT_OUT]));
  if (y && weft_last_extent(x, 1) != weft_last_extent(y, 1)) {
    return WEFT_REFUSE(operation, "x is %s and y is %s; the vectors must have one length",
                       weft_view_shape_text(x).text, weft_view_shape_text(y).text);
  }
  WEFT_TRY(check_result_shape(operation, x, y, out));
  return weft_run_fold(operation, space, op, weft_last_extent(x, 1), arguments);
}

weft_status weft_dot(weft_space *space, weft_view x, weft_view y, weft_view out) {
  if (weft_fold_directly(space, WEFT_DIRECT_DOT, &x, &y, &out)) return WEFT_OK;
  return reduce(__func__, space, WEFT_DOT, &x, &y, &out);
}

weft_status weft_dotc(weft_space *space, weft_view x, weft_view y, weft_view out) {
  if (weft_fold_directly(space, WEFT_DIRECT_DOTC, &x, &y, &out)) return WEFT_OK;
  x.conjugated = !x.conjugated;
  return reduce(__func__, space, WEFT_DOT, &x, &y, &out);
}

weft_status weft_nrm2(weft_space *space, weft_view x, weft_view out) {
  if (weft_fold_directly(space, WEFT_DIRECT_NRM2, &x, &x, &out)) return WEFT_OK;
  return reduce(__func__, space, WEFT_NRM2, &x, NULL, &out);
}
weft_status weft_asum(weft_space *space, weft_view x, weft_view out) {
  if (weft_fold_directly(space, WEFT_DIRECT_ASUM, &x, &x, &out)) return WEFT_OK;
  return reduce(__func__, space, WEFT_ASUM, &x, NULL, &out);
}
weft_status weft_iamax(weft_space *space, weft_view x, weft_view out) {
  if (weft_fold_directly(space, WEFT_DIRECT_IAMAX, &x, &x, &out)) return WEFT_OK;
  return reduce(__func__, space, WEFT_IAMAX, &x, NULL, &out);
}

weft_status weft_reduce(weft_space *space, weft_reduce_op op, weft_view x, weft_view out) {
  if (op < WEFT_SUM || op > WEFT_ARGMAX) {
    return WEFT_REFUSE(__func__, "op is %d; this call's are from WEFT_SUM (%d) to WEFT_ARGMAX (%d)",
                       (int)op, WEFT_SUM, WEFT_ARGMAX);
  }
  if (op == WEFT_SUM && weft_fold_directly(space, WEFT_DIRECT_SUM, &x, &x, &out)) return WEFT_OK;
  return reduce(__func__, space, (int)op, &x, NULL, &out);
}

/* A dot for each row of A, with x broadcast to them. */
weft_status weft_gemv(weft_space *space, weft_scalar alpha, weft_view a, weft_view x,
                      weft_scalar beta, weft_view y) {
  if (weft_gemv_directly(space, &alpha, &a, &x, &beta, &y)) return WEFT_OK;
  weft_argument arguments[WEFT_SLOTS] = {{"a", &a, .inner = 1},
                                         {"x", &x, .inner = 1, .lacks = 1},
                                         {"alpha", .lacks = 1},
                                         {"beta", .lacks = 1},
                                         {.name = "y", .view = &y}};
  WEFT_TRY(weft_check_operand(__func__, "a", space, &a, 2));
  WEFT_TRY(weft_check_operand(__func__, "x", space, &x, 1));
  WEFT_TRY(weft_check_operand(__func__, "y", space, &y, 1));
  WEFT_TRY(weft_check_same_type(__func__, &arguments[WEFT_X], &arguments[WEFT_Y]));
  WEFT_TRY(weft_check_floating(__func__, arguments));
  WEFT_TRY(check_result_type(__func__, WEFT_DOT, arguments, &arguments[WEFT_OUT]));
  if (weft_last_extent(&a, 1) != weft_last_extent(&x, 1) ||
      weft_last_extent(&a, 2) != weft_last_extent(&y, 1)) {
    return WEFT_REFUSE(
        __func__,
        "a is %s, x is %s and y is %s; x needs an element for each column, and y for each row",
        weft_view_shape_text(&a).text, weft_view_shape_text(&x).text,
        weft_view_shape_text(&y).text);
  }
  weft_scalar_room rooms[2];
  WEFT_TRY(weft_take_scalar(__func__, space, &alpha, dtype_held(a.dtype), &rooms[0],
                            &arguments[WEFT_P]));
  WEFT_TRY(
      weft_take_scalar(__func__, space, &beta, dtype_held(a.dtype), &rooms[1], &arguments[WEFT_Q]));
  const bool drops_a = weft_scalar_is(&alpha, 0) || weft_scalar_is(&alpha, -0.0);
  return weft_run_fold(__func__, space, WEFT_DOT, drops_a ? 0 : weft_last_extent(&x, 1), arguments);
}
