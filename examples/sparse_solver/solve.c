/* Preconditioned conjugate gradients for several right-hand sides. Each has its own recurrence, and
   they share one sparse product in each step. */
#include <math.h>
#include <stdbool.h>
#include <time.h>

#include "sparse_solver.h"

typedef struct {
  weft_space *space;
  const weft_sparsity *sparsity;
  weft_view blocks, factors, x, r, z, p, ap;
  weft_view scalars; /* one for each right-hand side */
} solver;

static double seconds_now(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static weft_view zeros(weft_space *space, weft_dtype dtype, int rank, const int64_t *extents) {
  weft_view v;
  require(weft_view_allocate(space, "the solver", dtype, weft_space_memory(space), WEFT_ROW_MAJOR,
                             rank, extents, &v));
  return v;
}

/* From x = 0. */
static solver start(weft_space *space, const block_matrix *a, weft_view b, weft_dtype dtype) {
  const solver s = {space,
                    a->sparsity,
                    zeros(space, dtype, 3, a->blocks.extents),
                    zeros(space, dtype, 3, a->factors.extents),
                    zeros(space, dtype, 2, b.extents),
                    zeros(space, dtype, 2, b.extents),
                    zeros(space, dtype, 2, b.extents),
                    zeros(space, dtype, 2, b.extents),
                    zeros(space, dtype, 2, b.extents),
                    zeros(space, dtype, 1, b.extents)};
  require(weft_deep_copy(space, weft_transpose(s.blocks), a->blocks));
  require(weft_deep_copy(space, s.factors, a->factors));
  require(weft_deep_copy(space, s.r, b));
  return s;
}

static void finish(const solver *s) {
  const weft_view views[] = {s->blocks, s->factors, s->x, s->r, s->z, s->p, s->ap, s->scalars};
  for (size_t i = 0; i < sizeof views / sizeof views[0]; i++)
    require(weft_view_free(s->space, views[i]));
}

/* y = alpha A x + beta y. The blocks are column-major, which is the quicker layout here. */
static void multiply(const solver *s, double alpha, weft_view x, double beta, weft_view y) {
  require(weft_spmv(s->space, s->sparsity, weft_real(alpha), weft_transpose(s->blocks),
                    weft_transpose(x), weft_real(beta), weft_transpose(y)));
}

static weft_view on_host(const solver *s, const double *values) {
  return weft_vector(values, WEFT_F64, WEFT_HOST, s->scalars.extents[0]);
}

static void dot(const solver *s, weft_view x, weft_view y, double *results) {
  require(weft_dot(s->space, x, y, s->scalars));
  require(weft_deep_copy(s->space, on_host(s, results), s->scalars));
}

static weft_scalar each(const solver *s, const double *values) {
  require(weft_deep_copy(s->space, s->scalars, on_host(s, values)));
  return weft_scalar_each(&s->scalars);
}

/* A right-hand side stops moving once it has converged or broken down. Returns the steps taken. */
static int iterate(const solver *s, double tolerance, int most_steps) {
  const int columns = (int)s->scalars.extents[0];
  double goal[MOST_COLUMNS], rr[MOST_COLUMNS] = {0}, rz[MOST_COLUMNS] = {0},
                             next[MOST_COLUMNS] = {0}, factor[MOST_COLUMNS];
  bool moves[MOST_COLUMNS];
  precondition(s->space, s->factors, s->r, s->p);
  dot(s, s->r, s->r, rr), dot(s, s->r, s->p, rz);
  for (int j = 0; j < columns; j++) goal[j] = tolerance * tolerance * rr[j], moves[j] = true;
  int steps = 0;
  for (int moving = columns; moving > 0 && steps < most_steps; steps++) {
    multiply(s, 1, s->p, 0, s->ap);
    dot(s, s->p, s->ap, next);
    for (int j = 0; j < columns; j++) {
      moves[j] = moves[j] && next[j] > 0;
      factor[j] = moves[j] ? rz[j] / next[j] : 0;
    }
    require(weft_axpy(s->space, each(s, factor), s->p, s->x));
    for (int j = 0; j < columns; j++) factor[j] = -factor[j];
    require(weft_axpy(s->space, each(s, factor), s->ap, s->r));
    precondition(s->space, s->factors, s->r, s->z);
    dot(s, s->r, s->r, rr), dot(s, s->r, s->z, next);
    moving = 0;
    for (int j = 0; j < columns; j++) {
      moves[j] = moves[j] && rr[j] > goal[j];
      factor[j] = moves[j] ? next[j] / rz[j] : 0;
      rz[j] = next[j], moving += moves[j];
    }
    require(weft_axpby(s->space, weft_real(1), s->z, each(s, factor), s->p));
  }
  require(weft_fence(s->space));
  return steps;
}

/* No policy narrows f64. A NaN in any column makes the result NaN. */
static double true_residual(weft_space *space, const block_matrix *a, weft_view b, weft_view x) {
  const solver s = start(space, a, b, WEFT_F64);
  double bb[MOST_COLUMNS] = {0}, rr[MOST_COLUMNS] = {0}, largest = 0;
  require(weft_deep_copy(space, s.x, x));
  multiply(&s, -1, s.x, 1, s.r);
  dot(&s, b, b, bb), dot(&s, s.r, s.r, rr);
  for (int j = 0; j < b.extents[0]; j++) {
    const double residual = sqrt(rr[j] / bb[j]);
    if (residual > largest || isnan(residual)) largest = residual;
  }
  finish(&s);
  return largest;
}

solution solve(weft_space *space, const block_matrix *a, weft_view b, weft_dtype dtype,
               double tolerance, int most_steps) {
  const solver s = start(space, a, b, dtype);
  solution result = {.unit = NULL};
  weft_gemm_info product;
  if (weft_spmv_info(space, s.sparsity, weft_transpose(s.blocks), weft_transpose(s.p),
                     weft_transpose(s.ap), &product) == WEFT_OK) {
    const double before = seconds_now();
    result.steps = iterate(&s, tolerance, most_steps);
    result.seconds = seconds_now() - before;
    result.residual = true_residual(space, a, b, s.x);
    result.unit = product.unit;
  }
  finish(&s);
  return result;
}
