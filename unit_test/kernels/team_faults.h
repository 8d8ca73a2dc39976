#include <weft/kernel.h>

typedef enum {
  NO_MISTAKE,
  SHUFFLE,
  VOTE,
  BAD_WIDTH,
  WITHOUT_OWN_LANE,
  BAD_ROOT,
  GREEDY,
  EARLY_RETURN,
  LATE_RETURN,
  TWO_BARRIERS,
  HALF_A_SHUFFLE,
  SHUFFLE_AND_VOTE,
  REDUCTION_IN_A_REDUCTION,
  WARP_CALL_IN_A_LOOP,
  TEAM_LOOP_IN_A_WARP_LOOP
} mistake;

typedef struct {
  mistake which;
  int *finished;
} plan;

/* Only the last team errs. */
WEFT_TEAM(blunder, plan, a, team) {
  const mistake which = team.league_rank == team.league_size - 1 ? a->which : NO_MISTAKE;
  int one = 1;
  if (which == SHUFFLE) one = weft_shfl_down(team, one, 1);
  if (which == VOTE) one = weft_any(team, one);
  if (which == BAD_WIDTH) one = weft_shfl(team, one, 0, 12);
  if (which == WITHOUT_OWN_LANE) weft_warp_sync(weft_lanes(team, 0));
  if (which == BAD_ROOT) one = weft_team_broadcast(team, one, team.size);
  if (which == GREEDY) *weft_scratch(team, double, 3) = 0;
  if (which == EARLY_RETURN && team.rank == 0) return;
  if (which == LATE_RETURN && team.rank == team.size - 1) return;
  if (which == HALF_A_SHUFFLE && team.lane % 2) one = weft_shfl_xor(team, one, 1);
  if (which == SHUFFLE_AND_VOTE) one = team.lane ? weft_shfl(team, one, 0) : weft_any(team, one);
  if (which == TWO_BARRIERS && team.rank == 1) {
    weft_team_barrier(team);
    return;
  }
  weft_team_barrier(team);
  WEFT_TEAM_ONCE(team) weft_atomic_add(a->finished, one);
}

WEFT_TEAM(nest_badly, plan, a, team) {
  const weft_range all = weft_upto(team.size);
  int outer = 0;
  if (a->which == REDUCTION_IN_A_REDUCTION) {
    WEFT_TEAM_REDUCE(team, i, all, int, outer, outer += weft_warp_reduce(team, int, 1));
  } else if (a->which == WARP_CALL_IN_A_LOOP) {
    WEFT_TEAM_FOR(team, i, all) WEFT_WARP_REDUCE(team, j, all, int, outer, outer++);
  } else {
    WEFT_EACH_WARP(team, i, all) WEFT_TEAM_FOR(team, j, all) outer++;
  }
  weft_atomic_add(a->finished, outer);
}

WEFT_TEAM(use_much_stack, plan, a, team) {
  volatile char bytes[20 << 10];
  for (int i = 0; i < (int)sizeof bytes; i++) bytes[i] = 1;
  weft_team_barrier(team);
  weft_atomic_add(a->finished, (int)bytes[team.rank]);
}
