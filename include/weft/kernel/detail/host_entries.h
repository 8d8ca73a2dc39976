/* The loops that run a kernel's body on a CPU. Each instruction set has its own entry function, and
   one call of an entry runs a thread's whole share of the indices. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_HOST_ENTRIES_H
#define WEFT_KERNEL_DETAIL_HOST_ENTRIES_H

#include <weft/kernel/detail/host_tree.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements */
#define WEFT_HOST_PARAMETERS                                       \
  (WEFT_UNUSED const void *weft_given, const weft_pass *weft_work, \
   WEFT_UNUSED const weft_team *weft_member)

#define WEFT_HOST_VARIANT(name, variant)                          \
  static inline void name##_weft_##variant WEFT_HOST_PARAMETERS { \
    name##_weft_run(weft_given, weft_work, weft_member);          \
  }

/* Each entry inlines name##_weft_run. WEFT_HOST_ENTRIES also closes the WEFT_QUIET_BEGIN that comes
   before name##_weft_run. */
#ifdef __x86_64__
#define WEFT_HOST_BASELINE_ENTRY(name) WEFT_HOST_VARIANT(name, baseline)
#define WEFT_HOST_ENTRIES(name)                                              \
  WEFT_HOST_BASELINE_ENTRY(name)                                             \
  __attribute__((target("avx2,fma"))) WEFT_HOST_VARIANT(name, avx2)          \
      __attribute__((target("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq"))) \
      WEFT_HOST_VARIANT(name, avx512) WEFT_QUIET_END
#define WEFT_HOST_ENTRY_LIST(name) \
  { name##_weft_baseline, name##_weft_avx2, name##_weft_avx512 }
#else
#define WEFT_HOST_ENTRIES(name) WEFT_HOST_VARIANT(name, baseline) WEFT_QUIET_END
#define WEFT_HOST_ENTRY_LIST(name) \
  { name##_weft_baseline }
#endif

/* The arguments are copied to a local, so that the compiler knows that no store changes them. */
#define WEFT_COPY_ARGUMENTS(type) const type weft_a = *(const type *)weft_given

#define WEFT_LOOP_ENTRIES(name, type, rank)                                              \
  WEFT_QUIET_BEGIN                                                                       \
  WEFT_FN void name##_weft_run WEFT_HOST_PARAMETERS {                                    \
    WEFT_COPY_ARGUMENTS(type);                                                           \
    const weft_range weft_rows = weft_work->ranges[1], weft_row = weft_work->ranges[2];  \
    const int64_t *const weft_start = weft_work->as.loop.start;                          \
    int64_t weft_i = weft_start[0], weft_j = weft_start[1], weft_first = weft_start[2];  \
    for (int64_t weft_left = weft_work->as.loop.count;; weft_first = weft_row.begin) {   \
      const int64_t weft_stop = weft_lesser_index(weft_first + weft_left, weft_row.end); \
      WEFT_INDEPENDENT                                                                   \
      for (int64_t weft_k = weft_first; weft_k < weft_stop; weft_k++) {                  \
        name##_weft_at(&weft_a, weft_i, weft_j, weft_k);                                 \
      }                                                                                  \
      weft_left -= weft_stop - weft_first;                                               \
      if ((rank) == 1 || weft_left == 0) return;                                         \
      if (++weft_j == weft_rows.end && (rank) == 3) weft_i++, weft_j = weft_rows.begin;  \
    }                                                                                    \
  }                                                                                      \
  WEFT_HOST_ENTRIES(name)

/* Runs the statement for each chunk. Even an empty range has one chunk. */
#define WEFT_EACH_CHUNK(reducer, ...)                                                   \
  WEFT_VALUE(reducer) *weft_result = (WEFT_VALUE(reducer) *)weft_work->as.tree.results; \
  const int64_t weft_end = weft_work->ranges[2].end;                                    \
  int64_t weft_first = weft_work->ranges[2].begin;                                      \
  do {                                                                                  \
    __VA_ARGS__;                                                                        \
    weft_result++;                                                                      \
  } while ((weft_first += WEFT_CHUNK) < weft_end)

#define WEFT_VALUES_BELOW(reducer) \
  WEFT_VALUE(reducer) *const weft_values = (WEFT_VALUE(reducer) *)weft_work->as.tree.values

#define WEFT_REDUCE_PASS(reducer, ...)                                                            \
  WEFT_EACH_CHUNK(reducer, WEFT_REDUCE_CHUNK(reducer, *weft_result, weft_i, weft_first, weft_end, \
                                             __VA_ARGS__))

#define WEFT_REDUCE_ENTRIES(name, type, reducer)                                                \
  WEFT_QUIET_BEGIN                                                                              \
  WEFT_FN void name##_weft_run WEFT_HOST_PARAMETERS {                                           \
    WEFT_COPY_ARGUMENTS(type);                                                                  \
    WEFT_REDUCE_PASS(reducer, name##_weft_body(&weft_a, weft_i, &weft_lanes[weft_l]));          \
  }                                                                                             \
  WEFT_HOST_ENTRIES(name)                                                                       \
  WEFT_QUIET_BEGIN                                                                              \
  static inline void name##_weft_over_values WEFT_HOST_PARAMETERS {                             \
    WEFT_VALUES_BELOW(reducer);                                                                 \
    WEFT_REDUCE_PASS(reducer, weft_lanes[weft_l] =                                              \
                                  weft_join(reducer, weft_lanes[weft_l], weft_values[weft_i])); \
  }                                                                                             \
  WEFT_QUIET_END

