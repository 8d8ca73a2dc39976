/* Triangular solves on a CPU: choosing the kernel. */
#include "backends/host/runtime/host.h"
#include "backends/host/runtime/own_kernels.h"

/* From this order up, the team kernel, whose vectors run down a column, beats the loop's walk along
   the rows. */
enum { TEAM_ORDER = 32 };

static bool suits_teams(const weft_solve *s, int64_t columns) {
  const bool are_dense = s->a_row == s->b_row && abs_i64(s->b_row) == s->loops.slots[WEFT_OUT].size;
  return weft_teams_can_solve(s) && are_dense && s->order >= TEAM_ORDER && columns <= INT32_MAX;
}

static weft_status triangular(const char *operation, weft_space *space, const weft_solve *s) {
  const weft_host *host = space->state;
  const weft_slot *a = &s->loops.slots[WEFT_X];
  weft_range ranges[3];
  weft_list_ranges(&s->loops, 1, ranges);
  const int64_t columns = ranges[0].end * ranges[1].end * ranges[2].end;
  const double cycles = (double)s->order * (4 + (double)(s->order * a->size) / 64);
  weft_host_entry entry = NULL;
  for (const weft_simd_kernels *const *simd = host->isa.simd; *simd && !entry; simd++)
    entry = (*simd)->solves[a->held](s);
  if (!entry && suits_teams(s, columns)) {
    const weft_kernel teams =
        weft_host_own_kernel(operation, weft_host_solve_teams[a->held](), NULL, cycles);
    const weft_league league = weft_teams(columns, teams.team_size, 0);
    return weft_launch_teams(space, &teams, s, &league);
  }
  const weft_kernel loop =
      weft_host_own_kernel(operation, weft_host_solve_loops[a->held](), entry, cycles);
  return weft_launch_loop(space, &loop, s, ranges);
}

const weft_solve_backend weft_host_solve = {.triangular = triangular};
