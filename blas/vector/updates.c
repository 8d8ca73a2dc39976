/* The calls of level 1 that write vectors, and ger. Each is an elementwise kernel. */
#include "blas/direct/calls.h"
#include "blas/elementwise/map.h"
#include "core/view/scalar.h"

enum { BYTES_PER_CYCLE = 16 }; /* of one operand, in a cache */

static weft_map_kernel kernel_of(weft_map_family family, weft_dtype type) {
  return (weft_map_kernel){family, type, .cycles = (double)dtype_size(type) / BYTES_PER_CYCLE};
}

static weft_status element_of(const char *operation, double value, weft_dtype dtype,
                              weft_element *element) {
  *element = (weft_element){weft_part_bits(value, dtype), 0};
  if (!dtype_is_integer(dtype)) return WEFT_OK;
  const bool is_signed = dtype_is_signed(dtype);
  const double end = ldexp(1, 8 * (int)dtype_size(dtype) - is_signed);
  if (!(value >= (is_signed ? -end : 0) && value < end && trunc(value) == value)) {
    return WEFT_REFUSE(operation, "alpha is %g, which %s cannot hold", value,
                       weft_dtype_name(dtype));
  }
  element->low = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
  return WEFT_OK;
}

/* Fills, copies or swaps a 16-bit or integer type as plain bits, since those calls need no
   arithmetic. */
static weft_status move_bits(const char *operation, weft_space *space, weft_map_call call,
                             const weft_scalar *alpha) {
  weft_element given;
  call.held = call.operands[WEFT_OUT].view->dtype;
  if (alpha) {
    if (alpha->im != 0)
      return WEFT_REFUSE(operation, "alpha is complex, but x is %s; give a real scalar",
                         weft_dtype_name(call.held));
    WEFT_TRY(element_of(operation, alpha->re, call.held, &given));
    call.operands[WEFT_P].given = &given;
  }
  call.kernel = kernel_of(WEFT_ARITHMETIC, dtype_bits(call.held));
  return weft_run_map(operation, space, &call);
}

/* The views are valid, and the call's operands are filled in except for the values of the scalars p
   and q. */
static weft_status run(const char *operation, weft_space *space, weft_map_call *call,
                       const weft_scalar *p, const weft_scalar *q) {
  const weft_argument *out = &call->operands[WEFT_OUT];
  call->is_update = true;
  for (int o = 0; o < WEFT_OUT; o++) {
    if (call->operands[o].view) WEFT_TRY(weft_check_same_type(operation, &call->operands[o], out));
  }
  if (call->op <= WEFT_SWAP && !dtype_is_blas(out->view->dtype) && !(p && (p->dtype || p->invalid)))
    return move_bits(operation, space, *call, p);
  WEFT_TRY(weft_check_floating(operation, out));
  if (p && call->op == WEFT_ROT && (p->im != 0 || dtype_is_complex((weft_dtype)p->dtype)) &&
      !p->invalid) {
    return WEFT_REFUSE(operation, "c is complex, but a rotation's cosine must be real");
  }
  call->held = dtype_held(out->view->dtype);
  weft_scalar_room rooms[2];
  if (p) {
    const weft_dtype type = call->op == WEFT_ROT ? dtype_part(call->held) : call->held;
    WEFT_TRY(weft_take_scalar(operation, space, p, type, &rooms[0], &call->operands[WEFT_P]));
  }
  if (q)
    WEFT_TRY(weft_take_scalar(operation, space, q, call->held, &rooms[1], &call->operands[WEFT_Q]));
  call->kernel = kernel_of(WEFT_UPDATES, call->held);
  return weft_run_map(operation, space, call);
}

static weft_status on_one(const char *operation, weft_space *space, int op,
                          const weft_scalar *alpha, const weft_view *x) {
  WEFT_TRY(weft_check_operand(operation, "x", space, x, 0));
  weft_map_call call = {op, .operands = {{.name = "x", .view = op == WEFT_SCAL ? x : NULL},
                                         [WEFT_P] = {"alpha", .lacks = 1},
                                         [WEFT_OUT] = {.name = "x", .view = x}}};
  return run(operation, space, &call, alpha, NULL);
}

weft_status weft_fill(weft_space *space, weft_scalar alpha, weft_view x) {
  if (weft_update_directly(space, WEFT_DIRECT_FILL, &x, &x, &alpha, NULL)) return WEFT_OK;
  return on_one(__func__, space, WEFT_FILL, &alpha, &x);
}
weft_status weft_scal(weft_space *space, weft_scalar alpha, weft_view x) {
  if (weft_update_directly(space, WEFT_DIRECT_SCAL, &x, &x, &alpha, NULL)) return WEFT_OK;
  return on_one(__func__, space, WEFT_SCAL, &alpha, &x);
}

static weft_status refuse_shapes(const char *operation, const weft_view *x, const weft_view *y,
                                 const char *rule) {
  return WEFT_REFUSE(operation, "x is %s and y is %s; %s", weft_view_shape_text(x).text,
                     weft_view_shape_text(y).text, rule);
}

static weft_status check_pair(const char *operation, weft_space *space, const weft_view *x,
                              const weft_view *y) {
  WEFT_TRY(weft_check_operand(operation, "x", space, x, 0));
  WEFT_TRY(weft_check_operand(operation, "y", space, y, 0));
  if (weft_last_extent(x, 1) == weft_last_extent(y, 1)) return WEFT_OK;
  return refuse_shapes(operation, x, y, "the vectors must have one length");
}

