/* What the launches of all patterns share. The operation in their messages is the kernel's name. */
#ifndef WEFT_CORE_LAUNCH_LAUNCH_H
#define WEFT_CORE_LAUNCH_LAUNCH_H

#include "core/profiling/watch.h"

static inline int64_t weft_range_length(weft_range range) { return range.end - range.begin; }

/* The number of chunks in a reduction or scan. An empty range has one chunk, which yields the
   identity. */
static inline int64_t weft_chunk_count(weft_range range) {
  return max_i64(divide_up(weft_range_length(range), WEFT_CHUNK), 1);
}

/* Checks a view that a kernel will use. Bit m of `memories` allows it to be in weft_memory m. */
weft_status weft_check_kernel_view(const weft_space *space, const weft_kernel *kernel,
                                   const char *name, const weft_view *v, unsigned memories);

weft_status weft_check_declared_views(const weft_space *space, const weft_kernel *kernel,
                                      const void *arguments);

WEFT_COLD weft_status weft_refuse_launch(const weft_space *space, const weft_kernel *kernel);

WEFT_INLINE weft_status weft_check_launch(const weft_space *space, const weft_kernel *kernel,
                                          const void *arguments) {
  if (WEFT_UNLIKELY(!space || kernel->abi > WEFT_KERNEL_ABI ||
                    (!kernel->device && space->backend->memory == WEFT_DEVICE))) {
    return weft_refuse_launch(space, kernel);
  }
  return kernel->views->name ? weft_check_declared_views(space, kernel, arguments) : WEFT_OK;
}

WEFT_COLD weft_status weft_refuse_range(const weft_kernel *kernel, weft_range range);

WEFT_INLINE weft_status weft_check_range(const weft_kernel *kernel, weft_range range) {
  if (WEFT_UNLIKELY(range.begin < -WEFT_SIZE_LIMIT || range.end < range.begin ||
                    range.end > WEFT_SIZE_LIMIT)) {
    return weft_refuse_range(kernel, range);
  }
  return WEFT_OK;
}

/* Sets the message for a team that was abandoned. `line` is 0 if it is not known. */
WEFT_COLD weft_status weft_report_team_fault(const char *kernel_name, weft_team_fault fault,
                                             int line);

/* Ends the watch on a launch of `count` indices or teams, and logs the launch. */
WEFT_COLD weft_status weft_end_launch(weft_space *space, weft_watch *watch, weft_status status,
                                      int64_t count, int team_size);

#endif
