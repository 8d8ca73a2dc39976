/* Launching loops and teams: check, and hand one pass to the space's back end. */
#include "core/launch/launch.h"

#include <stdio.h>

static WEFT_COLD weft_status run_watched(weft_space *space, const weft_kernel *kernel,
                                         const void *arguments, weft_pass *pass, int64_t count) {
  weft_watch watch = weft_watch_kernel(space, kernel->pattern, kernel->name);
  const weft_status status =
      count > 0 ? space->backend->run_pass(space, kernel, arguments, pass) : WEFT_OK;
  return weft_end_launch(space, &watch, status, count,
                         kernel->pattern == WEFT_PATTERN_TEAM ? pass->as.team.size : 0);
}

WEFT_INLINE weft_status run(weft_space *space, const weft_kernel *kernel, const void *arguments,
                            weft_pass *pass, int64_t count) {
  if (WEFT_UNLIKELY(space->watchers)) return run_watched(space, kernel, arguments, pass, count);
  return count > 0 ? space->backend->run_pass(space, kernel, arguments, pass) : WEFT_OK;
}

weft_status weft_launch_loop(weft_space *space, const weft_kernel *kernel, const void *arguments,
                             const weft_range *ranges) {
  WEFT_TRY(weft_check_launch(space, kernel, arguments));
  weft_pass pass;
  pass.ranges[0] = pass.ranges[1] = pass.ranges[2] = weft_upto(1);
  int64_t count = 1;
  bool too_many = false, empty = false;
  for (int d = 0; d < kernel->rank; d++) {
    const weft_range range = weft_between(ranges[d].begin, ranges[d].end);
    WEFT_TRY(weft_check_range(kernel, range));
    pass.ranges[3 - kernel->rank + d] = range;
    too_many |= __builtin_mul_overflow(count, weft_range_length(range), &count);
    empty |= range.begin == range.end;
  }
  if (WEFT_UNLIKELY(!empty && (too_many || count > WEFT_SIZE_LIMIT))) {
    return WEFT_REFUSE(kernel->name, "the ranges hold more than 2^60 indices");
  }
  for (int d = 0; d < 3; d++) pass.as.loop.start[d] = pass.ranges[d].begin;
  pass.as.loop.count = count;
  return run(space, kernel, arguments, &pass, empty ? 0 : count);
}

static weft_status check_league(const weft_kernel *kernel, const weft_league *league) {
  if (league->size < 0 || league->size > INT32_MAX) {
    return WEFT_REFUSE(kernel->name, "the league has %" PRId64 " teams; use 0 to %d", league->size,
                       INT32_MAX);
  }
  if (league->team_size < 0 || league->team_size > WEFT_MAX_TEAM_SIZE) {
    return WEFT_REFUSE(kernel->name,
                       "the team size is %" PRId64 "; use 1 to %d, or WEFT_AUTO_TEAM_SIZE",
                       league->team_size, WEFT_MAX_TEAM_SIZE);
  }
  if (league->team_size && kernel->team_size && league->team_size != kernel->team_size) {
    return WEFT_REFUSE(kernel->name,
                       "the team size is %" PRId64
                       ", but the kernel declares %d; use that, or WEFT_AUTO_TEAM_SIZE",
                       league->team_size, kernel->team_size);
  }
  if (league->scratch_bytes < 0 || league->scratch_bytes > WEFT_MAX_SCRATCH_BYTES) {
    return WEFT_REFUSE(kernel->name,
                       "a team's scratch is %" PRId64 " bytes; use 0 to %d, and a view for more",
                       league->scratch_bytes, WEFT_MAX_SCRATCH_BYTES);
  }
  return WEFT_OK;
}

weft_status weft_launch_teams(weft_space *space, const weft_kernel *kernel, const void *arguments,
                              const weft_league *league) {
  WEFT_TRY(weft_check_launch(space, kernel, arguments));
  WEFT_TRY(check_league(kernel, league));
  const int given = kernel->team_size ? kernel->team_size : (int)league->team_size;
  weft_pass pass;
  pass.ranges[2] = weft_upto(league->size);
  pass.as.team.size = given ? given : weft_setting(space, WEFT_KEY_TEAM_SIZE);
  pass.as.team.automatic = !given;
  pass.as.team.scratch_bytes = league->scratch_bytes;
  return run(space, kernel, arguments, &pass, league->size);
}

weft_status weft_end_launch(weft_space *space, weft_watch *watch, weft_status status, int64_t count,
                            int team_size) {
  static const char *const patterns[] = {[WEFT_PATTERN_FOR] = "for",
                                         [WEFT_PATTERN_REDUCE] = "reduce",
                                         [WEFT_PATTERN_SCAN] = "scan",
                                         [WEFT_PATTERN_TEAM] = "team"};
  WEFT_TRY(weft_end_watch(space, watch, status));
  if (!(space->watchers & WEFT_BY_LOG)) return WEFT_OK;
  fprintf(stderr,
          "weft: kernel name=%s pattern=%s count=%" PRId64 " team_size=%d space=%s ns=%" PRId64
          "\n",
          watch->name, patterns[watch->pattern], count, team_size, weft_space_name(space),
          watch->nanoseconds);
  return WEFT_OK;
}
