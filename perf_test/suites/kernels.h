/* The kernels that weft-kernel-bench times. */
#include <weft/kernel.h>

#include "perf_test/suites/kernel_operands.h"

WEFT_FOR(axpy, kernel_operands, a, i) { a->y[i] += a->alpha * a->x[i]; }

WEFT_FOR_2D(stencil, kernel_operands, a, i, j) {
  const double *x = a->x + i * a->width + j;
  a->y[i * a->width + j] = 4 * x[0] - x[-1] - x[1] - x[-a->width] - x[a->width];
}

typedef struct {
  weft_view x, y;
} grids;

WEFT_FOR_2D(view_stencil, grids, a, i, j, WEFT_VIEW(x, WEFT_F64, 2), WEFT_VIEW(y, WEFT_F64, 2)) {
  WEFT_AT(double, a->y, i, j) = 4 * WEFT_AT(double, a->x, i, j) - WEFT_AT(double, a->x, i, j - 1) -
                                WEFT_AT(double, a->x, i, j + 1) - WEFT_AT(double, a->x, i - 1, j) -
                                WEFT_AT(double, a->x, i + 1, j);
}

WEFT_REDUCE(dot, kernel_operands, a, i, double, sum) { *sum = fma(a->x[i], a->y[i], *sum); }

WEFT_TEAM(row_dots, kernel_operands, a, team) {
  const double *row = a->x + team.league_rank * a->width;
  double sum;
  WEFT_TEAM_REDUCE(team, j, weft_upto(a->width), double, sum, sum = fma(row[j], a->y[j], sum));
  WEFT_TEAM_ONCE(team) a->out[team.league_rank] = sum;
}

WEFT_REDUCE(largest, kernel_operands, a, i, WEFT_MAX_OF(double), most) {
  *most = weft_max(*most, a->x[i]);
}

WEFT_FN double element(const kernel_operands *a, int64_t i) { return a->x[i]; }
WEFT_INCLUSIVE_SCAN(running_sum, kernel_operands, a, i, double, element, sum) { a->y[i] = sum; }

WEFT_FOR(nothing, kernel_operands, a, i) {}

WEFT_TEAM_OF(32, warp_sum, kernel_operands, a, team) {
  double v = a->x[team.league_rank * team.size + team.rank];
  for (int d = 16; d > 0; d /= 2) v += weft_shfl_down(team, v, d);
  if (team.rank == 0) a->out[team.league_rank] = v;
}

WEFT_REDUCE(sum_f64, kernel_operands, a, i, double, sum) { *sum += a->x[i]; }
WEFT_REDUCE(sum_f32, kernel_operands, a, i, float, sum) { *sum += ((const float *)a->x)[i]; }
