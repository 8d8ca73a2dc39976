/* What a kernel is launched over. <weft/kernel.h> says how to write and call one. */
#ifndef WEFT_LAUNCH_H
#define WEFT_LAUNCH_H

#include <stdint.h>

#ifdef __CUDACC__
#define WEFT_CONSTRUCTOR static inline __host__ __device__
#else
#define WEFT_CONSTRUCTOR static inline
#endif

enum {
  WEFT_WARP_SIZE = 32,
  WEFT_AUTO_TEAM_SIZE = 0,
  WEFT_MAX_TEAM_SIZE = 1024,
  WEFT_MAX_SCRATCH_BYTES = 65536, /* for one team */
  WEFT_MAX_ARGUMENT_BYTES = 3840, /* a kernel's argument struct */
  WEFT_MAX_VALUE_BYTES = 256      /* a value that is reduced, scanned or shuffled */
};

/* The indices begin, begin + 1, ..., end - 1. A launch refuses a range that ends before it begins,
   or that passes 2^60 either way. */
typedef struct weft_range {
  int64_t begin, end;
} weft_range;

WEFT_CONSTRUCTOR weft_range weft_between(int64_t begin, int64_t end) {
  weft_range range = {begin, end};
  return range;
}
WEFT_CONSTRUCTOR weft_range weft_upto(int64_t end) { return weft_between(0, end); }

/* `size` teams, each with `team_size` members and `scratch_bytes` of scratch memory. */
typedef struct weft_league {
  int64_t size, team_size, scratch_bytes;
  int64_t reserved[3]; /* zero */
} weft_league;

WEFT_CONSTRUCTOR weft_league weft_teams(int64_t size, int64_t team_size, int64_t scratch_bytes) {
  weft_league league = {size, team_size, scratch_bytes, {0, 0, 0}};
  return league;
}

#endif
