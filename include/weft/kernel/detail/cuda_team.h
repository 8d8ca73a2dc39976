/* A team's collective calls on a GPU: shuffles within a warp, and shared memory between warps.
   Only team.h includes it. */
#ifndef WEFT_KERNEL_DETAIL_CUDA_TEAM_H
#define WEFT_KERNEL_DETAIL_CUDA_TEAM_H

#include <weft/kernel/detail/cuda_tree.h>

/* A member has few iterations, and unrolling would first count them with a 64-bit division. */
#define WEFT_INDEPENDENT WEFT_DEVICE_UNROLL(1)
#define WEFT_EACH_SHARE WEFT_INDEPENDENT
#define WEFT_INNERMOST

/* The host reads the fault report at its next wait. An earlier report is not overwritten. */
WEFT_FN void weft_abandon(weft_team team, weft_team_fault fault, int /*line*/) {
  const weft_pass *pass = static_cast<const weft_pass *>(team.runner);
  volatile uint64_t *report = pass->as.team.fault;
  if (*report == 0) *report = pass->as.team.signature | fault;
  weft::exit_thread();
}

WEFT_FN void weft_sync_among(weft_team /*team*/, uint32_t lanes, int /*line*/) {
  __syncwarp(lanes);
}

WEFT_FN void weft_group_sync(weft_team team, weft_group group, int /*line*/) {
  if (group == WEFT_WHOLE_TEAM) {
    __syncthreads();
  } else {
    __syncwarp(weft_warp_lanes(team));
  }
}

WEFT_FN uint32_t weft_ballot_among(weft_team /*team*/, uint32_t lanes, bool holds, int /*line*/) {
  return __ballot_sync(lanes, holds);
}

WEFT_FN uint32_t weft_match_among(weft_team /*team*/, uint32_t lanes, uint64_t bits, int /*line*/) {
  return __match_any_sync(lanes, static_cast<unsigned long long>(bits));
}

namespace weft {

WEFT_FN bool spans_warps(weft_team team, weft_group group) {
  return group == WEFT_WHOLE_TEAM && team.size > WEFT_WARP_SIZE;
}

/* Shared memory for 32 values. Each type and purpose has one array, however many calls use it. */
enum purpose { for_warps, for_lanes, for_chunks };

template <class T, purpose Purpose = for_warps>
WEFT_FN T *slots() {
  __shared__ T values[WEFT_WARP_SIZE];
  return values;
}

template <weft_group Group, class T>
WEFT_FN T broadcast(weft_team team, T value, int root) {
  if (!spans_warps(team, Group)) {
    __syncwarp(weft_warp_lanes(team)); /* a shuffle alone orders no memory */
    return shuffle<WEFT_SHUFFLE_INDEX>(weft_warp_lanes(team), value, root);
  }
  __shared__ T slot;
  if (team.rank == root) slot = value;
  __syncthreads();
  value = slot;
  __syncthreads();
  return value;
}

template <weft_group Group, class R>
WEFT_FN typename R::value reduce_members(weft_team team, typename R::value value) {
  using T = typename R::value;
  value =
      fold_lanes<R>(value, team.lane, weft_group_size(team, WEFT_OWN_WARP), weft_warp_lanes(team));
  if (!spans_warps(team, Group)) return broadcast<Group>(team, value, 0);
  /* A later call writes `total` only after its first barrier, so two barriers are enough. */
  __shared__ T total;
  T *const of_warp = slots<T>();
  if (team.lane == 0) of_warp[team.warp] = value;
  __syncthreads();
  if (team.warp == 0) {
    if (team.lane < weft_warp_count(team)) value = of_warp[team.lane];
    value = fold_lanes<R>(value, team.lane, weft_warp_count(team));
    if (team.lane == 0) total = value;
  }
  __syncthreads();
  return total;
}

template <weft_group Group, class R, bool Inclusive>
WEFT_FN typename R::value scan_members(weft_team team, typename R::value value) {
  using T = typename R::value;
  const uint32_t lanes = weft_warp_lanes(team);
  T carry = R::identity();
  value = scan_lanes<R>(value, team.lane, lanes);
  if (spans_warps(team, Group)) {
    T *const of_warp = slots<T>();
    if (team.lane == WEFT_WARP_SIZE - 1) of_warp[team.warp] = value;
    __syncthreads();
    if (team.warp > 0) {
      carry = of_warp[0];
      for (int w = 1; w < team.warp; w++) carry = R::join(carry, of_warp[w]);
      value = R::join(carry, value);
    }
  }
  weft_group_sync(team, Group, 0);
  if (Inclusive) return value;
  const T before = shuffle<WEFT_SHUFFLE_UP>(lanes, value, 1);
  return team.lane == 0 ? carry : before;
}

template <weft_group Group, weft_meeting_kind Kind, class R>
WEFT_FN typename R::value combine(weft_team team, typename R::value value) {
  if (Kind == WEFT_MEET_REDUCE) return reduce_members<Group, R>(team, value);
  return scan_members<Group, R, Kind == WEFT_MEET_INCLUSIVE_SCAN>(team, value);
}

}  // namespace weft

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and statements */
#define WEFT_BROADCAST(team, group, value, root) \
  weft::broadcast<group>(team, value, weft_checked_root(team, group, root, 0))

#define WEFT_COMBINE(team, group, kind, reducer, value) \
  (weft::combine<group, kind, WEFT_PASTE(weft_reducer_, reducer)>(team, value))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
