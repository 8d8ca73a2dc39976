/** @file
    CUDA's warp calls, with the same meaning on a CPU.

    All the active lanes must make a call together. The active lanes are all those of the member's
    warp, unless weft_lanes() has chosen fewer. In a mask of lanes, bit n stands for lane n.

    The results of these calls depend on the team's size. So in a team of automatic size, every call
    here except weft_warp_sync() abandons the kernel. Use WEFT_TEAM_OF, or give a size at the
    launch. */
#ifndef WEFT_KERNEL_WARP_H
#define WEFT_KERNEL_WARP_H

#include <weft/kernel/team.h>

/** @{ Gets `value`, which may have any type, from another lane.

        weft_shfl(team, value, source [, width])          from the lane numbered source
        weft_shfl_up(team, value, distance [, width])     from team.lane - distance
        weft_shfl_down(team, value, distance [, width])   from team.lane + distance
        weft_shfl_xor(team, value, bits [, width])        from team.lane ^ bits

    `width` is a power of two up to 32, and cuts the warp into segments of that many lanes. `source`
    counts within the member's segment, modulo the width. A member gets its own value back if the
    source lane is not active, or is outside the member's segment. The exception, as on CUDA, is
    that weft_shfl_xor can reach earlier segments. */
#define weft_shfl(team, value, ...) WEFT_SHUFFLE_BY(INDEX, team, value, __VA_ARGS__, 32, 0)
#define weft_shfl_up(team, value, ...) WEFT_SHUFFLE_BY(UP, team, value, __VA_ARGS__, 32, 0)
#define weft_shfl_down(team, value, ...) WEFT_SHUFFLE_BY(DOWN, team, value, __VA_ARGS__, 32, 0)
#define weft_shfl_xor(team, value, ...) WEFT_SHUFFLE_BY(XOR, team, value, __VA_ARGS__, 32, 0)
/** @} */

/** The mask of the active lanes in which `condition` holds. */
#define weft_ballot(team, condition) weft_vote(team, (condition) != 0, __LINE__)

/** Whether `condition` holds in any active lane. */
#define weft_any(team, condition) (weft_ballot(team, condition) != 0)

/** Whether `condition` holds in every active lane. */
#define weft_all(team, condition) (weft_vote(team, (condition) == 0, __LINE__) == 0)

/** Whether the active lanes agree: `condition` holds in all of them, or in none. */
#define weft_uniform(team, condition) weft_is_uniform(team, (condition) != 0, __LINE__)

/** The mask of the active lanes whose `value` has the same bits as this member's. The value has at
    most 8 bytes. */
#define weft_match_any(team, value) WEFT_MATCH(team, value, false, WEFT_FRESH)

/** The mask of all the active lanes if `value` has the same bits in every one of them, and
    otherwise 0. The value has at most 8 bytes. */
#define weft_match_all(team, value) WEFT_MATCH(team, value, true, WEFT_FRESH)

/** The mask of the active lanes. Unlike CUDA's `__activemask()`, the result does not depend on how
    the hardware ran a branch. */
#define weft_active_mask(team) weft_lanes_of(team, __LINE__)

/** A copy of `team` in which only the lanes of `mask` are active, for warp calls inside a branch.

        const uint32_t mask = weft_ballot(team, wanted);
        if (wanted) x = weft_shfl_down(weft_lanes(team, mask), x, 1); */
#define weft_lanes(team, mask) weft_restrict_lanes(team, mask, __LINE__)

/** A barrier for the active lanes. */
#define weft_warp_sync(team) weft_lanes_sync(team, __LINE__)

/** @cond */
/* The rest of this file is not for programs. */

