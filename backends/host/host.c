/* Opening a host space, and its memory. */
#include "backends/host/host.h"

#include <stdlib.h>
#include <string.h>

#include "core/heap.h"
#include "core/view.h"

enum {
  /* About 5 us. Less, and starting a team that is still spinning takes a large part of the gain. */
  DEFAULT_GRAIN = 16000,
  CLEARED_BYTES_PER_CYCLE = 4
};

/* Where the machine does not say, sizes that nearly every 64-bit core has at least. */
static weft_caches cache_sizes(void) {
  weft_caches caches = weft_machine_caches();
  if (caches.level1 == 0) caches.level1 = 32 << 10;
  if (caches.level2 == 0) caches.level2 = 512 << 10;
  if (caches.level3 == 0) caches.level3 = caches.level2;
  return caches;
}

weft_status weft_host_open(const char *operation, weft_space *space, const weft_host_team *team) {
  int *value = space->settings.value;
  const struct weft_gemm_kernels *const *kernels = NULL;
  WEFT_TRY(weft_host_select_isa(operation, &value[WEFT_KEY_ISA], &kernels));
  if (!value[WEFT_KEY_THREAD_GRAIN]) value[WEFT_KEY_THREAD_GRAIN] = DEFAULT_GRAIN;

  weft_host *host = weft_heap_allocate(operation, "a space", 1, sizeof *host);
  if (!host) return WEFT_ERROR_MEMORY;
  *host = (weft_host){.settings = &space->settings,
                      .threads = value[WEFT_KEY_NUM_THREADS],
                      .grain = value[WEFT_KEY_THREAD_GRAIN],
                      .caches = cache_sizes(),
                      .kernels = kernels,
                      .team = team};
  if (value[WEFT_KEY_BIND] != WEFT_BIND_NONE) {
    const weft_status status = weft_binding_create(operation, (weft_bind)value[WEFT_KEY_BIND],
                                                   host->threads, &host->binding);
    if (status != WEFT_OK) {
      free(host);
      return status;
    }
  }
  space->state = host;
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
                               weft_memory memory, int64_t bytes, void **data) {
  if (memory != WEFT_HOST) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                     "memory is %s, which the %s space cannot allocate; use WEFT_HOST",
                     weft_memory_name(memory), weft_space_name(space));
  }
  *data = weft_heap_allocate(operation, label[0] ? label : "a view", bytes, 1);
  if (!*data) return WEFT_ERROR_MEMORY;
  const weft_host *host = space->state;
  const int wanted = weft_host_threads_for(host, (double)bytes / CLEARED_BYTES_PER_CYCLE);
  clearing job = {*data, bytes, weft_host_threads_now(host, wanted)};
  weft_host_parallel(host, job.parts, clear_share, &job);
  return WEFT_OK;
}

void weft_host_release(weft_memory memory, void *data) {
  (void)memory;
  free(data);
}
