#include "backends/cuda/event.h"

#include <stdlib.h>

#include "backends/cuda/capture.h"
#include "core/heap.h"

typedef struct {
  weft_cuda_context context;
  cudaEvent_t event;
  weft_cuda_capture capture; /* that it was recorded in */
} marker;

weft_status weft_cuda_create_event(const char *operation, unsigned flags, cudaEvent_t *event) {
  cudaEvent_t made = NULL;
  WEFT_TRY(
      weft_cuda_status(operation, "creating an event", cudaEventCreateWithFlags(&made, flags)));
  *event = made;
  return WEFT_OK;
}

cudaError_t weft_cuda_poll(cudaEvent_t event, bool *is_done) {
  const cudaError_t error = cudaEventQuery(event);
  *is_done = error == cudaSuccess;
  if (error != cudaErrorNotReady) return error;
  cudaGetLastError();
  return cudaSuccess;
}

void weft_cuda_drop_event(cudaEvent_t event) {
  if (event && cudaEventDestroy(event) != cudaSuccess) cudaGetLastError();
}

static weft_status record(const char *operation, const weft_cuda_queue *queue, marker *m) {
  WEFT_TRY(weft_cuda_find_capture(operation, queue, &m->capture));
  WEFT_TRY(weft_cuda_create_event(operation, cudaEventDisableTiming, &m->event));
  return weft_cuda_status(operation, "recording an event",
                          cudaEventRecord(m->event, queue->stream));
}

weft_status weft_cuda_record_event(const char *operation, weft_space *space, void **mark) {
  const weft_cuda_queue *queue = space->state;
  marker *m = *mark = weft_heap_allocate(operation, "an event", 1, sizeof *m);
  if (!m) return WEFT_ERROR_MEMORY;
  *m = (marker){.context = queue->context};
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  const weft_status status = record(operation, queue, m);
  weft_cuda_leave(callers);
  return status;
}

/* Asking CUDA would spoil the capture. */
static weft_status refuse_captured(const char *operation) {
  return WEFT_REFUSE(operation,
                     "the event was recorded in a graph capture, so only a CUDA space can wait for "
                     "it, during that capture");
}

static weft_status queue_wait(const char *operation, const weft_cuda_queue *queue,
                              const marker *m) {
  weft_cuda_capture own;
  WEFT_TRY(weft_cuda_find_capture(operation, queue, &own));
  if (own.is_under_way && !(m->capture.is_under_way && m->capture.id == own.id)) {
    return WEFT_REFUSE(
        operation,
        "the space is being captured, and the event is not of that capture; wait for "
        "it before the capture begins");
  }
  return weft_cuda_status(operation, "queueing a wait for the event",
                          cudaStreamWaitEvent(queue->stream, m->event, 0));
}

weft_status weft_cuda_await_event(const char *operation, weft_space *space, void *mark) {
  const marker *m = mark;
  const weft_cuda_queue *queue = space ? space->state : NULL;
  if (!queue && m->capture.is_under_way) return refuse_captured(operation);
  weft_cuda_context callers = weft_cuda_enter(queue ? queue->context : m->context);
  const weft_status status = queue ? queue_wait(operation, queue, m)
                                   : weft_cuda_status(operation, "work queued on the device",
                                                      cudaEventSynchronize(m->event));
  weft_cuda_leave(callers);
  return status;
}

weft_status weft_cuda_query_event(const char *operation, void *mark, int *is_done) {
  const marker *m = mark;
  if (m->capture.is_under_way) return refuse_captured(operation);
  weft_cuda_context callers = weft_cuda_enter(m->context);
  const enum cudaStreamCaptureMode mode = weft_cuda_swap_capture_mode(cudaStreamCaptureModeRelaxed);
  bool found = false;
  const weft_status status =
      weft_cuda_status(operation, "work queued on the device", weft_cuda_poll(m->event, &found));
  weft_cuda_swap_capture_mode(mode);
  weft_cuda_leave(callers);
  if (status == WEFT_OK) *is_done = found;
  return status;
}

void weft_cuda_destroy_event(void *mark) {
  marker *m = mark;
  weft_cuda_context callers = weft_cuda_enter(m->context);
  weft_cuda_drop_event(m->event);
  weft_cuda_leave(callers);
  free(m);
}
