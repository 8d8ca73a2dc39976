/* Checking the operands of a solver. */
#include "blas/operands/operands.h"
#include "blas/solve/backend.h"
#include "blas/solve/call.h"
#include "core/view/overlap.h"

typedef weft_solver_operand operand;

static const struct {
  const char *name, *fault;
} solvers[WEFT_SOLVERS] = {
    [WEFT_SOLVER_LU] = {"weft_lu", "is singular or not finite"},
    [WEFT_SOLVER_LU_SOLVE] = {"weft_lu_solve",
                              "is singular or not finite, or its pivots are not those of weft_lu"},
    [WEFT_SOLVER_SOLVE] = {"weft_solve", "is singular or not finite"},
    [WEFT_SOLVER_INVERSE] = {"weft_inverse", "is singular or not finite"},
    [WEFT_SOLVER_DETERMINANT] = {"weft_determinant", "is not finite"},
    [WEFT_SOLVER_CHOLESKY] = {"weft_cholesky", "is not positive definite, or not finite"},
    [WEFT_SOLVER_CHOLESKY_SOLVE] = {"weft_cholesky_solve", "is singular or not finite"},
    [WEFT_SOLVER_TRIDIAGONAL] = {"weft_tridiagonal_solve", "is singular or not finite"},
    [WEFT_SOLVER_BLOCK_TRIDIAGONAL] = {"weft_block_tridiagonal_solve", "is singular or not finite"},
    [WEFT_SOLVER_QR] = {"weft_qr", "is not finite"},
    [WEFT_SOLVER_LEAST_SQUARES] = {"weft_least_squares", "is not finite, or did not converge"},
    [WEFT_SOLVER_EIGH] = {"weft_eigh", "is not finite, or did not converge"},
    [WEFT_SOLVER_SVD] = {"weft_svd", "is not finite, or did not converge"}};

weft_status weft_check_triangle(const char *operation, weft_triangle triangle) {
  if (triangle == WEFT_UPPER || triangle == WEFT_LOWER) return WEFT_OK;
  return WEFT_REFUSE(operation, "triangle is %d; use WEFT_UPPER or WEFT_LOWER", (int)triangle);
}

weft_status weft_report_bad_matrix(weft_solver solver, int64_t index) {
  return WEFT_FAIL(WEFT_ERROR_NUMERICAL, solvers[solver].name,
                   "matrix %" PRId64
                   " of the batch, counting from 0, %s. Any others were computed; "
                   "pass %s to find every bad one",
                   index, solvers[solver].fault,
                   solver == WEFT_SOLVER_LEAST_SQUARES ? "rank" : "info");
}

static int batch_rank(const operand *o) { return o->view->rank - o->inner; }

static weft_status check_type(const weft_solver_call *call, const operand *o) {
  const operand *a = call->operands;
  const weft_dtype dtype = call->job.dtype;
  if (!dtype_is_blas(dtype)) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, call->operation,
                     "%s is %s, and this call takes only f32 f64 cf32 cf64", a->name,
                     weft_dtype_name(dtype));
  }
  const weft_dtype wanted = o->use & WEFT_HOLDS_WHOLES  ? WEFT_I32
                            : o->use & WEFT_HOLDS_REALS ? dtype_part(dtype)
                                                        : dtype;
  if (o->view->dtype == wanted) return WEFT_OK;
  return WEFT_REFUSE(call->operation, "%s is %s and %s is %s; %s must be %s", a->name,
                     weft_dtype_name(dtype), o->name, weft_dtype_name(o->view->dtype), o->name,
                     weft_dtype_name(wanted));
}

static weft_status find_extents(const weft_solver_call *call, bool has_vectors, operand *o) {
  if (o->use & WEFT_HAS_SIDES && has_vectors) o->inner = 1;
  if (batch_rank(o) < 0) {
    return WEFT_REFUSE(call->operation, "%s has rank %d; it needs %d or more", o->name,
                       o->view->rank, o->inner);
  }
  const int past =
      o->use & WEFT_HAS_SIDES && o->inner == 1; /* dimensions that it lacks at the end */
  for (int d = 0; d < WEFT_TRANSFER_RANK; d++) {
    const int back = WEFT_TRANSFER_RANK - past - d;
    const bool is_there = back >= 1 && back <= o->inner;
    o->extents[d] = is_there ? weft_last_extent(o->view, back) : 1;
    o->steps[d] = is_there ? weft_last_step(o->view, back) : 0;
    if (o->extents[d] <= INT32_MAX || (o->use & WEFT_HAS_SIDES && d == 2)) continue;
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, call->operation,
                     "%s is %s; each side of a matrix must be less than 2^31", o->name,
                     weft_view_shape_text(o->view).text);
  }
  return WEFT_OK;
}

/* One number for a single matrix may be a vector of one element. */
static bool is_single(const operand *o) {
  return o->inner == 0 && o->view->rank == 1 && o->view->extents[0] == 1;
}

static int effective_rank(const weft_solver_call *call, const operand *o) {
  return is_single(o) && batch_rank(call->leader) == 0 ? 0 : batch_rank(o);
}

