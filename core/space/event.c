#include <stdlib.h>
#include <weft/event.h>

#include "core/heap.h"
#include "core/space/space.h"

struct weft_event {
  const weft_backend *backend;
  void *mark; /* NULL for a host space's event */
};

weft_status weft_event_record(weft_space *space, weft_event **event) {
  WEFT_REQUIRE_POINTER(__func__, event);
  *event = NULL;
  WEFT_REQUIRE_POINTER(__func__, space);
  weft_event *made = weft_heap_allocate(__func__, "an event", 1, sizeof *made);
  if (!made) return WEFT_ERROR_MEMORY;
  *made = (weft_event){space->backend, NULL};
  const weft_status status = space->backend->record_event
                                 ? space->backend->record_event(__func__, space, &made->mark)
                                 : WEFT_OK;
  if (status == WEFT_OK) {
    *event = made;
  } else {
    weft_event_destroy(made);
  }
  return status;
}

weft_status weft_event_wait(weft_space *space, const weft_event *event) {
  WEFT_REQUIRE_POINTER(__func__, space);
  WEFT_REQUIRE_POINTER(__func__, event);
  if (!event->mark) return WEFT_OK;
  return event->backend->await_event(__func__, space->backend == event->backend ? space : NULL,
                                     event->mark);
}

weft_status weft_event_query(const weft_event *event, int *is_done) {
  WEFT_REQUIRE_POINTER(__func__, event);
  WEFT_REQUIRE_POINTER(__func__, is_done);
  if (event->mark) return event->backend->query_event(__func__, event->mark, is_done);
  *is_done = 1;
  return WEFT_OK;
}

void weft_event_destroy(weft_event *event) {
  if (event && event->mark) event->backend->destroy_event(event->mark);
  free(event);
}
