#include <weft/kernel.h>

typedef struct {
  int64_t league_rank, league_size;
  int rank, size, warp, lane;
  int ones, twos, neighbour, from_last, from_warp, once, before, warp_before, any;
  double sum, warp_sum, through, exclusive, warp_through;
} findings;

typedef struct {
  const double *x;
  findings *out;
} survey;

WEFT_TEAM(count_members, survey, a, team) {
  findings *own = &a->out[team.league_rank * team.size + team.rank];
  own->league_rank = team.league_rank, own->league_size = team.league_size;
  own->rank = team.rank, own->size = team.size, own->warp = team.warp, own->lane = team.lane;
  own->ones = weft_team_reduce(team, int, 1);
  own->twos = weft_team_reduce(team, int, 2);
  own->any = weft_team_reduce(team, WEFT_ANY_OF(int), 4);
  own->before = weft_team_exclusive_scan(team, int, 1);
  own->warp_before = weft_warp_exclusive_scan(team, int, 1);
  own->from_last = weft_team_broadcast(team, team.rank * 10, team.size - 1);
  own->from_warp = weft_warp_broadcast(team, team.rank, 0);
  WEFT_TEAM_ONCE(team) own->once += 1;
  WEFT_WARP_ONCE(team) own->once += 2;

  char *tag = weft_scratch(team, char, 3);
  int *ranks = weft_scratch(team, int, team.size);
  WEFT_TEAM_ONCE(team) tag[2] = (char)team.league_rank;
  ranks[team.rank] = team.rank;
  weft_team_barrier(team);
  own->neighbour = ranks[(team.rank + 1) % team.size] + 10000 * tag[2];
}

WEFT_TEAM(join_members, survey, a, team) {
  findings *own = &a->out[team.rank];
  const double x = a->x[team.rank];
  own->sum = weft_team_reduce(team, double, x);
  own->warp_sum = weft_warp_reduce(team, double, x);
  own->through = weft_team_inclusive_scan(team, double, x);
  own->exclusive = weft_team_exclusive_scan(team, double, x);
  own->warp_through = weft_warp_inclusive_scan(team, double, x);
}

typedef struct {
  const double *x;
  int64_t rows, length;
  double *sums, *prefixes;
  int *visits;
} table;

WEFT_TEAM(visit_cells, table, a, team) {
  WEFT_TEAM_FOR(team, j, weft_between(-2, a->rows * a->length - 2)) a->visits[j + 2] += 1;
  weft_team_barrier(team);
  WEFT_EACH_WARP(team, row, weft_upto(a->rows)) {
    WEFT_WARP_FOR(team, j, weft_upto(a->length)) a->visits[row * a->length + j] *= 7;
  }
}

/* The box has 2 x 3 x `length` cells. */
WEFT_TEAM(visit_box, table, a, team) {
  const weft_range row = weft_between(-1, a->length - 1);
  WEFT_TEAM_FOR_3D(team, i, j, k, weft_between(5, 7), weft_upto(3), row) {
    int *cell = &a->visits[((i - 5) * 3 + j) * a->length + k + 1];
    WEFT_UNROLL(4)
    for (int64_t turn = 0; turn < a->rows; turn++) *cell += 1;
  }
  weft_team_barrier(team);
  WEFT_TEAM_FOR_2D(team, i, k, weft_upto(6), row) {
    if (i == 2) continue;
    a->visits[i * a->length + k + 1] *= 7;
  }
  WEFT_TEAM_FOR_2D(team, i, k, weft_between(3, 1), weft_between(2, 0)) a->visits[0] = -1;
}

/* Each index must have its own copy of the array, in whatever vector lane it runs. */
WEFT_FN double multiple(const table *a, int64_t j) {
  const double multiples[] = {a->x[j], 2 * a->x[j], 4 * a->x[j]};
  return multiples[a->rows];
}

WEFT_TEAM(use_local_arrays, table, a, team) {
  double sum;
  WEFT_TEAM_FOR(team, j, weft_upto(a->length)) a->prefixes[j] = multiple(a, j);
  /* NOLINTNEXTLINE(bugprone-terminating-continue): that is what is tested */
  WEFT_TEAM_REDUCE(team, j, weft_upto(a->length + 9), double, sum, if (j >= a->length) continue;
                   sum += multiple(a, j));
  WEFT_TEAM_ONCE(team) *a->sums = sum;
}

/* The last member writes, to show that each has the result. */
WEFT_TEAM(sum_rows_by_team, table, a, team) {
  const double *row = a->x + team.league_rank * a->length;
  double sum;
  WEFT_TEAM_REDUCE(team, j, weft_between(5, 5 + a->length), double, sum, sum += row[j - 5]);
  if (team.rank == team.size - 1) a->sums[team.league_rank] = sum;
}

WEFT_TEAM(sum_rows_by_warp, table, a, team) {
  WEFT_EACH_WARP(team, row, weft_upto(a->rows)) {
    double sum;
    WEFT_WARP_REDUCE(team, j, weft_upto(a->length), double, sum, sum += a->x[row * a->length + j]);
    WEFT_WARP_ONCE(team) a->sums[row] = sum;
  }
}

/* Row 0 by the team, and the others by its warps. */
WEFT_TEAM(scan_rows, table, a, team) {
  double sum;
  WEFT_TEAM_EXCLUSIVE_SCAN(team, j, weft_upto(a->length), double, sum, a->x[j],
                           a->prefixes[j] = sum);
  if (team.rank == team.size - 1) a->sums[0] = sum;
  WEFT_EACH_WARP(team, row, weft_between(1, a->rows)) {
    const weft_range cells = weft_between(row * a->length, (row + 1) * a->length);
    WEFT_WARP_INCLUSIVE_SCAN(team, j, cells, double, sum, a->x[j], a->prefixes[j] = sum);
    WEFT_WARP_ONCE(team) a->sums[row] = sum;
  }
}

/* It reads what other members wrote, with no barrier of its own. */
WEFT_TEAM(find_peak_in_scratch, table, a, team) {
  double *copy = weft_scratch(team, double, a->length);
  WEFT_TEAM_FOR(team, j, weft_upto(a->length)) copy[j] = a->x[a->length - 1 - j];
  WEFT_VALUE(WEFT_MAXLOC_OF(double)) peak;
  WEFT_TEAM_REDUCE(team, j, weft_upto(a->length), WEFT_MAXLOC_OF(double), peak,
                   weft_accumulate(WEFT_MAXLOC_OF(double), &peak, copy[j], j));
  WEFT_TEAM_ONCE(team) a->sums[team.league_rank] = (double)peak.index;
}
