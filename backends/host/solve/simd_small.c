/* The commonest solvers for tiny real matrices, with a matrix in each lane of a vector. The source
   is the same as for any size, but each size is a constant, so the compiler unrolls every loop. */
#include "backends/host/solve/across.h"

#define ROUTINE WEFT_FN
#define TILE_ROWS 1
#define TILE_PIECES 1
#define BLOCK 64
#define SWEPT_ROWS 64
#include "blas/solve/kernels/run.inc"

enum { SMALLEST = 2, LARGEST = 8 };

/* The problem as the front end lays it out, if it is square and has one right-hand side. */
WEFT_INLINE weft_problem of_order(const weft_problem *given, const weft_solver solver,
                                  const int n) {
  weft_problem p = *given;
  p.solver = solver, p.m = p.n = n, p.a = (weft_region){0, n | 1};
  if (solver == WEFT_SOLVER_QR) return p;
  p.columns = solver == WEFT_SOLVER_INVERSE ? n : 1;
  p.b = (weft_region){n * p.a.down, p.columns | 1};
  return p;
}

WEFT_INLINE unsigned run(const weft_problem *given, const weft_solver solver, const int n,
                         vec *room) {
  weft_problem p = of_order(given, solver, n);
  if (solver == WEFT_SOLVER_TRIANGLE) {
    for (p.b = given->b; p.b.at < given->b.at + given->columns; p.b.at++)
      OWN(run_triangle)(&p, room);
    return 0;
  }
  if (solver != WEFT_SOLVER_QR) return lane_bits(OWN(run_by_elimination)(&p, room) != 0);
  p.columns = p.columns ? n : 0, p.left = (weft_region){n * p.a.down, p.a.down};
  return lane_bits(OWN(reported)(&p, room, OWN(run_qr)(&p, room)) != 0);
}

#define SHORT_SOLVERS(each, n) each(TRIANGLE, n) each(CHOLESKY, n)
#define SOLVERS(each, n) \
  SHORT_SOLVERS(each, n) each(LU, n) each(SOLVE, n) each(INVERSE, n) each(QR, n)
#define ALL(each)  \
  SOLVERS(each, 2) \
  SOLVERS(each, 3) \
  SOLVERS(each, 4) SOLVERS(each, 5) SOLVERS(each, 6) SHORT_SOLVERS(each, 7) SHORT_SOLVERS(each, 8)
#define DEFINE(solver, n)                                           \
  static unsigned solver##_##n(const weft_problem *p, void *room) { \
    return run(p, WEFT_SOLVER_##solver, n, room);                   \
  }
#define ENTRY_OF(solver, n) [WEFT_SOLVER_##solver][(n)-SMALLEST] = solver##_##n,

ALL(DEFINE)

weft_room_solver *WEFT_PASTE(weft_small_, ISA_AND_TYPE)(const weft_problem *p) {
  static weft_room_solver *const solvers[WEFT_SOLVERS][LARGEST - SMALLEST + 1] = {ALL(ENTRY_OF)};
  const bool has_several_sides = p->solver == WEFT_SOLVER_SOLVE && p->columns != 1;
  if (p->m != p->n || p->n < SMALLEST || p->n > LARGEST || has_several_sides) return NULL;
  return solvers[p->solver][p->n - SMALLEST];
}
