/** @file
    What the members of a team do together.

    `team` is the weft_team that the kernel's body receives. Pass it to WEFT_FN functions by value.
    A kernel may read these fields:
    - `league_rank`, `league_size`: the team's index, and the number of teams.
    - `rank`, `size`: the member's index in its team, and the number of members.
    - `warp`, `lane`: rank / 32 and rank % 32. The last warp of a team may have fewer than 32
      members.

    Every member of the team must reach each weft_team_ call and each nested team reduction or scan,
    and all of those calls are barriers too. Likewise, every member of a warp must reach each warp
    call.

    The loops (WEFT_TEAM_FOR and its 2-D and 3-D forms, WEFT_EACH_WARP, WEFT_WARP_FOR) and the
    nested reductions and scans have these rules:
    - `team` must be a variable.
    - Each declares `int64_t index`, which runs over a weft_range.
    - WEFT_EACH_WARP may contain a warp's loops and calls. Apart from that, nothing from this header
      but WEFT_TEAM_ONCE and WEFT_WARP_ONCE may be nested in a loop, reduction or scan.
    - A loop is followed by its statement. Its iterations must be independent, and it has no
      barrier. `break` ends only the member's own share of the indices, and that share depends on
      the team's size.

    A kernel that breaks a rule of this header is abandoned with WEFT_ERROR_DEVICE. Only the host
    detects a call that some members never reach. */
#ifndef WEFT_KERNEL_TEAM_H
#define WEFT_KERNEL_TEAM_H

#include <weft/kernel/reducer.h>

/** Waits for the whole team. After the barrier, each member sees what the others wrote before the
    barrier. */
#define weft_team_barrier(team) \
  weft_group_sync(WEFT_UNNESTED(team, WEFT_WHOLE_TEAM), WEFT_WHOLE_TEAM, __LINE__)

/** A pointer to the next `count` elements of the team's scratch memory. The memory is not cleared.
    The call records in `team` how much has been taken, and all members must make the same requests.
    Each request takes a multiple of 16 bytes: see WEFT_SCRATCH_BYTES. */
#define weft_scratch(team, type, count) \
  ((type *)weft_take_scratch(&(team), count, sizeof(type), __LINE__))

/** The bytes that one weft_scratch() request takes. Add these up for the league's
    `scratch_bytes`. */
#define WEFT_SCRATCH_BYTES(type, count) weft_scratch_rounded((int64_t)sizeof(type) * (count))

/** @{ Runs the statement that follows on only the first member of the team, or of each warp. There
    is no barrier. */
#define WEFT_TEAM_ONCE(team) WEFT_ONLY_IF((team).rank == 0)
#define WEFT_WARP_ONCE(team) WEFT_ONLY_IF((team).lane == 0)
/** @} */

/** Gives every member the `value` of the member whose rank is `root`. */
#define weft_team_broadcast(team, value, root) \
  WEFT_GROUP_BROADCAST(team, WEFT_WHOLE_TEAM, value, root)

/** Gives every member the join of all the members' values. */
#define weft_team_reduce(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_WHOLE_TEAM, WEFT_MEET_REDUCE, reducer, value)

/** Gives each member the join of the values of the members up to and including itself. */
#define weft_team_inclusive_scan(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_WHOLE_TEAM, WEFT_MEET_INCLUSIVE_SCAN, reducer, value)

/** Gives each member the join of the values of the members before itself. */
#define weft_team_exclusive_scan(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_WHOLE_TEAM, WEFT_MEET_EXCLUSIVE_SCAN, reducer, value)

/** @{ Like the weft_team_ call of the same name, but among the members of one warp. The `root` of a
    broadcast is a lane. */
#define weft_warp_broadcast(team, value, root) \
  WEFT_GROUP_BROADCAST(team, WEFT_OWN_WARP, value, root)
#define weft_warp_reduce(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_OWN_WARP, WEFT_MEET_REDUCE, reducer, value)
#define weft_warp_inclusive_scan(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_OWN_WARP, WEFT_MEET_INCLUSIVE_SCAN, reducer, value)
#define weft_warp_exclusive_scan(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_OWN_WARP, WEFT_MEET_EXCLUSIVE_SCAN, reducer, value)
/** @} */