#define WEFT_SCAN_PASS(reducer, inclusive, element, ...)                                           \
  const weft_scan_stage weft_stage = weft_work->as.tree.stage;                                     \
  WEFT_VALUE(reducer) weft_carry;                                                                  \
  WEFT_EACH_CHUNK(reducer, {                                                                       \
    const int64_t weft_stop = weft_lesser_index(weft_first + WEFT_CHUNK, weft_end);                \
    weft_carry = weft_stage == WEFT_SCAN_SEEDED ? *weft_result : weft_identity(reducer);           \
    if (weft_stage == WEFT_SCAN_TOTALS) {                                                          \
      WEFT_SCAN_ROWS(reducer, inclusive, weft_carry, weft_i, weft_first, weft_stop, element,       \
                     false, (void)weft_prefix)                                                     \
      *weft_result = weft_carry;                                                                   \
    } else {                                                                                       \
      WEFT_SCAN_ROWS(reducer, inclusive, weft_carry, weft_i, weft_first, weft_stop, element, true, \
                     __VA_ARGS__)                                                                  \
    }                                                                                              \
  });                                                                                              \
  if (weft_work->as.tree.total) *(WEFT_VALUE(reducer) *)weft_work->as.tree.total = weft_carry

#define WEFT_SCAN_ENTRIES(name, type, reducer, element, inclusive)                          \
  WEFT_QUIET_BEGIN                                                                          \
  WEFT_FN void name##_weft_run WEFT_HOST_PARAMETERS {                                       \
    WEFT_COPY_ARGUMENTS(type);                                                              \
    WEFT_SCAN_PASS(reducer, inclusive, element(&weft_a, weft_i),                            \
                   name##_weft_body(&weft_a, weft_i, weft_prefix));                         \
  }                                                                                         \
  WEFT_HOST_ENTRIES(name)                                                                   \
  WEFT_QUIET_BEGIN                                                                          \
  static inline void name##_weft_over_values WEFT_HOST_PARAMETERS {                         \
    WEFT_VALUES_BELOW(reducer);                                                             \
    WEFT_SCAN_PASS(reducer, false, weft_values[weft_i], weft_values[weft_i] = weft_prefix); \
  }                                                                                         \
  WEFT_QUIET_END

/* Teams of one member run as a plain loop over the league, in which the compiler knows the team's
   size. In a larger team, the entry is called once for each member, on that member's fiber. */
#define WEFT_TEAM_ENTRIES(name, type, declared)                                               \
  WEFT_QUIET_BEGIN                                                                            \
  WEFT_FN void name##_weft_run WEFT_HOST_PARAMETERS {                                         \
    weft_team weft_self = *weft_member;                                                       \
    weft_self.nesting = 0;                                                                    \
    if (((declared) != 0 ? (declared) : weft_self.size) > 1) {                                \
      if ((declared) != 0) weft_self.size = (declared), weft_self.automatic = 0;              \
      name##_weft_body((const type *)weft_given, weft_self);                                  \
      return;                                                                                 \
    }                                                                                         \
    WEFT_COPY_ARGUMENTS(type);                                                                \
    weft_self.rank = weft_self.warp = weft_self.lane = 0;                                     \
    weft_self.size = 1;                                                                       \
    for (const int64_t weft_end = weft_work->ranges[2].end; weft_self.league_rank < weft_end; \
         weft_self.league_rank++) {                                                           \
      name##_weft_body(&weft_a, weft_self);                                                   \
    }                                                                                         \
  }                                                                                           \
  WEFT_HOST_ENTRIES(name)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
