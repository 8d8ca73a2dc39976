/* The fixed orders of a reduction and a scan, as one CPU thread follows them. Not for programs. */
#ifndef WEFT_KERNEL_HOST_TREE_H
#define WEFT_KERNEL_HOST_TREE_H

#include <weft/kernel/reducer.h>

/* Loops whose iterations are independent. Over the 32 lanes of a reduction the accumulators must
   stay in registers, which `omp simd` prevents. */
#if defined(__clang__)
#define WEFT_INDEPENDENT WEFT_PRAGMA(clang loop vectorize(assume_safety))
#define WEFT_ACROSS_LANES WEFT_PRAGMA(clang loop vectorize(assume_safety) vectorize_width(32))
#define WEFT_UNROLLED WEFT_PRAGMA(clang loop unroll(full))
#define WEFT_QUIET_BEGIN \
  WEFT_PRAGMA(clang diagnostic push) WEFT_PRAGMA(clang diagnostic ignored "-Wpass-failed")
#define WEFT_QUIET_END WEFT_PRAGMA(clang diagnostic pop)
#elif defined(__CUDACC__)
#define WEFT_INDEPENDENT
#define WEFT_ACROSS_LANES
#define WEFT_UNROLLED
#define WEFT_QUIET_BEGIN
#define WEFT_QUIET_END
#else
#define WEFT_INDEPENDENT WEFT_PRAGMA(GCC ivdep)
#define WEFT_ACROSS_LANES WEFT_PRAGMA(GCC ivdep) WEFT_PRAGMA(GCC unroll 16)
#define WEFT_UNROLLED WEFT_PRAGMA(GCC unroll 16)
#define WEFT_QUIET_BEGIN
#define WEFT_QUIET_END
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and statements */
#define WEFT_CLEAR_LANES(reducer, lanes) \
  for (int weft_l = 0; weft_l < WEFT_WARP_SIZE; weft_l++) lanes[weft_l] = weft_identity(reducer)

#define WEFT_FOLD_STEP(reducer, lanes, distance)      \
  for (int weft_l = 0; weft_l < (distance); weft_l++) \
  lanes[weft_l] = weft_join(reducer, lanes[weft_l], lanes[weft_l + (distance)])

/* What five shfl_down steps leave in lane 0. */
#define WEFT_FOLD_LANES(reducer, lanes) \
  WEFT_FOLD_STEP(reducer, lanes, 16);   \
  WEFT_FOLD_STEP(reducer, lanes, 8);    \
  WEFT_FOLD_STEP(reducer, lanes, 4);    \
  WEFT_FOLD_STEP(reducer, lanes, 2);    \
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
      WEFT_ACROSS_LANES                                                          \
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

/* One shfl_up step, from one array to another. */
#define WEFT_SCAN_STEP(reducer, to, from, distance)                              \
  for (int weft_l = 0; weft_l < (distance); weft_l++) to[weft_l] = from[weft_l]; \
  for (int weft_l = (distance); weft_l < WEFT_WARP_SIZE; weft_l++)               \
  to[weft_l] = weft_join(reducer, from[weft_l - (distance)], from[weft_l])

/* Scans [first, stop) on from `carry`, and leaves the last prefix there. `element` is an expression
   of `index`. If `stores`, the statement runs for each index, with its prefix in weft_prefix. */
#define WEFT_SCAN_ROWS(reducer, inclusive, carry, index, first, stop, element, stores, ...) \
  for (int64_t weft_row = (first); weft_row < (stop); weft_row += WEFT_WARP_SIZE) {         \
    const int weft_count = (int)weft_lesser_index((stop)-weft_row, WEFT_WARP_SIZE);         \
    WEFT_VALUE(reducer) weft_even[WEFT_WARP_SIZE + 1], weft_odd[WEFT_WARP_SIZE];            \
    if (weft_count < WEFT_WARP_SIZE) WEFT_CLEAR_LANES(reducer, weft_even);                  \
    for (int weft_l = 0; weft_l < weft_count; weft_l++) {                                   \
      WEFT_UNUSED const int64_t index = weft_row + weft_l;                                  \
      weft_even[weft_l] = (element);                                                        \
    }                                                                                       \
    WEFT_SCAN_STEP(reducer, weft_odd, weft_even, 1);                                        \
    WEFT_SCAN_STEP(reducer, weft_even, weft_odd, 2);                                        \
    WEFT_SCAN_STEP(reducer, weft_odd, weft_even, 4);                                        \
    WEFT_SCAN_STEP(reducer, weft_even, weft_odd, 8);                                        \
    WEFT_SCAN_STEP(reducer, weft_odd, weft_even, 16);                                       \
    weft_even[0] = carry;                                                                   \
    for (int weft_l = 0; weft_l < WEFT_WARP_SIZE; weft_l++) {                               \
      weft_even[weft_l + 1] = weft_join(reducer, carry, weft_odd[weft_l]);                  \
    }                                                                                       \
    carry = weft_even[weft_count];                                                          \
    for (int weft_l = 0; weft_l < ((stores) ? weft_count : 0); weft_l++) {                  \
      WEFT_UNUSED const int64_t index = weft_row + weft_l;                                  \
      const WEFT_VALUE(reducer) weft_prefix = weft_even[weft_l + (inclusive)];              \
      __VA_ARGS__;                                                                          \
    }                                                                                       \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_FN int64_t weft_lesser_index(int64_t x, int64_t y) { return y < x ? y : x; }

#endif
