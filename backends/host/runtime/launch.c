/* A kernel's pass on the host, cut into a share for each thread. */
#include "core/launch/launch.h"

#include "backends/host/runtime/host.h"
#include "core/float_state.h"

/* What the threads of a pass share. Workers must fetch it from the caller's cache, so it holds
   copies of the kernel's fields and the pass, not pointers to them. */
typedef struct {
  _Alignas(2 * WEFT_CACHE_LINE) weft_host_entry entry;
  const void *arguments;
  int64_t count; /* of indices, or chunks */
  int value_size, parts;
  weft_pass pass;
} job;

static void run_loop_share(void *context, int part) {
  const job *j = context;
  __builtin_prefetch(j->arguments);
  weft_pass share = j->pass;
  int64_t before = share_begin(j->count, part, j->parts);
  share.as.loop.count = share_begin(j->count, part + 1, j->parts) - before;
  for (int d = 2; d >= 0 && before > 0; d--) {
    const int64_t length = weft_range_length(share.ranges[d]);
    share.as.loop.start[d] += before % length;
    before /= length;
  }
  j->entry(j->arguments, &share, NULL);
}

static void run_tree_share(void *context, int part) {
  const job *j = context;
  __builtin_prefetch(j->arguments);
  const weft_range whole = j->pass.ranges[2];
  const int64_t first = share_begin(j->count, part, j->parts);
  const int64_t end = share_begin(j->count, part + 1, j->parts);
  weft_pass share = j->pass;
  share.ranges[2] = weft_between(whole.begin + first * WEFT_CHUNK,
                                 min_i64(whole.begin + end * WEFT_CHUNK, whole.end));
  share.as.tree.results = (char *)share.as.tree.results + first * j->value_size;
  if (end < j->count) share.as.tree.total = NULL;
  j->entry(j->arguments, &share, NULL);
}

static WEFT_NOINLINE weft_status run_on_threads(const weft_host *host, const weft_kernel *kernel,
                                                weft_host_entry entry, const void *arguments,
                                                const weft_pass *pass) {
  const bool loops = kernel->pattern == WEFT_PATTERN_FOR;
  const int64_t count = loops ? pass->as.loop.count : weft_chunk_count(pass->ranges[2]);
  job shared = {
      entry, arguments, count, kernel->value_size, weft_host_threads_of(host, kernel, count),
      *pass};
  weft_host_run_parts(host, shared.parts, kernel->cycles > 0,
                      loops ? run_loop_share : run_tree_share, &shared);
  return WEFT_OK;
}

WEFT_INLINE weft_status run_pass(weft_space *space, const weft_kernel *kernel,
                                 const void *arguments, weft_pass *pass) {
  weft_host *host = space->state;
  if (kernel->pattern == WEFT_PATTERN_TEAM)
    return weft_host_run_teams(host, kernel, arguments, pass);
  const bool over_values = kernel->pattern != WEFT_PATTERN_FOR && pass->as.tree.values;
  const weft_host_entry entry =
      over_values ? kernel->host_over_values : weft_host_entry_of(host, kernel);
  if (host->threads > 1) return run_on_threads(host, kernel, entry, arguments, pass);
  entry(arguments, pass, NULL);
  return WEFT_OK;
}

static WEFT_NOINLINE weft_status run_reproducibly(weft_space *space, const weft_kernel *kernel,
                                                  const void *arguments, weft_pass *pass) {
  const set_aside_state aside = set_aside(CALLERS_MODES);
  const weft_status status = run_pass(space, kernel, arguments, pass);
  put_back(&aside);
  return status;
}

weft_status weft_host_run_pass(weft_space *space, const weft_kernel *kernel, const void *arguments,
                               weft_pass *pass) {
  if (weft_setting(space, WEFT_KEY_REPRODUCIBLE))
    return run_reproducibly(space, kernel, arguments, pass);
  return run_pass(space, kernel, arguments, pass);
}