/** A loop that divides the range among the team's members. */
#define WEFT_TEAM_FOR(team, index, range)                                                       \
  WEFT_DEAL(WEFT_INDEPENDENT, team, WEFT_WHOLE_TEAM, 2, index, range, (team).rank, (team).size, \
            WEFT_FRESH)

/** @{ A loop that divides every combination of two or three indices among the team's members.

        WEFT_TEAM_FOR_2D(team, i, j, weft_upto(m), weft_upto(n)) c[i * n + j] = a[i] * b[j];

    Neighbouring values of the last index go to neighbouring members. In a team of one member the
    loops are plain nested loops, with no division. The statement may `continue`, but must not
    leave the loop by `break`, `return` or `goto`. */
#define WEFT_TEAM_FOR_2D(team, i, j, for_i, for_j) \
  WEFT_DEAL_BOX(team, WEFT_FRESH, i, j, weft_upto(1), for_i, for_j, WEFT_FRESH)
#define WEFT_TEAM_FOR_3D(team, i, j, k, for_i, for_j, for_k) \
  WEFT_DEAL_BOX(team, i, j, k, for_i, for_j, for_k, WEFT_FRESH)
/** @} */

/** A loop that divides the range among the team's warps. All lanes of a warp see the same index. */
#define WEFT_EACH_WARP(team, index, range)                                                \
  WEFT_DEAL(, team, WEFT_WHOLE_TEAM, 1, index, range, (team).warp, weft_warp_count(team), \
            WEFT_FRESH)

/** A loop that divides the range among the lanes of a warp. */
#define WEFT_WARP_FOR(team, index, range)                                        \
  WEFT_DEAL(WEFT_INDEPENDENT, team, WEFT_OWN_WARP, 2, index, range, (team).lane, \
            weft_group_size(team, WEFT_OWN_WARP), WEFT_FRESH)

/** @{ A nested reduction of a range, by a team or a warp. The bits of the result are the same for
    every team size.

        double sum;
        WEFT_TEAM_REDUCE(team, j, weft_upto(n), double, sum, sum += x[j] * y[j]);

    The last argument is a statement that joins element `index` to `variable`. The statement runs
    once for each index, on any member, so it must not read anything that differs between members.
    Afterwards every member has the result in `variable`. There is a barrier before the reduction
    and after it. */
#define WEFT_TEAM_REDUCE(team, index, range, reducer, variable, ...) \
  WEFT_GROUP_REDUCE(team, WEFT_WHOLE_TEAM, index, range, reducer, variable, __VA_ARGS__)
#define WEFT_WARP_REDUCE(team, index, range, reducer, variable, ...) \
  WEFT_GROUP_REDUCE(team, WEFT_OWN_WARP, index, range, reducer, variable, __VA_ARGS__)
/** @} */

/** @{ A nested scan of a range, by a team or a warp. The rules are those of WEFT_TEAM_REDUCE.

        int before;
        WEFT_TEAM_EXCLUSIVE_SCAN(team, j, weft_upto(n), int, before, counts[j], starts[j] = before);

    `element` is an expression of `index`. The last argument is a statement that runs for each
    index, with that index's prefix in `variable`. Afterwards `variable` holds the total. */
#define WEFT_TEAM_INCLUSIVE_SCAN(team, index, range, reducer, variable, element, ...)    \
  WEFT_GROUP_SCAN(team, WEFT_WHOLE_TEAM, true, index, range, reducer, variable, element, \
                  __VA_ARGS__)
#define WEFT_TEAM_EXCLUSIVE_SCAN(team, index, range, reducer, variable, element, ...)     \
  WEFT_GROUP_SCAN(team, WEFT_WHOLE_TEAM, false, index, range, reducer, variable, element, \
                  __VA_ARGS__)
#define WEFT_WARP_INCLUSIVE_SCAN(team, index, range, reducer, variable, element, ...) \
  WEFT_GROUP_SCAN(team, WEFT_OWN_WARP, true, index, range, reducer, variable, element, __VA_ARGS__)
