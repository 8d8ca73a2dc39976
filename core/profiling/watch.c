#include "core/profiling/watch.h"

#include <stdlib.h>
#include <weft/profiling.h>

#include "core/clock.h"
#include "core/profiling/kokkos_tools.h"

weft_status weft_find_watchers(const char *operation, weft_space *space) {
  bool has_tool = false;
  if (weft_setting(space, WEFT_KEY_KOKKOS_TOOLS) && weft_setting(space, WEFT_KEY_ENV))
    WEFT_TRY(weft_tools_load(operation, &has_tool));
  /* NVIDIA's profilers set this, and it is how NVTX finds them. */
  const char *profiler = weft_nvtx ? getenv("NVTX_INJECTION64_PATH") : NULL;
  space->watchers = (weft_setting(space, WEFT_KEY_VERBOSE) >= 2 ? WEFT_BY_LOG : 0) |
                    (has_tool ? WEFT_BY_TOOLS : 0) | (profiler && *profiler ? WEFT_BY_NVTX : 0);
  return WEFT_OK;
}

/* If calls are being timed, each waits for its work as it ends, so the next call starts on an idle
   queue. */
static weft_status wait_if_timed(const char *operation, weft_space *space) {
  const bool is_timed = space->watchers & WEFT_BY_LOG ||
                        (space->watchers & WEFT_BY_TOOLS && weft_tools_want_fences());
  if (!is_timed || !space->backend->fence_unless_captured) return WEFT_OK;
  return space->backend->fence_unless_captured(operation, space);
}

weft_watch weft_watch_kernel(weft_space *space, weft_pattern pattern, const char *name) {
  const uint64_t id =
      space->watchers & WEFT_BY_TOOLS ? weft_tools_begin_kernel(space, pattern, name) : 0;
  if (space->watchers & WEFT_BY_NVTX) weft_nvtx->push(name);
  return (weft_watch){name, pattern, id, weft_nanoseconds()};
}

weft_watch weft_watch_copy(weft_space *space, const char *name, const weft_view *dst,
                           const weft_view *src) {
  if (space->watchers & WEFT_BY_TOOLS) weft_tools_begin_copy(dst, src);
  if (space->watchers & WEFT_BY_NVTX) weft_nvtx->push(name);
  return (weft_watch){.name = name, .nanoseconds = weft_nanoseconds()};
}

weft_status weft_end_watch(weft_space *space, weft_watch *watch, weft_status status) {
  if (status == WEFT_OK) status = wait_if_timed(watch->name, space);
  watch->nanoseconds = weft_nanoseconds() - watch->nanoseconds;
  if (space->watchers & WEFT_BY_NVTX) weft_nvtx->pop();
  if (space->watchers & WEFT_BY_TOOLS)
    watch->pattern ? weft_tools_end_kernel(watch->pattern, watch->id) : weft_tools_end_copy();
  return status;
}

/* A region may end on another space than it began on, so `told` records which watchers saw each
   open region begin. */
enum { MOST_REPORTED_REGIONS = 128 };
static _Thread_local int64_t open_regions;
static _Thread_local uint8_t told[MOST_REPORTED_REGIONS];

weft_status weft_region_begin(weft_space *space, const char *label) {
  WEFT_REQUIRE_POINTER(__func__, space);
  WEFT_REQUIRE_POINTER(__func__, label);
  if (++open_regions > MOST_REPORTED_REGIONS) return WEFT_OK;
  told[open_regions - 1] = (uint8_t)space->watchers;
  if (space->watchers & WEFT_BY_TOOLS) weft_tools_push_region(label);
  if (space->watchers & WEFT_BY_NVTX) weft_nvtx->push(label);
  return WEFT_OK;
}

weft_status weft_region_end(weft_space *space) {
  WEFT_REQUIRE_POINTER(__func__, space);
  if (open_regions == 0)
    return WEFT_REFUSE(__func__, "this thread has no region open; call weft_region_begin first");
  if (--open_regions >= MOST_REPORTED_REGIONS) return WEFT_OK;
  if (told[open_regions] & WEFT_BY_NVTX) weft_nvtx->pop();
  if (told[open_regions] & WEFT_BY_TOOLS) weft_tools_pop_region();
  return WEFT_OK;
}
