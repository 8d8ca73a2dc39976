/* The kernels weft_solve_by_rows_* and weft_solve_by_columns_*. */
#ifndef WEFT_BLAS_SOLVE_KERNELS_SOLVE_H
#define WEFT_BLAS_SOLVE_KERNELS_SOLVE_H

#include "blas/solve/backend.h"

#define WEFT_SOLVE_KERNELS_OF(...) WEFT_SOLVE_KERNELS_NOW(__VA_ARGS__)
#define WEFT_SOLVE_KERNELS_NOW(by_rows, by_columns, alone, together) \
  WEFT_FOR_3D(by_rows, weft_solve, s, i, j, k) {                     \
    char *at[WEFT_SLOTS];                                            \
    weft_locate(&s->loops, i, j, k, at);                             \
    alone(s, at);                                                    \
  }                                                                  \
  WEFT_TEAM_OF(WEFT_OWN_TEAM, by_columns, weft_solve, s, team) {     \
    int64_t rest = team.league_rank;                                 \
    const int64_t k = weft_take_digit(&rest, s->loops.extents[0]);   \
    const int64_t j = weft_take_digit(&rest, s->loops.extents[1]);   \
    char *at[WEFT_SLOTS];                                            \
    weft_locate(&s->loops, rest, j, k, at);                          \
    together(s, at, team);                                           \
  }

#define TEMPLATE "blas/solve/kernels/solve.inc"
#include "blas/operands/four_types.inc"

#endif
