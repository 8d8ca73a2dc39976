/* What a back end provides for solving linear systems. */
#ifndef WEFT_BLAS_SOLVE_BACKEND_H
#define WEFT_BLAS_SOLVE_BACKEND_H

#include "blas/operands/loops.h"
#include "blas/solve/job.h"

/* A batch of triangular solves, in which A is lower triangular and on the left.

   The first loop is over B's columns, and the others over the batch. X is A, P is alpha and OUT is
   B, and neither matrix's slot is conjugated. In every kernel, element i of a column starts as
   alpha b[i], takes mul_add(b[k], -a[i][k]) for ascending k, and is divided by a[i][i]. */
typedef struct {
  weft_loops loops;
  int64_t order;
  int64_t a_row, a_column, b_row; /* steps in bytes */
  bool is_unit, conjugates_a;
} weft_triangular;

/* The portable kernels in kernels/. A loop gives a column to each index, and takes any operands. A
   team kernel gives a column to each team, and takes only operands for which weft_teams_can_solve()
   holds. */
#define WEFT_SOLVE_LOOPS(each) WEFT_OF_BLAS_TYPES(each, weft_solve_by_rows)
#define WEFT_SOLVE_TEAMS(each) WEFT_OF_BLAS_TYPES(each, weft_solve_by_columns)

WEFT_FN bool weft_teams_can_solve(const weft_triangular *s) {
  return s->loops.slots[WEFT_X].access == WEFT_STRIDED &&
         s->loops.slots[WEFT_OUT].access == WEFT_STRIDED;
}

typedef struct weft_solve_backend {
  /* B is not empty. */
  weft_status (*triangular)(const char *operation, weft_space *space, const weft_triangular *s);
  /* Runs `parts`, unless that is NULL, and then `job`. They have the same room. */
  weft_status (*run)(const char *operation, weft_space *space, const weft_solver_job *parts,
                     const weft_solver_job *job);
} weft_solve_backend;

/* Calls the space's `run`, and tells whoever is watching. */
weft_status weft_launch_jobs(const char *operation, weft_space *space, const weft_solver_job *parts,
                             const weft_solver_job *job);

/* Puts a transfer's dimensions as job.h has them, from any order and any signs. */
void weft_order_transfer(weft_transfer *t);

/* Returns WEFT_ERROR_NUMERICAL, with its message. */
weft_status weft_report_bad_matrix(weft_solver solver, int64_t index);

#endif
