/* The calls that use reflectors: QR, eigenvalues, the SVD and least squares. Each says what its
   operands are and where they go in the room; kernels/run.inc is the other side of that. */
#include <float.h>
#include <math.h>
#include <weft/solvers.h>

#include "blas/solve/call.h"

weft_status weft_qr(weft_space *space, weft_view a, weft_view q, weft_view r, weft_view info) {
  weft_solver_operand operands[] = {{"a", &a, 2, .use = WEFT_IS_READ},
                                    {"q", &q, 2, .use = WEFT_RESULT},
                                    {"r", &r, 2, .use = WEFT_RESULT},
                                    {"info", &info, 0, .use = WEFT_INFO}};
  weft_solver_call call;
  weft_problem *p = &call.job.problem;
  WEFT_TRY(weft_start_solver(&call, WEFT_SOLVER_QR, space, WEFT_LISTED(operands)));
  p->m = (int32_t)operands->extents[1], p->n = (int32_t)operands->extents[2];
  const bool wants_q = operands[1].view;
  const int64_t asked = wants_q ? operands[1].extents[2] : operands[2].extents[1];
  const int64_t k = asked == p->m ? p->m : min_i64(p->m, p->n);
  WEFT_TRY(weft_expect(&call, 1, p->m, k));
  WEFT_TRY(weft_expect(&call, 2, k, p->n));
  p->columns = wants_q ? (int32_t)k : 0;
  p->a = weft_take_region(&call, p->m, p->n, 0);
  p->left = weft_take_region(&call, wants_q ? p->m : 0, p->columns, 0);
  p->work = weft_take_region(&call, 1, p->n, 0);
  p->reals = weft_take_region(&call, 1, p->n, WEFT_HOLDS_REALS);
  p->wholes = weft_take_region(&call, 1, p->n, WEFT_HOLDS_WHOLES);
  if (min_i64(p->m, p->n) > WEFT_LARGEST_PLAIN_QR) {
    p->b = weft_take_region(&call, p->m, 16, 0);
    p->x = weft_take_region(&call, 16, max_i64(p->n, p->columns) + 16, 0);
  }
  weft_place(&call, 0, p->a, 0), weft_place(&call, 1, p->left, 0), weft_place(&call, 2, p->a, 0);
  return weft_run_solver(&call);
}

/* The room holds the transpose, which is also the conjugate. */
weft_status weft_eigh(weft_space *space, weft_triangle triangle, weft_view a, weft_view values,
                      weft_view vectors, weft_view info) {
  weft_solver_operand operands[] = {{"a", &a, 2, .use = WEFT_IS_READ},
                                    {"values", &values, 1, .use = WEFT_RESULT | WEFT_HOLDS_REALS},
                                    {"vectors", &vectors, 2, .use = WEFT_RESULT},
                                    {"info", &info, 0, .use = WEFT_INFO}};
  weft_solver_call call;
  weft_problem *p = &call.job.problem;
  WEFT_TRY(weft_check_triangle(__func__, triangle));
  WEFT_TRY(weft_start_solver(&call, WEFT_SOLVER_EIGH, space, WEFT_LISTED(operands)));
  p->m = p->n = (int32_t)operands->extents[1];
  WEFT_TRY(weft_expect(&call, 0, p->n, p->n));
  WEFT_TRY(weft_expect(&call, 1, 1, p->n));
  WEFT_TRY(weft_expect(&call, 2, p->n, p->n));
  p->wants_left = operands[2].view;
  p->a = weft_take_region(&call, p->n, p->n, 0);
  p->work = weft_take_region(&call, 3, p->n, 0);
  p->reals = weft_take_region(&call, 2, p->n, WEFT_HOLDS_REALS);
  weft_place(&call, 0, p->a,
             WEFT_AS_UPPER | (triangle == WEFT_LOWER ? WEFT_AS_TRANSPOSE : WEFT_AS_CONJUGATE));
  weft_place(&call, 1, p->reals, 0), weft_place(&call, 2, p->a, WEFT_AS_TRANSPOSE);
  return weft_run_solver(&call);
}

