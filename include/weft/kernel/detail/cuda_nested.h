/* Reductions and scans of a range inside a team on a GPU. They always use 32 lanes, so that the
   bits of a result do not depend on the team's size. Only team.h includes this file. */
#ifndef WEFT_KERNEL_DETAIL_CUDA_NESTED_H
#define WEFT_KERNEL_DETAIL_CUDA_NESTED_H

#include <weft/kernel/detail/cuda_team.h>

namespace weft {

/* A group with fewer than 32 members keeps the 32 lanes in shared memory. A team has at most one
   such group, so there is one array. */
template <class R>
WEFT_FN typename R::value fold_in_memory(typename R::value *lanes) {
  for (int distance = WEFT_WARP_SIZE / 2; distance > 0; distance /= 2) {
    WEFT_DEVICE_UNROLL(1)
    for (int l = 0; l < distance; l++) lanes[l] = R::join(lanes[l], lanes[l + distance]);
  }
  return lanes[0];
}

template <class R, class Step>
WEFT_FN typename R::value reduce_in_short_warp(weft_team team, weft_range range, Step step) {
  using T = typename R::value;
  T *const lanes = slots<T, for_lanes>(), *const chunks = slots<T, for_chunks>();
  const bool many = range.end - range.begin > WEFT_CHUNK;
  T total = R::identity();
  for (int l = 0; many && team.lane == 0 && l < WEFT_WARP_SIZE; l++) chunks[l] = total;
  int chunk = 0;
  for (int64_t first = range.begin; first < range.end; first += WEFT_CHUNK) {
    for (int l = team.lane; l < WEFT_WARP_SIZE; l += weft_group_size(team, WEFT_OWN_WARP)) {
      lanes[l] = reduce_lane<R>(first, range.end, l, step);
    }
    __syncwarp(weft_warp_lanes(team));
    if (team.lane == 0) {
      total = fold_in_memory<R>(lanes);
      if (many) chunks[chunk] = R::join(chunks[chunk], total);
    }
    chunk = (chunk + 1) % WEFT_WARP_SIZE;
    __syncwarp(weft_warp_lanes(team));
  }
  return many && team.lane == 0 ? fold_in_memory<R>(chunks) : total;
}

/* A whole warp computes lane `lane` of the level above the chunks, which is the join of every 32nd
   chunk's result. The value ends up in the warp's lane 0. */
template <class R, class Step>
WEFT_FN typename R::value reduce_chunks(weft_team team, weft_range range, int lane, Step step) {
  auto partial = R::identity();
  for (int64_t first = range.begin + (int64_t)lane * WEFT_CHUNK; first < range.end;
       first += (int64_t)WEFT_WARP_SIZE * WEFT_CHUNK) {
    partial = R::join(partial, reduce_chunk<R>(first, range.end, team.lane, step));
  }
  return partial;
}

template <weft_group Group, class R, class Step>
WEFT_FN typename R::value reduce_range(weft_team team, weft_range range, Step step) {
  using T = typename R::value;
  const int whole_warps = weft_group_size(team, Group) / WEFT_WARP_SIZE;
  const int warp = Group == WEFT_WHOLE_TEAM ? team.warp : 0;
  T total = R::identity();
  weft_group_sync(team, Group, 0);
  if (range.end <= range.begin) return total;
  if (whole_warps == 0) {
    total = reduce_in_short_warp<R>(team, range, step);
  } else if (range.end - range.begin <= WEFT_CHUNK) {
    if (warp == 0) total = reduce_chunk<R>(range.begin, range.end, team.lane, step);
  } else {
    /* Each of the upper level's 32 lanes is a warp's work. */
    for (int l = warp; warp < whole_warps && l < WEFT_WARP_SIZE; l += whole_warps) {
      const T partial =
          shuffle<WEFT_SHUFFLE_INDEX>(all_lanes, reduce_chunks<R>(team, range, l, step), 0);
      if (team.lane == l) total = partial;
      if (Group == WEFT_WHOLE_TEAM && team.lane == l) slots<T>()[l] = partial;
    }
    weft_group_sync(team, Group, 0);
    if (warp == 0) {
      total = fold_lanes<R>(Group == WEFT_WHOLE_TEAM ? slots<T>()[team.lane] : total, team.lane);
    }
  }
  return broadcast<Group>(team, total, 0);
}

template <class R, bool Inclusive, class Element, class Store>
WEFT_FN typename R::value scan_on_one_member(weft_range range, Element element, Store store) {
  using T = typename R::value;
  T *const lanes = slots<T, for_lanes>();
  T carry = R::identity();
  for (int64_t row = range.begin; row < range.end; row += WEFT_WARP_SIZE) {
    const int count = (int)weft_min(range.end - row, (int64_t)WEFT_WARP_SIZE);
    for (int l = 0; l < count; l++) lanes[l] = element(row + l);
    for (int l = count; l < WEFT_WARP_SIZE; l++) lanes[l] = R::identity();
    for (int distance = 1; distance < WEFT_WARP_SIZE; distance *= 2) {
      WEFT_DEVICE_UNROLL(1)
      for (int l = distance; l < WEFT_WARP_SIZE; l++) {
        if (l & distance) lanes[l] = R::join(lanes[(l & -distance) - 1], lanes[l]);
      }
    }
    const T start = carry;
    for (int l = 0; l < WEFT_WARP_SIZE; l++) {
      const T through = R::join(start, lanes[l]);
      if (l < count) store(row + l, Inclusive ? through : carry);
      carry = through;
    }
  }
  return carry;
}

template <weft_group Group, class R, bool Inclusive, class Element, class Store>
WEFT_FN typename R::value scan_range(weft_team team, weft_range range, Element element,
                                     Store store) {
  const int rank = weft_group_rank(team, Group);
  auto total = R::identity();
  weft_group_sync(team, Group, 0);
  if (weft_group_size(team, Group) < WEFT_WARP_SIZE) {
    if (rank == 0) total = scan_on_one_member<R, Inclusive>(range, element, store);
  } else if (rank < WEFT_WARP_SIZE) {
    total = scan_rows<R, Inclusive>(total, range.begin, range.end, rank, element, store);
  }
  return broadcast<Group>(team, total, 0);
}

}  // namespace weft

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and statements */
#define WEFT_NESTED_REDUCE(team, group, index, range, reducer, variable, ...)                 \
  variable = weft::reduce_range<group, WEFT_PASTE(weft_reducer_, reducer)>(                   \
      team, range, [&](WEFT_UNUSED const int64_t index, WEFT_VALUE(reducer) * weft_partial) { \
        variable = *weft_partial;                                                             \
        __VA_ARGS__;                                                                          \
        *weft_partial = variable;                                                             \
      })

#define WEFT_NESTED_SCAN(team, group, inclusive, index, range, reducer, variable, element, ...) \
  variable = weft::scan_range<group, WEFT_PASTE(weft_reducer_, reducer), inclusive>(            \
      team, range,                                                                              \
      [&](WEFT_UNUSED const int64_t index) -> WEFT_VALUE(reducer) { return (element); },        \
      [&](WEFT_UNUSED const int64_t index, WEFT_VALUE(reducer) weft_prefix) {                   \
        variable = weft_prefix;                                                                 \
        __VA_ARGS__;                                                                            \
      })
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