static weft_status into_y(const char *operation, weft_space *space, int op,
                          const weft_scalar *alpha, const weft_view *x, const weft_scalar *beta,
                          const weft_view *y) {
  WEFT_TRY(check_pair(operation, space, x, y));
  weft_map_call call = {op, .operands = {{.name = "x", .view = x},
                                         {.name = "y", .view = alpha ? y : NULL},
                                         {"alpha", .lacks = 1},
                                         {"beta", .lacks = 1},
                                         {.name = "y", .view = y}}};
  return run(operation, space, &call, alpha, beta);
}

weft_status weft_copy(weft_space *space, weft_view x, weft_view y) {
  if (weft_update_directly(space, WEFT_DIRECT_COPY, &x, &y, NULL, NULL)) return WEFT_OK;
  return into_y(__func__, space, WEFT_COPY, NULL, &x, NULL, &y);
}
weft_status weft_axpy(weft_space *space, weft_scalar alpha, weft_view x, weft_view y) {
  if (weft_update_directly(space, WEFT_DIRECT_AXPY, &x, &y, &alpha, NULL)) return WEFT_OK;
  return into_y(__func__, space, WEFT_AXPY, &alpha, &x, NULL, &y);
}
weft_status weft_axpby(weft_space *space, weft_scalar alpha, weft_view x, weft_scalar beta,
                       weft_view y) {
  if (weft_update_directly(space, WEFT_DIRECT_AXPBY, &x, &y, &alpha, &beta)) return WEFT_OK;
  return into_y(__func__, space, WEFT_AXPBY, &alpha, &x, &beta, &y);
}

static weft_status into_both(const char *operation, weft_space *space, const weft_view *x,
                             const weft_view *y, const weft_scalar *c, const weft_scalar *s) {
  WEFT_TRY(check_pair(operation, space, x, y));
  WEFT_TRY(weft_check_writable(operation, "x", x));
  WEFT_TRY(weft_check_writable(operation, "y", y));
  bool is_one_view = x->data == y->data && x->dtype == y->dtype && !x->conjugated == !y->conjugated;
  for (int back = 1; back <= WEFT_MAX_RANK; back++) {
    if (x->rank != y->rank || weft_last_extent(x, back) != weft_last_extent(y, back)) {
      return refuse_shapes(operation, x, y, "both are written, so they must have the same extents");
    }
    is_one_view = is_one_view && weft_last_step(x, back) == weft_last_step(y, back);
  }
  weft_map_call call = {c ? WEFT_ROT : WEFT_SWAP, .operands = {{.name = "x", .view = x},
                                                               {.name = "y", .view = y},
                                                               {"c", .lacks = 1},
                                                               {"s", .lacks = 1},
                                                               {.name = "x", .view = x},
                                                               {.name = "y", .view = y}}};
  if (is_one_view && !c) return WEFT_OK;
  return run(operation, space, &call, c, s);
}

weft_status weft_swap(weft_space *space, weft_view x, weft_view y) {
  if (weft_update_directly(space, WEFT_DIRECT_SWAP, &x, &y, NULL, NULL)) return WEFT_OK;
  return into_both(__func__, space, &x, &y, NULL, NULL);
}
weft_status weft_rot(weft_space *space, weft_view x, weft_view y, weft_scalar c, weft_scalar s) {
  if (weft_update_directly(space, WEFT_DIRECT_ROT, &x, &y, &c, &s)) return WEFT_OK;
  return into_both(__func__, space, &x, &y, &c, &s);
}

weft_status weft_ger(weft_space *space, weft_scalar alpha, weft_view x, weft_view y, weft_view a) {
  if (weft_ger_directly(space, &alpha, &x, &y, &a)) return WEFT_OK;
  WEFT_TRY(weft_check_operand(__func__, "x", space, &x, 1));
  WEFT_TRY(weft_check_operand(__func__, "y", space, &y, 1));
  WEFT_TRY(weft_check_operand(__func__, "a", space, &a, 2));
  const weft_argument as_batches[WEFT_SLOTS] = {
      {"x", &x, .inner = 1}, {"y", &y, .inner = 1}, [WEFT_OUT] = {"a", &a, .inner = 2}};
  if (weft_last_extent(&x, 1) != weft_last_extent(&a, 2) ||
      weft_last_extent(&y, 1) != weft_last_extent(&a, 1)) {
    return WEFT_REFUSE(
        __func__,
        "x is %s, y is %s and a is %s; x needs an element for each row, and y for each column",
        weft_view_shape_text(&x).text, weft_view_shape_text(&y).text,
        weft_view_shape_text(&a).text);
  }
  WEFT_TRY(weft_check_arguments(__func__, space, as_batches, NULL));

  /* y becomes a row. The vector that runs across the strips goes in P, which may be uniform. */
  y.extents[y.rank] = y.extents[y.rank - 1], y.strides[y.rank] = y.strides[y.rank - 1];
  y.extents[y.rank++ - 1] = 1;
  const weft_argument column = {"x", &x, .lacks = 1}, row = {.name = "y", .view = &y},
                      matrix = {.name = "a", .view = &a};
  const bool runs_down = abs_i64(weft_last_step(&a, 2)) < abs_i64(weft_last_step(&a, 1));
  weft_map_call call = {runs_down ? WEFT_GER_DOWN : WEFT_GER_ALONG,
                        .operands = {runs_down ? column : row,
                                     matrix,
                                     runs_down ? row : column,
                                     {"alpha", .lacks = 2},
                                     matrix}};
  return run(__func__, space, &call, NULL, &alpha);
}