/* Lays out the SVD of a matrix whose U, or Vh, is wanted. A wide matrix is transposed. */
static void place_for_svd(weft_solver_call *call, bool wants_u, bool wants_vh) {
  weft_problem *p = &call->job.problem;
  const int64_t rows = call->operands->extents[1], columns = call->operands->extents[2];
  p->is_turned = rows < columns;
  p->m = (int32_t)max_i64(rows, columns), p->n = (int32_t)min_i64(rows, columns);
  p->wants_left = p->is_turned ? wants_vh : wants_u;
  p->wants_right = p->is_turned ? wants_u : wants_vh;
  p->a = weft_take_region(call, p->m, p->n, 0);
  p->left = weft_take_region(call, p->n, p->wants_left ? p->m : 0, 0);
  p->right = weft_take_region(call, p->n, p->wants_right ? p->n : 0, 0);
  p->work = weft_take_region(call, 3, p->m, 0);
  p->reals = weft_take_region(call, 2, p->n, WEFT_HOLDS_REALS);
  weft_place(call, 0, p->a, p->is_turned ? WEFT_AS_TRANSPOSE : 0);
}

weft_status weft_svd(weft_space *space, weft_view a, weft_view u, weft_view s, weft_view vh,
                     weft_view info) {
  weft_solver_operand operands[] = {{"a", &a, 2, .use = WEFT_IS_READ},
                                    {"u", &u, 2, .use = WEFT_RESULT},
                                    {"s", &s, 1, .use = WEFT_RESULT | WEFT_HOLDS_REALS},
                                    {"vh", &vh, 2, .use = WEFT_RESULT},
                                    {"info", &info, 0, .use = WEFT_INFO}};
  weft_solver_call call;
  const weft_problem *p = &call.job.problem;
  WEFT_TRY(weft_start_solver(&call, WEFT_SOLVER_SVD, space, WEFT_LISTED(operands)));
  place_for_svd(&call, operands[1].view, operands[3].view);
  WEFT_TRY(weft_expect(&call, 1, operands->extents[1], p->n));
  WEFT_TRY(weft_expect(&call, 2, 1, p->n));
  WEFT_TRY(weft_expect(&call, 3, p->n, operands->extents[2]));
  weft_place(&call, 1, p->is_turned ? p->right : p->left, WEFT_AS_TRANSPOSE);
  weft_place(&call, 2, p->reals, 0);
  weft_place(&call, 3, p->is_turned ? p->left : p->right, 0);
  return weft_run_solver(&call);
}

weft_status weft_least_squares_truncated(weft_space *space, double cutoff, weft_view a, weft_view b,
                                         weft_view x, weft_view rank) {
  weft_solver_operand operands[] = {
      {"a", &a, 2, .use = WEFT_IS_READ}, WEFT_SIDES(b, x), {"rank", &rank, 0, .use = WEFT_INFO}};
  weft_solver_call call;
  weft_problem *p = &call.job.problem;
  if (isnan(cutoff)) return WEFT_REFUSE(__func__, "cutoff is NaN; use a number");
  WEFT_TRY(weft_start_solver(&call, WEFT_SOLVER_LEAST_SQUARES, space, WEFT_LISTED(operands)));
  const int64_t b_rows = operands->extents[1], x_rows = operands->extents[2];
  place_for_svd(&call, true, true);
  const double epsilon = dtype_part(a.dtype) == WEFT_F32 ? FLT_EPSILON : DBL_EPSILON;
  p->alpha = cutoff < 0 ? p->m * epsilon : fmin(cutoff, 1);
  WEFT_TRY(weft_expect_sides(&call, 1, b_rows, x_rows, 32 * ((int64_t)p->n + 1)));
  p->b = weft_take_region(&call, b_rows, p->columns, 0);
  p->x = weft_take_region(&call, x_rows + p->n, p->columns, 0); /* and U^H b after it */
  weft_place(&call, 1, p->b, 0), weft_place(&call, 2, p->x, 0);
  return weft_run_solver(&call);
}

weft_status weft_least_squares(weft_space *space, weft_view a, weft_view b, weft_view x,
                               weft_view rank) {
  return weft_least_squares_truncated(space, -1, a, b, x, rank);
}
