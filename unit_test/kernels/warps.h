#include <weft/kernel.h>

typedef struct {
  int lanes[4]; /* by index, up, down and xor */
  int16_t narrow;
  double wide;
  weft_cf64 number;
} fetched;

typedef struct {
  int by, width;
  uint32_t mask;
  fetched *out;
} shuffling;

WEFT_TEAM(shuffle_all, shuffling, a, team) {
  if (!(a->mask >> team.lane & 1)) return;
  const weft_team some = weft_lanes(team, a->mask);
  fetched *own = &a->out[team.rank];
  const weft_cf64 number = {0.5 * team.rank, -1.0 * team.rank};
  own->lanes[0] = weft_shfl(some, team.rank, a->by, a->width);
  own->lanes[1] = weft_shfl_up(some, team.rank, a->by, a->width);
  own->lanes[2] = weft_shfl_down(some, team.rank, a->by, a->width);
  own->lanes[3] = weft_shfl_xor(some, team.rank, a->by, a->width);
  own->narrow = weft_shfl_down(some, (int16_t)-team.rank, a->by, a->width);
  own->wide = weft_shfl_up(some, 1e100 * team.rank, a->by, a->width);
  own->number = weft_shfl_xor(some, number, a->by, a->width);
}

typedef struct {
  uint32_t active, ballot, same, all_same, all_different, half, from_memory;
  bool any, none, all, most, uniform, split;
} votes;

typedef struct {
  votes *out;
} polling;

WEFT_TEAM(vote, polling, a, team) {
  votes *own = &a->out[team.rank];
  own->active = weft_active_mask(team);
  own->ballot = weft_ballot(team, team.lane % 3);
  own->any = weft_any(team, team.lane == 2);
  own->none = weft_any(team, team.lane < 0);
  own->all = weft_all(team, team.lane + 1);
  own->most = weft_all(team, team.lane != 2);
  own->uniform = weft_uniform(team, team.warp == 0);
  own->split = weft_uniform(team, team.lane == 2);
  own->same = weft_match_any(team, (int64_t)(team.lane % 4) << 40);
  own->all_same = weft_match_all(team, 0.25F * (float)team.warp);
  own->all_different = weft_match_all(team, (int16_t)team.lane);

  /* The two sides of a branch, each with calls of its own. */
  const uint32_t odd = weft_ballot(team, team.lane % 2);
  if (team.lane % 2) {
    own->half = weft_shfl_down(weft_lanes(team, odd), (uint32_t)team.lane, 2);
  } else {
    own->half = weft_ballot(weft_lanes(team, ~odd), team.lane > 0);
  }

  uint32_t *shared = weft_scratch(team, uint32_t, team.size);
  shared[team.rank] = (uint32_t)team.rank;
  weft_warp_sync(team);
  own->from_memory = shared[team.rank - team.lane + (team.lane == 0)];
}

typedef struct {
  const double *x;
  double *out;
} summing;

WEFT_TEAM_OF(32, warp_sum, summing, a, team) {
  double v = a->x[team.league_rank * team.size + team.rank];
  for (int d = 16; d > 0; d /= 2) v += weft_shfl_down(team, v, d);
  if (team.rank == 0) a->out[team.league_rank] = v;
}
