/* Triangular solves on a GPU. */
#include "backends/cuda/blas/own_kernels.h"
#include "backends/cuda/blas/sizes.h"
#include "backends/cuda/solve/jobs.h"
#include "blas/solve/backend.h"

/* From TEAM_ORDER rows up, a team for each column is worth its barriers, provided that the columns
   are too few to fill the device with a thread each. */
enum { TEAM_ORDER = 32, FEW_COLUMNS = 8192 };

WEFT_SOLVE_LOOPS(WEFT_CUDA_DECLARE)
WEFT_SOLVE_TEAMS(WEFT_CUDA_DECLARE)

static const weft_device_entry loops[WEFT_DTYPE_END] = {WEFT_SOLVE_LOOPS(WEFT_CUDA_ROW)};
static const weft_device_entry teams[WEFT_DTYPE_END] = {WEFT_SOLVE_TEAMS(WEFT_CUDA_ROW)};

static weft_status triangular(const char *operation, weft_space *space, const weft_triangular *s) {
  weft_range ranges[3];
  weft_list_ranges(&s->loops, 1, ranges);
  const int64_t columns = ranges[0].end * ranges[1].end * ranges[2].end;
  const int type = s->loops.slots[WEFT_X].held;
  if (weft_teams_can_solve(s) && s->order >= TEAM_ORDER && columns < FEW_COLUMNS)
    return weft_cuda_run_own_teams(operation, space, teams[type], s, sizeof *s,
                                   weft_teams(columns, WEFT_CUDA_OWN_TEAM, 0));
  return weft_cuda_run_own_loop(operation, space, loops[type], s, sizeof *s, 3, ranges);
}

const weft_solve_backend weft_cuda_solve = {triangular, weft_cuda_run_jobs};
