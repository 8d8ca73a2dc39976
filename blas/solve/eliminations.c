/* The calls that eliminate: LU, Cholesky and the banded solves. Each says what its operands are and
   where they go in the room; kernels/run.inc is the other side of that agreement. */
#include <weft/solvers.h>

#include "blas/solve/call.h"

#define INPUT(view, inner) \
  { #view, &(view), inner, .use = WEFT_IS_READ }
#define INFO \
  { "info", &info, 0, .use = WEFT_INFO }

/* A room holds enough right-hand sides that factoring again for each part costs little. */
static int64_t most_sides(int64_t n) { return max_i64(4 * n, 64); }

/* Starts a call whose first operand is square, and takes that operand's region. */
static weft_status start(weft_solver_call *call, weft_solver solver, weft_space *space,
                         weft_solver_operand *operands, int count, unsigned how) {
  weft_problem *p = &call->job.problem;
  WEFT_TRY(weft_start_solver(call, solver, space, operands, count));
  p->m = p->n = (int32_t)operands->extents[1];
  WEFT_TRY(weft_expect(call, 0, p->n, p->n));
  p->a = weft_take_region(call, p->n, p->n, 0);
  weft_place(call, 0, p->a, how);
  return WEFT_OK;
}

static weft_status place_pivots(weft_solver_call *call) {
  weft_problem *p = &call->job.problem;
  WEFT_TRY(weft_expect(call, 1, 1, p->n));
  p->wholes = weft_take_region(call, 1, p->n, WEFT_HOLDS_WHOLES);
  weft_place(call, 1, p->wholes, 0);
  return WEFT_OK;
}

/* b, x and info are the last three operands. */
static weft_status run_on_sides(weft_solver_call *call, int64_t most) {
  weft_problem *p = &call->job.problem;
  const int b = call->operand_count - 3;
  WEFT_TRY(weft_expect_sides(call, b, p->m, p->m, most));
  p->b = weft_take_region(call, p->m, p->columns, 0);
  weft_place(call, b, p->b, 0), weft_place(call, b + 1, p->b, 0);
  return weft_run_solver(call);
}

weft_status weft_lu(weft_space *space, weft_view a, weft_view pivots, weft_view info) {
  weft_solver_operand operands[] = {
      {"a", &a, 2, .use = WEFT_IS_READ | WEFT_IS_WRITTEN},
      {"pivots", &pivots, 1, .use = WEFT_IS_WRITTEN | WEFT_HOLDS_WHOLES},
      INFO};
  weft_solver_call call;
  WEFT_TRY(start(&call, WEFT_SOLVER_LU, space, WEFT_LISTED(operands), 0));
  WEFT_TRY(place_pivots(&call));
  return weft_run_solver(&call);
}

weft_status weft_lu_solve(weft_space *space, weft_system system, weft_view lu, weft_view pivots,
                          weft_view b, weft_view x, weft_view info) {
  weft_solver_operand operands[] = {INPUT(lu, 2),
                                    {"pivots", &pivots, 1, .use = WEFT_IS_READ | WEFT_HOLDS_WHOLES},
                                    WEFT_SIDES(b, x),
                                    INFO};
  weft_solver_call call;
  if (system != WEFT_PLAIN && system != WEFT_TRANSPOSED)
    return WEFT_REFUSE(__func__, "system is %d; use WEFT_PLAIN or WEFT_TRANSPOSED", (int)system);
  WEFT_TRY(start(&call, WEFT_SOLVER_LU_SOLVE, space, WEFT_LISTED(operands), 0));
  WEFT_TRY(place_pivots(&call));
  call.job.problem.is_turned = system == WEFT_TRANSPOSED;
  return run_on_sides(&call, most_sides(call.job.problem.n));
}

weft_status weft_solve(weft_space *space, weft_view a, weft_view b, weft_view x, weft_view info) {
  weft_solver_operand operands[] = {INPUT(a, 2), WEFT_SIDES(b, x), INFO};
  weft_solver_call call;
  WEFT_TRY(start(&call, WEFT_SOLVER_SOLVE, space, WEFT_LISTED(operands), 0));
  return run_on_sides(&call, most_sides(call.job.problem.n));
}

weft_status weft_inverse(weft_space *space, weft_view a, weft_view out, weft_view info) {
  weft_solver_operand operands[] = {INPUT(a, 2), {"out", &out, 2, .use = WEFT_IS_WRITTEN}, INFO};
  weft_solver_call call;
  weft_problem *p = &call.job.problem;
  WEFT_TRY(start(&call, WEFT_SOLVER_INVERSE, space, WEFT_LISTED(operands), 0));
  WEFT_TRY(weft_expect(&call, 1, p->n, p->n));
  p->columns = p->n;
  p->b = weft_take_region(&call, p->n, p->n, 0);
  weft_place(&call, 1, p->b, 0);
  return weft_run_solver(&call);
}

weft_status weft_determinant(weft_space *space, weft_view a, weft_view determinant, weft_view sign,
                             weft_view logarithm, weft_view info) {
  weft_solver_operand operands[] = {
      INPUT(a, 2),
      {"determinant", &determinant, 0, .use = WEFT_RESULT},
      {"sign", &sign, 0, .use = WEFT_RESULT},
      {"logarithm", &logarithm, 0, .use = WEFT_RESULT | WEFT_HOLDS_REALS},
      INFO};
  weft_solver_call call;
  weft_problem *p = &call.job.problem;
  WEFT_TRY(start(&call, WEFT_SOLVER_DETERMINANT, space, WEFT_LISTED(operands), 0));
  p->wants_right = operands[3].view;
  p->wholes = weft_take_region(&call, 1, p->n, WEFT_HOLDS_WHOLES);
  p->x = weft_take_region(&call, 1, 3, 0);
  for (int i = 0; i < 3; i++) weft_place(&call, 1 + i, weft_region_from(&call, p->x, i), 0);
  return weft_run_solver(&call);
}

static unsigned as_upper(weft_triangle triangle) {
  return WEFT_AS_UPPER | (triangle == WEFT_LOWER ? WEFT_AS_TRANSPOSE : 0);
}

weft_status weft_cholesky(weft_space *space, weft_triangle triangle, weft_view a, weft_view info) {
  weft_solver_operand operands[] = {{"a", &a, 2, .use = WEFT_IS_READ | WEFT_IS_WRITTEN}, INFO};
  weft_solver_call call;
  WEFT_TRY(weft_check_triangle(__func__, triangle));
  WEFT_TRY(start(&call, WEFT_SOLVER_CHOLESKY, space, WEFT_LISTED(operands), as_upper(triangle)));
  return weft_run_solver(&call);
}

weft_status weft_cholesky_factor(weft_space *space, weft_triangle triangle, weft_view a,
                                 weft_view factor, weft_view info) {
  weft_solver_operand operands[] = {
      INPUT(a, 2), {"factor", &factor, 2, .use = WEFT_IS_WRITTEN}, INFO};
  weft_solver_call call;
  weft_problem *p = &call.job.problem;
  WEFT_TRY(weft_check_triangle(__func__, triangle));
  WEFT_TRY(start(&call, WEFT_SOLVER_CHOLESKY, space, WEFT_LISTED(operands), as_upper(triangle)));
  WEFT_TRY(weft_expect(&call, 1, p->n, p->n));
  p->clears_lower = true;
  weft_place(&call, 1, p->a, as_upper(triangle) & WEFT_AS_TRANSPOSE);
  return weft_run_solver(&call);
}

weft_status weft_cholesky_solve(weft_space *space, weft_triangle triangle, weft_view factor,
                                weft_view b, weft_view x, weft_view info) {
  weft_solver_operand operands[] = {INPUT(factor, 2), WEFT_SIDES(b, x), INFO};
  weft_solver_call call;
  WEFT_TRY(weft_check_triangle(__func__, triangle));
  WEFT_TRY(
      start(&call, WEFT_SOLVER_CHOLESKY_SOLVE, space, WEFT_LISTED(operands), as_upper(triangle)));
  call.job.problem.is_turned = triangle == WEFT_LOWER;
  return run_on_sides(&call, most_sides(call.job.problem.n));
}

/* The first three operands are the diagonal, and the lower and upper bands. */
static weft_status place_bands(weft_solver_call *call, int side, unsigned how) {
  const weft_solver_operand *diagonal = call->operands;
  const weft_region a = call->job.problem.a;
  for (const weft_solver_operand *band = diagonal + 1; band < diagonal + 3; band++) {
    if (memcmp(band->extents, diagonal->extents, sizeof band->extents) == 0) continue;
    return WEFT_REFUSE(call->operation,
                       "diagonal is %s and %s is %s; all three bands must have an element for each "
                       "row, though the corners are not read",
                       weft_view_shape_text(diagonal->view).text, band->name,
                       weft_view_shape_text(band->view).text);
  }
  weft_place(call, 0, weft_region_from(call, a, side), how);
  weft_place(call, 1, a, how | WEFT_BUT_FIRST);
  weft_place(call, 2, weft_region_from(call, a, 2 * (int64_t)side), how | WEFT_BUT_LAST);
  return WEFT_OK;
}

weft_status weft_tridiagonal_solve(weft_space *space, weft_view lower, weft_view diagonal,
                                   weft_view upper, weft_view b, weft_view x, weft_view info) {
  enum { MOST_SIDES = 8 };
  weft_solver_operand operands[] = {INPUT(diagonal, 1), INPUT(lower, 1), INPUT(upper, 1),
                                    WEFT_SIDES(b, x), INFO};
  weft_solver_call call;
  weft_problem *p = &call.job.problem;
  WEFT_TRY(weft_start_solver(&call, WEFT_SOLVER_TRIDIAGONAL, space, WEFT_LISTED(operands)));
  p->m = (int32_t)operands->extents[2], p->n = 1;
  p->a = weft_take_region(&call, p->m, 3, 0);
  WEFT_TRY(place_bands(&call, 1, WEFT_AS_TRANSPOSE));
  return run_on_sides(&call, MOST_SIDES);
}

weft_status weft_block_tridiagonal_solve(weft_space *space, weft_view lower, weft_view diagonal,
                                         weft_view upper, weft_view b, weft_view x,
                                         weft_view info) {
  weft_solver_operand operands[] = {INPUT(diagonal, 3), INPUT(lower, 3), INPUT(upper, 3),
                                    WEFT_SIDES(b, x), INFO};
  weft_solver_call call;
  weft_problem *p = &call.job.problem;
  WEFT_TRY(weft_start_solver(&call, WEFT_SOLVER_BLOCK_TRIDIAGONAL, space, WEFT_LISTED(operands)));
  const int64_t side = operands->extents[1], rows = operands->extents[0] * side;
  WEFT_TRY(weft_expect(&call, 0, side, side));
  WEFT_TRY(weft_expect_sides(&call, 3, rows, rows, max_i64(8 * side, 16)));
  p->m = (int32_t)rows, p->n = (int32_t)side;
  p->a = weft_take_region(&call, rows, 3 * side + p->columns, 0);
  WEFT_TRY(place_bands(&call, p->n, 0));
  p->b = weft_region_from(&call, p->a, 3 * side);
  weft_place(&call, 3, p->b, 0), weft_place(&call, 4, p->b, 0);
  return weft_run_solver(&call);
}
