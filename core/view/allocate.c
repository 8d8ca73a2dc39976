/* Views that Weft allocates, and the register of them. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <weft/memory.h>

#include "core/heap.h"
#include "core/profiling/kokkos_tools.h"
#include "core/profiling/watch.h"

typedef struct {
  void *data, *owner;
  const weft_backend *backend;
  weft_memory memory;
  int64_t bytes;
  bool is_reported; /* to a Kokkos Tools library */
  char label[];
} allocation;

/* The register belongs to the process, because an allocation may outlive its space. */
static void *allocations;
static pthread_mutex_t register_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_register(void) { pthread_mutex_lock(&register_lock); }
static void unlock_register(void) { pthread_mutex_unlock(&register_lock); }

__attribute__((constructor)) static void keep_register_usable_after_fork(void) {
  pthread_atfork(lock_register, unlock_register, unlock_register);
}

static int by_address(const void *x, const void *y) {
  const uintptr_t p = (uintptr_t)((const allocation *)x)->data;
  const uintptr_t q = (uintptr_t)((const allocation *)y)->data;
  return (p > q) - (p < q);
}

static allocation *look_up(void *data, bool remove) {
  const allocation key = {.data = data};
  lock_register();
  allocation **node = tfind(&key, &allocations, by_address);
  allocation *found = node ? *node : NULL;
  if (found && remove) tdelete(&key, &allocations, by_address);
  unlock_register();
  return found;
}

static void discard(allocation *record) {
  record->backend->release(record->memory, record->data, record->owner);
  free(record);
}

/* Allocates memory for `shape`, a dense view, and records it in the register. */
static weft_status allocate(const char *operation, weft_space *space, const char *label,
                            weft_view shape, weft_view *view) {
  WEFT_REQUIRE_POINTER(operation, view);
  *view = weft_invalid_view(WEFT_FAULT_NOT_ALLOCATED, 0, 0, 0);
  WEFT_REQUIRE_POINTER(operation, space);
  weft_span span;
  WEFT_TRY(weft_check_shape(operation, "the request", &shape, &span));

  if (!label) label = "";
  const size_t label_size = strlen(label) + 1;
  allocation *record = weft_heap_allocate(operation, "a label", 1, sizeof *record + label_size);
  if (!record) return WEFT_ERROR_MEMORY;
  *record = (allocation){.backend = space->backend, .memory = shape.memory, .bytes = span.high};
  memcpy(record->label, label, label_size);
  const weft_status status = space->backend->allocate(operation, space, label, shape.memory,
                                                      span.high, &record->data, &record->owner);
  if (status != WEFT_OK) {
    free(record);
    return status;
  }

  lock_register();
  const bool registered = tsearch(record, &allocations, by_address) != NULL;
  unlock_register();
  if (!registered) {
    discard(record);
    return WEFT_FAIL(WEFT_ERROR_MEMORY, operation, "out of memory: cannot record \"%s\"", label);
  }
  record->is_reported =
      space->watchers & WEFT_BY_TOOLS &&
      weft_tools_note_memory(false, record->memory, label, record->data, record->bytes);
  shape.data = record->data;
  *view = shape;
  return WEFT_OK;
}

weft_status weft_view_allocate(weft_space *space, const char *label, weft_dtype dtype,
                               weft_memory memory, weft_layout layout, int rank,
                               const int64_t *extents, weft_view *view) {
  return allocate(__func__, space, label,
                  weft_view_dense(NULL, dtype, memory, layout, rank, extents), view);
}

weft_status weft_view_mirror(weft_space *space, const char *label, weft_view like,
                             weft_memory memory, weft_view *view) {
  weft_span span;
  if (weft_view_measure(&like, &span)) {
    int order[WEFT_MAX_RANK];
    weft_view_speed_order(&like, order);
    like.memory = memory;
    like.conjugated = 0;
    like.reserved[WEFT_READ_ONLY_WORD] = 0;
    like = weft_view_in_order(&like, order);
  }
  return allocate(__func__, space, label, like, view);
}

weft_status weft_view_free(weft_space *space, weft_view view) {
  if (view.invalid || !view.data) return WEFT_OK;
  const weft_status waited = space ? space->backend->fence(__func__, space) : WEFT_OK;
  if (waited != WEFT_OK && waited != WEFT_ERROR_NUMERICAL) return waited;
  allocation *record = look_up(view.data, true);
  if (!record) {
    return WEFT_REFUSE(__func__,
                       "no allocation starts at %p; pass the view that weft_view_allocate or "
                       "weft_view_mirror returned, once",
                       view.data);
  }
  if (record->is_reported)
    weft_tools_note_memory(true, record->memory, record->label, record->data, record->bytes);
  discard(record);
  return waited;
}

const char *weft_view_label(weft_view view) {
  const allocation *record = look_up(view.data, false);
  return record ? record->label : NULL;
}
