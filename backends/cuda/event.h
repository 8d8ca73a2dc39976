/* CUDA's events. */
#ifndef WEFT_BACKENDS_CUDA_EVENT_H
#define WEFT_BACKENDS_CUDA_EVENT_H

#include "backends/cuda/queue.h"

/* Leaves *event alone if it fails. */
weft_status weft_cuda_create_event(const char *operation, unsigned flags, cudaEvent_t *event);

/* cudaEventQuery, for which an event that is not done is no error. */
cudaError_t weft_cuda_poll(cudaEvent_t event, bool *is_done);

/* cudaEventDestroy, for an event that may be NULL. It fails only once the context is lost. */
void weft_cuda_drop_event(cudaEvent_t event);

/* For weft_backend. If recording fails, *mark may still need destroying. */
weft_status weft_cuda_record_event(const char *operation, weft_space *space, void **mark);
weft_status weft_cuda_await_event(const char *operation, weft_space *space, void *mark);
weft_status weft_cuda_query_event(const char *operation, void *mark, int *is_done);
void weft_cuda_destroy_event(void *mark);

#endif
