/* Opening a host space, and its memory. */
#include "backends/host/runtime/host.h"

#include <stdlib.h>
#include <string.h>

#include "backends/host/direct/in_kernel.h"
#include "core/heap.h"
#include "core/view/view.h"

enum {
  /* KiB of stack for each member of a team. The default is twice what a GPU allows a thread. */
  LEAST_TEAM_STACK = 16,
  DEFAULT_TEAM_STACK = 1024,
  CLEARED_BYTES_PER_CYCLE = 4,
  READ_BYTES_PER_CYCLE = 16
};

/* Where the machine does not say, sizes that nearly every 64-bit core has at least. */
static weft_caches cache_sizes(void) {
  weft_caches caches = weft_machine_caches();
  if (caches.level1 == 0) caches.level1 = 32 << 10;
  if (caches.level2 == 0) caches.level2 = 512 << 10;
  if (caches.level3 == 0) caches.level3 = caches.level2;
  return caches;
}

/* A part of a split space keeps to its own stretch of the whole space's cores, and so does a space
   derived from a part. */
static void find_places(weft_host *host, const weft_origin *origin) {
  const weft_host *parent = origin->parent ? origin->parent->state : NULL;
  host->places = host->threads;
  if (parent && (origin->is_part || parent->places > parent->threads)) {
    host->first_place = parent->first_place + origin->first_thread;
    host->places = (int)max_i64(parent->places, host->first_place + host->threads);
  }
}

/* A call that is watched, or that sets the caller's modes aside, must be launched. */
static void offer_direct_kernels(const weft_host *host, weft_space *space) {
  if (!host->isa.simd[0] || space->watchers || weft_setting(space, WEFT_KEY_REPRODUCIBLE)) return;
  weft_direct *direct = &space->direct;
  for (int is_long = 0; is_long < 2; is_long++)
    memcpy(direct->kernels[is_long], weft_simd_for_rows(&host->isa, is_long)->direct,
           sizeof direct->kernels[0]);
  direct->most_bytes = WEFT_MOST_DIRECT_BYTES;
  if (host->threads > 1)
    direct->most_bytes =
        min_i64(direct->most_bytes, 2 * (int64_t)host->grain * READ_BYTES_PER_CYCLE);
}

weft_status weft_host_open(const char *operation, weft_space *space, const weft_origin *origin,
                           const weft_threading *threading) {
  int *value = space->settings.value;
  weft_isa_kernels isa;
  WEFT_TRY(weft_select_isa(operation, &value[WEFT_KEY_ISA], value[WEFT_KEY_REPRODUCIBLE], &isa));
  if (!value[WEFT_KEY_THREAD_GRAIN]) value[WEFT_KEY_THREAD_GRAIN] = WEFT_DEFAULT_GRAIN;
  if (!value[WEFT_KEY_TEAM_STACK]) value[WEFT_KEY_TEAM_STACK] = DEFAULT_TEAM_STACK;
  value[WEFT_KEY_TEAM_STACK] = (int)max_i64(value[WEFT_KEY_TEAM_STACK], LEAST_TEAM_STACK);

  weft_host *host = weft_heap_allocate(operation, "a space", 1, sizeof *host);
  if (!host) return WEFT_ERROR_MEMORY;
  *host = (weft_host){.space = space,
                      .threads = value[WEFT_KEY_NUM_THREADS],
                      .grain = value[WEFT_KEY_THREAD_GRAIN],
                      .caches = cache_sizes(),
                      .isa = isa,
                      .threading = threading};
  find_places(host, origin);
  if (value[WEFT_KEY_BIND] != WEFT_BIND_NONE) {
    const weft_status status = weft_binding_create(operation, (weft_bind)value[WEFT_KEY_BIND],
                                                   host->places, &host->binding);
    if (status != WEFT_OK) {
      free(host);
      return status;
    }
  }
  space->state = host;
  offer_direct_kernels(host, space);
  weft_set_in_kernel_isa(&host->isa);
  return WEFT_OK;
}

void weft_host_close(weft_space *space) {
  weft_host *host = space->state;
  weft_binding_destroy(host->binding);
  weft_workspace_free_pool(&host->pool);
  free(host);
}

/* Host calls have finished by the time they return. */
weft_status weft_host_fence(const char *operation, weft_space *space) {
  (void)operation, (void)space;
  return WEFT_OK;
}

typedef struct {
  char *data;
  int64_t bytes;
  int parts;
} clearing;

static void clear_share(void *context, int part) {
  const clearing *job = context;
  const int64_t begin = share_begin(job->bytes, part, job->parts);
  memset(job->data + begin, 0, (size_t)(share_begin(job->bytes, part + 1, job->parts) - begin));
}

weft_status weft_host_allocate(const char *operation, weft_space *space, const char *label,
                               weft_memory memory, int64_t bytes, void **data, void **owner) {
  *owner = NULL;
  if (memory != WEFT_HOST) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                     "memory is %s, which the %s space cannot allocate; use WEFT_HOST",
                     weft_memory_name(memory), weft_space_name(space));
  }
  *data = weft_heap_allocate(operation, label[0] ? label : "a view", bytes, 1);
  if (!*data) return WEFT_ERROR_MEMORY;
  const weft_host *host = space->state;
  clearing job = {
      *data, bytes,
      weft_host_threads_now(host, (double)bytes / CLEARED_BYTES_PER_CYCLE, host->threads)};
  weft_host_parallel(host, job.parts, clear_share, &job);
  return WEFT_OK;
}

void weft_host_release(weft_memory memory, void *data, void *owner) {
  (void)memory, (void)owner;
  free(data);
}

weft_status weft_host_borrow(const char *operation, weft_space *space, int64_t bytes,
                             weft_loan *loan) {
  weft_workspace workspace;
  WEFT_TRY(weft_workspace_borrow(operation, &((weft_host *)space->state)->pool, bytes, &workspace));
  *loan = (weft_loan){workspace.memory, workspace.slot};
  return WEFT_OK;
}

void weft_host_give_back(weft_space *space, weft_loan loan) {
  (void)space;
  weft_workspace_return((weft_workspace){loan.memory, loan.ticket});
}
