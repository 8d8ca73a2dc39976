/** @file
    The ranges and leagues that a kernel is launched over. <weft/kernel.h> says how to write and
    launch a kernel. */
#ifndef WEFT_LAUNCH_H
#define WEFT_LAUNCH_H

#include <stdint.h>

/** @cond */
#ifdef __CUDACC__
#define WEFT_CONSTRUCTOR static inline __host__ __device__
#else
#define WEFT_CONSTRUCTOR static inline
#endif
/** @endcond */

/** The sizes and limits of a launch, which are the same on every space. */
enum {
  WEFT_WARP_SIZE = 32,            /**< the members of a full warp @showinitializer */
  WEFT_AUTO_TEAM_SIZE = 0,        /**< lets the space choose the team size @showinitializer */
  WEFT_MAX_TEAM_SIZE = 1024,      /**< the members of one team @showinitializer */
  WEFT_MAX_SCRATCH_BYTES = 65536, /**< the scratch memory of one team @showinitializer */
  WEFT_MAX_ARGUMENT_BYTES = 3840, /**< a kernel's argument struct @showinitializer */
  WEFT_MAX_VALUE_BYTES = 256      /**< a reduced, scanned or shuffled value @showinitializer */
};

/** The indices from `begin` up to but not including `end`. A launch refuses a range that ends
    before it begins, or that reaches below -2^60 or above 2^60. */
typedef struct weft_range {
  /** @{ The first index, and one past the last. */
  int64_t begin, end;
  /** @} */
} weft_range;

/** The indices from `begin` up to but not including `end`. */
WEFT_CONSTRUCTOR weft_range weft_between(int64_t begin, int64_t end) {
  weft_range range = {begin, end};
  return range;
}

/** The indices from 0 up to but not including `end`. */
WEFT_CONSTRUCTOR weft_range weft_upto(int64_t end) { return weft_between(0, end); }

/** The teams that a team kernel is launched over. */
typedef struct weft_league {
  /** @{ There are `size` teams, each with `team_size` members and `scratch_bytes` of scratch
      memory. */
  int64_t size, team_size, scratch_bytes;
  /** @} */
  int64_t reserved[3]; /**< zero */
} weft_league;

/** A league of `size` teams. `team_size` may be WEFT_AUTO_TEAM_SIZE. */
WEFT_CONSTRUCTOR weft_league weft_teams(int64_t size, int64_t team_size, int64_t scratch_bytes) {
  weft_league league = {size, team_size, scratch_bytes, {0, 0, 0}};
  return league;
}

#endif