#define WEFT_SHUFFLE_BY(kind, team, value, by, width, ...) \
  WEFT_SHUFFLE(WEFT_SHUFFLE_##kind, team, value, by, width)

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name */
#define WEFT_MATCH(team, value, all, held)                                  \
  __extension__({                                                           \
    const WEFT_AUTO held = (value);                                         \
    static_assert(sizeof held <= 8, "a matched value has at most 8 bytes"); \
    weft_match_bytes(team, &held, sizeof held, all, __LINE__);              \
  })
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_FN uint32_t weft_lanes_of(weft_team team, int line) {
  if (team.automatic) weft_abandon(team, WEFT_TEAM_FAULT_AUTOMATIC_SIZE, line);
  return team.lanes;
}

WEFT_FN weft_team weft_restrict_lanes(weft_team team, uint32_t mask, int line) {
  team.lanes = weft_lanes_of(team, line) & mask;
  return team;
}

/* The active lanes. Abandons the kernel if the calling member is not among them. */
WEFT_FN uint32_t weft_calling_lanes(weft_team team, int line) {
  if (!(team.lanes >> team.lane & 1)) weft_abandon(team, WEFT_TEAM_FAULT_LANES, line);
  return weft_lanes_of(team, line);
}

WEFT_FN void weft_lanes_sync(weft_team team, int line) {
  weft_sync_among(team, team.automatic ? team.lanes : weft_calling_lanes(team, line), line);
}

WEFT_FN uint32_t weft_vote(weft_team team, bool holds, int line) {
  return weft_ballot_among(team, weft_calling_lanes(team, line), holds, line);
}

WEFT_FN bool weft_is_uniform(weft_team team, bool holds, int line) {
  return weft_vote(team, holds, line) == (holds ? team.lanes : 0);
}

WEFT_FN uint32_t weft_match_bytes(weft_team team, const void *value, size_t size, bool all,
                                  int line) {
  uint64_t bits = 0;
  memcpy(&bits, value, size);
  const uint32_t same = weft_match_among(team, weft_calling_lanes(team, line), bits, line);
  return all && same != team.lanes ? 0 : same;
}

/* The lane whose value this member gets. */
WEFT_FN int weft_source_lane(weft_team team, weft_shuffle kind, uint32_t by, int width, int line) {
  const uint32_t lanes = weft_calling_lanes(team, line);
  if (width < 1 || width > WEFT_WARP_SIZE || (width & (width - 1))) {
    weft_abandon(team, WEFT_TEAM_FAULT_WIDTH, line);
  }
  const uint32_t lane = (uint32_t)team.lane, last = (uint32_t)width - 1, within = lane & last;
  uint32_t source = lane;
  if (kind == WEFT_SHUFFLE_INDEX) source = lane - within + (by & last);
  if (kind == WEFT_SHUFFLE_UP && by <= within) source = lane - by;
  if (kind == WEFT_SHUFFLE_DOWN && by <= last - within) source = lane + by;
  if (kind == WEFT_SHUFFLE_XOR && (lane ^ by) <= (lane | last)) source = lane ^ by;
  return (int)(lanes >> source & 1 ? source : lane);
}

#ifdef WEFT_DEVICE_PASS
#define WEFT_SHUFFLE(kind, team, value, by, width) \
  weft_shuffled<kind>(team, value, (uint32_t)(by), width)

template <weft_shuffle Kind, class T>
WEFT_FN T weft_shuffled(weft_team team, T value, uint32_t by, int width) {
  const int source = weft_source_lane(team, Kind, by, width, 0);
  const T fetched = weft::shuffle<Kind>(team.lanes, value, by, width);
  return source == team.lane ? value : fetched;
}
#else
#define WEFT_SHUFFLE(kind, team, value, by, width) \
  WEFT_FETCH(value, WEFT_FRESH, WEFT_FRESH, weft_shuffle_bytes, team, kind, (uint32_t)(by), width)

WEFT_FN void weft_shuffle_bytes(const void *in, void *out, size_t size, int line, weft_team team,
                                weft_shuffle kind, uint32_t by, int width) {
  const int source = team.rank - team.lane + weft_source_lane(team, kind, by, width, line);
  const weft_meeting meeting = {WEFT_MEET_FETCH, line, team.lanes, source, size, in, out, NULL};
  weft_meet(team, &meeting);
}
#endif
/** @endcond */

#endif
