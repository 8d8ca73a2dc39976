/* A team's collective calls on a CPU, each a meeting of fibers. Only team.h includes it. */
#ifndef WEFT_KERNEL_DETAIL_HOST_TEAM_H
#define WEFT_KERNEL_DETAIL_HOST_TEAM_H

#include <weft/kernel/detail/host_tree.h>

/* Hints for the loops of WEFT_TEAM_FOR_3D. Without `omp simd`, gcc carries loads from one iteration
   to the next of a short loop, and then cannot vectorise it. */
#define WEFT_EACH_SHARE
#if defined(WEFT_HAS_OMP_SIMD) && !defined(__clang__) && !defined(__CUDACC__)
#define WEFT_INNERMOST WEFT_PRAGMA(omp simd)
#else
#define WEFT_INNERMOST WEFT_INDEPENDENT
#endif

WEFT_FN __attribute__((noreturn)) void weft_abandon(weft_team team, weft_team_fault fault,
                                                    int line) {
  weft_host_abandon(team.runner, fault, line);
}

WEFT_FN void weft_meet(weft_team team, const weft_meeting *meeting) {
  weft_host_meet(team.runner, meeting);
}

WEFT_FN uint32_t weft_group_lanes(weft_team team, weft_group group) {
  return group == WEFT_WHOLE_TEAM ? 0 : weft_warp_lanes(team);
}

WEFT_FN void weft_sync_among(weft_team team, uint32_t lanes, int line) {
  const weft_meeting meeting = {WEFT_MEET_SYNC, line, lanes, 0, 0, NULL, NULL, NULL};
  if (team.size > 1) weft_meet(team, &meeting);
}

WEFT_FN void weft_group_sync(weft_team team, weft_group group, int line) {
  weft_sync_among(team, weft_group_lanes(team, group), line);
}

WEFT_FN uint32_t weft_ballot_among(weft_team team, uint32_t lanes, uint32_t holds, int line) {
  uint32_t result = 0;
  const weft_meeting meeting = {WEFT_MEET_BALLOT, line, lanes, 0, 0, &holds, &result, NULL};
  weft_meet(team, &meeting);
  return result;
}

WEFT_FN uint32_t weft_match_among(weft_team team, uint32_t lanes, uint64_t bits, int line) {
  uint32_t result = 0;
  const weft_meeting meeting = {WEFT_MEET_MATCH, line, lanes, 0, 0, &bits, &result, NULL};
  weft_meet(team, &meeting);
  return result;
}

WEFT_FN void weft_broadcast_bytes(const void *in, void *out, size_t size, int line, weft_team team,
                                  weft_group group, int root) {
  const int source = team.rank - weft_group_rank(team, group) + root;
  const weft_meeting meeting = {
      WEFT_MEET_FETCH, line, weft_group_lanes(team, group), source, size, in, out, NULL};
  if (team.size > 1) weft_meet(team, &meeting);
}

WEFT_FN void weft_combine_bytes(const void *in, void *out, size_t size, int line, weft_team team,
                                weft_group group, weft_meeting_kind kind,
                                void (*join)(void *, const void *, const void *)) {
  const weft_meeting meeting = {kind, line, weft_group_lanes(team, group), 0, size, in, out, join};
  if (team.size > 1) weft_meet(team, &meeting);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and statements */
/* Calls `function` on the bytes of a value of any type, and yields the function's output. `out`
   starts as a copy of the value. */
#define WEFT_FETCH(value, in, out, function, ...)                                  \
  __extension__({                                                                  \
    WEFT_AUTO in = (value);                                                        \
    WEFT_AUTO out = in;                                                            \
    static_assert(sizeof in <= WEFT_MAX_VALUE_BYTES, "over WEFT_MAX_VALUE_BYTES"); \
    function(&in, &out, sizeof in, __LINE__, __VA_ARGS__);                         \
    out;                                                                           \
  })

#define WEFT_BROADCAST(team, group, value, root)                               \
  WEFT_FETCH(value, WEFT_FRESH, WEFT_FRESH, weft_broadcast_bytes, team, group, \
             weft_checked_root(team, group, root, __LINE__))

#define WEFT_COMBINE(...) WEFT_COMBINE_IN(WEFT_FRESH, WEFT_FRESH, __VA_ARGS__)
#define WEFT_COMBINE_IN(in, out, team, group, kind, reducer, value)              \
  __extension__({                                                                \
    const WEFT_VALUE(reducer) in = (value);                                      \
    WEFT_VALUE(reducer) out = in;                                                \
    weft_combine_bytes(&in, &out, sizeof in, __LINE__, team, group, kind,        \
                       WEFT_PASTE(weft_reducer_, reducer));                      \
    if (kind == WEFT_MEET_EXCLUSIVE_SCAN && weft_group_rank(team, group) == 0) { \
      out = weft_identity(reducer);                                              \
    }                                                                            \
    out;                                                                         \
  })

/* All members run on one thread, so the first member does all the work, in vectors. */
#define WEFT_ON_FIRST_MEMBER(team, group, range, reducer, variable, ...)        \
  do {                                                                          \
    const weft_range weft_span = (range);                                       \
    WEFT_VALUE(reducer) weft_total = weft_identity(reducer);                    \
    weft_group_sync(team, group, __LINE__);                                     \
    if (weft_group_rank(team, group) == 0 && weft_span.begin < weft_span.end) { \
      __VA_ARGS__;                                                              \
    }                                                                           \
    variable = WEFT_BROADCAST(team, group, weft_total, 0);                      \
  } while (0)

#define WEFT_NESTED_REDUCE(team, group, index, range, reducer, variable, ...)          \
  WEFT_ON_FIRST_MEMBER(team, group, range, reducer, variable, {                        \
    const bool weft_long = weft_span.end - weft_span.begin > WEFT_CHUNK;               \
    WEFT_VALUE(reducer) weft_chunks[WEFT_WARP_SIZE];                                   \
    if (weft_long) WEFT_CLEAR_LANES(reducer, weft_chunks);                             \
    for (int64_t weft_first = weft_span.begin, weft_c = 0; weft_first < weft_span.end; \
         weft_first += WEFT_CHUNK, weft_c = (weft_c + 1) % WEFT_WARP_SIZE) {           \
      WEFT_REDUCE_CHUNK(reducer, weft_total, index, weft_first, weft_span.end,         \
                        variable = weft_lanes[weft_l];                                 \
                        __VA_ARGS__; weft_lanes[weft_l] = variable);                   \
      if (!weft_long) break;                                                           \
      weft_chunks[weft_c] = weft_join(reducer, weft_chunks[weft_c], weft_total);       \
    }                                                                                  \
    if (weft_long) {                                                                   \
      WEFT_FOLD_LANES(reducer, weft_chunks);                                           \
      weft_total = weft_chunks[0];                                                     \
    }                                                                                  \
  })

#define WEFT_NESTED_SCAN(team, group, inclusive, index, range, reducer, variable, element, ...) \
  WEFT_ON_FIRST_MEMBER(team, group, range, reducer, variable,                                   \
                       WEFT_SCAN_ROWS(reducer, inclusive, weft_total, index, weft_span.begin,   \
                                      weft_span.end, element, true, variable = weft_prefix;     \
                                      __VA_ARGS__))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
