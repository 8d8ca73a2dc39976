/* What the members of a team do together. `team` is the body's weft_team, which WEFT_FN functions
   take by value. It has league_rank, league_size, rank, size, warp and lane.

   Every member of the team must reach a weft_team_ call, or a nested team reduction or scan, and it
   is a barrier too. Every member of a warp must reach a warp's. The last warp of a team may have
   fewer than 32. A kernel that breaks a rule on this page is abandoned with WEFT_ERROR_DEVICE; that
   a call is not reached is detected on the host only. */
#ifndef WEFT_KERNEL_TEAM_H
#define WEFT_KERNEL_TEAM_H

#include <weft/kernel/reducer.h>

/* After it, each member sees what the others wrote before it. */
#define weft_team_barrier(team) \
  weft_group_sync(WEFT_UNNESTED(team, WEFT_WHOLE_TEAM), WEFT_WHOLE_TEAM, __LINE__)

/* The next `count` elements of the team's scratch, not cleared. It advances `team`, and all members
   must ask alike. Each request takes a multiple of 16 bytes, as WEFT_SCRATCH_BYTES counts. */
#define weft_scratch(team, type, count) \
  ((type *)weft_take_scratch(&(team), count, sizeof(type), __LINE__))
#define WEFT_SCRATCH_BYTES(type, count) weft_scratch_rounded((int64_t)sizeof(type) * (count))

/* The statement that follows runs on the first member only. There is no barrier. */
#define WEFT_TEAM_ONCE(team) WEFT_ONLY_IF((team).rank == 0)
#define WEFT_WARP_ONCE(team) WEFT_ONLY_IF((team).lane == 0)

/* Each member gives a value, and gets: that of the member with rank `root`; the join of all; the
   join of those up to its own; the join of those before its own. */
#define weft_team_broadcast(team, value, root) \
  WEFT_GROUP_BROADCAST(team, WEFT_WHOLE_TEAM, value, root)
#define weft_team_reduce(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_WHOLE_TEAM, WEFT_MEET_REDUCE, reducer, value)
#define weft_team_inclusive_scan(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_WHOLE_TEAM, WEFT_MEET_INCLUSIVE_SCAN, reducer, value)
#define weft_team_exclusive_scan(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_WHOLE_TEAM, WEFT_MEET_EXCLUSIVE_SCAN, reducer, value)

/* The same within a warp, where `root` is a lane. */
#define weft_warp_broadcast(team, value, root) \
  WEFT_GROUP_BROADCAST(team, WEFT_OWN_WARP, value, root)
#define weft_warp_reduce(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_OWN_WARP, WEFT_MEET_REDUCE, reducer, value)
#define weft_warp_inclusive_scan(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_OWN_WARP, WEFT_MEET_INCLUSIVE_SCAN, reducer, value)
#define weft_warp_exclusive_scan(team, reducer, value) \
  WEFT_GROUP_COMBINE(team, WEFT_OWN_WARP, WEFT_MEET_EXCLUSIVE_SCAN, reducer, value)

/* Loops, each followed by its statement, which declare `int64_t index`. They deal a weft_range out
   to the team's members, to its warps (all lanes of a warp see the same index), and to the lanes of
   a warp. Iterations must be independent, and there is no barrier. `break` ends only the
   member's own share, which depends on the team's size.

   WEFT_EACH_WARP may hold a warp's loops and calls. Nothing else on this page but the ONCE macros
   may be nested in these, or in the reductions and scans below, all of which need `team` to be a
   variable. */
#define WEFT_TEAM_FOR(team, index, range)                                                       \
  WEFT_DEAL(WEFT_INDEPENDENT, team, WEFT_WHOLE_TEAM, 2, index, range, (team).rank, (team).size, \
            WEFT_FRESH)
#define WEFT_EACH_WARP(team, index, range)                                                \
  WEFT_DEAL(, team, WEFT_WHOLE_TEAM, 1, index, range, (team).warp, weft_warp_count(team), \
            WEFT_FRESH)
#define WEFT_WARP_FOR(team, index, range)                                        \
  WEFT_DEAL(WEFT_INDEPENDENT, team, WEFT_OWN_WARP, 2, index, range, (team).lane, \
            weft_group_size(team, WEFT_OWN_WARP), WEFT_FRESH)

/* Nested reductions, whose bits are the same for every team size:
     double sum;
     WEFT_TEAM_REDUCE(team, j, weft_upto(n), double, sum, sum += x[j] * y[j]);
   The last argument joins element `index` to `variable`, and afterwards every member has the result
   there. It runs once for each index, on any member, so it must not read what differs between
   members. There is a barrier before it and after it. */
#define WEFT_TEAM_REDUCE(team, index, range, reducer, variable, ...) \
  WEFT_GROUP_REDUCE(team, WEFT_WHOLE_TEAM, index, range, reducer, variable, __VA_ARGS__)
#define WEFT_WARP_REDUCE(team, index, range, reducer, variable, ...) \
  WEFT_GROUP_REDUCE(team, WEFT_OWN_WARP, index, range, reducer, variable, __VA_ARGS__)

/* Nested scans, under the same rules:
     int before;
     WEFT_TEAM_EXCLUSIVE_SCAN(team, j, weft_upto(n), int, before, counts[j], starts[j] = before);
   The last argument runs with each index's prefix in `variable`, which ends as the total. */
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

/* The rest of this file is not for programs. */

typedef enum weft_group { WEFT_WHOLE_TEAM, WEFT_OWN_WARP } weft_group;

#define WEFT_ONLY_IF(condition) \
  if (!(condition)) {           \
  } else

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names */
/* The outer loop runs once, around the inner. */
#define WEFT_DEAL(hint, team, group, depth, index, range, rank, size, held)                 \
  for (weft_nest held = weft_enter_nest(&(team), group, depth, range, __LINE__); held.open; \
       (team).nesting = held.outer, held.open = false)                                      \
  hint for (int64_t index = held.indices.begin + (rank); index < held.indices.end; index += (size))

#define WEFT_IN_NEST(team, group, range, ...)                                        \
  do {                                                                               \
    const weft_nest weft_held = weft_enter_nest(&(team), group, 2, range, __LINE__); \
    __VA_ARGS__;                                                                     \
    (team).nesting = weft_held.outer;                                                \
  } while (0)

/* In its own loop, `continue` means the same in a C statement and in a C++ lambda. */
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
/* A lone value is joined too, which is what makes ANY's 0 or 1. */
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

/* The lanes that this member's warp has. */
WEFT_FN uint32_t weft_warp_lanes(weft_team team) {
  return UINT32_MAX >> (WEFT_WARP_SIZE - weft_group_size(team, WEFT_OWN_WARP));
}

#ifdef WEFT_DEVICE_PASS
#include <weft/kernel/detail/cuda_nested.h>
#else
#include <weft/kernel/detail/host_team.h>
#endif

/* A team of one would run any nest, and get an answer that no larger team does. */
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

#endif
