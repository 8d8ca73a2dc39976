/* Showing a call to whoever watches its space: the log, a Kokkos Tools library, or NVTX. A call
   that no one watches pays for one test of `space->watchers`. */
#ifndef WEFT_CORE_PROFILING_WATCH_H
#define WEFT_CORE_PROFILING_WATCH_H

#include "core/space/space.h"

enum { WEFT_BY_LOG = 1, WEFT_BY_TOOLS = 2, WEFT_BY_NVTX = 4 };

/* NVTX's range calls. backends/backends.c defines `weft_nvtx`, as NULL in a build without CUDA. */
typedef struct {
  void (*push)(const char *label);
  void (*pop)(void);
} weft_range_marker;
extern const weft_range_marker *const weft_nvtx;

/* Sets space->watchers from its settings and the environment. */
weft_status weft_find_watchers(const char *operation, weft_space *space);

typedef struct {
  const char *name;
  weft_pattern pattern; /* 0 for a copy */
  uint64_t id;
  int64_t nanoseconds; /* the start time; after weft_end_watch(), the duration */
} weft_watch;

WEFT_COLD weft_watch weft_watch_kernel(weft_space *space, weft_pattern pattern, const char *name);
WEFT_COLD weft_watch weft_watch_copy(weft_space *space, const char *name, const weft_view *dst,
                                     const weft_view *src);

/* Ends a watch of either kind, and must be called even if the work failed. Returns the work's
   `status`, or the error from waiting for the work. */
WEFT_COLD weft_status weft_end_watch(weft_space *space, weft_watch *watch, weft_status status);

#endif