#define WEFT_WARP_EXCLUSIVE_SCAN(team, index, range, reducer, variable, element, ...) \
  WEFT_GROUP_SCAN(team, WEFT_OWN_WARP, false, index, range, reducer, variable, element, __VA_ARGS__)
/** @} */

/** @cond */
/* The rest of this file is not for programs. */

typedef enum weft_group { WEFT_WHOLE_TEAM, WEFT_OWN_WARP } weft_group;

#define WEFT_ONLY_IF(condition) \
  if (!(condition)) {           \
  } else

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names */
/* The outer loop runs once. It enters the nest before the inner loop, and leaves the nest after. */
#define WEFT_DEAL(hint, team, group, depth, index, range, rank, size, held)                 \
  for (weft_nest held = weft_enter_nest(&(team), group, depth, range, __LINE__); held.open; \
       (team).nesting = held.outer, held.open = false)                                      \
  hint for (int64_t index = held.indices.begin + (rank); index < held.indices.end; index += (size))

#define WEFT_DEAL_BOX(team, i, j, k, for_i, for_j, for_k, box)                                    \
  for (weft_box box = weft_enter_box(&(team), for_i, for_j, for_k, __LINE__); box.open;           \
       (team).nesting = box.outer, box.open = false)                                              \
  WEFT_EACH_SHARE for (; box.share < box.shares;                                                  \
                       box.share +=                                                               \
                       (team).size) for (int64_t i = weft_box_side(box, 0).begin;                 \
                                         i < weft_box_side(box, 0).end;                           \
                                         i++) for (int64_t j = weft_box_side(box, 1).begin;       \
                                                   j < weft_box_side(box, 1).end; j++)            \
      WEFT_INNERMOST for (int64_t k = weft_box_side(box, 2).begin; k < weft_box_side(box, 2).end; \
                          k++)

#define WEFT_IN_NEST(team, group, range, ...)                                        \
  do {                                                                               \
    const weft_nest weft_held = weft_enter_nest(&(team), group, 2, range, __LINE__); \
    __VA_ARGS__;                                                                     \
    (team).nesting = weft_held.outer;                                                \
  } while (0)

/* The statement gets its own do-while, so that `continue` means the same in the host's C loop and
   in the device's C++ lambda. */
#define WEFT_GROUP_REDUCE(team, group, index, range, reducer, variable, ...) \
  WEFT_IN_NEST(team, group, range,                                           \
               WEFT_NESTED_REDUCE(                                           \
                   team, group, index, weft_held.indices, reducer, variable, \
                   do { __VA_ARGS__; } while (0)))
#define WEFT_GROUP_SCAN(team, group, inclusive, index, range, reducer, variable, element, ...)   \
  WEFT_IN_NEST(team, group, range,                                                               \
               WEFT_NESTED_SCAN(                                                                 \
                   team, group, inclusive, index, weft_held.indices, reducer, variable, element, \
                   do { __VA_ARGS__; } while (0)))
/* NOLINTEND(bugprone-macro-parentheses) */

#define WEFT_UNNESTED(team, group) weft_check_nesting(team, group, __LINE__)
#define WEFT_GROUP_BROADCAST(team, group, value, root) \
  WEFT_BROADCAST(WEFT_UNNESTED(team, group), group, value, root)
/* Each value is first joined to the identity, so that WEFT_ANY_OF gives 0 or 1 even for one
   member. */
#define WEFT_GROUP_COMBINE(team, group, kind, reducer, value)    \
  WEFT_COMBINE(WEFT_UNNESTED(team, group), group, kind, reducer, \
               weft_join(reducer, weft_identity(reducer), value))

WEFT_CONSTRUCTOR int64_t weft_scratch_rounded(int64_t bytes) {
  return (bytes + WEFT_SCRATCH_ALIGNMENT - 1) / WEFT_SCRATCH_ALIGNMENT * WEFT_SCRATCH_ALIGNMENT;
}

WEFT_FN int weft_warp_count(weft_team team) {
  return (team.size + WEFT_WARP_SIZE - 1) / WEFT_WARP_SIZE;
}

