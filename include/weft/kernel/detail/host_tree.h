/* The fixed orders of a reduction and a scan, as one CPU thread follows them. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_HOST_TREE_H
#define WEFT_KERNEL_DETAIL_HOST_TREE_H

#include <weft/kernel/reducer.h>

/* Hints for the loop that follows.
   - WEFT_INDEPENDENT says that the loop's iterations are independent.
   - WEFT_IN_VECTORS is for a short loop of independent iterations that should become straight
     vector code, with the lanes in registers. `omp simd` prevents such code, and so does gcc if it
     unrolls the whole loop before vectorising.

   clang's assume_safety is not used, because the lanes would share one copy of the body's local
   arrays. */
#if defined(__clang__)
#define WEFT_INDEPENDENT WEFT_PRAGMA(clang loop vectorize(enable))
#define WEFT_IN_VECTORS(count, half) \
  WEFT_PRAGMA(clang loop vectorize(enable) vectorize_width(count) unroll(disable))
#define WEFT_UNROLLED WEFT_PRAGMA(clang loop unroll(full))
#define WEFT_QUIET_BEGIN \
  WEFT_PRAGMA(clang diagnostic push) WEFT_PRAGMA(clang diagnostic ignored "-Wpass-failed")
#define WEFT_QUIET_END WEFT_PRAGMA(clang diagnostic pop)
#elif defined(__CUDACC__)
#define WEFT_INDEPENDENT
#define WEFT_IN_VECTORS(count, half)
#define WEFT_UNROLLED
#define WEFT_QUIET_BEGIN
#define WEFT_QUIET_END
#else
#define WEFT_INDEPENDENT WEFT_PRAGMA(GCC ivdep)
#define WEFT_IN_VECTORS(count, half) WEFT_PRAGMA(GCC ivdep) WEFT_PRAGMA(GCC unroll half)
#define WEFT_UNROLLED WEFT_PRAGMA(GCC unroll 32)
/* gcc warns if a body indexes an array of fewer than 32 elements, although that is valid when the
   range never fills the 32 lanes. */
#define WEFT_QUIET_BEGIN           \
  WEFT_PRAGMA(GCC diagnostic push) \
  WEFT_PRAGMA(GCC diagnostic ignored "-Waggressive-loop-optimizations")
#define WEFT_QUIET_END WEFT_PRAGMA(GCC diagnostic pop)
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and statements */
/* Unrolled, because a loop would become memset(), whose start-up costs as much as a short
   reduction. */
#define WEFT_CLEAR_LANES(reducer, lanes)                                                \
  WEFT_UNROLLED for (int weft_l = 0; weft_l < WEFT_WARP_SIZE; weft_l++) lanes[weft_l] = \
      weft_identity(reducer)

#define WEFT_FOLD_STEP(reducer, lanes, distance)      \
  for (int weft_l = 0; weft_l < (distance); weft_l++) \
  lanes[weft_l] = weft_join(reducer, lanes[weft_l], lanes[weft_l + (distance)])

/* Leaves in lanes[0] the value that five shfl_down steps leave in lane 0 on a GPU. */
#define WEFT_FOLD_LANES(reducer, lanes)                      \
  WEFT_IN_VECTORS(16, 8) WEFT_FOLD_STEP(reducer, lanes, 16); \
  WEFT_IN_VECTORS(8, 4) WEFT_FOLD_STEP(reducer, lanes, 8);   \
  WEFT_IN_VECTORS(4, 2) WEFT_FOLD_STEP(reducer, lanes, 4);   \
  WEFT_FOLD_STEP(reducer, lanes, 2);                         \
  WEFT_FOLD_STEP(reducer, lanes, 1)

/* Sets `result` to the reduction of the chunk at `first`, which stops at `end` at the latest. The
   statement joins element `index` to weft_lanes[weft_l]. */
