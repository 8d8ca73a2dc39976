/* The kernels of conjugate_gradient.c. This one source runs on every space. */
#include <weft/kernel.h>

/* The grids are square, with a border of zeros. */
typedef struct {
  weft_view x, r, p, ap;
  double *row_sums;
  double alpha, beta;
} solver;

/* From x = 0, with a right-hand side that has no symmetry to help. */
WEFT_FOR_2D(start, solver, s, i, j, WEFT_VIEW(r, WEFT_F64, 2), WEFT_VIEW(p, WEFT_F64, 2)) {
  WEFT_AT(double, s->r, i, j) = WEFT_AT(double, s->p, i, j) = (double)(i * j % 7 + 1) / 7;
}

WEFT_FN double laplacian(const weft_view *u, int64_t i, int64_t j) {
  return 4 * WEFT_AT(double, *u, i, j) - WEFT_AT(double, *u, i - 1, j) -
         WEFT_AT(double, *u, i + 1, j) - WEFT_AT(double, *u, i, j - 1) -
         WEFT_AT(double, *u, i, j + 1);
}

/* Ap = A p, and each row's part of p . Ap. A team takes a row. */
WEFT_TEAM(apply, solver, s, team, WEFT_VIEW(p, WEFT_F64, 2), WEFT_VIEW(ap, WEFT_F64, 2)) {
  const int64_t i = team.league_rank + 1;
  const weft_range inside = weft_between(1, team.league_size + 1);
  WEFT_TEAM_FOR(team, j, inside) WEFT_AT(double, s->ap, i, j) = laplacian(&s->p, i, j);
  double sum;
  WEFT_TEAM_REDUCE(team, j, inside, double, sum,
                   sum += WEFT_AT(double, s->p, i, j) * WEFT_AT(double, s->ap, i, j));
  WEFT_TEAM_ONCE(team) s->row_sums[team.league_rank] = sum;
}

WEFT_REDUCE(add_rows, solver, s, i, double, sum) { *sum += s->row_sums[i]; }

WEFT_FN double *flat(const weft_view *grid) { return (double *)grid->data; }

WEFT_REDUCE(square_residual, solver, s, i, double, sum) { *sum += flat(&s->r)[i] * flat(&s->r)[i]; }

/* Moves x and r along p, and gives the new r . r. */
WEFT_REDUCE(advance, solver, s, i, double, sum) {
  flat(&s->x)[i] += s->alpha * flat(&s->p)[i];
  const double r = flat(&s->r)[i] -= s->alpha * flat(&s->ap)[i];
  *sum += r * r;
}

WEFT_FOR(turn, solver, s, i) { flat(&s->p)[i] = flat(&s->r)[i] + s->beta * flat(&s->p)[i]; }
