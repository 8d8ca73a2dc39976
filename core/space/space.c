/* Using an open space: its lifetime, fences, properties, and the memory that it can reach. */
#include "core/space/space.h"

#include <stdlib.h>

void weft_space_retain(weft_space *space) { atomic_fetch_add(&space->references, 1); }

void weft_space_release(weft_space *space) {
  if (atomic_fetch_sub(&space->references, 1) > 1) return;
  space->backend->close(space);
  free(space->gemm_memories);
  free(space);
}

void weft_space_destroy(weft_space *space) {
  if (!space) return;
  space->backend->fence(__func__, space);
  weft_space_release(space);
}

weft_status weft_fence(weft_space *space) {
  WEFT_REQUIRE_POINTER(__func__, space);
  return space->backend->fence(__func__, space);
}

const char *weft_space_name(const weft_space *space) {
  return space ? weft_space_kind_name(space->backend->kind) : "";
}

const char *weft_space_settings(const weft_space *space) {
  return space ? space->settings_text : "";
}

int weft_space_num_threads(const weft_space *space) {
  return space ? weft_setting(space, WEFT_KEY_NUM_THREADS) : 0;
}

weft_memory weft_space_memory(const weft_space *space) {
  return space ? space->backend->memory : WEFT_HOST;
}

const weft_direct *weft_space_serve_cblas(weft_space *space, int layout,
                                          int (*most_threads)(double cycles)) {
  if (!space) return NULL;
  space->most_threads = most_threads;
  return layout == WEFT_DIRECT_LAYOUT ? &space->direct : NULL;
}

const char *weft_built_space(int index) {
  for (int i = 0; weft_backends[i]; i++) {
    if (i == index) return weft_space_kind_name(weft_backends[i]->kind);
  }
  return NULL;
}

void *weft_space_stream(const weft_space *space) {
  return space && space->backend->stream ? space->backend->stream(space) : NULL;
}

int weft_space_device(const weft_space *space) {
  return space && space->backend->stream ? weft_setting(space, WEFT_KEY_DEVICE_ID) - 1 : -1;
}

const char *weft_space_device_name(const weft_space *space) {
  return space && space->backend->device_name ? space->backend->device_name(space) : "";
}

weft_status weft_check_reach(const char *operation, const char *name, const weft_space *space,
                             const weft_view *v, weft_span span, unsigned memories) {
  if (!(memories >> v->memory & 1)) {
    weft_memory_explain(operation, name, v->memory, weft_space_name(space));
    return WEFT_ERROR_ARGUMENT;
  }
  WEFT_TRY(weft_check_data(operation, name, v->data, span));
  if (!space->backend->check_address || weft_span_is_empty(span)) return WEFT_OK;
  return space->backend->check_address(operation, name, space, v);
}