#define WEFT_REDUCE_CHUNK(reducer, result, index, first, end, ...)               \
  do {                                                                           \
    WEFT_VALUE(reducer) weft_lanes[WEFT_WARP_SIZE];                              \
    WEFT_CLEAR_LANES(reducer, weft_lanes);                                       \
    const int64_t weft_stop = weft_lesser_index((first) + WEFT_CHUNK, end);      \
    int64_t weft_row = (first);                                                  \
    for (; weft_row + WEFT_WARP_SIZE <= weft_stop; weft_row += WEFT_WARP_SIZE) { \
      WEFT_IN_VECTORS(32, 16)                                                    \
      for (int weft_l = 0; weft_l < WEFT_WARP_SIZE; weft_l++) {                  \
        WEFT_UNUSED const int64_t index = weft_row + weft_l;                     \
        __VA_ARGS__;                                                             \
      }                                                                          \
    }                                                                            \
    const int weft_rest = (int)(weft_stop - weft_row);                           \
    WEFT_INDEPENDENT                                                             \
    for (int weft_l = 0; weft_l < weft_rest; weft_l++) {                         \
      WEFT_UNUSED const int64_t index = weft_row + weft_l;                       \
      __VA_ARGS__;                                                               \
    }                                                                            \
    WEFT_FOLD_LANES(reducer, weft_lanes);                                        \
    result = weft_lanes[0];                                                      \
  } while (0)

/* Each lane whose index has bit `distance` set is joined with the lane just below its block of
   `distance` lanes. */
#define WEFT_SCAN_STEP(reducer, lanes, distance)                                \
  WEFT_UNROLLED for (int weft_l = 0; weft_l < WEFT_WARP_SIZE; weft_l++) {       \
    const int weft_block = weft_l & -(distance);                                \
    if (weft_l & (distance))                                                    \
      lanes[weft_l] = weft_join(reducer, lanes[weft_block - 1], lanes[weft_l]); \
  }

/* Scans [first, stop), starting from `carry`, and leaves the last prefix in `carry`. `element` is
   an expression of `index`. If `stores` is true, the statement runs for each index, with that
   index's prefix in weft_prefix. */
#define WEFT_SCAN_ROWS(reducer, inclusive, carry, index, first, stop, element, stores, ...) \
  for (int64_t weft_row = (first); weft_row < (stop); weft_row += WEFT_WARP_SIZE) {         \
    const int weft_count = (int)weft_lesser_index((stop)-weft_row, WEFT_WARP_SIZE);         \
    WEFT_VALUE(reducer) weft_lanes[WEFT_WARP_SIZE], weft_prefixes[WEFT_WARP_SIZE + 1];      \
    if (weft_count == WEFT_WARP_SIZE) {                                                     \
      WEFT_IN_VECTORS(32, 16) WEFT_LOAD_LANES(index, WEFT_WARP_SIZE, element)               \
    } else {                                                                                \
      WEFT_CLEAR_LANES(reducer, weft_lanes);                                                \
      WEFT_LOAD_LANES(index, weft_count, element)                                           \
    }                                                                                       \
    WEFT_SCAN_STEP(reducer, weft_lanes, 1)                                                  \
    WEFT_SCAN_STEP(reducer, weft_lanes, 2)                                                  \
    WEFT_SCAN_STEP(reducer, weft_lanes, 4)                                                  \
    WEFT_SCAN_STEP(reducer, weft_lanes, 8)                                                  \
    WEFT_SCAN_STEP(reducer, weft_lanes, 16)                                                 \
    weft_prefixes[0] = carry;                                                               \
    WEFT_UNROLLED for (int weft_l = 0; weft_l < WEFT_WARP_SIZE; weft_l++) {                 \
      weft_prefixes[weft_l + 1] = weft_join(reducer, carry, weft_lanes[weft_l]);            \
    }                                                                                       \
    carry = weft_prefixes[WEFT_WARP_SIZE];                                                  \
    if (!(stores)) continue;                                                                \
    if (weft_count == WEFT_WARP_SIZE) {                                                     \
      WEFT_IN_VECTORS(32, 16)                                                               \
      WEFT_STORE_LANES(reducer, inclusive, index, WEFT_WARP_SIZE, __VA_ARGS__)              \
    } else {                                                                                \
      WEFT_STORE_LANES(reducer, inclusive, index, weft_count, __VA_ARGS__)                  \
    }                                                                                       \
  }

#define WEFT_LOAD_LANES(index, count, element)           \
  for (int weft_l = 0; weft_l < (count); weft_l++) {     \
    WEFT_UNUSED const int64_t index = weft_row + weft_l; \
    weft_lanes[weft_l] = (element);                      \
  }

#define WEFT_STORE_LANES(reducer, inclusive, index, count, ...)                  \
  for (int weft_l = 0; weft_l < (count); weft_l++) {                             \
    WEFT_UNUSED const int64_t index = weft_row + weft_l;                         \
    const WEFT_VALUE(reducer) weft_prefix = weft_prefixes[weft_l + (inclusive)]; \
    __VA_ARGS__;                                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_FN int64_t weft_lesser_index(int64_t x, int64_t y) { return y < x ? y : x; }

#endif