WEFT_FN int weft_group_rank(weft_team team, weft_group group) {
  return group == WEFT_WHOLE_TEAM ? team.rank : team.lane;
}

WEFT_FN int weft_group_size(weft_team team, weft_group group) {
  if (group == WEFT_WHOLE_TEAM) return team.size;
  if (team.size % WEFT_WARP_SIZE == 0) return WEFT_WARP_SIZE;
  return weft_min(team.size - team.warp * WEFT_WARP_SIZE, (int)WEFT_WARP_SIZE);
}

/* A mask of the lanes that exist in this member's warp. */
WEFT_FN uint32_t weft_warp_lanes(weft_team team) {
  return UINT32_MAX >> (WEFT_WARP_SIZE - weft_group_size(team, WEFT_OWN_WARP));
}

#ifdef WEFT_DEVICE_PASS
#include <weft/kernel/detail/cuda_nested.h>
#else
#include <weft/kernel/detail/host_team.h>
#endif

/* Nesting is checked even in a team of one member. Such a team could run a forbidden nest, but
   would get an answer that no larger team gets. */
WEFT_FN weft_team weft_check_nesting(weft_team team, weft_group group, int line) {
  if (team.nesting > (group == WEFT_OWN_WARP)) weft_abandon(team, WEFT_TEAM_FAULT_NESTING, line);
  return team;
}

typedef struct weft_nest {
  weft_range indices;
  int outer;
  bool open;
} weft_nest;

WEFT_FN weft_nest weft_enter_nest(weft_team *team, weft_group group, int depth, weft_range range,
                                  int line) {
  const weft_nest nest = {range, weft_check_nesting(*team, group, line).nesting, true};
  team->nesting = depth;
  return nest;
}

/* Three ranges, dealt out in shares. A share is one combination of indices, except that a lone
   member on the host has one share with all of them. */
typedef struct weft_box {
  weft_range sides[3];
  uint64_t share, shares;
  int outer;
  bool open, is_whole;
} weft_box;

WEFT_FN uint64_t weft_length_of(weft_range range) {
  return range.end > range.begin ? (uint64_t)(range.end - range.begin) : 0;
}

WEFT_FN weft_box weft_enter_box(weft_team *team, weft_range for_i, weft_range for_j,
                                weft_range for_k, int line) {
#ifdef WEFT_DEVICE_PASS
  const bool is_whole = false;
#else
  const bool is_whole = team->size == 1;
#endif
  const uint64_t points = weft_length_of(for_i) * weft_length_of(for_j) * weft_length_of(for_k);
  const weft_box box = {{for_i, for_j, for_k},
                        (uint64_t)team->rank,
                        is_whole ? 1 : points,
                        weft_enter_nest(team, WEFT_WHOLE_TEAM, 2, for_k, line).outer,
                        true,
                        is_whole};
  return box;
}

/* The indices of the present share along one side. */
WEFT_FN weft_range weft_box_side(weft_box box, const int side) {
  if (box.is_whole) return box.sides[side];
  uint64_t place = box.share;
  if (side < 2) place /= weft_length_of(box.sides[2]);
  if (side < 1) place /= weft_length_of(box.sides[1]);
  if (side > 0) place %= weft_length_of(box.sides[side]);
  const int64_t index = box.sides[side].begin + (int64_t)place;
  const weft_range one = {index, index + 1};
  return one;
}

WEFT_FN void *weft_take_scratch(weft_team *team, int64_t count, int64_t size, int line) {
  if (count < 0 || count > team->scratch_bytes / size) {
    weft_abandon(*team, WEFT_TEAM_FAULT_SCRATCH, line);
  }
  char *const taken = team->scratch;
  team->scratch += weft_scratch_rounded(count * size);
  team->scratch_bytes -= weft_scratch_rounded(count * size);
  return taken;
}

WEFT_FN int weft_checked_root(weft_team team, weft_group group, int64_t root, int line) {
  if (root < 0 || root >= weft_group_size(team, group)) {
    weft_abandon(team, WEFT_TEAM_FAULT_ROOT, line);
  }
  return (int)root;
}
/** @endcond */

#endif