static weft_status check_batch(const weft_solver_call *call, const operand *o) {
  const operand *leader = call->leader;
  const bool is_output = o->use & WEFT_IS_WRITTEN;
  const int rank = effective_rank(call, o), missing = batch_rank(leader) - rank;
  bool fits = is_output ? missing == 0 : missing >= 0;
  for (int d = 0; fits && d < rank; d++) {
    const int64_t extent = o->view->extents[d];
    fits = extent == leader->view->extents[missing + d] || (extent == 1 && !is_output);
  }
  if (fits) return WEFT_OK;
  return WEFT_REFUSE(call->operation,
                     "%s is %s, with a batch of rank %d, and %s is %s, with one of rank %d; %s",
                     o->name, weft_view_shape_text(o->view).text, rank, leader->name,
                     weft_view_shape_text(leader->view).text, batch_rank(leader),
                     is_output ? "the outputs must have the same batch"
                               : "an input's batch must broadcast to the outputs'");
}

static bool is_in_place(const operand *output, const operand *other) {
  const weft_view *x = output->view, *y = other->view;
  bool is_same = !(other->use & WEFT_IS_WRITTEN) && x->data == y->data && x->dtype == y->dtype &&
                 x->rank == y->rank && output->inner == other->inner;
  for (int d = 0; is_same && d < x->rank; d++)
    is_same = x->extents[d] == y->extents[d] && weft_byte_stride(x, d) == weft_byte_stride(y, d);
  return is_same;
}

/* Every input comes before the outputs. */
static weft_status check_output(const weft_solver_call *call, const operand *o) {
  WEFT_TRY(weft_check_writable(call->operation, o->name, o->view));
  if (!weft_setting(call->space, WEFT_KEY_CHECK_OVERLAP) || weft_is_empty(o->view)) return WEFT_OK;
  WEFT_TRY(
      weft_refuse_overlap(call->operation, weft_find_self_overlap(o->view), o->name, "itself"));
  for (const operand *other = call->operands; other < o; other++) {
    if (!other->view || is_in_place(o, other)) continue;
    const weft_overlap found =
        weft_find_overlap(o->view, o->view->data, other->view, other->view->data);
    WEFT_TRY(weft_refuse_overlap(call->operation, found, o->name, other->name));
  }
  return WEFT_OK;
}

weft_status weft_start_solver(weft_solver_call *call, weft_solver solver, weft_space *space,
                              operand *operands, int count) {
  operand *const end = operands + count;
  call->operation = solvers[solver].name, call->space = space;
  call->operands = operands, call->operand_count = count;
  call->leader = NULL, call->sides = call->room = 0;
  call->job.problem = (weft_problem){.solver = solver};
  call->job.transfer_count = 0;
  call->job.dtype = operands->view->dtype;
  /* b and x are vectors if x has no dimension beyond the matrix's batch and its own rows. */
  const bool has_vectors = end[-2].view->rank <= batch_rank(operands) + 1,
             is_unbatched = batch_rank(operands) == 0;
  for (operand *o = operands; o < end; o++) {
    if (o > operands && o->use & WEFT_IS_OPTIONAL && weft_is_none(o->view)) {
      o->view = NULL;
      continue;
    }
    WEFT_TRY(weft_check_operand(call->operation, o->name, space, o->view, 0));
    WEFT_TRY(check_type(call, o));
  }
  for (operand *o = operands; o < end; o++) {
    if (!o->view) continue;
    WEFT_TRY(find_extents(call, has_vectors, o));
    if (!call->leader && o->use & WEFT_IS_WRITTEN && !(is_single(o) && is_unbatched))
      call->leader = o;
  }
  if (!call->leader) call->leader = operands;
  for (const operand *o = operands; o < end; o++) {
    if (o->view) WEFT_TRY(check_batch(call, o));
    if (o->view && o->use & WEFT_IS_WRITTEN) WEFT_TRY(check_output(call, o));
  }
  return WEFT_OK;
}

weft_status weft_expect(const weft_solver_call *call, int index, int64_t rows, int64_t columns) {
  const operand *a = call->operands, *o = a + index;
  if (!o->view || (o->extents[1] == rows && o->extents[2] == columns)) return WEFT_OK;
  weft_set_error(call->operation, "%s is %s", a->name, weft_view_shape_text(a->view).text);
  if (o != a) weft_append_error(" and %s is %s", o->name, weft_view_shape_text(o->view).text);
  if (o->inner == 1) {
    weft_append_error("; each vector of %s must have %" PRId64 " elements", o->name,
                      o->use & WEFT_HAS_SIDES ? rows : columns);
  } else {
    weft_append_error("; each matrix of %s must be %" PRId64 " x %" PRId64, o->name, rows, columns);
  }
  return WEFT_ERROR_ARGUMENT;
}

weft_status weft_expect_sides(weft_solver_call *call, int b, int64_t b_rows, int64_t x_rows,
                              int64_t most) {
  const operand *sides = &call->operands[b];
  call->sides = sides->extents[2];
  call->job.problem.columns = (int32_t)min_i64(call->sides, min_i64(most, INT32_MAX));
  if (weft_expect(call, b, b_rows, call->sides) == WEFT_OK)
    return weft_expect(call, b + 1, x_rows, call->sides);
  if (sides->inner == 2) {
    weft_append_error(
        ". x is %s, so the right-hand sides are b's columns; if they are its rows, use "
        "weft_transpose",
        weft_view_shape_text(sides[1].view).text);
  }
  return WEFT_ERROR_ARGUMENT;
}
