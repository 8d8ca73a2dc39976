/* Running a weft_problem in its room, for one type. <weft/kernel/detail/solvers/lanes.h> says what
   must have been defined. Each function returns the lanes' `info`. */
/* clang-format off */
#include <weft/kernel/detail/solvers/shared.inc>
#include "blas/solve/kernels/banded.inc"
#include "blas/solve/kernels/determinant.inc"
#include "blas/solve/kernels/qr.inc"
#include "blas/solve/kernels/svd.inc"
/* clang-format on */

WEFT_FN MATRIX OWN(in_room)(REAL *room, weft_region region) {
  return OWN(matrix_of)((NUMBER *)(room + region.at), region.down, 1);
}

WEFT_FN WHOLE OWN(reported)(const weft_problem *p, REAL *room, WHOLE info) {
  ONCE *(WHOLE *)(room + p->info.at) = info;
  return info;
}

WEFT_FN WHOLE OWN(run_cholesky)(const weft_problem *p, MATRIX a) {
  const WHOLE info = OWN(factor_cholesky)(a, p->n, false);
  for (SIZE i = 1; p->clears_lower && i < p->n; i++)
    EACH(j, 0, i) IN_LINE(a, i, j) = OWN(zero)();
  return info;
}

WEFT_FN WHOLE OWN(run_elimination)(const weft_problem *p, REAL *room) {
  const MATRIX a = OWN(in_room)(room, p->a), b = OWN(in_room)(room, p->b);
  WHOLE *const pivots = (WHOLE *)(room + p->wholes.at), *const shifts =
                                                            (WHOLE *)(room + p->shifts.at);
  const SIZE n = p->n, columns = p->columns;
  switch (p->solver) {
    case WEFT_SOLVER_LU:
      return OWN(factor_lu)(a, n, n, pivots, a, 0);
    case WEFT_SOLVER_LU_SOLVE:
      return OWN(solve_with_lu)(a, n, pivots, b, columns, p->is_turned, shifts);
    case WEFT_SOLVER_DETERMINANT:
      return OWN(determinant)(a, n, pivots, OWN(in_room)(room, p->x), p->wants_right);
    case WEFT_SOLVER_CHOLESKY:
      return OWN(run_cholesky)(p, a);
    case WEFT_SOLVER_CHOLESKY_SOLVE:
      return OWN(solve_with_cholesky)(a, n, b, columns, p->is_turned, shifts);
    case WEFT_SOLVER_TRIDIAGONAL:
      return OWN(solve_tridiagonal)(a, p->m, b, columns, shifts);
    case WEFT_SOLVER_BLOCK_TRIDIAGONAL:
      return OWN(solve_block_tridiagonal)(a, p->m, n, columns, shifts);
    default:
      return OWN(solve)(a, n, b, columns, p->solver == WEFT_SOLVER_INVERSE, shifts);
  }
}

/* The SVD, or least squares. The room holds a wide matrix's transpose, for which the two bases
   change places. */
WEFT_FN WHOLE OWN(run_svd)(const weft_problem *p, REAL *room) {
  const MATRIX a = OWN(in_room)(room, p->a), x = OWN(in_room)(room, p->x);
  const SIZE m = p->m, n = p->n;
  const OWN(bases) to = {OWN(in_room)(room, p->left), OWN(in_room)(room, p->right),
                         p->wants_left ? m : 0, p->wants_right ? n : 0};
  REAL *const values = room + p->reals.at;
  WHOLE shift;
  const WHOLE info =
      OWN(decompose)(a, m, n, values, values + n, OWN(in_room)(room, p->work), to, &shift);
  if (p->solver == WEFT_SOLVER_SVD) {
    OWN(finish_values)(values, n, shift, info);
    return OWN(reported)(p, room, info);
  }
  const SIZE b_rows = p->is_turned ? n : m, x_rows = p->is_turned ? m : n;
  const WHOLE rank = OWN(apply_pseudoinverse)(
      p->is_turned ? to.right : to.left, b_rows, values, n, p->is_turned ? to.left : to.right,
      x_rows, shift, CONSTANT(p->alpha), OWN(in_room)(room, p->b), OWN(from)(x, x_rows, 0), x,
      p->columns, (WHOLE *)(room + p->shifts.at));
  OWN(spoil)(x, x_rows, p->columns, info);
  OWN(reported)(p, room, PICK_WHOLE(info == 0, rank, OWN(whole)(-1)));
  return info;
}

WEFT_FN WHOLE OWN(run_qr)(const weft_problem *p, REAL *room) {
  const OWN(blocks) blocks = {OWN(in_room)(room, p->b), OWN(in_room)(room, p->x)};
  return OWN(qr)(OWN(in_room)(room, p->a), p->m, p->n, OWN(in_room)(room, p->left), p->columns,
                 OWN(in_room)(room, p->work), room + p->reals.at, (WHOLE *)(room + p->wholes.at),
                 blocks);
}

WEFT_FN WHOLE OWN(run_eigh)(const weft_problem *p, REAL *room) {
  REAL *const values = room + p->reals.at;
  return OWN(eigh)(OWN(in_room)(room, p->a), p->n, values, p->wants_left, values + p->n,
                   OWN(in_room)(room, p->work));
}

WEFT_FN void OWN(run_triangle)(const weft_problem *p, REAL *room) {
  const MATRIX a = OWN(in_room)(room, p->a), b = OWN(in_room)(room, p->b);
  for (SIZE i = 0; p->alpha != 1 && i < p->n; i++)
    EACH(j, 0, p->columns) IN_LINE(b, i, j) = OWN(times_real)(IN_LINE(b, i, j), CONSTANT(p->alpha));
  if (p->is_unit) OWN(substitute)(a, b, p->n, p->columns, WEFT_OF_ONES, false);
  if (!p->is_unit) OWN(substitute)(a, b, p->n, p->columns, WEFT_BY_DIVISION, false);
}

/* These two also leave `info` in the room. */
WEFT_FN WHOLE OWN(run_by_elimination)(const weft_problem *p, REAL *room) {
  return OWN(reported)(p, room, OWN(run_elimination)(p, room));
}

WEFT_FN WHOLE OWN(run_by_reflectors)(const weft_problem *p, REAL *room) {
  if (p->solver == WEFT_SOLVER_QR) return OWN(reported)(p, room, OWN(run_qr)(p, room));
  if (p->solver == WEFT_SOLVER_EIGH) return OWN(reported)(p, room, OWN(run_eigh)(p, room));
  return OWN(run_svd)(p, room);
}
